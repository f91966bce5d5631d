package capability

import (
	"strings"

	"skillforge/internal/lazy"
)

// Since Python 3.12, a field of an f-string may hold the quote that the string opened with.
var formatFieldCode = lazy.Compile(`^\{(?:[^"'{}\n]|"[^"\n]*"|'[^'\n]*'|\{(?:[^"'{}\n]|"[^"\n]*"|'[^'\n]*')*\})*\}`)

const longestField = 300

type pyKind int

const (
	pyEnd pyKind = iota
	pyName
	pyString
	pySymbol
	pyNewline
)

type pyToken struct {
	kind pyKind
	// text of a string is its content as written, and at is where that starts.
	text string
	at   int
	// prefix holds a string's letters, in lower case.
	prefix string
	// indent is the width before a line's first token.
	indent int
}

func isNameByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || (c >= '0' && c <= '9') || (c|0x20 >= 'a' && c|0x20 <= 'z')
}

var stringPrefixes = wordSet("r b u f t rb br fr rf tr rt")

// pythonTokens splits code that starts at an offset. It accepts anything.
func pythonTokens(code string, base int) (tokens []pyToken) {
	brackets, lineStart := 0, 0
	for i := 0; i < len(code); {
		token := pyToken{at: base + i, indent: i - lineStart}
		start := i
		switch c := code[i]; {
		case c == '#':
			for i < len(code) && code[i] != '\n' && code[i] != '\r' {
				i++
			}
		case c == '\\':
			i++
			i += len(code[i:]) - len(strings.TrimPrefix(strings.TrimPrefix(code[i:], "\r"), "\n"))
		case c == '\n' || c == '\r':
			i++
			if brackets == 0 {
				token.kind, lineStart = pyNewline, i
			}
		case c <= ' ':
			i++
		case c == '"' || c == '\'':
			i = token.readString(code, i, base)
		case isNameByte(c):
			for i < len(code) && isNameByte(code[i]) {
				i++
			}
			token.kind, token.text = pyName, code[start:i]
			if prefix := strings.ToLower(token.text); i < len(code) && (code[i] == '"' || code[i] == '\'') && stringPrefixes[prefix] {
				token.prefix = prefix
				i = token.readString(code, i, base)
			}
		default:
			if i++; i < len(code) && code[i] == '=' && strings.IndexByte("=!<>+-*/|&%:^", c) >= 0 {
				i++
			}
			token.kind, token.text = pySymbol, code[start:i]
			if strings.IndexByte("([{", c) >= 0 {
				brackets++
			} else if strings.IndexByte(")]}", c) >= 0 {
				brackets = max(brackets-1, 0)
			}
		}
		if token.kind != pyEnd {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// readString fills in the string whose quote is at start, and returns where it ends.
func (t *pyToken) readString(code string, start, base int) int {
	quote := code[start : start+1]
	if strings.HasPrefix(code[start:], strings.Repeat(quote, 3)) {
		quote = strings.Repeat(quote, 3)
	}
	start += len(quote)
	end, hasFields := start, strings.ContainsAny(t.prefix, "ft")
	for end < len(code) && !strings.HasPrefix(code[end:], quote) && (len(quote) == 3 || code[end] != '\n') {
		switch {
		case code[end] == '\\', hasFields && strings.HasPrefix(code[end:], "{{"):
			end += 2
		case hasFields && code[end] == '{':
			end += max(len(formatFieldCode.FindString(code[end:min(end+longestField, len(code))])), 1)
		default:
			end++
		}
	}
	end = min(end, len(code))
	t.kind, t.text, t.at = pyString, code[start:end], base+start
	if strings.HasPrefix(code[end:], quote) {
		end += len(quote)
	}
	return end
}
