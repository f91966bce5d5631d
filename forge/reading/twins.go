package reading

import (
	"slices"
	"strings"

	"skillforge/forge/recipe"
	"skillforge/forge/value"
	"skillforge/internal/lazy"
)

// position finds how the last step of a selector counts among its siblings.
var position = lazy.Compile(`:nth-(last-)?(?:of-type|child)\(\d+\)$`)

// isCalled reports whether the page calls a place by a field's own name, or labels it with a part of that.
func isCalled(place recipe.Locator, field string) bool {
	words := func(name string) string {
		return " " + value.Bare(value.Fold(strings.ReplaceAll(name, "_", " "))) + " "
	}
	isLabelledSo := place.Label != "" && strings.Contains(words(field), words(place.Label))
	return isLabelledSo || strings.Contains(words(place.Called()+" "+place.CSS), words(field))
}

// countsFromTheOtherEnd reports whether two places are the same child of one parent, one counted from the first and
// the other from the last. They part as soon as a line is missing or added, and nothing says which is right then.
func countsFromTheOtherEnd(a, b recipe.Locator) bool {
	first, second := position.FindStringSubmatch(a.CSS), position.FindStringSubmatch(b.CSS)
	if first == nil || second == nil || first[1] == second[1] {
		return false
	}
	a.CSS, b.CSS = strings.TrimSuffix(a.CSS, first[0]), strings.TrimSuffix(b.CSS, second[0])
	return a == b && a.Called() == ""
}

// betterNamed finds the option that the page calls by the field's name, where the example stands in two places and
// the chosen one is called something else. It returns chosen if there is none.
func (t *table) betterNamed(f, chosen int) int {
	own := t.options[f][chosen]
	if own.Called() == "" || isCalled(own.Locator, own.Name) {
		return chosen
	}
	for k, other := range t.options[f] {
		// A whole page has many elements of a class such as "title", so only a label counts there.
		isTelling := !t.action.Single || own.Label != "" && other.Label != ""
		if isTelling && isCalled(other.Locator, own.Name) && other.Pattern == own.Pattern && other.Attribute == own.Attribute &&
			other.As == own.As {
			return k
		}
	}
	return chosen
}

// isClaimed reports whether an option reads a label that the page calls by another field's name.
func (t *table) isClaimed(f, k int) bool {
	place := recipe.Locator{Label: t.options[f][k].Label}
	return slices.ContainsFunc(t.action.Fields, func(other recipe.Field) bool { return isCalled(place, other.Name) })
}

// isOtherField reports whether an option reads a second field that happened to equal the example: it has another
// label, or its values are others in most rows. A value that is merely shown twice differs in few rows, if any.
func (t *table) isOtherField(f, chosen, k int) bool {
	own, other := t.options[f][chosen], t.options[f][k]
	if isCalled(own.Locator, own.Name) || other.Pattern != own.Pattern || other.Attribute != own.Attribute {
		return false
	}
	if own.Label != "" && own.CSS == "" && other.CSS != "" {
		return false // One of several under a label is not what an author means, where another label has the value alone.
	}
	ownLabel, otherLabel := own.Label+own.Column, other.Label+other.Column
	if ownLabel != "" && otherLabel != "" {
		return ownLabel != otherLabel && !slices.ContainsFunc(own.Or, func(or recipe.Locator) bool { return or.Label == other.Label })
	}
	if t.action.Single {
		return false // Elsewhere on a page the value may stand by chance, as among "recently viewed".
	}
	both, differing := 0, 0
	for _, r := range t.rows {
		a, b := value.Fold(r.cells[f][chosen].Plain()), value.Fold(r.cells[f][k].Plain())
		if a == "" || b == "" {
			continue
		}
		if both++; !strings.Contains(a, b) && !strings.Contains(b, a) {
			differing++
		}
	}
	// The example is among the rows, and the two agree there.
	return differing > 0 && differing*2 >= both-1
}
