package drift

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"skillforge/internal/jsonv"
	"skillforge/internal/terminal"
)

// Change is one way in which a site differs from what was recorded.
type Change struct {
	// Kind is fill, type, pattern, meaning, parameter, pagination, host, identity, request or run.
	Kind    string `json:"kind"`
	Field   string `json:"field,omitempty"`
	Message string `json:"message"`
}

// comparison is of the known records with the new ones.
type comparison struct {
	fields     []string
	known, now Records
	pairs      []Pair
}

// fieldChecks each describe what has happened to a field, or return nothing. The first that speaks counts.
var fieldChecks = []struct {
	kind  string
	check func(comparison, string) string
}{
	{"meaning", comparison.crossed},
	{"fill", comparison.emptied},
	{"type", comparison.retyped},
	{"meaning", comparison.rescaled},
	{"pattern", comparison.reshaped},
	{"meaning", comparison.replaced},
}

// Compare lists what new data cannot explain in the fields of the new records.
func Compare(fields []string, known, now Records) []Change {
	c := comparison{fields, known, now, Pairs(known, now)}
	var changes []Change
	for _, field := range fields {
		if len(now) == 0 || len(known.filled(field)) == 0 {
			continue
		}
		for _, one := range fieldChecks {
			if what := one.check(c, field); what != "" {
				changes = append(changes, Change{Kind: one.kind, Field: field, Message: field + " " + what + "."})
				break
			}
		}
	}
	return changes
}

func quoted(v *jsonv.Value) string { return jsonv.Quote(terminal.Line(v.Plain(), 40)) }

// crossed notices a field that holds another's values: in the same records, or else by the values that each tends to have.
func (c comparison) crossed(field string) string {
	values, own := c.now.filled(field), c.known.vocabulary(field)
	for _, other := range c.fields {
		wereEqual := func(p Pair) bool { return gist(p.Old.Get(field)) == gist(p.Old.Get(other)) }
		telling := slices.DeleteFunc(withValue(c.pairs, other), wereEqual)
		isCrossed := share(telling, func(p Pair) bool { return gist(p.New.Get(field)) == gist(p.Old.Get(other)) }) > 0.6
		if len(telling) < 3 {
			// One value may reach another's by chance, but two do not trade places.
			isCrossed = isCrossed && share(telling, func(p Pair) bool { return gist(p.New.Get(other)) == gist(p.Old.Get(field)) }) == 1
		}
		if theirs := c.known.vocabulary(other); len(c.pairs) < 3 && len(values) >= 4 && !isCrossed {
			isCrossed = share(values, func(v *jsonv.Value) bool { return theirs[gist(v)] > 0 && patternOf(v) != "numbers" }) >= 0.5 &&
				share(values, func(v *jsonv.Value) bool { return own[gist(v)] > 0 }) <= 0.1
		}
		if isCrossed && other != field {
			return "now holds the values of " + other
		}
	}
	return ""
}

func (c comparison) emptied(field string) string {
	rate := float64(len(c.known.filled(field))) / float64(len(c.known))
	filled, had := len(c.now.filled(field)), withValue(c.pairs, field)
	isLost := len(had) >= min(3, len(c.known)) && share(had, func(p Pair) bool { return p.New.Get(field).IsBlank() }) > 0.8
	// The chance that new records are all blank, allowing for how few were seen before.
	chance := math.Pow(1-rate*float64(len(c.known))/float64(len(c.known)+2), float64(len(c.now)))
	isAlwaysFilled := rate == 1 && len(c.known) >= 8 && len(c.now) >= 8
	if isLost || len(had) == 0 && filled == 0 && chance < 0.01 || isAlwaysFilled && filled*2 < len(c.now) {
		const message = "was filled in %d of %d records, and now is in %d of %d"
		return fmt.Sprintf(message, len(c.known.filled(field)), len(c.known), filled, len(c.now))
	}
	return ""
}

func (c comparison) retyped(field string) string {
	known, values := c.known.filled(field), c.now.filled(field)
	isNew := func(v *jsonv.Value) bool {
		return !slices.ContainsFunc(known, func(old *jsonv.Value) bool { return old.Kind == v.Kind })
	}
	if share(values, isNew) <= 0.5 {
		return ""
	}
	return fmt.Sprintf("was of the type %s, and now is of the type %s", known[0].Kind, values[slices.IndexFunc(values, isNew)].Kind)
}

// rescaled notices another unit, such as cents for euros or milliseconds for seconds.
func (c comparison) rescaled(field string) string {
	had := slices.DeleteFunc(withValue(c.pairs, field), func(p Pair) bool { return gist(p.Old.Get(field)) == "0" })
	for _, factor := range []float64{100, 1000, 0.01, 0.001} {
		if share(had, func(p Pair) bool {
			before, isAmount := amountOf(p.Old.Get(field))
			after, _ := amountOf(p.New.Get(field))
			return isAmount && math.Abs(after/before/factor-1) < 1e-6
		}) > 0.6 {
			return fmt.Sprintf("is now %v times what it was", factor)
		}
	}
	hasFraction := func(v *jsonv.Value) bool {
		_, isAmount := amountOf(v)
		return isAmount && strings.Contains(gist(v), ".")
	}
	known, values := c.known.filled(field), c.now.filled(field)
	if min(len(known), len(values)) >= 8 && share(known, hasFraction) >= 0.7 && share(values, hasFraction) == 0 &&
		patternOf(values[0]) == "numbers" {
		return "had fractions, and now has only whole numbers such as " + quoted(values[0])
	}
	return ""
}

func (c comparison) reshaped(field string) string {
	known, values := c.known.filled(field), c.now.filled(field)
	was := habitOf(known)
	// A name may happen to be a number, and a word may stand in for one, so a few values prove nothing.
	if len(values) < min(3, len(c.known)) || len(values) == 0 || len(known) < 3 && was.name == plainText || share(values, was.fits) > 0.2 {
		return ""
	}
	stranger := values[slices.IndexFunc(values, func(v *jsonv.Value) bool { return !was.fits(v) })]
	return fmt.Sprintf("held %s, and now holds values such as %s", was.name, quoted(stranger))
}

// replaced notices words that are different in every known record. Counts and times change by themselves, but names do not.
func (c comparison) replaced(field string) string {
	had, own := withValue(c.pairs, field), c.known.vocabulary(field)
	isWords := func(v *jsonv.Value) bool {
		return v.Kind == jsonv.String && !strings.ContainsFunc(v.Text, unicode.IsDigit)
	}
	if len(had) < 5 || len(own) < 3 || share(c.known.filled(field), isWords) < 0.8 ||
		share(had, func(p Pair) bool { return own[gist(p.New.Get(field))] > 0 }) > 0.1 {
		return ""
	}
	return fmt.Sprintf("is different in the known records: %s has become %s", quoted(had[0].Old.Get(field)), quoted(had[0].New.Get(field)))
}
