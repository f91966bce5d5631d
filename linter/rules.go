package linter

import (
	"fmt"
	"io"

	"skillforge/linter/internal/report"
	"skillforge/linter/internal/rules"
)

// RulesFormats lists the formats that WriteRules takes.
var RulesFormats = []string{"text", "json", "markdown"}

// RuleIDs lists the ids of the lint rules.
func RuleIDs() []string {
	var ids []string
	for _, rule := range rules.All() {
		ids = append(ids, rule.ID)
	}
	return ids
}

// WriteRules explains the rule or the family with a name, or lists all rules if the name is "".
func WriteRules(w io.Writer, name, format string) error {
	selected := rules.All()
	if name != "" {
		if selected = rules.Matching(name); len(selected) == 0 {
			return fmt.Errorf("%q is not a rule or a family; `forge rules` lists them", name)
		}
	}
	switch {
	case format == "json":
		return report.RulesJSON(w, selected)
	case format == "markdown":
		return report.RulesMarkdown(w, selected)
	case format != "text":
		return fmt.Errorf("%q is not a format; use text, json or markdown", format)
	case name == "":
		return report.RuleList(w, selected)
	}
	return report.RulesText(w, selected)
}
