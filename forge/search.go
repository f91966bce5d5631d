package forge

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"skillforge/forge/browser"
	"skillforge/forge/guard"
	"skillforge/forge/lab"
	"skillforge/forge/propose"
	"skillforge/forge/prove"
	"skillforge/forge/recipe"
	"skillforge/har"
	"skillforge/internal/jsonv"
)

// triedOfEach bounds how many candidates of one kind are proved.
const triedOfEach = 3

// Search is the search for one action's source in the workshop's recording.
type Search struct {
	// Brief is what every candidate starts from.
	Brief propose.Brief

	w      *Workshop
	draft  *Draft
	prover *prove.Prover
	// selects are the drop-down lists behind parameters, by the parameter's name.
	selects map[string]lab.Select
	finder  *propose.Finder
}

// Search begins with the API responses and the embedded data that hold the draft's examples.
func (w *Workshop) Search(ctx context.Context, d *Draft) (*Search, error) {
	s := &Search{w: w, draft: d, prover: &prove.Prover{
		Lab: w.Lab, Recording: w.Recording, Offline: w.offline, Guard: w.Guard, Login: w.Login, Examples: d.Fields, Progress: w.Progress,
	}}
	s.prover.ShownList, s.prover.Folder, s.prover.Optional = s.shownList, d.Folder(), d.Optional
	if s.prover.Next = d.Next; w.Browser != nil {
		s.prover.Browser = guard.Browser{Session: w.Browser, Guard: w.Guard}
	}
	params, err := s.withChoices(ctx)
	if err != nil {
		return nil, err
	}
	if s.Brief, err = BriefOf(d, params); err != nil {
		return nil, err
	}
	s.finder = w.Recording.Finder(w.Lab, s.Brief)
	if d.Write {
		held, err := w.Recording.Held(ctx, w.Lab, s.Brief, func(e *har.Entry) bool { return e.Response.Error == browser.Held })
		if err != nil {
			return nil, err
		} else if held == nil {
			return nil, errors.New("the steps made no request to hold back: end them with the one that sends the form")
		}
		s.finder.Only(held)
		return s, nil
	}
	w.Report("Looking for the values in %d requests", len(w.Recording.Entries))
	_, err = s.Candidates(ctx, recipe.API)
	return s, err
}

// SetAnswers gives the author's answers to the questions about a write.
func (s *Search) SetAnswers(answers propose.Answers) { s.draft.Answers = answers }

// SetVisit gives every candidate, found or still to be found, this visit.
func (s *Search) SetVisit(visit recipe.Visit) { s.finder.SetVisit(visit) }

// Candidates lists the candidates of one source, best first.
func (s *Search) Candidates(ctx context.Context, source string) ([]*propose.Candidate, error) {
	found, err := s.finder.Candidates(ctx, source)
	s.giveTypes(ctx, found)
	return found, err
}

// Preview reads a candidate's records from the recording.
func (s *Search) Preview(ctx context.Context, c *propose.Candidate) ([]*jsonv.Value, error) {
	return s.prover.Preview(ctx, c)
}

// Prove tries one candidate on the site. If only the page can make its request, the page is left to.
// A *prove.Rejection says why it is not the source.
func (s *Search) Prove(ctx context.Context, c *propose.Candidate) (*prove.Proof, error) {
	if err := s.checkArticles(ctx, c); err != nil {
		return nil, err
	}
	if c.Action.IsWrite() {
		return s.prover.ProveWrite(ctx, c, s.draft.Answers)
	}
	proof, err := s.proveEitherWay(ctx, c)
	if err != nil {
		return nil, err
	}
	return proof, s.checkTypes(proof)
}

func (s *Search) proveEitherWay(ctx context.Context, c *propose.Candidate) (*prove.Proof, error) {
	proof, err := s.prover.Prove(ctx, c)
	rejection, _ := errors.AsType[*prove.Rejection](err)
	if rejection == nil || !rejection.OnlyThePage || c.Action.Source != recipe.API || s.draft.Source != "" || s.w.offline {
		return proof, err
	}
	s.w.Report("Letting the page make the request, since %s", rejection.Reason)
	if proof, err = s.prover.Prove(ctx, c.Intercepted()); err == nil {
		proof.Evidence.Source = append(proof.Evidence.Source, "the page makes the request, since "+rejection.Reason)
	}
	return proof, err
}

// checkArticles rejects data that has only the opening of an article which the page has whole.
func (s *Search) checkArticles(ctx context.Context, c *propose.Candidate) error {
	if len(c.Leads) == 0 || s.draft.Source != "" {
		return nil
	}
	markup, err := s.Candidates(ctx, recipe.DOM)
	if err != nil || len(markup) == 0 {
		return err
	}
	if field, found := c.Teaser(markup[0]); found {
		return &prove.Rejection{Reason: "it has less of " + field + " than the page"}
	}
	return nil
}

// Best proves the candidates in order, and returns the first that holds.
func (s *Search) Best(ctx context.Context) (*prove.Proof, error) {
	var rejected []string
	for c, err := range s.inOrder(ctx) {
		if err != nil {
			return nil, err
		}
		s.w.Report("Proving %s", Describe(c))
		proof, err := s.Prove(ctx, c)
		if rejection, ok := errors.AsType[*prove.Rejection](err); ok {
			rejected = append(rejected, Describe(c)+": "+rejection.Reason)
			s.w.Report("Not that one: %s", rejection.Reason)
			continue
		} else if err != nil {
			return nil, err
		}
		for _, line := range rejected {
			proof.Evidence.Source = append(proof.Evidence.Source, "passed over "+line)
		}
		return proof, nil
	}
	if len(rejected) > 0 {
		return nil, fmt.Errorf("the values were found, but no source could be proved:\n  %s\n"+
			"Try another record's values, a --step, --profile if the page needs a login, or another --source", strings.Join(rejected, "\n  "))
	}
	if s.draft.Source != "" {
		return nil, fmt.Errorf("no %s source holds the values: leave out --source to look everywhere", s.draft.Source)
	}
	return nil, s.w.Recording.Missing(ctx, s.w.Lab, s.Brief, s.w.Secrets())
}

// inOrder yields the candidates by their source. Those that the page itself speaks against come last of all.
func (s *Search) inOrder(ctx context.Context) iter.Seq2[*propose.Candidate, error] {
	return func(yield func(*propose.Candidate, error) bool) {
		var doubtful []*propose.Candidate
		for _, source := range propose.SourcesToTry(s.draft.Source) {
			candidates, err := s.Candidates(ctx, source)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, c := range s.worthTrying(candidates) {
				if isDoubtful, err := s.isDoubtful(ctx, c); err == nil && isDoubtful {
					doubtful = append(doubtful, c)
				} else if !yield(c, err) {
					return
				}
			}
		}
		for _, c := range doubtful {
			if !yield(c, nil) {
				return
			}
		}
	}
}

// isDoubtful reports whether a candidate fits by accident, or the page refutes it, or shows its one record among others like it.
func (s *Search) isDoubtful(ctx context.Context, c *propose.Candidate) (bool, error) {
	if c.IsAccident {
		return true, nil
	}
	if c.Action.Single && c.Action.Source != recipe.DOM && len(s.draft.Fields) > 0 && s.Brief.Expects() != "single" {
		if list, err := s.shownList(ctx); err != nil || list != nil && list.Rows > 2 {
			return true, err
		}
	}
	return s.prover.IsRefuted(ctx, c)
}

// worthTrying keeps the first few, and always the rendered page.
func (s *Search) worthTrying(candidates []*propose.Candidate) []*propose.Candidate {
	var kept []*propose.Candidate
	rendered := 0
	for i, c := range candidates {
		// Without examples, only what the page displays can be its main list.
		if len(s.draft.Fields) == 0 && !s.draft.Write && !c.Shown && s.w.Recording.Text != "" {
			continue
		}
		if c.Entry == nil {
			rendered++
		}
		if i < triedOfEach || (c.Entry == nil && rendered == 1) {
			kept = append(kept, c)
		}
	}
	return kept
}

// Describe names a candidate in a few words. It shows no query, which might hold a credential.
func Describe(c *propose.Candidate) string {
	if c.Entry == nil {
		return "dom: the rendered page"
	}
	address, _, _ := strings.Cut(c.Entry.Request.URL, "?")
	return fmt.Sprintf("%s: %s %s", c.Action.Source, c.Entry.Request.Method, address)
}

// Ranked lists the candidates for a person to choose from: those that Best would try, in its order, and then the others.
// If there are none, the error says what to try.
func (s *Search) Ranked(ctx context.Context) ([]*propose.Candidate, error) {
	var ranked []*propose.Candidate
	for c, err := range s.inOrder(ctx) {
		if err != nil {
			return nil, err
		}
		ranked = append(ranked, c)
	}
	for _, source := range propose.SourcesToTry(s.draft.Source) {
		candidates, err := s.Candidates(ctx, source)
		if err != nil {
			return nil, err
		}
		for _, c := range candidates {
			if !slices.Contains(ranked, c) {
				ranked = append(ranked, c)
			}
		}
	}
	if len(ranked) == 0 {
		_, err := s.Best(ctx)
		return nil, err
	}
	return ranked, nil
}

// shownList is the list in which the rendered page shows the example, if it has one.
func (s *Search) shownList(ctx context.Context) (*propose.Candidate, error) {
	markup, err := s.Candidates(ctx, recipe.DOM)
	at := slices.IndexFunc(markup, func(c *propose.Candidate) bool { return c.Entry == nil })
	if err != nil || at < 0 || markup[at].Action.Single {
		return nil, err
	}
	return markup[at], nil
}
