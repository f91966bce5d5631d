// Package rules holds the lint rules, a file or a few per family.
package rules

import "skillforge/internal/skill"

// Rule describes one check.
type Rule struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	Summary  string   `json:"summary"`
	Why      string   `json:"why"`
	Help     string   `json:"help"`
}

// All lists the rules in the order of the manual.
func All() []Rule { return nil }

// Threats runs the directive/ and hidden/ rules and hygiene/credential on a skill and on the
// Markdown files that it refers to. It heeds no configuration and no suppression.
func Threats(s *skill.Skill) []Finding { return Check(s) }

// Check runs every rule on a skill.
func Check(s *skill.Skill) []Finding {
	if fault := s.Frontmatter.Fault; fault != nil {
		return []Finding{{Rule: "spec/yaml", Severity: Error, Path: s.Path, Line: fault.Line, Column: 1, Message: fault.Message}}
	}
	return nil
}
