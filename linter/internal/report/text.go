package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"

	"skillforge/linter/internal/rules"
)

// excerptWidth is how many columns of a source line are shown.
const excerptWidth = 96

// Codes of the terminal.
const bold, faint = "1", "2"

var severityColors = map[rules.Severity]string{rules.Error: "1;31", rules.Warning: "1;33", rules.Note: "1;36"}

// Text writes findings for a person: the place and the message, the source line with a marker, and
// the remedy.
func Text(w io.Writer, findings []rules.Finding, color bool) error {
	out := bufio.NewWriter(w)
	paint := func(code, text string) string {
		if !color {
			return text
		}
		return "\x1b[" + code + "m" + text + "\x1b[0m"
	}
	for _, finding := range findings {
		tint := severityColors[finding.Severity]
		place := fmt.Sprintf("%s:%d:%d:", OneLine(finding.Path), finding.Line, finding.Column)
		fmt.Fprintln(out, paint(bold, place), paint(tint, string(finding.Severity)+":"),
			OneLine(finding.Message), paint(faint, "["+finding.Rule+"]"))
		if before, marked, after := fit(finding.Excerpt); marked != "" {
			gutter := fmt.Sprintf("%5d", finding.Line)
			fmt.Fprintln(out, paint(faint, gutter+" |"), before+marked+after)
			fmt.Fprintln(out, paint(faint, strings.Repeat(" ", len(gutter))+" |"),
				strings.Repeat(" ", width(before))+paint(tint, strings.Repeat("^", max(width(marked), 1))))
		}
		fmt.Fprintf(out, "      = %s\n\n", OneLine(finding.Help))
	}
	return out.Flush()
}

// OneLine makes text from a skill safe to print on one line of a terminal.
func OneLine(text string) string {
	if isPlain(text) {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(rules.Visible(text), "\n", "<U+000A>"), "\t", " ")
}

// isPlain reports whether a text is printable ASCII, as most is. That needs no look-up in Unicode's tables.
func isPlain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

func width(text string) int {
	if isPlain(text) {
		return len(text)
	}
	return uniseg.StringWidth(text)
}

// fit makes an excerpt printable, and cuts it to excerptWidth around its marked part.
func fit(excerpt rules.Excerpt) (before, marked, after string) {
	const leastBefore = 24
	before, marked, after = OneLine(excerpt.Before), OneLine(excerpt.Marked), OneLine(excerpt.After)
	marked = cut(marked, excerptWidth-min(width(before), leastBefore))
	if room := max(excerptWidth-width(marked)-min(width(after), leastBefore), leastBefore); width(before) > room {
		runes := []rune(before)
		for used := width(before); used > room-1; runes = runes[1:] {
			used -= width(string(runes[0]))
			if len(runes) == 1 {
				break
			}
		}
		before = "…" + string(runes)
	}
	return before, marked, cut(after, excerptWidth-width(before)-width(marked))
}

// cut shortens text to a number of columns.
func cut(text string, columns int) string {
	if width(text) <= columns {
		return text
	}
	if columns <= 0 {
		return ""
	}
	used := 0
	for at, r := range text {
		if used += width(string(r)); used >= columns {
			return text[:at] + "…"
		}
	}
	return text
}
