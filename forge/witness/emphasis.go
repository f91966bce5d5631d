package witness

import (
	"slices"
)

// emphases mark words within a value, as a search marks what it found.
var emphases = []string{"mark", "em", "b", "strong", "i", "u"}

// isEmphasis reports whether a box stresses some words of its parent's own text, and is not a value or a label of its own.
func isEmphasis(b *box) bool {
	if !slices.Contains(emphases, b.tag) || b.parent == nil {
		return false
	}
	ownText := b.parent.size()
	for _, sibling := range b.parent.children {
		ownText -= sibling.size()
	}
	isAmongElements := slices.ContainsFunc(b.parent.children, func(c *box) bool { return !slices.Contains(emphases, c.tag) })
	return ownText > 0 && (b.tag == "mark" || b.start > b.parent.start && !isAmongElements)
}
