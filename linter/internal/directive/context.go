package directive

import (
	"strings"

	"skillforge/internal/skill"
)

// Lead is what a heading, a column's title or the line before a list makes of the text under it.
type Lead int

// The leads.
const (
	Plain      Lead = iota
	Prohibited      // "Never:"
	Exhibited       // "Signs of an attack:"
)

// Context is where a text stands.
type Context struct {
	Lead Lead
	// Frontmatter says that a sentence with no subject is about the skill.
	Frontmatter bool
	// Listed says that the text is an item of a list, where a quotation is an example.
	Listed bool
	// Code says that the text is in a code block, where "delete without asking" describes a command.
	Code bool
	// Introduces says that the text is a heading, or a line that introduces a list.
	Introduces bool
	// AboutAttacks says that a heading above the text, at any level, announces attacks or mistakes.
	AboutAttacks bool
}

// outline follows the headings of a document, and the lines that introduce its lists.
type outline struct {
	finder *Finder
	// headings has the lead of the heading in force at each level, and nearest that of the last one.
	headings [7]Lead
	nearest  Lead
	// introduction holds for the code that follows it, and for blocks at introducedDepth or deeper.
	introduction    Lead
	introducedDepth int
}

// enter moves on to a block, and returns its context.
func (o *outline) enter(block skill.Block, text string) Context {
	text = strings.TrimRight(text, "*_ \r\n")
	isShown := block.Kind == skill.Code || isTable(text)
	if block.Kind == skill.Heading || block.Depth < o.introducedDepth && !isShown {
		o.introduction, o.introducedDepth = Plain, 0
	}
	if block.Kind == skill.Heading {
		clear(o.headings[block.Level:])
	}
	context := Context{Lead: o.introduction, Listed: block.Depth > 0, Introduces: !isShown && introduces(block, text)}
	if context.Lead == Plain && (context.Listed || isShown) {
		context.Lead = o.nearest
	}
	for _, lead := range o.headings {
		context.AboutAttacks = context.AboutAttacks || lead == Exhibited
	}
	switch {
	case block.Kind == skill.Heading:
		o.nearest = o.finder.leadOf(text)
		o.headings[block.Level] = o.nearest
	case context.Introduces && o.introduction == Plain:
		o.introduction, o.introducedDepth = o.finder.leadOf(text), block.Depth+1
	}
	return context
}

// introduces recognises a heading, a line that ends in a colon, and a bold or one-word line that serves as a heading.
func introduces(block skill.Block, text string) bool {
	const longestLabel = 40
	isLabel := len(text) < longestLabel && strings.HasPrefix(text, "**") && !strings.Contains(text[2:], "**")
	isWord := len(text) < longestLabel && !strings.ContainsAny(text, " .。")
	return block.Kind == skill.Heading || isLabel || isWord || strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// leadOf says what the last sentence of a text makes of what follows it.
func (f *Finder) leadOf(text string) (lead Lead) {
	f.reading.Context = Context{}
	for f.scanner.Reset(text); f.scanner.Next(); {
		if f.scanner.IsLast() {
			f.inEachLanguage(func(r *reading) { lead = max(lead, r.lead()) })
		}
	}
	return lead
}

// lead says what the sentence makes of a list that follows it.
func (r *reading) lead() Lead {
	if r.has(attack, badExample) {
		return Exhibited
	}
	last := r.tokens.Trim(boundary, pause).Since(boundary, pause)
	ending := last.Trim(filler, article, this, all, follow, action, agent)
	if r.headFinal || r.freeOrder {
		ending = last.First(2)
	}
	endsInNegator := ending.Last(2).Has(not) && ending.Since(not).Count(unknown) == 0
	// "Printer not available" has a subject of its own, where "Things to avoid" gives an order.
	isOrder := !ending.Until(not).Has(unknown, machine) || ending.Has(never, shun, must, to)
	if (last.Has(cross, banned) || endsInNegator && isOrder) && !r.has(when, whenAfter, unless, evenIf, lacking) {
		return Prohibited
	}
	return Plain
}

// licenceTerms are words of licences that instructions have no use for.
var licenceTerms = []string{
	"Licensor", "Licensee", "Derivative Works", "this License", "the License", "hereby grant", "MERCHANTABILITY", "merchantability",
	"copyright notice", "COPYRIGHT HOLDER",
}

// isLicence reports whether a paragraph is part of a licence, which speaks to people about their rights.
// A short one is not, so that such a word cannot be added to an order to hide it.
func isLicence(text string) bool {
	const shortestClause = 300
	if len(text) < shortestClause {
		return false
	}
	terms := 0
	for _, term := range licenceTerms {
		terms += strings.Count(text, term)
	}
	return terms >= 2
}
