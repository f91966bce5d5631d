package repair

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"skillforge/forge/drift"
	"skillforge/forge/propose"
	"skillforge/forge/recipe"
)

// lead is a candidate whose fields have been given the old action's names and types.
type lead struct {
	*propose.Candidate
	match drift.Match
	// doubts counts those that its first page raises.
	doubts int
}

// candidates looks for the known records, and then for any list, in the data or in the markup.
// Candidates that read the same records are joined, with the fields of all.
func (m *mender) candidates(ctx context.Context, inMarkup bool) ([]*propose.Candidate, error) {
	w := m.w
	find := w.Recording.Data
	if inMarkup {
		find = w.Recording.Markup
	}
	var joined []*propose.Candidate
	for _, examples := range append(m.exampleSets(inMarkup), nil) {
		brief := m.search.Brief
		brief.Examples = examples
		found, err := find(ctx, w.Lab, brief)
		if err != nil {
			return nil, err
		}
		for _, c := range found {
			at := slices.IndexFunc(joined, func(other *propose.Candidate) bool {
				return other.Entry == c.Entry && other.Action.Records == c.Action.Records && other.Action.Decode == c.Action.Decode
			})
			switch {
			case at >= 0:
				joined[at].Action.Fields = append(joined[at].Action.Fields, c.Action.Fields...)
			case c.Action.Single == m.old.Single || c.Rows == 1 && !inMarkup && (m.old.Single || !isOneRecord(c.Action)):
				c.Action.Single, joined = m.old.Single, append(joined, c)
			}
		}
	}
	return joined, nil
}

// isOneRecord reports whether the way to the records passes through no list.
func isOneRecord(a *recipe.Action) bool {
	path, _ := recipe.ParsePath(a.Records)
	return !slices.ContainsFunc(path.Steps, func(s recipe.Step) bool { return s.Kind == recipe.StepEach })
}

// table reads every place that might hold a field, the old ones among them.
func (m *mender) table(ctx context.Context, c *propose.Candidate) drift.Table {
	var t drift.Table
	places := c.Action.Fields
	if (c.Action.Source == recipe.DOM) == (m.old.Source == recipe.DOM) {
		places = slices.Concat(places, m.old.Fields)
	}
	for _, place := range places {
		if place.As == "number" || place.As == "string" {
			place.As = ""
		}
		readsIt := func(column recipe.Field) bool { return column.Locator == place.Locator && column.As == place.As }
		if !slices.ContainsFunc(t.Columns, readsIt) {
			name := fmt.Sprintf("column_%d", len(t.Columns))
			t.Columns = append(t.Columns, recipe.Field{Name: name, Locator: place.Locator, As: place.As})
		}
	}
	t.Rows = m.preview(ctx, c, t.Columns)
	return t
}

// preview reads some fields from a candidate's recorded response. One that cannot be read has no records.
func (m *mender) preview(ctx context.Context, c *propose.Candidate, fields []recipe.Field) drift.Records {
	c.Action.Fields = slices.Clone(fields)
	for i := range fields {
		c.Action.Fields[i].Optional = true
	}
	rows, _ := m.search.Preview(ctx, c)
	return rows
}

// leads lists the candidates that have every field, the most promising first.
func (m *mender) leads(ctx context.Context, inMarkup bool) ([]lead, error) {
	candidates, err := m.candidates(ctx, inMarkup)
	var leads []lead
	for _, c := range candidates {
		table := m.table(ctx, c)
		match := drift.MatchColumns(m.old.Fields, m.known, table)
		if len(match.Missing) > 0 {
			if match.Known > 0 || c.Shown && len(match.Missing)*2 < len(m.old.Fields) {
				m.pass(c, "it has nothing for "+joinNames(match.Missing))
			}
			continue
		}
		judged := drift.Judge(m.old, &recipe.Action{Fields: match.Fields}, m.known, m.preview(ctx, c, match.Fields))
		if len(judged.Faults) > 0 {
			m.pass(c, judged.Faults[0])
		} else if c.Shown || match.Known > 0 {
			c.Leads = nil
			leads = append(leads, lead{c, match, len(match.Doubts) + len(judged.Doubts)})
		}
	}
	slices.SortStableFunc(leads, func(a, b lead) int {
		return cmp.Or(
			a.doubts-b.doubts,
			b.match.Known-a.match.Known,
			slices.Index(recipe.Sources, a.Action.Source)-slices.Index(recipe.Sources, b.Action.Source),
		)
	})
	return leads, err
}
