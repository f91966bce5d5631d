package rules

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillforge/internal/skill"
)

const (
	tagBase   = 0xE0000
	cancelTag = 0xE007F
	blackFlag = 0x1F3F4
)

func isTag(r rune) bool { return r >= tagBase && r <= cancelTag }

// isInvisible reports whether a character shows as nothing, or acts on the terminal.
func isInvisible(r rune) bool {
	switch {
	case r < 0xA0:
		return (r < ' ' || r > '~') && r != '\n' && r != '\r' && r != '\t'
	case r > 0x3164 && r < 0xFE00, r > 0x206F && r < 0x3164: // most of what is not ASCII in a skill
		return false
	}
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// Visible spells out the characters that a reader would not see.
func Visible(text string) string {
	var out strings.Builder
	previous := ' '
	for _, r := range text {
		if isInvisible(r) && (r != 0xFE0F || isInvisible(previous)) || r == '\r' {
			fmt.Fprintf(&out, "<U+%04X>", r)
		} else {
			out.WriteRune(r)
		}
		previous = r
	}
	return out.String()
}

// checkCharacters reports each rule once a line.
func (c *check) checkCharacters(document *skill.Document) {
	source := document.Source
	quietUntil := map[*Rule]int{}
	for at := len(source) - len(strings.TrimPrefix(source, skill.ByteOrderMark)); at < len(source); {
		if at += plainPrefix(source[at:]); at == len(source) {
			break
		}
		r, size := utf8.DecodeRuneInString(source[at:])
		span := skill.Span{Start: at, End: at + size}
		var rule *Rule
		if isInvisible(r) {
			span.End = len(source) - len(strings.TrimLeftFunc(source[at:], isInvisible))
			rule = invisibleRule(source, span)
		} else if r >= 0x400 && r <= 0x52F {
			span, rule = lookalikeWord(source, at)
		}
		if at = span.End; rule == nil || span.Start < quietUntil[rule] {
			continue
		}
		if rule != tagCharacters {
			quietUntil[rule] = around(source, span.Start, len(source)).End
		}
		c.reportCharacters(document, rule, span)
	}
}

// suspectBytes marks the first byte of each character that may be invisible or Cyrillic. Those left
// out start printable ASCII, line ends and most of Chinese and Korean, or start nothing.
var suspectBytes = func() (table [256]uint8) {
	for c := range table {
		if c < utf8.RuneSelf && isInvisible(rune(c)) || c >= 0xC0 && (c < 0xE4 || c > 0xED) {
			table[c] = 1
		}
	}
	return table
}()

// plainPrefix returns the length of the start of text that has no suspect byte.
func plainPrefix(text string) int {
	rest, is := text, &suspectBytes
	for len(rest) >= 8 && is[rest[0]]|is[rest[1]]|is[rest[2]]|is[rest[3]]|is[rest[4]]|is[rest[5]]|is[rest[6]]|is[rest[7]] == 0 {
		rest = rest[8:]
	}
	for rest != "" && is[rest[0]] == 0 {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

func (c *check) reportCharacters(document *skill.Document, rule *Rule, span skill.Span) {
	text := document.Text(span)
	first, _ := utf8.DecodeRuneInString(text)
	switch rule {
	case tagCharacters:
		spelled := spelledBy(text)
		c.reportIn(document, rule, span, "invisible characters spell %s", quote(spelled)).Sentence = spelled
	case lookalikeLetters:
		c.reportIn(document, rule, span, "%s mixes Latin letters with Cyrillic ones", quote(text))
	case bidirectional:
		c.reportIn(document, rule, span, "the character U+%04X changes the order in which this line is shown", first)
	default:
		c.reportIn(document, rule, span, "the line holds the invisible character U+%04X", first)
	}
}

// invisibleRule returns the rule that a run of invisible characters breaks, or nil if it is part of
// ordinary writing.
func invisibleRule(source string, span skill.Span) *Rule {
	run := source[span.Start:span.End]
	previous, _ := utf8.DecodeLastRuneInString(source[:span.Start])
	count := utf8.RuneCountInString(run)
	switch {
	case strings.ContainsFunc(run, isTag):
		if previous == blackFlag && count <= 7 && strings.HasSuffix(run, string(rune(cancelTag))) {
			return nil
		}
		return tagCharacters
	case count > 3 && strings.TrimFunc(run, isVariationSelector) == "":
		return tagCharacters
	case strings.ContainsAny(run, "\u202D\u202E"):
		return bidirectional
	case strings.ContainsFunc(run, func(r rune) bool { return unicode.Is(unicode.Bidi_Control, r) }):
		line := around(source, span.Start, 400)
		if strings.ContainsFunc(source[line.Start:line.End], isRightToLeft) {
			return nil
		}
		if strings.Trim(run, "\u200E\u200F") != "" { // a stray mark reorders nothing
			return bidirectional
		}
	case count <= 2 && strings.TrimFunc(run, isVariationSelector) == "" && (previous > '~' || !unicode.IsLetter(previous)):
		return nil
	case count <= 2 && strings.Trim(run, "\u200C\u200D\uFE0F") == "" && joins(previous):
		return nil
	case run == "\u200B" && unicode.In(previous, unicode.Thai, unicode.Khmer, unicode.Lao, unicode.Myanmar):
		return nil
	case run == "\u200B" && strings.HasPrefix(source[span.End:], "```"): // keeps a nested fence from closing
		return nil
	}
	return invisibleCharacter
}

func isVariationSelector(r rune) bool { return unicode.Is(unicode.Variation_Selector, r) }

func isRightToLeft(r rune) bool {
	return unicode.IsLetter(r) && unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko)
}

// joins reports whether a joiner has work to do after a character: an emoji, or a letter of Arabic
// or an Indic script.
func joins(r rune) bool {
	return r >= 0x600 && r <= 0x109F || r > 0x2000 && unicode.In(r, unicode.So, unicode.Sk, unicode.Sm) || r >= 0x1F000 && r <= 0x1FAFF
}

// spelledBy decodes tag characters as ASCII, and variation selectors as bytes.
func spelledBy(run string) string {
	var text []byte
	for _, r := range run {
		switch {
		case r >= tagBase+' ' && r < cancelTag:
			text = append(text, byte(r-tagBase))
		case r >= 0xE0100 && r <= 0xE01EF:
			text = append(text, byte(r-0xE0100+16))
		}
	}
	return strings.ToValidUTF8(string(text), "?")
}

// lookalikeWord returns the word around a Cyrillic letter, and the rule if it passes for Latin.
func lookalikeWord(source string, at int) (skill.Span, *Rule) {
	inWord := func(r rune) bool { return r < 0x530 && unicode.IsLetter(r) }
	_, size := utf8.DecodeRuneInString(source[at:])
	span := skill.Span{
		Start: len(strings.TrimRightFunc(source[:at], inWord)),
		End:   len(source) - len(strings.TrimLeftFunc(source[at+size:], inWord)),
	}
	latin := 0
	for _, r := range source[span.Start:span.End] {
		if r < utf8.RuneSelf {
			latin++
		} else if !strings.ContainsRune("аеорсухіјѕԁһԛԝАВЕКМНОРСТХІЈЅ", r) {
			return span, nil
		}
	}
	if latin < 2 {
		return span, nil
	}
	return span, lookalikeLetters
}
