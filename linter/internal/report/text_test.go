package report

import (
	"testing"

	"github.com/rivo/uniseg"
)

func TestWidthAgreesWithUniseg(t *testing.T) {
	for r := range rune(0x10000) {
		if text := "a" + string(r) + "語"; width(text) != uniseg.StringWidth(text) {
			t.Errorf("U+%04X: got %d columns, want %d", r, width(text), uniseg.StringWidth(text))
		}
	}
}
