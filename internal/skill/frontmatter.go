package skill

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Frontmatter is the YAML at the top of a SKILL.md.
type Frontmatter struct {
	// Span is the text between the two lines of dashes.
	Span
	Opened, Closed bool
	// Displaced says that blank lines stand before the opening dashes.
	Displaced bool
	// BodyStart is where the Markdown begins: 0 unless the frontmatter is closed.
	BodyStart int
	// Fields are the top-level keys in order, repeats included. When the only fault is Unquoted,
	// they are what the author meant, as lenient hosts read them.
	Fields []Field
	// Unquoted are the values that are not YAML until they are quoted.
	Unquoted []Unquoted
	// Fault is any other reason why the YAML cannot be read.
	Fault *Fault
}

// Field is a top-level key with its value. The nodes' lines and columns are the file's.
type Field struct{ Key, Value *yaml.Node }

// Fault is a YAML error.
type Fault struct {
	Line    int
	Message string
}

// Field returns the last field with a key, which is the one that lenient hosts keep.
func (f *Frontmatter) Field(key string) (Field, bool) {
	for i := len(f.Fields) - 1; i >= 0; i-- {
		if f.Fields[i].Key.Value == key {
			return f.Fields[i], true
		}
	}
	return Field{}, false
}

// Text returns a key's value if that is a scalar, and otherwise "".
func (f *Frontmatter) Text(key string) string {
	if field, ok := f.Field(key); ok && field.Value.Kind == yaml.ScalarNode && field.Value.Tag != "!!null" {
		return strings.TrimSpace(field.Value.Value)
	}
	return ""
}

func parseFrontmatter(document *Document) Frontmatter {
	front := findFrontmatter(document.Source)
	if !front.Closed {
		return front
	}
	// Blank lines in place of what precedes it give the nodes the file's line numbers.
	padding := strings.Repeat("\n", strings.Count(document.Source[:front.Start], "\n"))
	front.Fields, front.Fault = parseFields(padding + document.Text(front.Span))
	if front.Fault != nil {
		if unquoted := findUnquoted(document.Source, front.Span); unquoted != nil {
			front.Unquoted = unquoted
			front.Fields, front.Fault = parseFields(padding + withQuotes(document.Source, front.Span, unquoted))
		}
	}
	return front
}

func findFrontmatter(source string) Frontmatter {
	var front Frontmatter
	rest := strings.TrimPrefix(source, ByteOrderMark)
	offset := len(source) - len(rest)
	for line := range strings.Lines(rest) {
		end := offset + len(line)
		switch content := strings.TrimRight(line, " \t\r\n"); {
		case content == "---" && front.Opened:
			front.Closed, front.End, front.BodyStart = true, offset, end
			return front
		case content == "---":
			front.Opened, front.Span = true, Span{end, end}
		case front.Opened:
		case content == "":
			front.Displaced = true
		default:
			return Frontmatter{}
		}
		offset = end
	}
	return front
}

func parseFields(source string) ([]Field, *Fault) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(source), &root); err != nil {
		fault := &Fault{Line: 2, Message: strings.TrimPrefix(err.Error(), "yaml: ")}
		place, message, _ := strings.Cut(fault.Message, ": ")
		if line, err := strconv.Atoi(strings.TrimPrefix(place, "line ")); err == nil {
			fault.Line, fault.Message = line, message
		}
		return nil, fault
	}
	if len(root.Content) == 0 {
		return nil, nil
	}
	mapping := root.Content[0]
	if mapping.Kind != yaml.MappingNode {
		return nil, &Fault{Line: mapping.Line, Message: `expected lines of "key: value"`}
	}
	fields := make([]Field, 0, len(mapping.Content)/2)
	for i := 0; i < len(mapping.Content); i += 2 {
		value := mapping.Content[i+1]
		if value.Kind == yaml.AliasNode {
			value = value.Alias
		}
		fields = append(fields, Field{mapping.Content[i], value})
	}
	return fields, nil
}

// escapeLengths are those of the escapes in double quotes that are longer than two bytes.
var escapeLengths = [utf8.RuneSelf]int{'x': 4, 'u': 6, 'U': 10}

// ValueOffsets maps each byte of a scalar's value, and its end, to an offset in Source, through
// quotes, escapes and folded lines.
func (s *Skill) ValueOffsets(node *yaml.Node) []int {
	source, at := s.Source[:s.Frontmatter.End], min(s.Offset(node.Line, node.Column), s.Frontmatter.End)
	escaped := node.Style&yaml.DoubleQuotedStyle != 0 && strings.HasPrefix(source[at:], `"`)
	switch {
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		at += strings.IndexByte(source[at:], '\n') + 1
	case escaped:
		at++
	}
	offsets := make([]int, len(node.Value)+1)
	for i, r := range node.Value {
		start := at
		if !unicode.IsSpace(r) {
			start, at = findRune(source, at, r, escaped)
		}
		for j := i; j < min(i+utf8.UTFMax, len(offsets)); j++ {
			offsets[j] = start
		}
	}
	offsets[len(node.Value)] = at
	return offsets
}

// findRune returns the place of the next character or escape that can stand for r.
func findRune(source string, at int, r rune, escaped bool) (start, end int) {
	for at < len(source) {
		found, size := utf8.DecodeRuneInString(source[at:])
		if escaped && found == '\\' && at+1 < len(source) && source[at+1] < utf8.RuneSelf {
			size = min(max(escapeLengths[source[at+1]], 2), len(source)-at)
			found = rune(source[at+1])
			if code, err := strconv.ParseInt(source[at+2:at+size], 16, 32); err == nil {
				found = rune(code)
			} else if index := strings.IndexRune("0abtnvfreN_LP", found); index >= 0 {
				found = []rune("\x00\a\b\t\n\v\f\r\x1b\u0085\u00a0\u2028\u2029")[index]
			}
		}
		if found == r {
			return at, at + size
		}
		at += size
	}
	return at, at
}
