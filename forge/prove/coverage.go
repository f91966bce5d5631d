package prove

import (
	"slices"
	"strings"
	"unicode"

	"skillforge/forge/recipe"
	"skillforge/forge/value"
	"skillforge/internal/jsonv"
)

// mostCoverageTrials bounds the requests that are made to learn which fields a search covers.
const mostCoverageTrials = 4

// learnCoverage searches for a word from each field of one record, and sees whether that record comes back.
// An agent that is not told would take an empty result for "this customer has no orders".
func (x *experiment) learnCoverage() error {
	a := x.Action
	at := slices.IndexFunc(a.Params, x.isSearch)
	if at < 0 || x.Offline || a.Visits() || a.Single {
		return nil
	}
	param, record, trials := &a.Params[at], x.Items[0], 0
	param.Covers, param.Misses = nil, nil
	for i, field := range record.Keys {
		word := wordOnlyIn(record, i)
		if word == "" || trials == mostCoverageTrials {
			continue
		}
		trials++
		result := x.page(a, with(a.Examples(), param.Name, word), nil)
		isSame := func(other *jsonv.Value) bool { return other.Get(field).Plain() == record.Items[i].Plain() }
		switch {
		case result.Code != "":
		case slices.ContainsFunc(result.Items, isSame):
			param.Covers = append(param.Covers, field)
		case len(result.Items) == 0:
			param.Misses = append(param.Misses, field)
		}
	}
	if param.Covers == nil {
		param.Misses = nil // It finds by no field, so it names what the records belong to.
	}
	return nil
}

// isSearch reports whether most records have a parameter's example as a part of a text, as the results of a search do.
func (x *experiment) isSearch(param recipe.Param) bool {
	wanted, matching := value.Fold(param.Example), 0
	for _, record := range x.Items {
		if slices.ContainsFunc(record.Items, func(v *jsonv.Value) bool {
			text := value.Fold(v.Text)
			return text != wanted && strings.Contains(text, wanted) && !strings.HasPrefix(text, "http")
		}) {
			matching++
		}
	}
	return len(param.Choices) == 0 && !param.Unused && matching*2 > len(x.Items)
}

// wordOnlyIn is the longest word of a record's field that none of its other fields has. Search engines skip short ones.
func wordOnlyIn(record *jsonv.Value, field int) (longest string) {
	const shortest = 4
	own := record.Items[field]
	if own.Kind != jsonv.String || strings.HasPrefix(own.Text, "http") ||
		strings.ContainsFunc(own.Text[:min(len(own.Text), 1)], unicode.IsDigit) {
		return ""
	}
	for word := range strings.FieldsFuncSeq(own.Text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		isElsewhere := slices.ContainsFunc(record.Items, func(v *jsonv.Value) bool {
			return v != own && !strings.HasPrefix(v.Text, "http") && strings.Contains(value.Fold(v.Plain()), value.Fold(word))
		})
		if len(word) > len(longest) && len(word) >= shortest && !isElsewhere {
			longest = word
		}
	}
	return longest
}
