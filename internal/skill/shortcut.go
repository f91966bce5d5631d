package skill

import "strings"

// Most of a skill is headings, fences, plain paragraphs and lists of one or two levels.
// Building a tree of those took a quarter of a run, so they are taken directly, and goldmark gets
// every stretch that is anything else. A fuzz test holds the two to the same result.

type lineKind int

const (
	otherLine lineKind = iota
	blankLine
	plainLine
	headingLine
	fenceLine
	itemLine
	ruleLine
	indentedLine // a plainLine but for its indent
	subitemLine  // a bulleted itemLine but for its indent
)

// line is a line of the body. Content is its text without marker and outer spaces.
type line struct {
	Span
	kind    lineKind
	content Span
	marker  int // how many #s, backticks or spaces
}

func (r *markdownReader) lineAt(start int) line {
	text := r.Source[start:]
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		text = text[:end+1]
	}
	result := line{Span: Span{start, start + len(text)}}
	for text != "" && (text[len(text)-1] == '\n' || text[len(text)-1] == ' ' || text[len(text)-1] == '\r') {
		text = text[:len(text)-1]
	}
	rest := text
	switch {
	case text == "":
		result.kind = blankLine
	case text[len(text)-1] < ' ':
	case isPlain(text):
		result.kind = plainLine
	case text[0] == '`':
		if rest = strings.TrimLeft(text, "`"); !strings.Contains(rest, "`") {
			result.kind, result.marker = fenceLine, len(text)-len(rest)
		}
	case text[0] == '#':
		rest = strings.TrimLeft(text, "#")
		if result.marker = len(text) - len(rest); result.marker <= 6 && len(rest) > 1 && rest[0] == ' ' && rest[1] > ' ' && !strings.HasSuffix(rest, "#") {
			result.kind, rest = headingLine, rest[1:]
		}
	case text == "---":
		result.kind = ruleLine
	case text[0] == ' ':
		rest = strings.TrimLeft(text, " ")
		if result.marker = len(text) - len(rest); isPlain(rest) {
			result.kind = indentedLine
		} else if isBullet(rest) {
			result.kind, rest = subitemLine, rest[2:]
		}
	case isBullet(text):
		result.kind, rest = itemLine, text[2:]
	case len(text) > 3 && text[0]-'0' <= 9 && text[1:3] == ". " && isPlain(text[3:]):
		result.kind, rest = itemLine, text[3:]
	}
	result.content = Span{start + len(text) - len(rest), start + len(text)}
	return result
}

func isBullet(text string) bool {
	return len(text) > 2 && (text[0] == '-' || text[0] == '*') && text[1] == ' ' && isPlain(text[2:])
}

// isPlain reports whether text can only be part of a paragraph.
func isPlain(text string) bool {
	switch first := text[0]; first {
	case '`':
		return !strings.HasPrefix(text, "```")
	case '*':
		return len(text) > 2 && text[1] == '*' && text[2] > ' ' && text[2] != '*'
	case '|', '"', '[', '(':
		return true
	default:
		return first|0x20-'a' < 26 || first >= 0x80
	}
}

func (r *markdownReader) readBody(start int) {
	for current := r.lineAt(start); current.Start < len(r.Source); {
		end := current.End
		switch current.kind {
		case blankLine, ruleLine:
		case headingLine:
			r.add(Block{Span: current.content, Kind: Heading, Level: current.marker})
		case fenceLine:
			end = r.readFence(current)
		case plainLine, itemLine:
			end = r.readParagraph(current)
		default:
			end = r.readStretch(current)
		}
		current = r.lineAt(end)
	}
}

func (r *markdownReader) readFence(opening line) (end int) {
	fence, content := r.Source[opening.Start:opening.Start+opening.marker], Span{opening.End, opening.End}
	language, _, _ := strings.Cut(strings.TrimLeft(r.Text(opening.content), " "), " ")
	for text := range strings.Lines(r.Source[opening.End:]) {
		if at := strings.Index(text[:min(len(text), len(fence)+3)], "`"); at >= 0 && strings.Trim(text[:at], " ") == "" &&
			strings.HasPrefix(text[at:], fence) && strings.Trim(strings.TrimLeft(text[at:], "`"), " \t\r\n") == "" {
			end = len(text)
			break
		}
		content.End += len(text)
	}
	if content.End > content.Start {
		r.add(Block{Span: content, Kind: Code, Language: strings.ToLower(language)})
	}
	return content.End + end
}

// readParagraph reads a paragraph, or a list item with the bullets under it.
func (r *markdownReader) readParagraph(first line) (end int) {
	block, next := r.paragraphAt(first)
	r.pending = append(r.pending[:0], block)
	after := next
	if first.kind == itemLine {
		for r.pending[0].Depth = 1; next.kind == subitemLine && next.marker == first.content.Start-first.Start; {
			block, next = r.paragraphAt(next)
			block.Depth = 2
			r.pending = append(r.pending, block)
		}
		// An indented line belongs to the item, even after blank ones.
		for after = next; after.kind == blankLine && after.Start < len(r.Source); {
			after = r.lineAt(after.End)
		}
	}
	isNumbered := next.kind == itemLine && r.Source[next.Start] >= '0'
	isInside := after.kind != blankLine && r.Source[after.Start] <= ' '
	if isInside || next.kind == otherLine || next.kind == ruleLine || isNumbered && first.kind != itemLine {
		return r.readStretch(first)
	}
	for _, block := range r.pending {
		r.add(block)
	}
	return next.Start
}

// paragraphAt returns the paragraph that starts on a line, and the line after it.
func (r *markdownReader) paragraphAt(first line) (Block, line) {
	last, next := first, r.lineAt(first.End)
	for next.kind == plainLine || next.kind == indentedLine {
		last, next = next, r.lineAt(next.End)
	}
	return Block{Span: Span{first.content.Start, last.content.End}}, next
}

// readStretch hands goldmark the lines up to the next that surely starts a block at the margin.
// Where HTML or an unusual fence could hide that, it hands over all the rest.
func (r *markdownReader) readStretch(first line) (end int) {
	inItem := false
	for previous, current := first, first; current.Start < len(r.Source); previous, current = current, r.lineAt(current.End) {
		isStart := current.kind == headingLine || current.kind == fenceLine ||
			current.kind == plainLine && previous.kind == blankLine || current.kind == itemLine && (inItem || previous.kind == blankLine)
		if isStart && current.Start > first.Start {
			r.parse(Span{first.Start, current.Start})
			return current.Start
		}
		text := r.Text(current.Span)
		bare := strings.TrimLeft(text, " \t\r")
		if indent := len(text) - len(bare); current.kind != blankLine && indent < 3 {
			// A number cannot interrupt a paragraph, so there it may be only text.
			isItem := current.kind == itemLine && (text[0] < '0' || current == first)
			inItem = isItem || inItem && indent == 2 && r.Source[first.Start] < '0'
		}
		if !inItem && (strings.HasPrefix(bare, "<") || strings.HasPrefix(bare, "```") || strings.HasPrefix(bare, "~~~")) {
			break
		}
	}
	r.parse(Span{first.Start, len(r.Source)})
	return len(r.Source)
}
