package drift

import (
	"fmt"
	"slices"

	"skillforge/forge/recipe"
	"skillforge/internal/jsonv"
)

// Judgement says how far a mended action's records can be trusted.
type Judgement struct {
	Pairs []Pair
	// Faults show that the records are wrong, and Doubts that they may be.
	Faults, Doubts []string
}

// Judge holds a mended action's records against the known ones. It asks for proof, where Compare asks only for no sign of change.
func Judge(old, mended *recipe.Action, known, now Records) Judgement {
	j := Judgement{Pairs: Pairs(known, now)}
	for _, change := range Compare(old.FieldNames(), known, now) {
		if change.Kind == "pattern" {
			j.Doubts = append(j.Doubts, change.Message)
		} else {
			j.Faults = append(j.Faults, change.Message)
		}
	}
	switch {
	case len(j.Pairs) == 0:
		const doubt = "None of the known records is still on the site, so the fields were matched by structure and value pattern alone."
		j.Doubts = append(j.Doubts, doubt)
		return j
	case len(j.Pairs) < min(3, len(known)) || len(j.Pairs)*4 < min(len(known), len(now)):
		j.Doubts = append(j.Doubts, fmt.Sprintf("Only %d of the %d known records are still on the site.", len(j.Pairs), len(known)))
	}
	for i, field := range old.Fields {
		if doubt := fieldDoubt(field, mended.Fields[i], j.Pairs); doubt != "" {
			j.Doubts = append(j.Doubts, doubt)
		}
	}
	return j
}

func fieldDoubt(field, mended recipe.Field, pairs []Pair) string {
	name, isKept := field.Name, kinship(field, mended) == 2
	had := withValue(pairs, name)
	differing := Differing(pairs, name)
	switch {
	case len(had) == 0 && !isKept:
		return name + " is blank in the known records, so nothing shows that " + Place(mended) + " is the right place."
	case len(differing) == 0:
		return ""
	}
	// A value that is blank, spelt differently or a neighbour's was misread. Any other may simply be new.
	misread := slices.IndexFunc(differing, func(p Pair) bool {
		before, after := p.Old.Get(name), p.New.Get(name)
		return after.IsBlank() || isEquivalent(before, after) || patternOf(after) != "numbers" &&
			slices.ContainsFunc(p.Old.Items, func(other *jsonv.Value) bool { return gist(other) == gist(after) })
	})
	isVolatile := len(had) > 0 &&
		slices.Contains([]string{"numbers", "prices", "ISO dates", "ISO times", "written dates"}, patternOf(had[0].Old.Get(name)))
	if misread < 0 && (len(differing)*10 <= len(pairs) || isKept && (isVolatile || len(differing)*2 <= len(pairs))) {
		return ""
	}
	example := differing[max(misread, 0)]
	was, now := quoted(example.Old.Get(name)), quoted(example.New.Get(name))
	return fmt.Sprintf("%s differs in %d of %d known records: %s has become %s.", name, len(differing), len(pairs), was, now)
}
