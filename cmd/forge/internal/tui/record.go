package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"skillforge/forge/browser"
	"skillforge/forge/propose"
	"skillforge/har"
	"skillforge/internal/step"
)

// recordScreen turns the author's browsing into steps, in a window or from a list of the page's elements.
type recordScreen struct {
	app     *app
	traffic *traffic
	// driver is nil when there is a window.
	driver *driver
	// login is set while the author logs in. Those steps are not kept, and nor is their traffic.
	login *login
	// visit counts the browsers, so that a late event from an earlier one is ignored.
	visit int
	// stepsAtStart are the steps that were there before this browser opened.
	stepsAtStart []string
	state        browserState
	// holdsAll means that the next step of a write sends nothing, even if it only follows a link.
	holdsAll bool
	// afterOpening, if it is set, goes on once from the first page that opens.
	afterOpening func()
}

type browserState int

const (
	browserOpening browserState = iota
	browserOpen
	// browserLost means that the steps did not all work, or that the page did not open.
	browserLost
	browserClosed
)

func newRecord(a *app, logsIn bool) *recordScreen {
	s := &recordScreen{app: a, traffic: newTraffic(), stepsAtStart: a.draft().Steps}
	if !a.hasWindow {
		s.driver = newDriver(s)
	}
	if logsIn {
		s.login = &login{address: a.draft().URL}
	}
	return s
}

func (s *recordScreen) stage() stage { return stageRecord }

func (s *recordScreen) show() {
	if s.state != browserOpen || s.app.draft().Write {
		s.open()
		return
	}
	isThere := false
	s.app.start("Looking at the page", func(_ context.Context, b *backend) error {
		if isThere = b.isAtVisit() && (s.driver != nil || b.watcher != nil); isThere && b.watcher != nil {
			b.watcher.Pause(false)
		}
		return nil
	}, func() {
		if !isThere {
			s.open()
		}
	}).isBrief = true
}

// open starts a browser and repeats the steps so far.
func (s *recordScreen) open() {
	a, d, keeper := s.app, withPlacedParams(s.app.snapshot()), s.app.keeper()
	if s.login != nil {
		d.Steps, d.Fields, d.Profile, d.Write, keeper = nil, nil, "", false, nil
	}
	s.visit++
	s.traffic, s.state, s.holdsAll, s.stepsAtStart = newTraffic(), browserOpening, false, a.draft().Steps
	visit, hasWindow := s.visit, s.driver == nil
	post := func(event func()) {
		a.inbox.post(func() {
			if s.visit == visit && a.top() == screen(s) {
				event()
			}
		})
	}
	var page pageView
	a.start("Starting the browser", func(ctx context.Context, b *backend) (err error) {
		options := b.options
		options.Visible, options.OnEntry = hasWindow, func(entry *har.Entry) {
			seen := sight(entry)
			post(func() { s.traffic.add(seen) })
		}
		if err := b.record(ctx, d, options); err != nil {
			return err
		}
		session := b.workshop.Browser
		b.keeper = keeper
		if err := b.keepTraffic(); err != nil {
			return err
		}
		go func() {
			<-session.Done()
			post(s.closed)
		}()
		if d.Write {
			if err := session.HoldWrites(propose.MayWrite); err != nil {
				return err
			}
		}
		if hasWindow {
			b.watcher, err = session.Watch(ctx, func(next step.Step) { post(func() { s.watched(next) }) })
		} else {
			page, err = lookAt(ctx, session)
		}
		return err
	}, func() {
		// Steps that were given by number have names now. Any that were watched meanwhile are already in the draft.
		if s.state = browserOpen; s.login == nil && len(a.draft().Steps) == len(d.Steps) {
			a.draft().Steps = d.Steps
		}
		if s.driver != nil {
			s.driver.setPage(page)
		}
		if goOn := s.afterOpening; goOn != nil {
			s.afterOpening = nil
			goOn()
		}
	}).otherwise = func(error) { s.state = browserLost }
}

func (s *recordScreen) closed() {
	if s.state != browserOpen {
		return
	}
	if s.state = browserClosed; s.app.job == nil {
		closeBrowser(s.app, func() {})
	}
}

func (s *recordScreen) watched(next step.Step) {
	if next.FromEnv && s.login == nil {
		s.becomeLogin(s.app.draft().URL)
	}
	s.add(next)
}

func (s *recordScreen) add(next step.Step) {
	if s.login != nil {
		// Whatever is typed into a login form may be a credential.
		if next.Verb == "type" {
			next.Value, next.FromEnv = "•••", false
		}
		s.login.steps = browser.AppendWatched(s.login.steps, next)
	} else {
		s.app.draft().Steps = browser.AppendWatched(s.app.draft().Steps, next)
	}
}

func (s *recordScreen) key(key tea.KeyMsg) {
	a, d := s.app, s.app.draft()
	if s.driver != nil && s.state == browserOpen && s.driver.key(key) {
		return
	}
	switch name := key.String(); {
	case name == "esc":
		s.visit++
		closeBrowser(a, a.back)
	case name == "ctrl+r", name == "enter" && (s.state == browserLost || s.state == browserClosed && s.login != nil):
		s.open()
	case name == "enter" && s.login != nil:
		s.saveLogin()
	case name == "enter":
		s.finish(askParams)
	case s.login != nil:
	case name == "ctrl+z" && len(d.Steps) > 0:
		d.Steps = d.Steps[:len(d.Steps)-1]
		s.open()
	case name == "ctrl+o" && s.canUseRecording():
		d.HAR = a.saved.Recording()
		a.back()
		readRecording(a)
	case name == "ctrl+s" && d.Write && s.state == browserOpen:
		s.toggleHold()
	case name == "ctrl+t" && d.Write && len(d.Steps) > 0:
		markSafe(a, len(d.Steps)-1)
		s.open()
	}
}

func (s *recordScreen) canUseRecording() bool {
	return s.state == browserLost && !s.app.draft().Write && s.app.saved.Recording() != ""
}

func (s *recordScreen) toggleHold() {
	isWrite := func(har.Request) bool { return true }
	if s.holdsAll {
		isWrite = propose.MayWrite
	}
	s.app.start("Holding requests", func(_ context.Context, b *backend) error {
		return b.workshop.Browser.HoldWrites(isWrite)
	}, func() { s.holdsAll = !s.holdsAll }).isBrief = true
}

func (s *recordScreen) finish(then func(*app)) {
	a, d, keeper := s.app, s.app.snapshot(), s.app.keeper()
	if d.Write && len(d.Steps) == 0 {
		a.fail(errors.New("fill in the form and send it first: its request is held back"))
		return
	}
	a.start("Reading the page", func(ctx context.Context, b *backend) error { return b.capture(ctx, d, keeper) }, func() {
		then(a)
	}).otherwise = func(error) { s.state = browserLost }
}

func (s *recordScreen) title() (title, advice string) {
	switch {
	case s.state == browserOpening:
		return "Opening the page", ""
	case s.state == browserLost:
		return "The visit did not get to its end", "Try again, or take the last step back."
	case s.state == browserClosed && s.login != nil:
		return "The browser was closed before the login was saved",
			"Press Enter to open it again, and leave it open until you have pressed Enter here."
	case s.state == browserClosed:
		return "The browser was closed", "Your steps are kept. Press Enter to go on with them."
	case s.login != nil:
		return "Log in, then press Enter here", "Only the cookies and storage that it leaves are saved, as a profile."
	case s.holdsAll:
		return "Now do the step that changes the site", "Every request is held back, links too."
	case s.app.draft().Write:
		return "Fill in the form and send it", "Forms are held back. If a plain link makes the change, press ctrl+s first. " +
			"To let the last step through, as a preview that changes nothing, press ctrl+t."
	case s.driver == nil:
		return "Browse in the window until it shows the data you want", "Your clicks and typing become steps. Paging is found for you."
	}
	return "Bring up the data that you want", "Use the page's boxes and links. If the data is there already, press Enter."
}

func (s *recordScreen) steps(width, height int) []string {
	steps := s.app.draft().Steps
	if s.login != nil {
		steps = s.login.steps
	}
	lines := []string{divider(count(len(steps), "step"), width)}
	for i := max(len(steps)-height+1, 0); i < len(steps); i++ {
		verb, rest, _ := strings.Cut(plain(steps[i]), " ")
		lines = append(lines, cut(look.muted.Render(fmt.Sprintf("%2d ", i+1))+look.accent.Render(verb)+" "+rest, width))
	}
	return lines
}

func (s *recordScreen) view(width, height int) []string {
	title, advice := s.title()
	head := []string{heading(title, "", width)}
	if advice != "" {
		head = append(head, paragraph(look.muted, advice, width)...)
	}
	left := (width - gutter) / 2
	right := width - gutter - left
	if s.driver == nil || s.state != browserOpen {
		room := height - len(head) - 1
		return slices.Concat(head, []string{""}, columns(s.steps(left, room), s.traffic.view(right, room), left, room))
	}
	head = append(head, s.driver.whereabouts(width))
	room := height - len(head) - 3
	steps := s.steps(right, max(room/2, 2))
	side := slices.Concat(steps, []string{""}, s.traffic.view(right, room-len(steps)-1))
	return slices.Concat(head, []string{""}, columns(s.driver.view(left, room), side, left, room), []string{"", s.driver.prompt(width)})
}

func (s *recordScreen) help() []hint {
	d := s.app.draft()
	if s.driver != nil && s.state == browserOpen && s.driver.help() != nil {
		return s.driver.help()
	}
	hints := []hint{{"enter", "done"}}
	switch {
	case s.state == browserLost:
		hints[0].does = "try again"
	case s.login != nil && s.state == browserOpen:
		hints[0].does = "save the login"
	case s.state == browserClosed:
		hints = []hint{{"enter", "go on"}, {"ctrl+r", "open it again"}}
	}
	if s.driver != nil && s.state == browserOpen {
		hints = append(hints, hint{"↑↓", "pick"}, hint{"tab", "page text"})
	}
	if len(d.Steps) > 0 && s.login == nil {
		hints = append(hints, hint{"ctrl+z", "undo"})
	}
	if s.canUseRecording() {
		hints = append(hints, hint{"ctrl+o", "use the kept recording"})
	}
	return append(hints, hint{"esc", "back"})
}
