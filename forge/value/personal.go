package value

import (
	"slices"
	"strings"

	"skillforge/internal/jsonv"
	"skillforge/internal/lazy"
)

var (
	// personalName matches a field's name as hyphenated words.
	personalName = lazy.Compile(
		`(?:^|-)(?:e-?mail|phone|telephone|tel|mobile|address|street|post-?code|postal|zip|birth\w*|dob|ssn|passport|iban|ip|` +
			`(?:first|last|full|given|family|sur|user|display|nick)-?name|` +
			`author|owner|manager|customer|contact|assignee|employee|patient|gender|salary)(?:$|-)`,
	)
	personalValue = lazy.Compile(
		`[\w.+-]+@[\w-]+\.[A-Za-z]{2,}|^\+\d[\d ().-]{7,}$|^\(\d{3}\) ?\d{3}-\d{4}$|^\d{3}-\d{2,3}-\d{4}$|^[A-Z]{2}\d{2}[A-Z0-9 ]{12,30}$`,
	)
)

const recordsSampled = 50

// LooksPersonal judges a field by its name, and by its values in the first records.
func LooksPersonal(name string, records []*jsonv.Value) bool {
	return personalName.MatchString(strings.Join(Words(name), "-")) ||
		slices.ContainsFunc(records[:min(len(records), recordsSampled)], func(record *jsonv.Value) bool {
			return personalValue.MatchString(strings.TrimSpace(record.Get(name).Plain()))
		})
}
