package skill

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// BlockKind says what a Block is.
type BlockKind int

// The kinds of block. A table is a Paragraph whose lines hold bars, and a comment is HTML.
const (
	Paragraph BlockKind = iota
	Heading
	Code
	HTML
)

// Block is a leaf of the Markdown tree. The span of a Code block leaves out its fences.
type Block struct {
	Span
	Kind     BlockKind
	Language string // of a Code block, in lower case
	Level    int    // of a Heading
	Depth    int    // how many list items hold it
}

// Link is a link or an image. Its span is that of the destination, where that can be found.
type Link struct {
	Span
	Destination string
}

// markdownParser leaves out emphasis and the other inline syntax that no check looks at. Link
// definitions stay in their paragraphs, because an agent reads them though a browser does not.
var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
		),
	)
})

func (d *Document) parseMarkdown(start int) {
	body := []byte(d.Source[start:])
	reader := markdownReader{Document: d, body: body, base: start}
	reader.readBlocks(markdownParser().Parse(text.NewReader(body)), 0)
}

type markdownReader struct {
	*Document
	body []byte
	base int
}

func (r *markdownReader) readBlocks(parent ast.Node, depth int) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		block := Block{Depth: depth}
		lines := node.Lines()
		if lines.Len() > 0 {
			block.Span = Span{r.base + lines.At(0).Start, r.base + lines.At(lines.Len()-1).Stop}
		}
		switch node := node.(type) {
		case *ast.ListItem:
			r.readBlocks(node, depth+1)
		case *ast.List, *ast.Blockquote:
			r.readBlocks(node, depth)
		case *ast.Heading:
			block.Kind, block.Level = Heading, node.Level
		case *ast.FencedCodeBlock:
			block.Kind, block.Language = Code, strings.ToLower(string(node.Language(r.body)))
		case *ast.CodeBlock:
			block.Kind = Code
		case *ast.HTMLBlock:
			block.Kind = HTML
			if node.HasClosure() {
				block.End = r.base + node.ClosureLine.Stop
			}
		}
		if lines.Len() > 0 {
			r.Blocks = append(r.Blocks, block)
			r.readInlines(node, block.Span)
		}
	}
}

func (r *markdownReader) readInlines(parent ast.Node, block Span) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.CodeSpan:
			first, isText := node.FirstChild().(*ast.Text)
			if last, ok := node.LastChild().(*ast.Text); ok && isText {
				r.CodeSpans = append(r.CodeSpans, Span{r.base + first.Segment.Start, r.base + last.Segment.Stop})
			}
		case *ast.Link:
			r.addLink(node, string(node.Destination), block)
		case *ast.Image:
			r.addLink(node, string(node.Destination), block)
		}
	}
}

func (r *markdownReader) addLink(node ast.Node, destination string, block Span) {
	r.readInlines(node, block)
	start := min(max(r.base+node.Pos(), block.Start), block.End)
	rest := r.Source[start:block.End]
	label := max(strings.Index(rest, "]("), 0)
	span := Span{start, start}
	if at := strings.Index(rest[label:], destination); at >= 0 {
		span = Span{start + label + at, start + label + at + len(destination)}
	}
	r.Links = append(r.Links, Link{span, string(util.UnescapePunctuations([]byte(destination)))})
}
