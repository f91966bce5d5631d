package tui

import (
	"context"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"skillforge/forge/prove"
	"skillforge/internal/step"
)

// vouchScreen asks the author about a request that the guard held back, since only a person can know what it does.
type vouchScreen struct {
	app *app
	// question is the heading, and cause says what sends which request.
	question, cause string
	// ifYes and ifNo say what each answer leads to, and yes and no do it.
	ifYes, ifNo string
	yes, no     func()
}

// askAboutStep asks whether one of the author's steps only reads. again proves once more, and otherwise gives up the source.
func askAboutStep(a *app, rejection *prove.Rejection, again, otherwise func()) {
	line := a.draft().Steps[rejection.Step-1]
	a.notice = notice{}
	a.push(&vouchScreen{
		app:      a,
		question: "Does this step only read?",
		cause: fmt.Sprintf("Step %d, %s, sends %s. Nothing in that request shows that it is a search.",
			rejection.Step, line, rejection.Request),
		ifYes: "It changes nothing. forge will send it again, several times and with made-up values.",
		ifNo:  "It may change the site. It is not sent again. For a skill that makes the change, start again with a write.",
		yes: func() {
			markSafe(a, rejection.Step-1)
			closeBrowser(a, again)
		},
		no: otherwise,
	})
}

// askAboutPager asks about each control that may turn the page, until the author vouches for one.
func askAboutPager(a *app, unpressed []prove.Unpressed, again, otherwise func()) {
	at := slices.IndexFunc(unpressed, func(u prove.Unpressed) bool { return u.IsLikely })
	if at < 0 || a.draft().Next != "" {
		otherwise()
		return
	}
	control := unpressed[at]
	a.push(&vouchScreen{
		app:      a,
		question: "Does this lead to the next page?",
		cause: fmt.Sprintf("%s would send %s. forge held it back, since it does not plainly ask for this list.",
			control.Step, control.Request),
		ifYes: "It only turns the page. forge will send it now, and the skill will in every run.",
		ifNo:  "It may change the site. It is never sent, and a run that fills a page is called partial.",
		yes: func() {
			a.draft().Next = control.Step
			closeBrowser(a, again)
		},
		no: func() { askAboutPager(a, unpressed[at+1:], again, otherwise) },
	})
}

func markSafe(a *app, index int) {
	d := a.draft()
	if parsed, err := step.ParseLive(d.Steps[index]); err == nil {
		parsed.Safe = true
		d.Steps = slices.Clone(d.Steps)
		d.Steps[index] = parsed.String()
	}
}

// closeBrowser keeps the recording. Any further visit is made afresh, from the draft as it is then.
func closeBrowser(a *app, then func()) {
	a.start("Closing the browser", func(_ context.Context, b *backend) error { return b.closeBrowser() }, then).isBrief = true
}

func (s *vouchScreen) stage() stage { return stageFields }

// key takes no Enter, so that one pressed in haste vouches for nothing.
func (s *vouchScreen) key(key tea.KeyMsg) {
	if answer, isAnswer := map[string]func(){"y": s.yes, "n": s.no, "esc": s.no}[key.String()]; isAnswer {
		s.app.back()
		answer()
	}
}

func (s *vouchScreen) view(width, _ int) []string {
	return slices.Concat(
		[]string{heading(s.question, "held back", width), ""},
		bullet(look.warn, "!", s.cause, width), []string{""},
		labelled("Yes", width, s.ifYes), labelled("No", width, s.ifNo),
	)
}

func (s *vouchScreen) help() []hint { return []hint{{"y", "yes"}, {"n", "no"}} }
