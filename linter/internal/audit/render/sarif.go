package render

import (
	"io"
	"slices"

	"skillforge/linter/internal/audit"
	"skillforge/linter/internal/report"
	"skillforge/linter/internal/rules"
)

var levels = map[audit.Verdict]rules.Severity{audit.Reject: rules.Error, audit.Review: rules.Warning, audit.Clear: rules.Note}

// SARIF writes reasons and changes as results, and capabilities as notes.
func SARIF(w io.Writer, audited *audit.Report, version string) error {
	var findings []rules.Finding
	add := func(rule string, severity rules.Severity, place audit.Place, message string) {
		findings = append(findings, rules.Finding{
			Rule: rule, Severity: severity, Path: place.Path, Line: place.Line, Column: place.Column, Message: oneLine(message, 2*longText),
		})
	}
	for _, skipped := range audited.Skipped {
		add("audit/link", rules.Warning, audit.Place{Path: skipped}, "leads elsewhere, and was not followed")
	}
	for _, skill := range audited.Skills {
		switch manifest := (audit.Place{Path: skill.Path + "/SKILL.md"}); skill.Trust {
		case audit.Trusted:
			continue
		case audit.Untrusted:
			add("lock/untrusted", rules.Error, manifest, "the lock does not list "+skill.Name)
		case audit.Missing:
			add("lock/missing", rules.Error, manifest, "the lock lists "+skill.Name+", which is no longer there")
		}
		for _, change := range skill.Changes {
			add("lock/changed", rules.Error, change.Place, changeLabel(change)+": "+change.Value)
		}
		for _, reason := range skill.Reasons {
			message := reason.Message
			if reason.Quote != "" {
				message += ": “" + reason.Quote + "”"
			}
			add(reason.Rule, levels[reason.Verdict], reason.Place, message)
		}
		for _, c := range skill.Capabilities {
			add("capability/"+c.Kind, rules.Note, c.Place, kinds[c.Kind].noun+": "+c.Value+remark(c))
		}
	}
	return report.SARIF(w, version, slices.Concat(rules.All(), audit.Rules), findings)
}
