package render

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"skillforge/forge/recipe"
	"skillforge/internal/lazy"
)

// siteName is the site as people call it. An address that is only a number, or this machine's own, tells an agent nothing.
func siteName(r *recipe.Recipe) string {
	host := (&url.URL{Host: r.Hosts[0]}).Hostname()
	switch {
	case r.Site == "" || !isInert(r.Site):
		return r.Hosts[0]
	case host == "localhost" || net.ParseIP(host) != nil || strings.Contains(strings.ToLower(r.Site), strings.TrimPrefix(host, "www.")):
		return r.Site
	}
	return r.Site + " at " + strings.TrimPrefix(host, "www.")
}

var firstPerson = lazy.Compile(`(?i)\b(?:my|our)\b`)

// impersonal rewords the author's goal for an agent, to whom "my" would mean its own.
func impersonal(goal string) string { return firstPerson.ReplaceAllString(goal, "the user's") }

// goalSubject takes from an English goal the things that it is about, and the preposition that follows them.
var goalSubject = lazy.Compile(`(?i)^(?:search|find|list|get|show|read|fetch|browse|look up) (?:the details of )?` +
	`(?:(?:the|an?|all|every|each|one|my|our) )*(?:\S+'s? )?([\pL -]+?)(?: (by|in|of|for|on|from|with|that|as|at|and)\b.*)?\.?$`)

// subjectOf is empty if the goal does not show what it is about.
func subjectOf(a *recipe.Action) (subject, preposition string) {
	if found := goalSubject.FindStringSubmatch(strings.ToLower(oneSpace(a.Does))); found != nil {
		return found[1], found[2]
	}
	return "", ""
}

// Noun is what one record is called, and several.
type Noun struct{ One, Many string }

// pluralEndings have each ending with that of the singular. The first that fits counts.
var pluralEndings = [][2]string{
	{"ovies", "ovie"}, {"ookies", "ookie"}, {"eries", "eries"}, {"ies", "y"},
	{"sses", "ss"}, {"ches", "ch"}, {"shes", "sh"}, {"xes", "x"}, {"s", ""},
}

// notPlural matches words that only end as plurals do.
var notPlural = lazy.Compile(`(?:ss|us|is|news)$`)

// RecordNoun is what an action's goal calls its records, as "issue" in "Search the open issues".
// A word in the singular names what is searched, as "the shop" does, and they are then just records.
func RecordNoun(a *recipe.Action) Noun {
	subject, _ := subjectOf(a)
	word := subject[strings.LastIndex(subject, " ")+1:]
	for _, ending := range pluralEndings {
		if stem, isPlural := strings.CutSuffix(word, ending[0]); isPlural && !notPlural.MatchString(word) {
			return Noun{stem + ending[1], word}
		}
	}
	return Noun{"record", "records"}
}

// longestQuoted keeps a long example out of a request in the description.
const longestQuoted = 30

// sampleRequest is what a user might type to want an action, or nothing if its goal does not show what it is about.
func sampleRequest(a *recipe.Action) string {
	subject, preposition := subjectOf(a)
	if subject == "" || a.Follows != nil || a.IsWrite() {
		return ""
	}
	at := slices.IndexFunc(a.Params, func(p recipe.Param) bool {
		isShort := p.Example != "" && len(p.Example) <= longestQuoted
		return !p.Unused && isShort && !strings.ContainsAny(p.Example, `"<>`) && isInert(p.Example)
	})
	if at < 0 {
		return "show me the " + subject
	}
	param := a.Params[at]
	example := param.Example
	if choice := slices.IndexFunc(param.Choices, func(c recipe.Choice) bool { return c.Value == example }); choice >= 0 {
		example = cmp.Or(param.Choices[choice].Label, example)
	}
	switch {
	case a.Single:
		return fmt.Sprintf("show me %s %s", subject, example)
	case len(param.Covers) > 0 || strings.HasPrefix(strings.ToLower(a.Does), "search"):
		return fmt.Sprintf("search the %s for %s", subject, example)
	case !slices.Contains([]string{"in", "of", "on", "from", "at"}, preposition):
		preposition = "for"
	}
	return fmt.Sprintf("list the %s %s %s", subject, preposition, example)
}

// newestRequest is what a user might type to want a list's latest records, if they have a date.
func newestRequest(a *recipe.Action) string {
	isDate := func(f recipe.Field) bool { return f.As == "date" }
	if noun := RecordNoun(a); !a.Single && noun.One != "record" && slices.ContainsFunc(a.Fields, isDate) {
		return "what are the newest " + noun.Many
	}
	return ""
}
