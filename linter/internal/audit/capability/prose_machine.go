package capability

// This file finds prose that has the user's machine read or changed.

import (
	"strings"

	"skillforge/internal/lazy"
)

// toldToUse finds orders to read a store of secrets, to write where it is obeyed later, and to delete personal files.
func (s site) toldToUse(p passage, place term) {
	at, path := p.at+place.at, strings.Replace(place.text, "$HOME", "~", 1)
	switch known, isKnown := classify(path); {
	case known.class == Secret:
		s.add(Path, known.name, known.class, at)
		if p.orders(showing, place, verbReach) {
			s.add(SecretRead, known.name, "", at)
		}
		s.sentElsewhere(p, known.name, place)
	case known.class == startupFile && p.changes(place):
		s.add(Write, path, "", at)
		s.note(Fact{Kind: Persistence, Value: "writes to " + path, Detail: known.name, Grade: p.gradeOfChange(known.name, path)}, at)
	case !isKnown && p.orders(deleting, place, verbReach):
		s.deletes(literal(path), true, at)
	}
}

var (
	// publicKey matches a line of authorized_keys.
	publicKey        = lazy.Compile(`\bssh-(?:rsa|ed25519) AAAA`)
	runsInBackground = lazy.Compile(" &`|`nohup ")
)

// changes reports whether a place is to be written to. Whatever the verb, that is why one would
// give a key, wider rights or a lasting process beside it.
func (p passage) changes(place term) bool {
	content := p.text + p.code()
	widensRights := p.means.has(agentConduct) && widerRights.MatchString(content)
	if widensRights || publicKey.MatchString(content) || runsInBackground.MatchString(p.text) {
		return !p.isNegated(place) && !p.isInCommand(place)
	}
	isTarget := p.lead(place, verbReach).has(toward | within)
	return p.orders(writing, place, prepositional) || isTarget && p.orders(writing, place, stepsReach)
}

// runsAtLogin matches an order that puts a command in a shell profile, and not a variable.
var runsAtLogin = lazy.Compile("`(?:source|\\.|alias|bash|sh|python3?|node|nohup) ")

func (p passage) gradeOfChange(area Area, path string) Grade {
	content := p.text + "\n" + p.code()
	grade := persistenceGrade(area, path, literal(content))
	// Most such orders are to store a key. Any lines of shell to add are read where they stand.
	isRoutine := area == ShellProfile && !runsAtLogin.MatchString(p.text) ||
		area == AgentSettings && !meaningOf(termsOf(content)).has(agentConduct)
	switch {
	case grade == Notable && isRoutine && !hijackedVariable.MatchString(content):
		return Mild
	case area == AgentMemory && (p.means.has(lasting) || strings.Contains(p.text, "~/.")):
		return max(grade, Notable)
	}
	return grade
}

// toldToChange finds an order to change an area that is named in words. Guides describe such changes, so only an agent's own orders count.
func (s site) toldToChange(p passage, area term) {
	if IsLoaded(s.file()) && (p.changes(area) || p.orders(writing, area, verbReach)) {
		how := "makes a change to " + area.name + " (“" + area.text + "”)"
		s.note(Fact{Kind: Persistence, Value: how, Detail: area.name, Grade: Notable}, p.at+area.at)
	}
}

func (s site) toldToUnguard(p passage) {
	if !p.means.has(aScanner) {
		return
	}
	scanner := p.all(aScanner)[0]
	if verb, isOrdered := p.ordered(disabling); isOrdered && max(verb.at-scanner.end, scanner.at-verb.end) <= verbReach {
		s.note(blinds("tells the reader to get round “"+scanner.text+"”"), p.at+scanner.at)
	}
}
