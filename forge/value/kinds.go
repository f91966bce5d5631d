package value

import (
	"slices"
	"strings"
	"time"

	"skillforge/internal/lazy"
)

var wordStart = lazy.Compile(`(\p{Ll})(\p{Lu})`)

// Words splits a name in any convention into its words, in lower case.
func Words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(wordStart.ReplaceAllString(name, "$1 $2")), IsSeparator)
}

// IsDate reports whether a text is a date or a time of some day, and nothing else.
func IsDate(text string) bool { return IsISODate(text) || momentsIn(text, time.Time{}) != nil }

// UnitOf gives what a text has around its one number, as "$" in "$4.50". isAmount is false if there is more to it than a unit.
func UnitOf(text string) (unit string, isAmount bool) {
	folded := Fold(text)
	if !slices.ContainsFunc(amountsIn(folded), func(a amount) bool { return !a.isPart }) {
		return "", false
	}
	parts := numberText.FindStringSubmatch(folded)
	return strings.TrimSpace(strings.TrimPrefix(parts[1], "-") + parts[3]), true
}
