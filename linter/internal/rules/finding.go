package rules

import "cmp"

// Severity says how much a finding matters.
type Severity string

// The severities, worst first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Finding is one fault at one place. Lines and columns start at 1, columns count characters, and
// the end is exclusive.
type Finding struct {
	Rule      string   `json:"rule"`
	Severity  Severity `json:"severity"`
	Path      string   `json:"path"`
	Line      int      `json:"line"`
	Column    int      `json:"column"`
	EndLine   int      `json:"end_line"`
	EndColumn int      `json:"end_column"`
	Message   string   `json:"message"`
	Help      string   `json:"help"`
	// Fixable says that `forge lint --fix` repairs it.
	Fixable bool `json:"fixable,omitempty"`
	// Sentence is the sentence that holds a directive, or the decoded text of something hidden.
	Sentence string `json:"sentence,omitempty"`
	// Excerpt is the source around the finding.
	Excerpt Excerpt `json:"-"`
}

// Excerpt is a part of one source line, split around a finding. Credentials in it are masked.
type Excerpt struct{ Before, Marked, After string }

// Compare orders findings by place, and then by rule.
func Compare(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
		cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message),
	)
}
