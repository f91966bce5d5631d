package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"skillforge/forge/browser"
	"skillforge/forge/propose"
	"skillforge/har"
)

// sighting is what the screen needs of a request. It is made off the UI's goroutine.
type sighting struct {
	endpoint, text string
	role           propose.Role
	isHeld         bool
	size, repeats  int
}

func sight(entry *har.Entry) sighting {
	role := propose.RoleOf(entry)
	return sighting{
		endpoint: propose.Endpoint(entry.Request), text: plain(entry.Request.Method + " " + pathOf(entry.Request.URL)),
		role: role, isHeld: entry.Response.Error == browser.Held && role != propose.RoleAnalytics, size: len(entry.Response.Body),
	}
}

// longestReceipt is the size in bytes up to which a response is likely to hold no records.
const longestReceipt = 200

// rank puts held requests first, then data that is more than a receipt, then pages.
func (s *sighting) rank() int {
	switch {
	case s.isHeld:
		return 0
	case s.role == propose.RoleData && s.size >= longestReceipt:
		return 1
	case s.role == propose.RolePage:
		return 2
	}
	return 3
}

// traffic has a row for each endpoint that may hold data, and only counts the rest.
type traffic struct {
	total int
	rows  []*sighting
	known map[string]*sighting
	noise map[propose.Role]int
}

func newTraffic() *traffic {
	return &traffic{known: map[string]*sighting{}, noise: map[propose.Role]int{}}
}

func (t *traffic) add(s sighting) {
	t.total++
	if !s.isHeld && s.role != propose.RoleData && s.role != propose.RolePage {
		t.noise[s.role]++
		return
	}
	key := fmt.Sprint(s.isHeld, s.endpoint)
	if t.known[key] == nil {
		t.known[key] = new(sighting)
		t.rows = append(t.rows, t.known[key])
	}
	s.repeats = t.known[key].repeats + 1
	*t.known[key] = s
}

func (t *traffic) view(width, height int) []string {
	var folded []string
	for _, noise := range []struct {
		role propose.Role
		noun string
	}{{propose.RoleScript, "script"}, {propose.RoleAsset, "asset"}, {propose.RoleAnalytics, "beacon"}, {propose.RoleFailed, "other"}} {
		if n := t.noise[noise.role]; n > 0 {
			folded = append(folded, count(n, noise.noun))
		}
	}
	rows := slices.Clone(t.rows)
	slices.Reverse(rows)
	slices.SortStableFunc(rows, func(a, b *sighting) int { return cmp.Compare(a.rank(), b.rank()) })
	if room := max(height-2, 0); len(rows) > room {
		rows, folded = rows[:room], append([]string{fmt.Sprintf("%d more", len(rows)-room)}, folded...)
	}

	lines := []string{divider(count(t.total, "request"), width)}
	for _, row := range rows {
		kinds := []string{look.warn.Render("held"), look.good.Render("data"), look.muted.Render("page"), look.muted.Render("data")}
		aside := humanize.Bytes(uint64(row.size))
		if row.isHeld {
			aside = "not sent"
		}
		if row.repeats > 1 {
			aside = fmt.Sprintf("×%d %s", row.repeats, aside)
		}
		lines = append(lines, spread(kinds[row.rank()]+" "+row.text, look.muted.Render(aside), width))
	}
	if len(folded) > 0 {
		lines = append(lines, look.muted.Render(cut("▸ "+strings.Join(folded, ", "), width)))
	}
	return lines
}
