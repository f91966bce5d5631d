// Package witness judges records against the page that a browser shows. It is given values, never the way they were
// read, and shares no selector or word list with the proposer, so that the two do not make the same mistake.
package witness

import (
	"net/url"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"skillforge/forge/value"
)

// Page is what a person can see: text, in the elements that hold it.
type Page struct {
	// text is folded, and has no white space, so that a value is found however it is wrapped or marked up.
	text string
	// gaps has the offsets in text at which white space or the edge of an element stood.
	gaps map[int]bool
	// pieces are the text nodes, in order.
	pieces []piece
	body   *box
	base   *url.URL
	links  []string
}

// span is a part of a page's text.
type span struct{ start, end int }

func (s span) holds(other span) bool { return s.start <= other.start && other.end <= s.end }
func (s span) size() int             { return s.end - s.start }

type piece struct {
	span
	raw    string
	holder *box
}

// box is an element that is displayed.
type box struct {
	span
	node     *html.Node
	tag      string
	classes  []string
	parent   *box
	children []*box
	depth    int
}

var neverShown = []string{"head", "script", "style", "template", "noscript", "svg", "select"}

// See reads a snapshot of a rendered page, in which the browser has marked what it does not display.
func See(snapshot, address string) *Page {
	p := &Page{gaps: map[int]bool{}, body: new(box), base: new(url.URL)}
	if base, err := url.Parse(address); err == nil {
		p.base = base
	}
	// Markup that cannot be parsed shows nothing, and every check is then unknown.
	if root, err := html.Parse(strings.NewReader(snapshot)); err == nil {
		var text strings.Builder
		p.body.node = root
		p.add(root, p.body, &text)
		p.text = text.String()
		p.body.end = len(p.text)
	}
	return p
}

func (p *Page) add(node *html.Node, parent *box, text *strings.Builder) {
	for child := range node.ChildNodes() {
		start := text.Len()
		p.gaps[start] = true
		switch {
		case child.Type == html.TextNode:
			for word := range strings.FieldsSeq(value.Fold(child.Data)) {
				text.WriteString(word)
				p.gaps[text.Len()] = true
			}
			if text.Len() > start {
				p.pieces = append(p.pieces, piece{span{start, text.Len()}, child.Data, parent})
			} else if last := len(p.pieces) - 1; last >= 0 {
				p.pieces[last].raw += " "
			}
		case child.Type == html.ElementNode && IsShown(child):
			b := &box{tag: child.Data, classes: strings.Fields(attribute(child, "class")), parent: parent, depth: parent.depth + 1}
			b.node, parent.children = child, append(parent.children, b)
			if link, err := p.base.Parse(attribute(child, "href")); child.Data == "a" && attribute(child, "href") != "" && err == nil {
				p.links = append(p.links, link.String())
			}
			p.add(child, b, text)
			b.span = span{start, text.Len()}
		}
	}
}

// IsShown reports whether the browser displayed an element of a snapshot.
func IsShown(element *html.Node) bool {
	return !slices.Contains(neverShown, element.Data) && !slices.ContainsFunc(element.Attr, func(a html.Attribute) bool {
		return a.Key == "hidden" || a.Key == "data-forge-hidden"
	})
}

func attribute(element *html.Node, name string) string {
	for _, a := range element.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// Links lists the addresses that the page links to, in order.
func (p *Page) Links() []string { return p.links }

// squeezed spells a value as a page's text does.
func squeezed(text string) string { return strings.ReplaceAll(value.Fold(text), " ", "") }

// find lists the places within a span where a value stands as whole words.
func (p *Page) find(text string, within span) []span {
	return slices.DeleteFunc(p.findAnywhere(text, within), func(s span) bool { return !p.isEdge(s.start) || !p.isEdge(s.end) })
}

func (p *Page) findAnywhere(text string, within span) (found []span) {
	wanted := squeezed(text)
	for from := within.start; wanted != ""; {
		at := strings.Index(p.text[from:within.end], wanted)
		if at < 0 {
			break
		}
		from += at + len(wanted)
		found = append(found, span{from - len(wanted), from})
	}
	return found
}

// isEdge reports whether a word can start or end at an offset. In scripts that have no spaces, one always can.
func (p *Page) isEdge(offset int) bool {
	before, _ := utf8.DecodeLastRuneInString(p.text[:offset])
	after, _ := utf8.DecodeRuneInString(p.text[offset:])
	isSpaced := func(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Digit) }
	return p.gaps[offset] || !isSpaced(before) || !isSpaced(after) || unicode.IsDigit(before) != unicode.IsDigit(after)
}

// piecesIn lists the text nodes that a span touches.
func (p *Page) piecesIn(s span) []piece {
	first := sort.Search(len(p.pieces), func(i int) bool { return p.pieces[i].end > s.start })
	last := sort.Search(len(p.pieces), func(i int) bool { return p.pieces[i].start >= s.end })
	return p.pieces[first:max(first, last)]
}

// around widens a span to whole text nodes.
func (p *Page) around(s span) span {
	pieces := p.piecesIn(s)
	return span{pieces[0].start, pieces[len(pieces)-1].end}
}

// holderOf is the smallest element that holds all of a span, which must not be empty.
func (p *Page) holderOf(s span) *box {
	holder := p.piecesIn(s)[0].holder
	for !holder.holds(s) {
		holder = holder.parent
	}
	return holder
}

// shown is the text of a span as the page writes it.
func (p *Page) shown(s span) string {
	var text strings.Builder
	pieces := p.piecesIn(s)
	for i, one := range pieces {
		// Emphasis may begin in the middle of a word, and other elements stand apart.
		if i > 0 && !isEmphasis(one.holder) && !isEmphasis(pieces[i-1].holder) {
			text.WriteByte(' ')
		}
		text.WriteString(one.raw)
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

// above is the ancestor at a depth, or the box itself if it is no deeper.
func (b *box) above(depth int) *box {
	for b.depth > depth {
		b = b.parent
	}
	return b
}

// trail names the elements on the way down from top to a box.
func (b *box) trail(top *box) string {
	if b == top || b.parent == nil {
		return ""
	}
	return b.parent.trail(top) + "/" + b.tag
}

// below lists the boxes at the end of a trail.
func (b *box) below(trail string) []*box {
	found := []*box{b}
	for _, tag := range strings.Split(trail, "/")[1:] {
		var next []*box
		for _, parent := range found {
			for _, child := range parent.children {
				if child.tag == tag {
					next = append(next, child)
				}
			}
		}
		found = next
	}
	return found
}

// isStyledAs reports whether two boxes at one depth, and their ancestors up to top's depth, have the same classes.
func (b *box) isStyledAs(other *box, top int) bool {
	return b == other || b.depth <= top || slices.Equal(b.classes, other.classes) && b.parent.isStyledAs(other.parent, top)
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

func hasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return !value.IsSeparator(r) })
}
