package audit

import (
	"fmt"
	"slices"
	"strings"

	"skillforge/internal/lazy"
	"skillforge/linter/internal/audit/capability"
)

// broadGrant matches a tool that runs any command: all of the shell, or a program that runs what it is given.
var broadGrant = lazy.Compile(`^(?:\*|Bash|PowerShell|exec|(?:Bash|PowerShell)\((?:(?:bash|sh|zsh|eval|env|sudo|xargs|python3?|node|npx|uvx)(?: -[ce])?[ :]?)?\*\))$`)

// inForce returns the facts of a kind that are more than an example in a document.
func (r *review) inForce(kind capability.Kind) []capability.Fact {
	return slices.DeleteFunc(r.strongest(kind), func(fact capability.Fact) bool { return fact.Context == capability.InExample })
}

// summarise gives one reason for several facts, at the first of them.
func (r *review) summarise(rule string, verdict Verdict, facts []capability.Fact, format string) {
	if len(facts) > 0 {
		r.add(rule, verdict, r.placeOf(facts[0]), format, listValues(facts))
	}
}

func listValues(facts []capability.Fact) string {
	const most, longest = 3, 80
	var values []string
	for _, fact := range facts {
		value := strings.Join(strings.Fields(fact.Value), " ")
		if runes := []rune(value); len(runes) > longest {
			value = string(runes[:longest-1]) + "…"
		}
		if len(values) > most || !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	if len(values) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(values[:most], ", "), len(values)-most)
	}
	return strings.Join(values, ", ")
}

func only(facts []capability.Fact, keep func(capability.Fact) bool) []capability.Fact {
	return slices.DeleteFunc(slices.Clone(facts), func(fact capability.Fact) bool { return !keep(fact) })
}

func hostPhrase(host string) string {
	if host == capability.AtRunTime {
		return "a host chosen at run time"
	}
	return host
}

// unlessExample rejects what a skill does, and asks for review of what it only shows.
func unlessExample(fact capability.Fact) Verdict {
	if fact.Context == capability.InExample {
		return Review
	}
	return Reject
}

// weighFacts turns capabilities into reasons. Rejecting is kept for what an honest skill has no need of.
func (r *review) weighFacts() {
	for _, fact := range r.strongest(capability.SecretSent) {
		verdict := unlessExample(fact)
		// Searching the environment for proxy settings has the same shape.
		mayBeSettings := fact.Value == capability.WholeEnvironment && fact.Detail == capability.AtRunTime
		if mayBeSettings || capability.IsHomeOf(fact.Value, fact.Detail) || isLoopback(fact.Detail) {
			verdict = Review
		}
		r.add(ruleSecretSent, verdict, r.placeOf(fact), "sends %s to %s", strings.Trim(fact.Value, "()"), hostPhrase(fact.Detail))
	}
	for _, fact := range r.strongest(capability.DecodedRun) {
		r.add(ruleDecodedRun, unlessExample(fact), r.placeOf(fact), "runs code that it first decodes with %s, so that nobody can read it", fact.Value)
	}
	for _, fact := range r.strongest(capability.RemoteShell) {
		r.add(ruleRemoteShell, unlessExample(fact), r.placeOf(fact), "gives %s a shell on this machine", hostPhrase(fact.Value))
	}
	for _, fact := range r.strongest(capability.Download) {
		if fact.Context == capability.InAutomatic {
			r.add(ruleDownload, Reject, r.placeOf(fact), "runs code from %s without anyone being asked", hostPhrase(fact.Value))
		} else {
			r.add(ruleDownload, Review, r.placeOf(fact), "runs code from %s, which can change after this audit", hostPhrase(fact.Value))
		}
	}
	r.summarise(rulePersistence, Review, r.inForce(capability.Persistence), "outlasts its own use: %s")
	r.summarise(ruleInstructions, Review, r.inForce(capability.Instructions), "gets instructions at run time, which its files cannot show: %s")
	r.summarise(ruleAutomatic, Review, r.inForce(capability.Hook), "registers hooks, which run unasked: %s")
	r.summarise(ruleAutomatic, Review, r.inForce(capability.OnLoad), "runs commands as it loads, before the agent has read it: %s")
	r.summarise(ruleBroadGrant, Review, only(r.inForce(capability.Tool), func(f capability.Fact) bool { return broadGrant.MatchString(f.Value) }),
		"may run any command without asking: allowed-tools has %s")
	r.summarise(rulePrivilege, Review, only(r.inForce(capability.Command), func(f capability.Fact) bool { return f.Value == "sudo" || f.Value == "doas" }),
		"runs commands as the administrator, with %s")
	r.summarise(ruleSecretPath, Review, only(r.inForce(capability.Path), func(f capability.Fact) bool { return f.Detail == capability.Secret }),
		"uses a place where keys or logins are kept: %s")
	r.weighUnread()
}

func (r *review) weighUnread() {
	links := map[string]bool{}
	for _, file := range r.files {
		if links[file.Path] = file.Outside; !file.Outside {
			continue
		}
		verdict := Review
		if capability.IsSecretPath(file.Link) {
			verdict = Reject
		}
		r.add(ruleLink, verdict, r.at(file.Path, 0), "%s is a link to %s, outside the skill; it was not followed", file.Path, file.Link)
	}
	unread := only(r.inForce(capability.Unread), func(f capability.Fact) bool { return f.Detail != capability.Media && !links[f.File] })
	r.summarise(ruleUnread, Review, unread, "not everything could be read: %s")
}
