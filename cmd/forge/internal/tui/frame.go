package tui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const (
	margin    = 2
	widest    = 140
	narrowest = 40
	shortest  = 14
)

// View implements tea.Model.
func (a *app) View() string {
	if a.width < narrowest || a.height < shortest {
		return strings.Join(wrap(fmt.Sprintf("forge needs %d×%d. Enlarge the window.", narrowest, shortest), a.width), "\n")
	}
	width := min(a.width-2*margin, widest)
	head := []string{a.title(width), a.stages(width), look.rule.Render(strings.Repeat("─", width))}
	foot := a.footer(width)
	room := max(a.height-len(head)-len(foot), 1)
	lines := slices.Concat(head, fill(a.top().view(width, room), room), foot)
	for i, line := range lines {
		lines[i] = strings.TrimRight(strings.Repeat(" ", margin)+cut(line, width), " ")
	}
	return strings.Join(lines[:min(len(lines), a.height)], "\n")
}

func (a *app) title(width int) string {
	d := a.draft()
	name := d.Name
	if d.Into != "" {
		name = strings.TrimSuffix(filepath.Base(d.Into)+" · "+d.Action, " · ")
	}
	return spread(
		look.badge.Render(" forge ")+" "+look.strong.Render(plain(cmp.Or(name, "a new skill"))),
		look.muted.Render(plain(hostOf(d.URL))),
		width,
	)
}

// stages lists every stage and marks the current one, as fully as the width allows.
func (a *app) stages(width int) string {
	current := int(a.top().stage())
	for _, style := range []struct{ done, gap string }{{"✓ ", "  ›  "}, {"", " › "}, {"", "  "}} {
		parts := make([]string, len(stageNames))
		for i, name := range stageNames {
			switch {
			case i < current:
				parts[i] = look.good.Render(style.done + name)
			case i == current:
				parts[i] = look.chosen.Render("● " + name)
			default:
				parts[i] = look.muted.Render(name)
			}
		}
		if line := strings.Join(parts, look.rule.Render(style.gap)); widthOf(line) <= width {
			return line
		}
	}
	return look.good.Render(strings.Repeat("✓ ", current)) + look.chosen.Render("● "+stageNames[current]) +
		look.muted.Render(strings.Repeat(" ○", len(stageNames)-current-1))
}

func (a *app) footer(width int) []string {
	status, hints := []string{""}, a.top().help()
	switch {
	case a.job != nil && (!a.job.isBrief || a.job.frame > quietFrames):
		status, hints = []string{a.job.spinner() + " " + plain(a.job.label) + "…"}, []hint{{"esc", "stop"}}
	case a.notice.isFault:
		status = bullet(look.bad, "✗", capital(a.notice.text), width)
	case a.notice.text != "":
		status = bullet(look.accent, "•", a.notice.text, width)
	}
	if most := a.height / 3; len(status) > most {
		status = append(status[:most-1], "  "+look.muted.Render("…")+" "+strings.TrimSpace(status[len(status)-1]))
	}
	return append(status, helpLines(hints, width)...)
}

// helpLines wraps the screen's keys. Ctrl-C is named where there is room left for it.
func helpLines(hints []hint, width int) []string {
	lines, gap := []string{""}, look.rule.Render(" · ")
	for i, h := range append(hints, hint{"ctrl+c", "quit"}) {
		text, last := look.key.Render(h.key)+" "+look.muted.Render(h.does), &lines[len(lines)-1]
		switch {
		case *last == "":
			*last = text
		case widthOf(*last+gap+text) <= width:
			*last += gap + text
		case i < len(hints):
			lines = append(lines, text)
		}
	}
	return lines
}
