package tui

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"skillforge/forge"
	"skillforge/forge/browser"
)

type stage int

const (
	stageTools stage = iota
	stageRequirements
	stageRecord
	stageSource
	stageFields
	stageDescription
	stageVerify
	stageFinish
)

var stageNames = []string{"Tools", "Requirements", "Record", "Source", "Fields", "Description", "Verify", "Finish"}

// screen is one page of the wizard. The app owns the frame around it.
type screen interface {
	stage() stage
	key(tea.KeyMsg)
	view(width, height int) []string
	help() []hint
}

// shower is a screen with something to do whenever it comes to the top.
type shower interface{ show() }

// hint is a key and what it does.
type hint struct{ key, does string }

// app is the root model: a stack of screens over one draft. All its methods run on the UI's goroutine.
type app struct {
	ctx     context.Context
	options Options
	// hasWindow means that the author browses in a real window.
	hasWindow bool
	saved     *forge.SavedDraft
	lastKept  string
	backend   *backend
	result    Result

	screens       []screen
	width, height int
	notice        notice
	job           *job
	inbox         inbox
	commands      []tea.Cmd
}

// notice stands above the keys until the next one is pressed.
type notice struct {
	text    string
	isFault bool
}

func newApp(ctx context.Context, options Options) *app {
	a := &app{ctx: ctx, options: options, saved: forge.NewSavedDraft(options.Draft), width: 80, height: 24}
	a.hasWindow = browser.HasDisplay() || options.Browser.CDP != ""
	a.backend = &backend{options: options.Browser, progress: func(text string) { a.inbox.post(func() { a.report(text) }) }}
	a.screens = []screen{&toolsScreen{app: a}}
	return a
}

func (a *app) draft() *forge.Draft { return &a.saved.Draft }

func (a *app) top() screen { return a.screens[len(a.screens)-1] }

func (a *app) showTop() {
	if s, ok := a.top().(shower); ok {
		s.show()
	}
}

func (a *app) push(s screen) {
	a.screens = append(a.screens, s)
	a.showTop()
}

// restart makes these the only screens.
func (a *app) restart(screens ...screen) {
	a.screens = screens
	a.showTop()
}

func (a *app) back() {
	if len(a.screens) > 1 {
		a.restart(a.screens[:len(a.screens)-1]...)
	}
}

// find returns the topmost screen of a kind and its place in the stack, or -1.
func find[S screen](a *app) (S, int) {
	for i, s := range slices.Backward(a.screens) {
		if found, ok := s.(S); ok {
			return found, i
		}
	}
	var none S
	return none, -1
}

// dropFrom takes away the topmost screen of a kind and those above it, to make room for a new one.
func dropFrom[S screen](a *app) {
	if _, at := find[S](a); at >= 0 {
		a.screens = a.screens[:at]
	}
}

// backTo returns to the topmost screen of a kind, if there is one.
func backTo[S screen](a *app) {
	if _, at := find[S](a); at >= 0 {
		a.restart(a.screens[:at+1]...)
	}
}

func (a *app) fail(err error) { a.notice = notice{text: err.Error(), isFault: true} }

func (a *app) tell(format string, args ...any) { a.notice = notice{text: fmt.Sprintf(format, args...)} }

func (a *app) quit() { a.commands = append(a.commands, tea.Quit) }

// Init implements tea.Model.
func (a *app) Init() tea.Cmd {
	a.showTop()
	return a.flush()
}

// Update implements tea.Model.
func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 {
			a.width, a.height = msg.Width, msg.Height
		}
	case tea.KeyMsg:
		a.press(msg)
	case inboxMsg:
		a.inbox.drain()
	case spinMsg:
		a.spin(msg.job)
	case doneMsg:
		a.inbox.drain()
		a.finish(msg)
	}
	a.keep()
	return a, a.flush()
}

func (a *app) flush() tea.Cmd {
	commands := a.commands
	a.commands = nil
	return tea.Batch(commands...)
}

func (a *app) press(key tea.KeyMsg) {
	switch {
	case key.Type == tea.KeyCtrlC:
		a.quit()
	case key.Type == tea.KeyRunes && len(key.Runes) > 1 && !key.Paste:
		// Letters that arrive together could spell a key's name.
		for _, r := range key.Runes {
			a.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
		}
	case a.job != nil:
		a.job.press(key)
	default:
		a.notice = notice{}
		a.top().key(key)
	}
}

// keep saves the draft whenever it has changed, so that even a crash loses nothing.
func (a *app) keep() {
	at, d := a.top().stage(), a.draft()
	_, isChoosing := a.top().(*resumeScreen)
	isBlank := d.Goal+d.URL+d.HAR == "" && len(a.saved.Typed) == 0
	if a.options.Demo || at == stageTools || at == stageFinish || isChoosing || isBlank && a.lastKept == "" {
		return
	}
	a.saved.Stage = stageNames[at]
	now, err := json.Marshal(a.saved)
	if err == nil && string(now) != a.lastKept {
		if err = a.saved.Save(); err == nil {
			a.lastKept = string(now)
		}
	}
	if err != nil && a.notice.text == "" {
		a.fail(fmt.Errorf("the draft is not being kept: %w", err))
	}
}

// snapshot copies the draft for work on another goroutine.
func (a *app) snapshot() *forge.Draft {
	d := a.saved.Draft
	d.Steps, d.Params, d.Fields = slices.Clone(d.Steps), slices.Clone(d.Params), slices.Clone(d.Fields)
	d.Optional, d.Answers = maps.Clone(d.Optional), maps.Clone(d.Answers)
	return &d
}

// keeper is where the recording goes, or nil if it is not kept.
func (a *app) keeper() *forge.SavedDraft {
	if a.options.Demo {
		return nil
	}
	return &forge.SavedDraft{ID: a.saved.ID}
}

// begin starts on a draft, new or saved.
func (a *app) begin(saved *forge.SavedDraft) {
	a.saved, a.lastKept = saved, ""
	a.restart(&requirementsScreen{app: a})
}
