package paging

import (
	"strconv"

	"skillforge/forge/lab"
	"skillforge/forge/recipe"
	"skillforge/internal/jsonv"
)

// farOut is a position past the end of any list.
const farOut = 9_000_000

// page counts pages.
type page struct{ counter }

func (page) Name() string  { return "page" }
func (page) Words() string { return "By page number" }

func (k page) Guess(c Clues) []*recipe.Action {
	if number, digits := c.Second.number(); number == 1 || number == 2 {
		return []*recipe.Action{c.Second.Paged(recipe.Pagination{Kind: k.Name(), Start: number - 1}, digits)}
	}
	return k.guess(c, recipe.Pagination{Kind: k.Name(), Start: 1}, "page", "p")
}

func (page) Next(a *recipe.Action, _ Script) string {
	return "(cursor ?? " + strconv.Itoa(a.Pagination.Start) + ") + 1"
}

// offset counts rows.
type offset struct{ counter }

func (offset) Name() string  { return "offset" }
func (offset) Words() string { return "By offset" }

func (k offset) Guess(c Clues) []*recipe.Action {
	if number, digits := c.Second.number(); number >= 0 {
		if start := number - c.Second.Rows; start == 0 || start == 1 {
			return []*recipe.Action{c.Second.Paged(recipe.Pagination{Kind: k.Name(), Start: start}, digits)}
		}
	}
	return k.guess(c, recipe.Pagination{Kind: k.Name()}, "offset", "skip", "start")
}

func (offset) Next(a *recipe.Action, _ Script) string {
	return "(cursor ?? " + strconv.Itoa(a.Pagination.Start) + ") + rows.length"
}

// counter is what counting pages and counting rows have in common.
type counter struct{}

// guess makes a counter of each number in the request that is named like one. Either name may count either thing.
// If there is none, it adds one under each of the usual names.
func (counter) guess(c Clues, p recipe.Pagination, usualNames ...string) (guesses []*recipe.Action) {
	if c.Data == nil {
		return nil
	}
	p.More = c.Data.MoreFlag()
	for _, place := range c.Data.Counters() {
		p.Initial = place.Initial
		p.Start, _ = strconv.Atoi(place.Initial) // A counter is a number.
		guesses = append(guesses, paged(place.Action, p))
	}
	if len(guesses) > 0 || !c.Blind {
		return guesses
	}
	for _, name := range usualNames {
		if place := c.Data.NewPlace(name); place != nil {
			guesses = append(guesses, paged(place.Action, p))
		}
	}
	return guesses
}

// Confirm checks where the counter starts, since a wrong start would skip records without a sign.
func (counter) Confirm(site Site, a *recipe.Action, p Probe) bool {
	paging := &a.Pagination
	if site.IsRecording() || paging.Request != nil {
		return true
	}
	at := func(n int) *lab.Result { return site.Page(a, p.Args, jsonv.Int(n)) }
	if paging.Initial == "" {
		// The first request names no page: it is page 1 or page 0, and offset 0 or offset 1.
		if paging.Start = 1; Same(p.First, at(1)) {
			return true
		}
		paging.Start = 0
		zero := at(0)
		// A busy list may have changed a little since its first page was read.
		return Same(p.First, zero) || len(zero.Items) == len(p.First.Items) && Shared(p.First, zero)*2 > len(zero.Items)
	}
	if paging.Start > 0 {
		// The author may have been on a later page.
		zero, one := at(0), at(1)
		paging.Start = 1
		if len(zero.Items) > 0 && !Same(zero, one) && len(zero.Items) >= len(one.Items) {
			paging.Start = 0
		}
		paging.Initial = strconv.Itoa(paging.Start)
	}
	return true
}

// End asks for a page far out, where the list is too long to walk.
func (counter) End(site Site, a *recipe.Action, p Probe, walk *lab.Result) (string, bool) {
	if walk.Status != "capped" || site.IsRecording() {
		return walk.Ending, true
	}
	switch far := site.Page(a, p.Args, jsonv.Int(farOut)); {
	case far.Code == "not_found":
		return "error", true
	case far.Code != "":
		return "", true
	case len(far.Items) > 0:
		return "repeat", true
	}
	return "empty", true
}
