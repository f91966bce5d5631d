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

// goalSubject takes the things that an English goal is about from between its verb and its first preposition.
var goalSubject = lazy.Compile(`(?i)^(?:search|find|list|get|show|read|fetch|browse|look up) ` +
	`(?:(?:the|an?|all|every|each|one|my|our) )*(?:\S+'s? )?([\pL -]+?)(?: (?:by|in|of|for|on|from|with|that|as|at|and)\b.*)?\.?$`)

// RecordNoun is what an action's goal calls one of its records, as "issue" in "Search the open issues".
func RecordNoun(a *recipe.Action) string {
	found := goalSubject.FindStringSubmatch(oneSpace(a.Does))
	if found == nil {
		return "record"
	}
	noun := strings.ToLower(found[1][strings.LastIndex(found[1], " ")+1:])
	for _, ending := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"ches", "ch"}, {"shes", "sh"}, {"xes", "x"}, {"s", ""}} {
		if stem, isPlural := strings.CutSuffix(noun, ending[0]); isPlural {
			return stem + ending[1]
		}
	}
	return "record" // A word in the singular names what is searched, as "the shop" does.
}

// sampleRequest is what a user might type to want an action, or nothing if its goal does not show what it is about.
func sampleRequest(a *recipe.Action) string {
	found := goalSubject.FindStringSubmatch(oneSpace(a.Does))
	if found == nil || a.Follows != nil || a.IsWrite() {
		return ""
	}
	subject := strings.ToLower(found[1])
	at := slices.IndexFunc(a.Params, func(p recipe.Param) bool {
		return !p.Unused && len(p.Example) <= 30 && !strings.ContainsAny(p.Example, `"<>`) && isInert(p.Example)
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
		return fmt.Sprintf("what is the %s of %s %s", strings.ReplaceAll(a.Fields[len(a.Fields)-1].Name, "_", " "), subject, example)
	case len(param.Covers) > 0 || strings.HasPrefix(strings.ToLower(a.Does), "search"):
		return fmt.Sprintf("find %s about %s", subject, example)
	}
	return fmt.Sprintf("show the %s for %s", subject, example)
}

// orderNote says how an action's records were ordered when it was proved.
func orderNote(a *recipe.Action) string {
	field, isDescending := strings.CutPrefix(a.Order, "-")
	switch {
	case a.Single || a.IsWrite() || a.Follows != nil || a.Kind == "choices":
		return ""
	case !slices.Contains(a.FieldNames(), field):
		return "The records come in the site's own order."
	case isDescending:
		return "The records come in the site's own order, which for the example was by `" + field + "`, highest or latest first."
	}
	return "The records come in the site's own order, which for the example was by `" + field + "`, lowest or earliest first."
}

// coverageNote says in which fields a search was seen to look, and in which not.
func coverageNote(param recipe.Param, fields []recipe.Field) (note string) {
	named := func(names []string) (quoted []string) {
		for _, field := range fields {
			if slices.Contains(names, field.Name) {
				quoted = append(quoted, "`"+field.Name+"`")
			}
		}
		return quoted
	}
	if covers := named(param.Covers); len(covers) > 0 {
		note = " It matches words in " + series(covers, "and") + "."
	}
	if misses := named(param.Misses); len(misses) > 0 {
		note += " It does not look in " + series(misses, "or") + ": filter on that with `--where`."
	}
	return note
}
