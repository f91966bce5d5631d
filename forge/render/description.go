package render

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillforge/forge/recipe"
)

const (
	longestDescription = 1024
	mostNamedFields    = 12
	mostRequests       = 4
)

// Description is the text by which an agent chooses the skill: what it does, what it returns, when, and when not.
func Description(r *recipe.Recipe) string {
	if r.Description.Text != "" {
		return r.Description.Text
	}
	actions := slices.DeleteFunc(slices.Clone(r.Actions), func(a *recipe.Action) bool { return a.Kind == "choices" })
	site := siteName(r)
	var does, requests []string
	for _, action := range actions {
		does = append(does, whatItDoes(r, action))
	}
	for _, requestFor := range []func(*recipe.Action) string{sampleRequest, newestRequest} {
		for _, action := range actions {
			if request := requestFor(action); request != "" {
				requests = append(requests, `"`+request+`"`)
			}
		}
	}
	when := "the user asks for " + oneOrAny(len(actions)) + " from " + site
	switch {
	case len(r.Description.When) > 0:
		when = clauses(r.Description.When) + ", on " + site
	case len(requests) > 0:
		when += ", as in " + series(requests[:min(len(requests), mostRequests)], "or")
	}
	notWhen := "Not for other sites, or for changing anything on this one."
	switch {
	case len(r.Description.NotWhen) > 0:
		notWhen = "Do not use when " + clauses(r.Description.NotWhen) + "."
	case slices.ContainsFunc(actions, (*recipe.Action).IsWrite):
		notWhen = "Not for other sites."
	}
	end := " Use when " + when + ". " + notWhen
	text := shorten(strings.Join(does, " "), max(longestDescription-utf8.RuneCountInString(end), 1)) + end
	// Some hosts refuse a description that has an angle bracket.
	return strings.NewReplacer("<", "‹", ">", "›").Replace(text)
}

func oneOrAny(actions int) string {
	if actions == 1 {
		return "this"
	}
	return "any of these"
}

// whatItDoes is an action's goal, with the fields that it returns. A chain returns those of its two parts.
func whatItDoes(r *recipe.Recipe, a *recipe.Action) string {
	goal := sentence(impersonal(a.Does))
	_, fields := Interface(r, a)
	var names []string
	for _, field := range fields[:min(len(fields), mostNamedFields)] {
		names = append(names, field.Name)
	}
	switch {
	case a.Follows != nil:
		return "One run can do so for each " + RecordNoun(r.Action(a.Follows.First)).One + " of a list."
	case a.IsWrite():
		return goal + " It asks before it changes anything."
	case a.Single:
		return goal + " Returns its " + series(names, "and") + "."
	}
	return goal + " Returns each " + RecordNoun(a).One + "'s " + series(names, "and") + "."
}

func series(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

func oneSpace(text string) string { return strings.Join(strings.Fields(text), " ") }

func sentence(text string) string {
	runes := []rune(oneSpace(text))
	if len(runes) == 0 {
		return ""
	}
	runes[0] = unicode.ToUpper(runes[0])
	if !strings.ContainsRune(".!?。！？", runes[len(runes)-1]) {
		runes = append(runes, '.')
	}
	return string(runes)
}

// clause fits a sentence into another one.
func clause(text string) string {
	runes := []rune(strings.TrimRight(oneSpace(text), ".。"))
	if len(runes) > 1 && unicode.IsLower(runes[1]) {
		runes[0] = unicode.ToLower(runes[0])
	}
	return string(runes)
}

func clauses(texts []string) string {
	var parts []string
	for _, text := range texts {
		part := clause(text)
		for _, opening := range []string{"do not ", "don't ", "not ", "use ", "it ", "when "} {
			if strings.Contains(" "+part[:min(len(part), 20)], " when ") {
				part = strings.TrimPrefix(part, opening)
			}
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", or when ")
}
