package tui

import (
	"context"
	"sync"
	"time"

	"github.com/charmbracelet/bubbles/spinner"
	tea "github.com/charmbracelet/bubbletea"
)

// job is slow work on another goroutine. There is at most one, since the workshop allows no more.
type job struct {
	// label says what is being done now.
	label  string
	cancel context.CancelFunc
	frame  int
	// isBrief means that keys wait for the end. Otherwise they are dropped, so that an impatient Enter confirms nothing unseen.
	isBrief    bool
	isStopping bool
	waiting    []tea.KeyMsg
	// afterwards are other events that wait for the end.
	afterwards []func()
	// then runs on the UI's goroutine when the work has succeeded, and otherwise runs if it has not.
	then      func()
	otherwise func(error)
}

type (
	spinMsg  struct{ job *job }
	doneMsg  struct{ err error }
	inboxMsg struct{}
)

// start runs work with the backend to itself.
func (a *app) start(label string, work func(context.Context, *backend) error, then func()) *job {
	ctx, cancel := context.WithCancel(a.ctx)
	a.job = &job{label: label, cancel: cancel, then: then}
	a.commands = append(a.commands, func() tea.Msg {
		defer cancel()
		a.backend.mu.Lock()
		defer a.backend.mu.Unlock()
		if err := ctx.Err(); err != nil {
			return doneMsg{err}
		}
		return doneMsg{work(ctx, a.backend)}
	})
	a.spin(a.job)
	return a.job
}

func (a *app) spin(j *job) {
	if j == a.job {
		j.frame++
		a.commands = append(a.commands, tea.Tick(spinner.MiniDot.FPS, func(time.Time) tea.Msg { return spinMsg{j} }))
	}
}

func (j *job) spinner() string {
	return look.accent.Render(spinner.MiniDot.Frames[j.frame%len(spinner.MiniDot.Frames)])
}

func (a *app) report(text string) {
	if a.job != nil && !a.job.isStopping {
		a.job.label = text
	}
}

// A brief job shows its spinner after quietFrames, and Esc stops it after patientFrames.
const quietFrames, patientFrames = 3, 10

func (j *job) press(key tea.KeyMsg) {
	switch {
	case j.isBrief && (key.Type != tea.KeyEsc || j.frame < patientFrames):
		j.waiting = append(j.waiting, key)
	case key.Type == tea.KeyEsc:
		j.label, j.isStopping, j.waiting = "Stopping", true, nil
		j.cancel()
	}
}

func (a *app) finish(done doneMsg) {
	j := a.job
	a.job = nil
	switch {
	case done.err == nil:
		j.then()
	case j.isStopping:
		a.tell("Stopped. Nothing is lost.")
		done.err = context.Canceled
	default:
		a.fail(done.err)
	}
	if done.err != nil && j.otherwise != nil {
		j.otherwise(done.err)
	}
	for _, key := range j.waiting {
		a.press(key)
	}
	for _, event := range j.afterwards {
		event()
	}
}

// inbox carries events from other goroutines to the UI's, in order, without making them wait.
type inbox struct {
	wake func()

	mu      sync.Mutex
	waiting []func()
}

// inboxDelay gathers a burst of events into one redraw.
const inboxDelay = 40 * time.Millisecond

func (i *inbox) post(event func()) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.waiting = append(i.waiting, event); len(i.waiting) == 1 && i.wake != nil {
		time.AfterFunc(inboxDelay, i.wake)
	}
}

func (i *inbox) drain() {
	i.mu.Lock()
	events := i.waiting
	i.waiting = nil
	i.mu.Unlock()
	for _, event := range events {
		event()
	}
}
