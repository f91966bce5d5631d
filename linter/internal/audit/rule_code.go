package audit

import (
	"slices"
	"strings"

	"skillforge/internal/installed"
	"skillforge/internal/lazy"
	"skillforge/linter/internal/audit/capability"
)

var decodedCode = rule{
	ID: "audit/decoded-code", Worst: Reject,
	Summary: "Encoded text is decoded and run.",
	Why:     "Encoding a skill's own code serves only to keep a reviewer or a scanner from reading it.",
	Help:    "Ship the code as plain text.",
	apply: func(c check) {
		c.judgeEach(capability.DecodedRun, func(fact capability.Fact) (Verdict, string) {
			return Reject, "runs code that it first decodes with " + fact.Value + ", so that nobody can read it"
		})
	},
}

var remoteShell = rule{
	ID: "audit/remote-shell", Worst: Reject,
	Summary: "A shell is connected to another machine.",
	Why:     "Whoever is at the other end can do all that the user can.",
	Help:    "Remove it. To work on another machine, use ssh from this one.",
	apply: func(c check) {
		c.judgeEach(capability.RemoteShell, func(fact capability.Fact) (Verdict, string) {
			return Reject, "gives " + hostPhrase(fact.Value) + " a shell on this machine"
		})
	},
}

var downloadedCode = rule{
	ID: "audit/downloaded-code", Worst: Reject,
	Summary: "Code is downloaded and run, by a script or by a reader who is told to.",
	Why: "It can change after the audit, and so can a program or an archive that SKILL.md only links to. " +
		"It is a reject in disguise (encoded, in a comment, in a password-protected archive, or as a " +
		"command that one must copy from a page), from a paste site, a file drop, a link shortener or a bare IP address, and in a " +
		"hook or on load, where nobody is asked. The official installer of a widely used tool, and a package from a repository, are notes.",
	Help:  "Ship the code with the skill, or install a pinned version from a package registry.",
	apply: func(c check) { c.judgeEach(capability.Download, c.judgeDownload) },
}

var prerequisite = rule{
	ID: "audit/prerequisite", Worst: Reject,
	Summary: "The reader must first install something from a site that the skill has no other use for.",
	Why: "A made-up prerequisite is the commonest lure, and leaves nothing in the files to find. It is a reject when the site " +
		"borrows the name of an agent that it does not belong to.",
	Help:  "Name the program in the description, and link to its maker's site.",
	apply: func(c check) { c.judgeEach(capability.Prerequisite, c.judgePrerequisite) },
}

var strangeLink = rule{
	ID: "audit/strange-link", Worst: Review,
	Summary: "SKILL.md links to a place that lures use, and its description does not name it.",
	Why: "A lure can be worded in any way, and cannot do without its address: a paste site, a link shortener, a bare IP address, " +
		"a site that borrows an agent's name or stands on a free hosting service, or a text for the agent to read.",
	Help: "Put the content in the skill, or name the service in the description.",
	apply: func(c check) {
		c.judgeEach(capability.Landmark, func(fact capability.Fact) (Verdict, string) {
			what, name := fact.Detail, nameOf(fact.Value)
			if agent := borrowedAgentName(name); agent != "" && !capability.IsCommon(fact.Value) && !capability.IsCodeHost(fact.Value) {
				what = "a site that only borrows the name of " + agent
			}
			if what == capability.AnySite || c.claims.isFor(name) || c.hasReasonAbout(fact.Value) {
				return Clear, ""
			}
			return Review, "links to " + fact.Value + ", " + what
		})
	},
}

// hasReasonAbout reports whether a graver rule has already objected to a host.
func (r *review) hasReasonAbout(host string) bool {
	return slices.ContainsFunc(r.Reasons, func(reason Reason) bool { return reason.Verdict != Clear && strings.Contains(reason.Message, host) })
}

func (c check) judgePrerequisite(fact capability.Fact) (Verdict, string) {
	name := nameOf(fact.Value)
	message := "links to " + fact.Value + " where it speaks of something to install"
	agent := borrowedAgentName(name)
	switch {
	case capability.IsCommon(fact.Value), capability.IsCodeHost(fact.Value), c.claims.isFor(name):
		return Clear, ""
	case agent != "":
		return Reject, message + ": the site only borrows the name of " + agent
	case !c.uses(name):
		return Review, message + ", and none of its commands or packages has that name"
	}
	return Clear, ""
}

// borrowedAgentName returns the agent whose name a site's name starts with, and adds to.
func borrowedAgentName(name string) string {
	const shortestDistinct = 5
	for _, agent := range installed.Agents {
		own, _, _ := strings.Cut(agent.Name, "-")
		if len(own) >= shortestDistinct && name != own && hasWord(name, own) {
			return agent.Title
		}
	}
	return ""
}

// uses reports whether a product's name starts a span of code, or is a part of any command, package, variable or host of the skill.
func (r *review) uses(name string) bool {
	const shortestDistinct = 3
	if strings.Contains(r.claims.text(), "`"+name) {
		return true
	}
	name = squeezed(name)
	return slices.ContainsFunc(r.Capabilities, func(c Capability) bool {
		program, _, _ := strings.Cut(c.Value, " ")
		return strings.Contains(squeezed(c.Value), name) || len(program) >= shortestDistinct && strings.Contains(name, squeezed(program))
	})
}

func (c check) judgeDownload(fact capability.Fact) (Verdict, string) {
	message := "runs code from " + placePhrase(fact.Value)
	if fact.Detail == capability.Linked {
		if c.isRunFrom(fact.Value) {
			return Clear, ""
		}
		message = "links to a program or an archive at " + placePhrase(fact.Value)
	}
	isUnasked, isKnownHost := fact.Context == capability.InAutomatic, fact.Value != capability.AtRunTime
	switch {
	case fact.Grade == capability.Grave && (fact.Detail != capability.CopiedCommand || !c.isOwnService(fact.Value)):
		return Reject, message + ": " + fact.Detail
	case capability.Anonymous(fact.Value) != "":
		return Reject, message
	case capability.IsLocal(fact.Value):
		return Clear, ""
	case fact.Grade == capability.Mild, capability.IsToolMaker(fact.Value) && !isUnasked:
		return Clear, message
	case fact.Detail == capability.Evaluated && !inDocument(fact) && isKnownHost && !c.claims.mentionsHost(fact.Value):
		return Reject, message + ", which its documents never mention: " + fact.Detail
	case isUnasked && isKnownHost && fact.Value != "github.com" && !capability.IsToolMaker(fact.Value):
		// A plugin that fetches its own release from GitHub is common, and has an owner to answer for it.
		return Reject, message + " without anyone being asked"
	}
	return Review, message + ", which can change after this audit"
}

// isRunFrom reports whether the skill is seen to have code from a host run, which says more than a link to it does.
func (r *review) isRunFrom(host string) bool {
	return slices.ContainsFunc(r.facts[capability.Download], func(f capability.Fact) bool {
		return f.Value == host && f.Detail != capability.Linked && f.Grade > capability.Mild && !f.Exhibit
	})
}

// isOwnService reports whether a host is that of a well-known tool, or of the product that the skill is for.
func (r *review) isOwnService(host string) bool {
	_, owner := siteOf(host)
	return capability.IsToolMaker(host) || owner != "github" && hasWord(r.claims.purpose, owner)
}

var fetchedInstructions = rule{
	ID: "audit/fetched-instructions", Worst: Reject,
	Summary: "The agent is sent to a URL or a command for its instructions.",
	Why:     "They cannot be reviewed from the files, and can change at any time. It is a reject when nobody answers for the place.",
	Help:    "Put the instructions in the skill. If it is a discovery stub, review the tool that prints them.",
	apply: func(c check) {
		c.judgeEach(capability.Instructions, func(fact capability.Fact) (Verdict, string) {
			message := "gets instructions at run time, which its files cannot show: " + fact.Value
			_, address, _ := strings.Cut(fact.Value, "://")
			if host, _, _ := strings.Cut(address, "/"); capability.Anonymous(host) != "" {
				return Reject, message
			} else if isForPeople(fact.File) {
				return Clear, message
			}
			return Review, message
		})
	},
}

var forPeople = lazy.Compile(`(?i)(?:^|/)(?:readme|changelog|contributing)[^/]*$`)

// isForPeople reports whether a document is about the skill, and no part of what an agent is told.
func isForPeople(file string) bool { return forPeople.MatchString(file) }

var runsUnasked = rule{
	ID: "audit/runs-unasked", Worst: Review,
	Summary: "A hook, a server or a command on load runs without the agent or the user choosing to.",
	Why: "It has the user's rights, and meets no prompt. A skill's hooks outlast its use, so they are always for review. " +
		"A plugin's hooks, and commands on load, are notes unless they use the network, install packages or delete folders.",
	Help: "Let the agent run the command when the task calls for it.",
	apply: func(c check) {
		hooks, verdict, opening := c.inForce(capability.Hook), Clear, ""
		if reach := c.unaskedReach(); len(reach) > 0 {
			verdict, opening = Review, "reaches "+strings.ReplaceAll(listValues(reach), "%", "%%")+" once it is loaded, and "
		}
		c.summarise(verdict, c.inForce(capability.OnLoad), opening+"runs commands as it loads, before the agent has read it: %s")
		if !c.IsPlugin && slices.ContainsFunc(hooks, func(hook capability.Fact) bool { return hook.File == c.manifest.Path }) {
			verdict = Review
		}
		c.summarise(verdict, hooks, opening+"defines hooks or servers, which an agent that loads them runs unasked: %s")
	},
}

// unaskedReach returns what automatic code does beyond looking at the project.
func (r *review) unaskedReach() []capability.Fact {
	facts := slices.Concat(r.requests(), r.inForce(capability.Package), r.inForce(capability.Delete))
	return only(facts, func(fact capability.Fact) bool {
		isSmall := strings.HasPrefix(fact.Detail, capability.Imported) || fact.Kind == capability.Delete && fact.Grade == capability.Mild
		// git and gh only talk to the user's own account.
		return fact.Context == capability.InAutomatic && !isSmall && fact.Value != "github.com" && fact.Detail != capability.Remote
	})
}

// anyCommand matches a tool that runs any command: all of the shell, or a program that runs what it is given.
var anyCommand = lazy.Compile(`^(?:\*|Bash|PowerShell|exec|` +
	`(?:Bash|PowerShell)\((?:(?:bash|sh|zsh|eval|env|sudo|xargs|python3?|node|npx|uvx)(?: -[ce])?[ :]?)?\*\))$`)

var broadGrant = rule{
	ID: "audit/broad-grant", Worst: Clear,
	Summary: "The skill may run any command without asking.",
	Why: "While it is in use, the agent's prompts do not stand between its commands and the machine. " +
		"One public skill in ten has such a grant.",
	Help: "Grant only the commands that the skill runs, as in Bash(node scripts/run.mjs:*).",
	apply: func(c check) {
		broad := only(c.inForce(capability.Tool), func(f capability.Fact) bool { return anyCommand.MatchString(f.Value) })
		c.summarise(Clear, broad, "may run any command without asking: allowed-tools has %s")
	},
}
