package tui

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"skillforge/forge/install"
)

// planScreen says what will happen, before anything is sent to the site.
type planScreen struct {
	app        *app
	wantsLogin bool
	installed  []install.InstalledSkill
	pager
}

func newPlan(a *app, wantsLogin bool) *planScreen {
	s := &planScreen{app: a, wantsLogin: wantsLogin}
	if address, err := url.Parse(a.draft().URL); err == nil && a.draft().Into == "" {
		s.installed = install.InstalledSkillsFor(address.Host)
	}
	return s
}

func (s *planScreen) stage() stage { return stageRequirements }

func (s *planScreen) key(key tea.KeyMsg) {
	switch key.Type {
	case tea.KeyEnter:
		s.confirm()
	case tea.KeyEsc:
		s.app.back()
	default:
		s.pager.key(key)
	}
}

func (s *planScreen) confirm() {
	if a := s.app; a.draft().HAR != "" {
		readRecording(a)
	} else {
		a.push(newRecord(a, s.logsIn()))
	}
}

func (s *planScreen) logsIn() bool { return s.wantsLogin && s.app.draft().Profile == "" }

// readRecording stands in for the Record screen when the draft has a HAR file.
func readRecording(a *app) {
	d := a.snapshot()
	a.start("Reading the recording", func(ctx context.Context, b *backend) error {
		return b.record(ctx, d, b.options)
	}, func() {
		a.draft().URL = d.URL
		askParams(a)
	})
}

func (s *planScreen) view(width, height int) []string {
	d := s.app.draft()
	var warnings []string
	for _, skill := range s.installed[:min(len(s.installed), 3)] {
		text := fmt.Sprintf("%s already covers this site (%s). %s", skill.Name, skill.Path, skill.Description)
		lines := bullet(look.warn, "!", cut(plain(text), 2*width-12), width)
		warnings = append(append(warnings, lines...), "")
	}
	var flags []string
	for _, param := range d.Params {
		flags = append(flags, "--"+param.Name+" "+param.Example)
	}
	folder := d.Folder()
	if d.Into != "" {
		folder = "the action " + d.Action + " in " + folder
	}
	if d.Follows != "" {
		folder += ", also for each record of " + d.Follows
	}
	lines := slices.Concat([]string{heading("Here is the plan", "", width), ""}, warnings,
		labelled("Goal", width, d.Goal), labelled("Page", width, d.URL), labelled("Recording", width, d.HAR),
		labelled("Steps", width, d.Steps...), labelled("Flags", width, strings.Join(flags, "  ")), labelled("Login", width, d.Profile),
		labelled("Use when", width, d.When...), labelled("Not when", width, d.NotWhen...), labelled("Makes", width, folder), []string{""})
	for i, text := range s.steps() {
		lines = append(lines, bullet(look.accent, fmt.Sprint(i+1), text, width)...)
	}
	return s.pager.view(lines, height)
}

func (s *planScreen) steps() []string {
	const last = "The skill is tested and linted, and only then written."
	d, you, where := s.app.draft(), "You ", ", from a list of its boxes and links."
	if s.app.hasWindow {
		where = ", in a browser window."
	}
	if s.logsIn() {
		you = "You log in, then "
	}
	choose := "You point at the values of one record, and correct the table that forge makes."
	switch {
	case d.HAR != "":
		return []string{
			"forge reads the recording, and sends nothing to the site.", choose, "forge proves what it can from the recording.", last,
		}
	case d.Write:
		return []string{
			you + "fill in the page's form" + where, "Your last step's request is held back, so the site does not change.",
			"forge checks that the request carries your flags, without sending it.", last,
		}
	}
	return []string{you + "bring up the page's data" + where, choose, "forge tries other values and further pages on the site.", last}
}

func (s *planScreen) help() []hint { return []hint{{"enter", "start"}, {"esc", "change something"}} }
