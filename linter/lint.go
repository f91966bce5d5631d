// Package linter checks Agent Skills: skills in, findings out.
package linter

import (
	"context"
	"errors"

	"skillforge/internal/skill"
	"skillforge/linter/internal/rules"
)

// Finding is one fault at one place.
type Finding = rules.Finding

// Severity says how much a finding matters.
type Severity = rules.Severity

// The severities, worst first.
const (
	Error   = rules.Error
	Warning = rules.Warning
	Note    = rules.Note
)

// ErrNoSkills means that there was nothing to check.
var ErrNoSkills = errors.New("no SKILL.md found")

// Options adjust Lint. The zero value applies every rule at its usual severity.
type Options struct {
	// Target is the host to be strict for, or "spec".
	Target string
}

// Result is what Lint found.
type Result struct {
	Skills   int       `json:"skills"`
	Findings []Finding `json:"findings"`
}

// Fails reports whether any finding is an error or, when threshold is Warning, a warning.
func (r *Result) Fails(threshold Severity) bool {
	for _, finding := range r.Findings {
		if finding.Severity == Error || finding.Severity == threshold {
			return true
		}
	}
	return false
}

// Lint checks the skills at or below paths.
func Lint(ctx context.Context, paths []string, _ Options) (*Result, error) {
	found, err := skill.Discover(paths, nil)
	if err != nil {
		return nil, err
	}
	if len(found.Files) == 0 {
		return nil, ErrNoSkills
	}
	result := &Result{Skills: len(found.Files), Findings: []Finding{}}
	for _, path := range found.Files {
		loaded, err := skill.Load(path)
		if err != nil {
			return nil, err
		}
		result.Findings = append(result.Findings, rules.Check(loaded)...)
	}
	return result, ctx.Err()
}

// LintText checks one SKILL.md that is not on disk. Rules about other files are left out.
func LintText(source string) []Finding {
	return rules.Check(skill.Parse(skill.FileName, source))
}
