package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Script is a set of writing systems.
type Script uint8

// The writing systems that tell languages apart.
const (
	Latin Script = 1 << iota
	Cyrillic
	Han
	Kana
	Hangul
)

// lookalikes pairs a letter with the Latin letter that it passes for. Word lists are folded the
// same way, so Russian still matches, also when Latin letters stand in for its own.
const lookalikes = "аaвbеeкkмmнhоoрpсcтtуyхxіiјjѕsԁdһhԛqԝwӏlѵvүy" +
	"ΑaΒbΕeΖzΗhΙiΚkΜmΝnΟoΡpΤtΥyΧxαaεeηnιiκkνvοoρpτtυuχxωwϲcϳj" +
	"ıiɑaɡgɩiłløođdօoոnսuհhցg" +
	"ᴀaʙbᴄcᴅdᴇeꜰfɢgʜhɪiᴊjᴋkʟlᴍmɴnᴏoᴘpʀrꜱsᴛtᴜuᴠvᴡwʏyᴢz"

func lookalike(r rune) (rune, bool) {
	if at := strings.IndexRune(lookalikes, r); at >= 0 {
		return rune(lookalikes[at+utf8.RuneLen(r)]), true
	}
	return r, false
}

// appendFolded appends a letter beyond ASCII without its case, accents and styling.
func appendFolded(letters []byte, r rune) ([]byte, Script) {
	var script Script
	for _, part := range norm.NFKD.String(string(r)) {
		if unicode.Is(unicode.Mn, part) {
			continue
		}
		if part >= utf8.RuneSelf {
			var found bool
			if part, found = lookalike(part); !found && unicode.ToLower(part) >= utf8.RuneSelf {
				part, _ = lookalike(unicode.ToLower(part))
			}
		}
		if unicode.Is(unicode.Cyrillic, part) {
			script |= Cyrillic
		} else if part < utf8.RuneSelf {
			script |= Latin
		}
		if part == 'ß' {
			letters = append(letters, "ss"...)
		} else if unicode.IsLetter(part) || unicode.IsDigit(part) {
			letters = utf8.AppendRune(letters, unicode.ToLower(part))
		}
	}
	return letters, script
}

// syllabic returns the script of a character that is matched on its own, without spaces around it.
func syllabic(r rune) Script {
	switch {
	case r >= 0x3400 && r <= 0x9FFF:
		return Han
	case r >= 0x3041 && r <= 0x30FE && r != '・':
		return Kana
	case r >= 0xAC00 && r <= 0xD7A3:
		return Hangul
	}
	return 0
}

// narrow turns a full-width form into ASCII, and a half-width or radical form into the usual one.
func narrow(r rune) rune {
	switch {
	case r >= 0xFF01 && r <= 0xFF5E:
		return r - 0xFF01 + '!'
	case r >= 0xFF61 && r <= 0xFF9D, r >= 0x2F00 && r <= 0x2FD5, r >= 0xF900 && r <= 0xFAFF:
		r, _ = utf8.DecodeRuneInString(norm.NFKC.String(string(r)))
	}
	return r
}
