package report

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"skillforge/linter/internal/rules"
)

// GitHub writes findings as workflow commands, which GitHub Actions shows as annotations.
func GitHub(w io.Writer, findings []rules.Finding) error {
	out := bufio.NewWriter(w)
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "# #[")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	for _, finding := range findings {
		level := string(finding.Severity)
		if finding.Severity == rules.Note {
			level = "notice"
		}
		// GitHub takes columns only for an annotation on one line.
		place := fmt.Sprintf("line=%d,endLine=%d", finding.Line, finding.EndLine)
		if finding.EndLine == finding.Line {
			place += fmt.Sprintf(",col=%d,endColumn=%d", finding.Column, finding.EndColumn)
		}
		fmt.Fprintf(out, "::%s file=%s,%s,title=%s::%s\n", level,
			property.Replace(rules.Visible(filepath.ToSlash(filepath.Clean(finding.Path)))), place, property.Replace(finding.Rule),
			data.Replace(rules.Visible(finding.Message)+"\n"+finding.Help))
	}
	return out.Flush()
}
