// Package terminal makes untrusted text safe to print.
package terminal

import (
	"fmt"
	"strings"
	"unicode"
)

// Text spells out control and bidirectional characters, keeping line feeds and tabs.
func Text(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&out, "<U+%04X>", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Line is Text on one line of at most limit characters.
func Line(text string, limit int) string {
	runes := []rune(Text(strings.Join(strings.Fields(text), " ")))
	if len(runes) <= limit {
		return string(runes)
	}
	return string(runes[:max(limit-1, 0)]) + "…"
}
