package paging

import (
	"skillforge/forge/lab"
	"skillforge/forge/recipe"
	"skillforge/internal/jsonv"
)

// TryShort finds a counter on a list that fits on one page: a site that honours one has nothing on the second page, or
// leaves out the first row at an offset of one. isDeaf means that the site ignored every guess.
func TryShort(site Site, guesses []*recipe.Action, p Probe) (found *Found, isDeaf bool) {
	// With one row, the second page and the second row are both nothing.
	if len(p.First.Items) < 2 {
		return nil, false
	}
	heard, ignored := 0, 0
	for _, guess := range guesses[:min(len(guesses), mostGuesses)] {
		paging := &guess.Pagination
		if !paging.Counts() {
			continue
		}
		at := func(n int) *lab.Result { return site.Page(guess, p.Args, jsonv.Int(n)) }
		// Wherever a counter starts, it has left its start at 2.
		if Same(p.First, at(2)) {
			ignored++
			continue
		}
		if heard++; !Of(guess).Confirm(site, guess, p) {
			continue
		}
		second := at(paging.Start + 1)
		switch {
		case paging.Kind == "offset" && Same(&lab.Result{Items: p.First.Items[1:]}, second):
		case paging.Kind == "page" && len(second.Items) == 0 && (second.Code == "" || second.Code == "not_found"):
		default:
			continue
		}
		if walk := site.Run(guess, p.Args); walk.Status == "completed" && len(walk.Items) == len(p.First.Items) {
			paging.Ends = walk.Ending
			return &Found{guess, walk, paging.Kind + ": the list fits on one page, and the site honours a position in it"}, false
		}
	}
	return nil, heard == 0 && ignored > 0
}
