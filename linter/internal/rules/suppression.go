package rules

import (
	"slices"
	"strings"

	"skillforge/internal/skill"
)

var (
	badSuppression = &Rule{
		ID: "hygiene/bad-suppression", Severity: Warning,
		Summary: "A forge-ignore comment has no effect.",
		Why:     "It must name a rule and give a reason. It cannot silence directive/ or hidden/, since the author of an attack would add it too.",
		Help:    "Write `<!-- forge-ignore RULE: reason -->` on the line before, or fix the finding.",
	}
	unusedSuppression = &Rule{
		ID: "hygiene/unused-suppression", Severity: Note,
		Summary: "A forge-ignore comment silences nothing.",
		Why:     "The finding is gone, or the comment is on the wrong line.",
		Help:    "Remove the comment, or move it to the line before the finding.",
	}
)

const suppressionMarker = "forge-ignore"

// suppression silences one rule on some lines of a file.
type suppression struct {
	rule        string
	first, last int
	comment     skill.Span
}

func (s suppression) covers(finding Finding) bool {
	return finding.Rule == s.rule && s.first <= finding.Line && finding.Line <= s.last
}

func (c *check) applySuppressions(summary *Summary) {
	for _, document := range c.documents() {
		for _, silence := range c.suppressionsIn(document) {
			count := len(c.findings)
			c.findings = slices.DeleteFunc(c.findings, func(f Finding) bool { return f.Path == document.Path && silence.covers(f) })
			if strings.HasPrefix(silence.rule, "collection/") && document == c.skill.Document {
				summary.suppressions = append(summary.suppressions, silence)
			} else if len(c.findings) == count {
				c.reportIn(document, unusedSuppression, silence.comment, "there is no %s finding here to ignore", silence.rule)
			}
		}
	}
}

func (c *check) suppressionsIn(document *skill.Document) []suppression {
	var found []suppression
	seen := 0
	for at := range occurrences(document.Source, suppressionMarker) {
		if seen++; seen > 10*maxPerRule {
			break
		}
		line := around(document.Source, at, 1000)
		opener := strings.TrimRight(document.Source[line.Start:at], " ")
		if !strings.HasSuffix(opener, "<!--") && !strings.HasSuffix(opener, "#") && !strings.HasSuffix(opener, "//") || isExample(document, at) {
			continue
		}
		comment := skill.Span{Start: at, End: line.End}
		text, _, _ := strings.Cut(document.Source[at+len(suppressionMarker):line.End], "-->")
		text, wholeFile := strings.CutPrefix(text, "-file")
		names, reason, _ := strings.Cut(strings.TrimPrefix(text, ":"), ":")
		ids := strings.Fields(strings.ReplaceAll(names, ",", " "))
		if fault := suppressionFault(ids, reason); fault != "" {
			c.reportIn(document, badSuppression, comment, "this comment has no effect: %s", fault)
			continue
		}
		first, last := 1, len(document.Source)
		if !wholeFile {
			first, last = reachOf(document, line, strings.Trim(opener, "<!-#/ \t") == "")
		}
		for _, id := range ids {
			found = append(found, suppression{id, first, last, comment})
		}
	}
	return found
}

// isExample reports whether an offset is in Markdown's code, where a comment is only shown.
func isExample(document *skill.Document, at int) bool {
	holds := func(span skill.Span) bool { return span.Start <= at && at < span.End }
	return slices.ContainsFunc(document.CodeSpans, holds) ||
		slices.ContainsFunc(document.Blocks, func(block skill.Block) bool { return block.Kind == skill.Code && holds(block.Span) })
}

func suppressionFault(ids []string, reason string) string {
	for _, id := range ids {
		switch matching := Matching(id); {
		case strings.HasPrefix(id, "directive"), strings.HasPrefix(id, "hidden"):
			return "directive/ and hidden/ rules cannot be silenced from inside a skill"
		case len(matching) == 0 || matching[0].ID != id:
			return quote(id) + " is not a rule"
		}
	}
	switch {
	case len(ids) == 0:
		return "it names no rule"
	case strings.TrimSpace(reason) == "":
		return "it gives no reason"
	}
	return ""
}

// reachOf returns the lines that a comment covers: its own or, if it stands alone, all down to the
// next line of text or to the end of the code block that starts there.
func reachOf(document *skill.Document, comment skill.Span, alone bool) (first, last int) {
	first, _ = document.Position(comment.Start)
	if !alone {
		return first, first
	}
	next := comment.End
	for line := range strings.Lines(document.Source[comment.End:]) {
		if strings.TrimSpace(line) != "" && !strings.Contains(line, suppressionMarker) {
			break
		}
		next += len(line)
	}
	last, _ = document.Position(next)
	if opening := strings.TrimSpace(document.Text(document.Line(last))); strings.HasPrefix(opening, "```") || strings.HasPrefix(opening, "~~~") {
		if at := slices.IndexFunc(document.Blocks, func(block skill.Block) bool { return block.Start > next }); at >= 0 {
			last, _ = document.Position(document.Blocks[at].End)
		}
	}
	return first, last
}
