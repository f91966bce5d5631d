package recipe

import (
	"strings"
	"unicode"

	"skillforge/internal/lazy"
)

var (
	negation = lazy.Compile(`:not\((?:[^()]|\([^()]*\))*\)`)
	// ownName finds a class, an id or an attribute in the last step of a selector.
	ownName        = lazy.Compile(`[.#\[][^ >+~:]*$`)
	escape         = lazy.Compile(`\\p\{\w+\}|\\.`)
	innermostGroup = lazy.Compile(`\([^()]*\)`)
)

// Called is what the source calls a place: its path, its label, its heading, or its element's class. It is empty for a
// place that only its position tells, and which may therefore slide on to a neighbour.
func (l Locator) Called() string {
	if l.AnyLine {
		return l.Pattern
	}
	return l.Path + l.Label + l.Column + ownName.FindString(negation.ReplaceAllString(l.CSS, ""))
}

// EndsAtAName reports whether the last step to a value in markup goes by words that the site chose: a heading, a label,
// a class, or the wording beside the value. Tags, positions, marks and forms are no names.
func (l Locator) EndsAtAName() bool {
	switch {
	case l.Pattern != "":
		wording := escape.ReplaceAllString(l.Pattern, "")
		for innermostGroup.MatchString(wording) {
			wording = innermostGroup.ReplaceAllString(wording, "")
		}
		// A colon stands for the label that it ends.
		return strings.ContainsFunc(wording, unicode.IsLetter) || strings.ContainsAny(wording, ":：")
	case l.Own || l.Line != 0:
		return false
	}
	return l.CSS == "" || Locator{CSS: l.CSS}.Called() != ""
}
