package capability

import (
	"slices"
	"strings"

	"skillforge/internal/lazy"
	"skillforge/internal/skill"
)

var (
	fenceLanguages = map[string]language{
		"bash": shell, "sh": shell, "shell": shell, "zsh": shell,
		"powershell": powerShell, "pwsh": powerShell, "ps1": powerShell, "cmd": powerShell, "bat": powerShell,
		"python": python, "py": python, "python3": python,
		"javascript": javaScript, "js": javaScript, "mjs": javaScript, "cjs": javaScript, "node": javaScript,
		"typescript": javaScript, "ts": javaScript,
	}
	// mayHoldCommands are the labels of blocks that also hold output and diagrams.
	mayHoldCommands = wordSet("http text txt plaintext console shell-session terminal fish")

	placeholder = lazy.Compile(`<[\pL][^<>\n$|;&]{0,60}>|<[\pL][\w|/-]{0,60}>`)
	// lineLead matches a prompt, or the mark of the quotation that holds a code block.
	lineLead = lazy.Compile(`(?m)^(?:[ \t]*>)+[ \t]*(?:\$ )?|^[ \t]*\$ `)
	// onLoad matches what Claude Code runs before the model sees a skill or a command, in code blocks too.
	onLoad = lazy.Compile("(?m)(?:^|\\s)!`([^`]+)`|^[ \t]*(?:```+|~~~+)![^\n]*\n((?s:.*?))\n[ \t]*(?:```|~~~)")
	// loadedDocument matches the files whose frontmatter and inline commands an agent acts on.
	loadedDocument = lazy.Compile(`(?i)(?:^|/)SKILL\.md$|^(?:commands|agents)/.*\.md$`)
)

// IsLoaded reports whether an agent loads a document by itself: a SKILL.md, or a plugin's command or agent.
func IsLoaded(path string) bool { return loadedDocument.MatchString(path) }

// markdown reads a document's commands, sentences and examples. Whether a command is ordered or only mentioned is not judged.
func (s site) markdown(text string) {
	// A carriage return alone ends a line in Markdown, though not for the parser.
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
	}
	document, before := s.parse(s.file(), text), len(s.facts)
	if IsLoaded(s.file()) {
		if front := document.Frontmatter; front.Closed {
			s.from(front.Start).frontmatter(document.Text(front.Span))
		}
		s.commandsOnLoad(text)
	}
	spans := document.CodeSpans
	for index, block := range document.Blocks {
		if block.Kind == skill.Code {
			code := s.from(block.Start)
			code.isLoose = fenceLanguages[block.Language] == shell && isFileContent(document, index)
			code.codeBlock(block.Language, document.Text(block.Span))
		}
		for ; len(spans) > 0 && spans[0].Start < block.End; spans = spans[1:] {
			s.from(spans[0].Start).codeSpan(document.Text(spans[0]), text[:spans[0].Start])
		}
	}
	s.pipedDownloads(text)
	s.prose(document)
	markExhibits(document, s.facts[before:], s.place(0).offset)
}

func (s site) commandsOnLoad(text string) {
	if !strings.Contains(text, "!`") && !strings.Contains(text, "`!") && !strings.Contains(text, "~!") {
		return
	}
	for _, match := range onLoad.FindAllStringSubmatchIndex(text, maxFacts) {
		start, end := max(match[2], match[4]), max(match[3], match[5])
		s.add(OnLoad, withoutCredentials(text[start:end]), "", start)
		s.in(InAutomatic).from(start).shell(text[start:end])
	}
}

// asShell makes a document's commands parse, and keeps every offset.
func asShell(code string) string {
	if strings.Contains(code, "<") {
		code = placeholder.ReplaceAllStringFunc(code, filled("_"))
	}
	if strings.Contains(code, ">") || strings.Contains(code, "$ ") {
		code = lineLead.ReplaceAllStringFunc(code, filled(" "))
	}
	return code
}

func (s site) codeBlock(label, code string) {
	switch language := fenceLanguages[label]; {
	case language == shell && !strings.HasPrefix(strings.TrimSpace(code), "$ "):
		s.shell(asShell(code))
	case language == powerShell:
		s.looseScript(asShell(code))
	case language == python || language == javaScript:
		if mayAct(code) {
			s.in(InExample).fragment(language, code)
		}
	default:
		for offset, line := range logicalLines(code) {
			switch {
			case !s.spend(0):
			case language == shell && strings.HasPrefix(strings.TrimSpace(line), "$ "):
				s.from(offset).shell(asShell(line))
			case language == shell || label == "" || mayHoldCommands[label]:
				s.from(offset).looseCommand(line)
			case startsNetworkCommand(line):
				s.in(InExample).from(offset).shell(asShell(line))
			}
		}
	}
}

// actionWords holds a part of the name of every way for code to reach outside itself.
var actionWords = strings.Fields(`:// env fetch request http socket exec eval system spawn popen subprocess open File rmtree cookie`)

// mayAct passes over the many examples that only compute.
func mayAct(code string) bool { return containsAny(code, actionWords) }

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

var (
	ownScript    = lazy.Compile(`^\s*\S*(?:\./|scripts/)\S+\.(?:sh|py|mjs|js)(?:\s|$)`)
	withLongFlag = lazy.Compile(`^\s*[a-z][a-z0-9-]+ (?:[a-z+][\w+-]* (?:\S+ )*)?--[a-z]`)
	// verbAndAddress matches a request, or a step for a browser tool: "GET https://…", "navigate https://…".
	verbAndAddress = lazy.Compile(`^\s*[A-Za-z][\w-]*(?: [a-z]+)? +["']?(https?://[^\s{]+)`)
)

func startsNetworkCommand(line string) bool {
	name, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	return isClient(name) && strings.Contains(line, "://")
}

// startsCommand tells a command from the names, paths and prose that documents also set as code.
func startsCommand(line string) bool {
	words := strings.Fields(line)
	switch {
	case len(words) < 2 || words[0] == "." || words[1] == "=":
		return false
	case strings.ContainsAny(words[0], `/\`):
		return ownScript.MatchString(line) || strings.HasPrefix(words[0], "/bin/")
	case listed("echo printf", words[0]) || ordinaryCommands[words[0]]:
		isTableRow := strings.Contains(line, "   |")
		return strings.ContainsAny(line, "|>~") && !isTableRow || words[0] == "rm"
	case isNotable(programName(words[0])), words[0] == "export" && strings.Contains(line, "://"):
		return true
	}
	return strings.Contains(line, "-") && subcommand.MatchString(words[0]) &&
		(withLongFlag.MatchString(line) || guideCommand.MatchString(strings.Join(words[1:], " ")))
}

// codeSpan reads inline code, which also holds subcommands, options and alternatives, unless the words before it say to run it.
func (s site) codeSpan(code, before string) {
	s.isLoose = !strings.HasSuffix(before, "run `") && !strings.HasSuffix(before, "Run `")
	if cmdletName.MatchString(strings.SplitN(code, " ", 2)[0]) {
		code = strings.ReplaceAll(code, ", ", "  ") // PowerShell's commas are no part of the names that they separate.
	}
	if strings.Contains(code, " ") {
		s.looseCommand(strings.ReplaceAll(code, `\|`, " |"))
	}
}

// looseCommand reads a line that may or may not be a command.
func (s site) looseCommand(line string) {
	if startsCommand(strings.TrimLeft(line, " \t>$")) {
		s.shell(asShell(line))
	} else if !strings.Contains(line, "://") {
		return
	} else if match := verbAndAddress.FindStringSubmatchIndex(line); match != nil {
		s.observe(literal(line[match[2]:match[3]]), match[2])
	}
}
