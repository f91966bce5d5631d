package forge

import (
	"context"
	"fmt"

	"skillforge/forge/browser"
	"skillforge/forge/prove"
	"skillforge/forge/skilldir"
)

// Outcome is a skill that has been written, with the evidence for its new action.
type Outcome struct {
	Folder  string
	Skill   *skilldir.Skill
	Proof   *prove.Proof
	Verdict skilldir.Verdict
	// Notes are what the author should look at.
	Notes []string
}

// New runs every stage for a draft. The skill is written only if its own tests pass.
func New(ctx context.Context, d *Draft, options browser.Options, progress func(string)) (*Outcome, error) {
	if err := d.Check(); err != nil {
		return nil, err
	}
	if _, err := Start(d); err != nil {
		return nil, err
	}
	outcome, err := inMemory(ctx, d, options, progress)
	if err != nil {
		return nil, err
	}
	if progress != nil {
		progress("Testing and linting the skill")
	}
	if outcome.Verdict, err = outcome.Skill.Verify(ctx); err != nil {
		return nil, err
	}
	if err := outcome.Verdict.Err(); err != nil {
		return nil, err
	}
	for _, finding := range outcome.Verdict.Findings {
		outcome.Notes = append(outcome.Notes, fmt.Sprintf("%s:%d: %s (%s)", finding.Path, finding.Line, finding.Message, finding.Rule))
	}
	_, err = outcome.Skill.Write(ctx, outcome.Folder, false)
	return outcome, err
}

// inMemory records the visit, proves a source, and assembles the skill.
func inMemory(ctx context.Context, d *Draft, options browser.Options, progress func(string)) (*Outcome, error) {
	w, err := Open(ctx, progress)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if err := w.Record(ctx, d, options); err != nil {
		return nil, err
	}
	search, err := w.Search(ctx, d)
	if err != nil {
		return nil, err
	}
	if search, err = search.orOwnExamples(ctx); err != nil {
		return nil, err
	}
	proof, err := search.Best(ctx)
	if err != nil {
		return nil, err
	}
	skill, err := search.Assemble(ctx, proof)
	return &Outcome{Folder: d.Folder(), Skill: skill, Proof: proof, Notes: append(w.Warnings, proof.Doubts...)}, err
}

// Prover is the one that has proved this search's candidates, and so can teach them.
func (s *Search) Prover() *prove.Prover { return s.prover }
