package recipe

import "testing"

func TestOnlyTheSitesOwnWordsAreAName(t *testing.T) {
	for place, want := range map[Locator]bool{
		{Column: "Price"}:                          true,
		{Label: "Price:", CSS: "b.now"}:            true,
		{Pattern: `(\d+(?:\s?million)?)\s?seat`}:   true,
		{CSS: "p", Pattern: `^By\s(.*)$`}:          true,
		{Line: 2, Pattern: `:\s(.*)$`}:             true,
		{Column: "Price", CSS: "span"}:             false,
		{CSS: "div.price", Own: true}:              false,
		{CSS: "p.by", Pattern: `\s\((.*)\)$`}:      false,
		{Pattern: `^(\p{L}+\s\d+(?:\s?million)?)`}: false,
	} {
		if got := place.EndsAtAName(); got != want {
			t.Errorf("%+v: got %v", place, got)
		}
	}
}
