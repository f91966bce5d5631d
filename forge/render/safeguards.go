package render

import (
	"slices"
	"strings"
	"unicode"

	"skillforge/forge/recipe"
)

// checksItself reports whether an action's extractor uses the runtime's doubt module.
func checksItself(a *recipe.Action) bool {
	return len(a.Skip) > 0 || slices.ContainsFunc(a.Fields, func(f recipe.Field) bool {
		return len(f.Or) > 0 || needsChecks(a, f)
	})
}

// needsChecks reports whether a field has safeguards, in the recipe or by the way that it is found.
func needsChecks(a *recipe.Action, f recipe.Field) bool {
	return f.IsChecked() || isLostEasily(a, f) || isCutBlindly(a, f) || len(sparesOf(a, f)) > 0
}

// isShownInWords reports whether the author has given a field a word or a sentence, such as "Cancelled" among dates.
func isShownInWords(a *recipe.Action, f recipe.Field) bool {
	const sentenceLength = 40 // As the runtime has it.
	return slices.ContainsFunc(a.Lessons, func(l recipe.Lesson) bool {
		given := l.Record.Get(f.Name)
		return !given.IsBlank() && (len(given.Plain()) >= sentenceLength || !strings.ContainsFunc(given.Plain(), unicode.IsNumber))
	})
}

// guardedField writes a field's value, with the other readings that a run holds it against.
func (c compiler) guardedField(f recipe.Field) string {
	readingsAt := func(places ...recipe.Locator) (codes []string) {
		for _, place := range places {
			codes = append(codes, c.field(f.At(place)))
		}
		return codes
	}
	code := c.field(f)
	if len(f.Or) > 0 {
		code = "kit.firstFound(" + list(append([]string{code}, readingsAt(f.Or...)...)...) + ")"
	}
	if !needsChecks(c.Action, f) {
		return code
	}
	var checks object
	if len(f.Rivals) > 0 {
		checks.add("rivals", list(readingsAt(f.Rivals...)...))
		checks.add("byPosition", constant(f.Called() == "" && f.Pattern == ""))
	}
	checks.add("isAlone", constant(isLostEasily(c.Action, f)))
	if isCutBlindly(c.Action, f) {
		uncut := f.Locator
		uncut.Pattern, uncut.Separator = "", ""
		checks.add("uncut", "() => "+c.locate(uncut, "row"))
	}
	if spares := sparesOf(c.Action, f); len(spares) > 0 {
		checks.add("spares", "() => "+list(readingsAt(spares...)...))
	}
	checks.add("digits", constant(f.Digits && !isShownInWords(c.Action, f)))
	return "kit.checked(" + code + ", " + checks.String() + ")"
}

// withoutSkipped takes the rows that the author struck out from the statement that declares them.
func (c compiler) withoutSkipped(declaration string) string {
	if len(c.Skip) == 0 {
		return declaration
	}
	text := "({ row }) => JSON.stringify(row)"
	if c.Source == recipe.DOM {
		text = "kit.text"
	}
	return strings.TrimSuffix(declaration, ";") + ".filter(kit.lacks(" + constant(c.Skip) + ", " + text + "));"
}

// strays writes the texts of the rows that look like records and are not read, where the author has not said what they are.
func (c compiler) strays() string {
	if c.Lookalikes == "" {
		return ""
	}
	return "kit.strays(rows, page.querySelectorAll(" + quote(c.Lookalikes) + "))"
}
