package rules

import (
	"strings"
	"testing"
	"unicode"
)

func TestPlainPrefixStopsAtEverySuspectCharacter(t *testing.T) {
	for r := range unicode.MaxRune {
		if !isInvisible(r) && (r < 0x400 || r > 0x52F) {
			continue
		}
		before := "語" + strings.Repeat("a", int(r%16))
		if got := plainPrefix(before + string(r) + "and some more"); got != len(before) {
			t.Errorf("U+%04X: stopped at %d, want %d", r, got, len(before))
		}
	}
}
