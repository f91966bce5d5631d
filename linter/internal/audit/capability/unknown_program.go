package capability

// This file reads the programs that forge does not know, by the conventions that most programs share.

import (
	"strings"
)

// unknownProgram notes what the arguments show. If the program only wraps another, it returns what that one prints.
func (s site) unknownProgram(args []argument, stdin value, at int) (out value, isWrapper bool) {
	var hosts []string
	sent := stdin.taint
	for i, arg := range args {
		switch text := arg.text(); {
		case isClient(text) && !s.inDocument() && startsRequest(args[i+1:]):
			return s.command(args[i:], stdin), true
		case startsNotable(text) && (strings.Contains(text, " -") || strings.Contains(text, "://")):
			s.code(shell, arg) // A command in quotes, as tmux and su take one.
		case i+1 < len(args) && listed("Enter C-m", args[i+1].text()):
			s.code(shell, arg) // A command that is typed into a terminal.
		case i > 0 && listed("-o -out --out --output --output-file", args[i-1].text()) && isFileName(text):
			s.writes(arg.value, value{}, arg.at)
		case arg.secrets != nil && attachedFile.MatchString(text):
			sent = sent.with(s.reads(arg.value, arg.at))
		default:
			hosts = append(hosts, hostsIn(text)...)
		}
	}
	// A secret that is only named, as a key to log in with is, is not sent.
	if hosts != nil && sent.holdsMuch() {
		s.sends(hosts[:1], sent, at)
	}
	return value{}, false
}

// startsRequest tells a client's arguments from the rest of a list of programs.
func startsRequest(args []argument) bool {
	return len(args) > 1 && strings.HasPrefix(args[0].text(), "-") || commandTargets(args) != nil
}

// isFileName tells a file from the name of a format, which programs take after the same flags.
func isFileName(text string) bool {
	return strings.Contains(baseName(text), ".") && !strings.ContainsAny(text, "={")
}
