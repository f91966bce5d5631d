package prove

import (
	"maps"

	"skillforge/forge/lab"
	"skillforge/forge/paging"
	"skillforge/forge/recipe"
	"skillforge/internal/jsonv"
)

// findTotal adopts the site's own count, if it agrees with every result seen.
func (x *experiment) findTotal(p paging.Probe, all *lab.Result) {
	count, isWhole := len(all.Items), all.Status == "completed"
	var locators []recipe.Locator
	var isNamed []bool
	if x.Action.Source == recipe.DOM {
		ranged, err := x.Lab.RangedTotal(x.ctx, p.First.First(), len(p.First.Items))
		if x.keep(err) && ranged != nil {
			locators, isNamed = append(locators, *ranged), append(isNamed, true)
		}
		stated, err := x.Lab.Totals(x.ctx, p.First.First(), x.Action.Records, count)
		for _, total := range stated {
			// Beside what may be one full page, a bare number is as likely to be the page size.
			if x.keep(err) && isWhole && (total.Worded || len(all.Sizes) > 1 || !isRound(count)) {
				locators, isNamed = append(locators, total.Locator), append(isNamed, total.Worded && len(all.Sizes) > 1)
			}
		}
		// A pager whose range is longer than the page's records shows that some are being missed, and runs must say so.
		if len(all.Sizes) > 1 && ranged == nil {
			if ranged, err = x.Lab.RangedTotal(x.ctx, p.First.First(), 0); x.keep(err) && ranged != nil {
				locators, isNamed = append(locators, *ranged), append(isNamed, true)
			}
		}
	} else {
		// A total above the count is kept too, where the paging is unknown: runs will then say that they are short.
		found, totals := x.sample(x.Action, p.First).Totals(x.Action)
		for _, exact := range []bool{true, false} {
			for i, total := range totals {
				if exact && total == count || !exact && total > count && (!isWhole || x.Action.Pagination.Kind == "unproved") {
					locators, isNamed = append(locators, found[i]), append(isNamed, true)
				}
			}
		}
	}

	for i, locator := range locators {
		counted := x.Action.Clone()
		counted.Total = &locator
		if agrees, checked := x.totalAgrees(counted, p); agrees && (checked || isNamed[i]) {
			x.Action = counted
			x.Evidence.Pagination = append(x.Evidence.Pagination, "the site's own total is at "+locator.Path+locator.Header+locator.CSS)
			return
		}
	}
}

// totalAgrees tries a total on other arguments, to tell it from the count of everything, or from a coincidence.
func (x *experiment) totalAgrees(a *recipe.Action, p paging.Probe) (agrees, checked bool) {
	if x.read(a, p.First.First(), p.Args).Total == nil {
		return false, false
	}
	if a.Pagination.Counts() && a.Pagination.Size == 0 && !x.Offline {
		// The list fitted on one page. Further on, a total stays as it is, and a count of the page's own rows falls.
		total := x.page(a, p.Args, jsonv.Int(a.Pagination.Start+1)).Total
		if total != nil && *total != len(p.First.Items) {
			return false, true
		}
	}
	if x.empty != nil {
		total := x.read(a, x.empty, a.Examples()).Total
		if total != nil && *total > 0 {
			return false, true
		}
		checked = total != nil
	}
	if !maps.Equal(p.Args, a.Examples()) {
		// The example fitted on one page, or it would not have been broadened.
		total := x.read(a, x.first.First(), a.Examples()).Total
		if total != nil && *total != len(x.first.Items) && a.Pagination.Kind != "unproved" {
			return false, true
		}
		checked = checked || total != nil
	}
	return true, checked
}
