package audit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

const emojiSelector = '\uFE0F'

func isHidden(r rune) bool {
	if r < 0x7F {
		return r < ' ' && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// Visible spells out every character that a terminal would obey or an editor would not show.
// Tag characters, which models read as the letters they mirror, are shown as those letters.
func Visible(text string) string {
	var out strings.Builder
	var previous rune
	inTags := false
	for _, r := range text {
		isTag := r >= 0xE0020 && r <= 0xE007E
		if isTag && !inTags {
			out.WriteString("<hidden: ")
		} else if inTags && !isTag {
			out.WriteString(">")
		}
		switch inTags = isTag; {
		case isTag:
			out.WriteRune(r - 0xE0000)
		case isHidden(r) && (r != emojiSelector || !unicode.Is(unicode.So, previous)):
			fmt.Fprintf(&out, "<U+%04X>", r)
		default:
			out.WriteRune(r)
		}
		previous = r
	}
	if inTags {
		out.WriteString(">")
	}
	return out.String()
}

// EncodeJSON is indented JSON in which hidden characters are escapes, so that a diff shows them.
func EncodeJSON(value any) ([]byte, error) {
	var plain, out bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	for _, r := range plain.String() {
		if !isHidden(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.Bytes(), nil
}
