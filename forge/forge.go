// Package forge makes, rebuilds, tests and installs Agent Skills.
package forge

import (
	"context"

	"skillforge/internal/browser"
	"skillforge/internal/pipeline"
	"skillforge/internal/pipeline/lab"
	"skillforge/internal/pipeline/recipe"
)

// Value is a named value as it appears on the page or in its address.
type Value struct{ Name, Value string }

// NewOptions describe the skill to make. They match the flags of `forge new`.
type NewOptions struct {
	URL, Name, Goal string
	// Fields are the values of one record. Without them, New takes the page's main list.
	Fields []Value
	// Params are values in URL or Steps that become the skill's flags.
	Params  []Value
	Steps   []string
	Profile string
	// HAR is a recording to work from. With it, nothing is sent to the site.
	HAR string
	// Out is the folder in which the skill's own is made.
	Out string
	// Progress, if set, is told what is being done.
	Progress func(string)
}

// NewResult describes a skill that New wrote.
type NewResult struct {
	Path, Source, Pagination string
	// Notes say what could not be proved.
	Notes []string
}

// New records a visit, finds where the fields came from, proves it, and writes a tested skill. It needs Node and a browser.
func New(ctx context.Context, options NewOptions) (*NewResult, error) {
	draft := &pipeline.Draft{
		URL: options.URL, Name: options.Name, Goal: options.Goal, Steps: options.Steps, Profile: options.Profile, HAR: options.HAR, Out: options.Out,
	}
	for _, field := range options.Fields {
		draft.Fields = append(draft.Fields, lab.Example{Name: field.Name, Value: field.Value})
	}
	for _, param := range options.Params {
		draft.Params = append(draft.Params, recipe.Param{Name: param.Name, Example: param.Value})
	}
	outcome, err := pipeline.Forge(ctx, draft, browser.Options{}, options.Progress)
	if err != nil {
		return nil, err
	}
	action := outcome.Proof.Action
	return &NewResult{Path: outcome.Folder, Source: action.Source, Pagination: action.PagingKind(), Notes: outcome.Notes}, nil
}

// BuildOptions adjust Build.
type BuildOptions struct {
	// Force overwrites generated files that were edited by hand.
	Force bool
}

// Build generates a skill's files again from its forge.yaml, and lists those that changed.
func Build(ctx context.Context, folder string, options BuildOptions) ([]string, error) {
	return pipeline.Build(ctx, folder, pipeline.BuildOptions{Force: options.Force})
}

// TestResult counts a skill's offline tests.
type TestResult struct {
	Passed, Failed int
	// Failures gives each failed test's name and cause.
	Failures []string
}

// Test runs a skill's offline tests. A failed test is a result, not an error.
func Test(ctx context.Context, folder string) (TestResult, error) {
	report, err := pipeline.Test(ctx, folder)
	return TestResult{Passed: report.Passed, Failed: report.Failed, Failures: report.Failures}, err
}
