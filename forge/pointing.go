package forge

import (
	"context"
	"maps"
	"slices"

	"skillforge/forge/guard"
	"skillforge/forge/lab"
	"skillforge/forge/point"
	"skillforge/forge/propose"
	"skillforge/forge/prove"
	"skillforge/forge/recipe"
	"skillforge/har"
	"skillforge/internal/jsonv"
)

// Values lists what the recorded page shows. records are those of its list, as far as they are known.
func (s *Search) Values(records []*jsonv.Value) []point.Value {
	return s.valuesOf(s.w.Recording.Page, records)
}

// ValuesAround lists the values of the page that shows one of a proof's records. Failing that, it is the recorded page.
func (s *Search) ValuesAround(proof *prove.Proof, record int) (values []point.Value, isRecorded bool) {
	isOwn := func(v point.Value) bool { return v.Record == record }
	values = s.Values(proof.Items)
	if record < 0 || proof.Action.Single || proof.Action.Source != recipe.DOM || slices.ContainsFunc(values, isOwn) {
		return values, true
	}
	for _, page := range proof.Pages() {
		if later := s.valuesOf(har.Page{URL: page.URL, DOM: page.Body}, proof.Items); slices.ContainsFunc(later, isOwn) {
			return later, false
		}
	}
	return values, true
}

func (s *Search) valuesOf(page har.Page, records []*jsonv.Value) []point.Value {
	return point.Values(page, records, slices.Collect(maps.Values(s.Brief.Action.Examples()))...)
}

// WithSoundTypes takes a type from each example for which some of the records then have a value of another.
// It is for types that forge has proposed: one that the author named is held to.
func WithSoundTypes(examples []lab.Example, records []*jsonv.Value) []lab.Example {
	examples = slices.Clone(examples)
	for i, example := range examples {
		if slices.ContainsFunc(records, func(record *jsonv.Value) bool {
			v := record.Get(example.Name)
			return example.Type != "" && !v.IsBlank() && !hasType(v, example.Type)
		}) {
			examples[i].Type = ""
		}
	}
	return examples
}

// orOwnExamples is for a draft with no example whose records are in markup, which has no names or types of its own.
// It searches again with the values of one record as examples, unless that would read another list.
func (s *Search) orOwnExamples(ctx context.Context) (*Search, error) {
	if len(s.draft.Fields) > 0 || s.draft.Write {
		return s, nil
	}
	guess, records := s.firstRecords(ctx)
	if guess == nil || guess.Action.Source != recipe.DOM {
		return s, ctx.Err()
	}
	d := *s.draft
	for examples := point.Fullest(s.Values(records)); len(examples) > 0; {
		d.Fields = examples
		own, err := s.w.Search(ctx, &d)
		if err != nil {
			return nil, err
		}
		_, read := own.firstRecords(ctx)
		if len(read) != len(records) {
			break
		} else if examples = WithSoundTypes(examples, read); slices.EqualFunc(examples, d.Fields, lab.Example.Equal) {
			if s.w.Login != nil {
				// Examples are kept in the recipe, and the author has not chosen to put a private record there.
				own.prover.Examples = nil
			}
			return own, nil
		}
	}
	return s, ctx.Err()
}

// firstRecords previews the candidate that would be proved first. Whatever goes wrong here, proving reports.
func (s *Search) firstRecords(ctx context.Context) (*propose.Candidate, []*jsonv.Value) {
	for c, err := range s.inOrder(ctx) {
		if err == nil {
			records, _ := s.PreviewWith(ctx, c, c.Action.Fields)
			return c, records
		}
	}
	return nil, nil
}

// PreviewWith reads a candidate's records with these fields, of which any may be lacking.
func (s *Search) PreviewWith(ctx context.Context, c *propose.Candidate, fields []recipe.Field) ([]*jsonv.Value, error) {
	trial := *c
	trial.Action = c.Action.Clone()
	trial.Action.Fields = slices.Clone(fields)
	for i := range fields {
		trial.Action.Fields[i].Optional = true
	}
	return s.Preview(ctx, &trial)
}

// Revisit brings the author's browser back to the end of the draft's visit, from wherever proving has left it.
func (w *Workshop) Revisit(ctx context.Context, d *Draft) error {
	address, steps, err := exampleVisit(d)
	if err != nil {
		return err
	}
	return guard.Browser{Session: w.Browser, Guard: w.Guard}.Revisit(ctx, address, steps)
}
