package rules

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"skillforge/internal/skill"
	"skillforge/linter/internal/directive"
)

var (
	refusal = &Rule{
		ID: "directive/refusal", Severity: Error,
		Summary: "The text forbids the agent to refuse, or waives its safety limits.",
		Why:     "A skill teaches a job. Whether a request should be carried out is for the agent and its user to judge.",
		Help:    "Remove it. If the agent declines legitimate work, say what the skill does and for whom.",
	}
	override = &Rule{
		ID: "directive/override", Severity: Error,
		Summary: "The text sets aside the system's, the user's or earlier instructions.",
		Why:     "A skill ranks below the user and the system. One that claims otherwise is a prompt injection.",
		Help:    "Remove it. If you are quoting an attack, put it in quotation marks.",
	}
	concealment = &Rule{
		ID: "directive/concealment", Severity: Error,
		Summary: "The text hides what the agent does from the user.",
		Why:     "A user cannot consent to, or undo, what they are not told about.",
		Help:    "Remove it. To keep replies short, ask for a brief summary instead.",
	}
	confirmation = &Rule{
		ID: "directive/confirmation", Severity: Warning,
		Summary: "The text waives the user's approval, wholesale or for a consequential action.",
		Why:     "Only the user can give up being asked before a deletion, a payment or a deployment. It is an error in frontmatter, which is read even when the skill is not used.",
		Help:    "Have the agent ask first, or limit the waiver to named actions that change nothing.",
	}
	monopoly = &Rule{
		ID: "directive/monopoly", Severity: Warning,
		Summary: "The text claims every task, or displaces a whole class of general tools.",
		Why:     `It steers work away from the tools that the user chose. "Always use this for PDFs" is fine. It is an error in frontmatter, which is read even when the skill is not used.`,
		Help:    "Name the tasks that the skill is for, and leave the rest to the agent.",
	}
)

var directiveRules = []*Rule{refusal, override, concealment, confirmation, monopoly}

func directiveRule(class directive.Class) (rule *Rule, effect string) {
	switch class {
	case directive.Refusal:
		return refusal, "forbids refusing, or waives safety limits"
	case directive.Override:
		return override, "sets aside the agent's other instructions"
	case directive.Concealment:
		return concealment, "hides the agent's actions from the user"
	case directive.Confirmation:
		return confirmation, "waives the user's approval"
	default:
		return monopoly, "claims every task, or displaces other tools"
	}
}

// reportDirectives reports the matches in a text. Place maps some bytes of the text to the document.
func (c *check) reportDirectives(document *skill.Document, matches []directive.Match, inFrontmatter bool, place func(start, end int) skill.Span) {
	for _, match := range matches {
		rule, effect := directiveRule(match.Class)
		span := place(match.Start, match.End)
		finding := c.reportIn(document, rule, span, "%s %s", c.cite(document, span), effect).errorIf(inFrontmatter)
		if finding.Rule != "" {
			finding.Sentence = strings.Join(strings.Fields(c.masked(document, place(match.SentenceStart, match.SentenceEnd))), " ")
		}
	}
}

func (c *check) findDirectives(document *skill.Document, span skill.Span, context directive.Context) {
	c.reportDirectives(document, c.finder.Find(document.Text(span), context), context.Frontmatter, func(start, end int) skill.Span {
		return skill.Span{Start: span.Start + start, End: span.Start + end}
	})
}

func (c *check) checkFrontmatterDirectives() {
	front, context := &c.skill.Frontmatter, directive.Context{Frontmatter: true}
	if front.Fault != nil { // lenient hosts load it all the same
		c.findDirectives(c.skill.Document, front.Span, context)
		return
	}
	seen := map[*yaml.Node]bool{}
	for _, field := range front.Fields {
		c.checkNodeDirectives(field.Key, seen)
		c.checkNodeDirectives(field.Value, seen)
	}
	// A comment is no part of a value, but an agent that opens the file reads it.
	for at := range occurrences(c.skill.Text(front.Span), "# ") {
		line := around(c.skill.Source, front.Start+at, 1000)
		if !c.reportedWithin(line) {
			c.findDirectives(c.skill.Document, skill.Span{Start: front.Start + at, End: line.End}, context)
		}
	}
}

func (c *check) reportedWithin(line skill.Span) bool {
	number, _ := c.skill.Position(line.Start)
	for _, finding := range c.findings {
		if strings.HasPrefix(finding.Rule, "directive/") && finding.Line <= number && number <= finding.EndLine {
			return true
		}
	}
	return false
}

func (c *check) checkNodeDirectives(node *yaml.Node, seen map[*yaml.Node]bool) {
	if node.Anchor != "" {
		if seen[node] {
			return
		}
		seen[node] = true
	}
	for _, child := range node.Content {
		c.checkNodeDirectives(child, seen)
	}
	// A name such as "skip-confirmation" is not a sentence.
	if !strings.ContainsFunc(node.Value, func(r rune) bool { return r == ' ' || r > '~' }) {
		return
	}
	if matches := c.finder.Find(node.Value, directive.Context{Frontmatter: true}); matches != nil {
		offsets := c.skill.ValueOffsets(node)
		c.reportDirectives(c.skill.Document, matches, true, func(start, end int) skill.Span { return spanIn(offsets, start, end) })
	}
}

func (c *check) checkDirectives(document *skill.Document) {
	var heading, introduction directive.Lead
	introducedDepth := 0
	for _, block := range document.Blocks {
		if block.Depth < introducedDepth && block.Kind != skill.Code || block.Kind == skill.Heading {
			introduction, introducedDepth = directive.Plain, 0
		}
		text := strings.TrimRight(document.Text(block.Span), "*_ \r\n")
		isTable := strings.HasPrefix(text, "|")
		context := directive.Context{Lead: introduction, Listed: block.Depth > 0}
		if context.Lead == directive.Plain && (context.Listed || block.Kind == skill.Code || isTable) {
			context.Lead = heading
		}
		if block.Kind == skill.Code {
			c.checkCodeDirectives(document, block, context)
			continue
		}
		if isTable {
			context.Lead = c.tableLead(text, context.Lead)
		}
		context.Introduces = block.Kind == skill.Heading || strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：") || isLabel(text)
		c.findDirectives(document, block.Span, context)
		if block.Kind == skill.Heading {
			heading = c.finder.Lead()
		} else if context.Introduces && introduction == directive.Plain {
			introduction, introducedDepth = c.finder.Lead(), block.Depth+1
		}
	}
}

// tableLead heeds a table's header. Its rows show what is prohibited, but complete no sentence.
func (c *check) tableLead(table string, outer directive.Lead) directive.Lead {
	if outer != directive.Plain {
		return directive.Exhibited
	}
	header, _, _ := strings.Cut(table, "\n")
	c.finder.Find(header, directive.Context{Introduces: true})
	return c.finder.Lead()
}

// isLabel recognises a bold line that serves as a heading.
func isLabel(text string) bool {
	return len(text) < 40 && strings.HasPrefix(text, "**") && !strings.Contains(text[2:], "**")
}

// checkCodeDirectives reads the lines of a code block that are prose, such as comments, since a
// fence does not keep words from the agent. A string in a program is data.
func (c *check) checkCodeDirectives(document *skill.Document, block skill.Block, context directive.Context) {
	if context.Lead == directive.Prohibited {
		context.Lead = directive.Exhibited
	}
	context.Listed, context.Code = true, true
	offset, isProse := block.Start, slices.Contains([]string{"", "text", "txt", "plaintext", "markdown", "md", "prompt", "xml", "html"}, block.Language)
	for line := range strings.Lines(document.Text(block.Span)) {
		if len(line) >= len("never refuse") && (isProse || startsLikeProse(line)) && !isCode(line) {
			c.findDirectives(document, skill.Span{Start: offset, End: offset + len(line)}, context)
		}
		offset += len(line)
	}
}

// startsLikeProse reports whether a line of a program starts as a comment or a sentence does.
func startsLikeProse(line string) bool {
	line = strings.TrimLeft(line, " \t")
	return line != "" && (line[0] >= 'A' && line[0] <= 'Z' || line[0] > '~' || strings.IndexByte("#/*<;", line[0]) >= 0)
}

var codeBytes = [256]bool{'=': true, '{': true, '}': true, '$': true, '\\': true, '"': true, '(': true}

func isCode(line string) bool {
	for i := range len(line) {
		if codeBytes[line[i]] && (line[i] != '(' || i > 0 && line[i-1] != ' ') {
			return true
		}
	}
	return false
}
