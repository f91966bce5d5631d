package propose

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"skillforge/forge/lab"
	"skillforge/forge/recipe"
	"skillforge/har"
)

// The weights of evidence for a candidate. They only set the order in which candidates are tried.
const (
	slight = 4
	fair   = 3 * slight
	strong = 2 * fair
)

const (
	mostCandidates = 12
	// enough is how many rows or values on the page settle that it shows a source. More add nothing.
	enough = 12
)

// Data finds the API responses and the embedded data that hold the examples, best first.
func (r *Recording) Data(ctx context.Context, tools Tools, brief Brief) ([]*Candidate, error) {
	s := newSeeker(brief.Examples, brief.Action.Params, r.Text, r.Time())
	var candidates []*Candidate
	for age, entry := range r.latest(RoleData, RolePage) {
		own, err := s.candidatesIn(ctx, tools, brief, entry)
		if err != nil {
			return nil, err
		}
		for _, c := range own[:min(len(own), 2)] {
			// The last responses are those that the visit's last step brought.
			c.points -= min(age, slight)
			r.traceInto(c, brief)
			candidates = append(candidates, c)
		}
	}
	sortCandidates(candidates)
	return candidates[:min(len(candidates), mostCandidates)], nil
}

// candidatesIn lists the ways to read one response, best first.
func (s *seeker) candidatesIn(ctx context.Context, decoder Decoder, brief Brief, entry *har.Entry) ([]*Candidate, error) {
	response := lab.ResponseOf(entry)
	documents, err := DocumentsIn(ctx, decoder, response.Body)
	var candidates []*Candidate
	for _, document := range documents {
		shapes := s.shapes(document.Data)
		hasShownList := slices.ContainsFunc(shapes, func(found *shape) bool { return found.shown > 1 })
		for _, found := range shapes {
			// If the list itself fails its proof, one of its members must not be written in its place.
			if found.isMember && hasShownList && brief.Expects() != "single" {
				continue
			}
			c := dataCandidate(brief, found)
			c.Entry, c.Response, c.Action.Decode = entry, response, document.Decode
			if document.Decode.Format != "" && RoleOf(entry) == RolePage {
				c.Action.Source, c.points = recipe.Embedded, c.points-fair
			} else if isGraphQL(c) {
				c.Action.Decode.Format = "graphql"
			}
			candidates = append(candidates, c)
		}
	}
	sortCandidates(candidates)
	return candidates, err
}

// isGraphQL recognises a reply whose errors count. One that has errors as it is would never be complete.
func isGraphQL(c *Candidate) bool {
	isClean := c.Action.Decode.Format == "" && strings.HasPrefix(c.Action.Records, "$.data") &&
		!strings.Contains(c.Response.Body, `"errors"`)
	return isClean && (edit(requestOf(c.Entry.Request)).graphQL() != "" || strings.Contains(c.Entry.Request.URL, "graphql"))
}

func dataCandidate(brief Brief, found *shape) *Candidate {
	a := brief.Action.Clone()
	a.Source, a.Records, a.Single = recipe.API, found.records, found.single
	a.Key, a.SortBy, a.Fields = found.key, found.order, found.fields
	c := &Candidate{
		Action: a, Rows: found.rows, Shown: found.shown >= min(found.rows, 2),
		IsAccident: found.isAccident, Doubts: found.doubts, Readings: found.readings, points: found.points,
	}
	if len(brief.Examples) > 0 {
		c.Reasons = append(c.Reasons, "holds every example at "+found.records)
	}
	wantsList, wantsOne := brief.Expects() == "list", brief.Expects() == "single"
	switch {
	case found.single:
		c.points += fair*found.shown + score(wantsOne, strong) - score(wantsList, strong)
	case found.rows == 1:
		c.points += fair*found.shown + score(wantsList || wantsOne, fair)
		a.Single = wantsOne && len(brief.Examples) > 0
	default:
		// The right list is the one that the page shows: many of its rows, and few others.
		c.points += strong*min(found.shown, enough)/enough + strong*found.shown/min(found.rows, mostMembers)
		c.points += score(wantsList, fair) - score(wantsOne, strong)
		c.Reasons = append(c.Reasons, fmt.Sprintf("is a list of %d records, of which the page shows %d", found.rows, found.shown))
	}
	// A list of one, or of which the page shows one, may be a page's teasers for itself and for other articles.
	if found.shown <= 1 || wantsOne {
		c.Leads = found.leads
	}
	return c
}
