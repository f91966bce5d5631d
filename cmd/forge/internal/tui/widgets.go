package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"skillforge/internal/terminal"
)

// input is one line of text. It draws itself, so that wide characters scroll by cells at any width.
type input struct {
	textinput.Model
	isMasked bool
}

func newInput(value string) *input {
	in := &input{Model: textinput.New()}
	in.Focus()
	in.set(value)
	return in
}

func (in *input) set(value string) {
	in.SetValue(value)
	in.CursorEnd()
}

func (in *input) text() string { return strings.TrimSpace(in.Value()) }

// key reports whether the text has changed.
func (in *input) key(key tea.KeyMsg) bool {
	before := in.Value()
	in.Model, _ = in.Update(key)
	return in.Value() != before
}

func (in *input) view(placeholder string, width int, isFocused bool) string {
	runes, at := []rune(in.Value()), in.Position()
	if in.isMasked {
		runes = slices.Repeat([]rune{'•'}, len(runes))
	}
	style := look.key
	if len(runes) == 0 {
		runes, style = []rune(placeholder), look.muted
	}
	if !isFocused {
		return style.Render(cut(terminal.Text(string(runes)), width))
	}
	runes = append(runes, ' ')
	under := terminal.Text(string(runes[at]))
	before := cutLeft(terminal.Text(string(runes[:at])), width-widthOf(under)-1)
	after := cut(terminal.Text(strings.TrimSuffix(string(runes[at+1:]), " ")), width-widthOf(before+under))
	return before + look.cursor.Render(under) + style.Render(after)
}

// list is a cursor in rows that may not all fit.
type list struct{ at, top int }

const pageStep = 10

// stride is how far a key moves a cursor or a page, or zero.
func stride(key tea.KeyMsg) int {
	return map[string]int{"up": -1, "down": 1, "pgup": -pageStep, "pgdown": pageStep}[key.String()]
}

// move reports whether the key was one for the cursor.
func (l *list) move(key tea.KeyMsg, length int) bool {
	l.at = max(min(l.at+stride(key), length-1), 0)
	return stride(key) != 0
}

// view draws only the rows in sight, each behind a mark for the cursor or for more rows beyond.
func (l *list) view(length, height int, row func(i int, isChosen bool) string) []string {
	height = max(height, 1)
	l.top = max(min(l.top, l.at, length-height), l.at-height+1, 0)
	var lines []string
	for i := l.top; i < min(length, l.top+height); i++ {
		mark := "  "
		switch {
		case i == l.at:
			mark = look.chosen.Render("❯ ")
		case i == l.top && i > 0:
			mark = look.muted.Render("↑ ")
		case i == l.top+height-1 && i < length-1:
			mark = look.muted.Render("↓ ")
		}
		lines = append(lines, mark+row(i, i == l.at))
	}
	return lines
}

func emphasise(text string, isChosen bool) string {
	if isChosen {
		return look.chosen.Render(text)
	}
	return text
}

// option is one line of a menu.
type option struct {
	title, detail string
	choose        func()
}

type menu struct {
	list
	options []option
}

func (m *menu) key(key tea.KeyMsg) {
	if !m.move(key, len(m.options)) && key.Type == tea.KeyEnter {
		m.options[m.at].choose()
	}
}

// moveTo goes to the first option that starts with a text, or else to the first that holds it.
func (m *menu) moveTo(text string) {
	for _, fits := range []func(title, text string) bool{strings.HasPrefix, strings.Contains} {
		if at := slices.IndexFunc(m.options, func(o option) bool { return fits(fold(o.title), fold(text)) }); at >= 0 {
			m.at = at
			return
		}
	}
}

func (m *menu) view(width, height int) []string {
	titles := 0
	for _, o := range m.options {
		titles = min(max(titles, widthOf(plain(o.title))), width/2)
	}
	return m.list.view(len(m.options), height, func(i int, isChosen bool) string {
		return emphasise(pad(plain(m.options[i].title), titles), isChosen) + "  " + look.muted.Render(plain(m.options[i].detail))
	})
}

// pager scrolls lines that may not all fit.
type pager struct{ top int }

func (p *pager) key(key tea.KeyMsg) { p.top = max(p.top+stride(key), 0) }

func (p *pager) view(lines []string, height int) []string {
	if len(lines) <= height || height < 2 {
		return lines
	}
	height--
	p.top = min(p.top, len(lines)-height)
	place := fmt.Sprintf("↑↓ lines %d–%d of %d", p.top+1, p.top+height, len(lines))
	return append(slices.Clone(lines[p.top:p.top+height]), look.accent.Render(place))
}

// renamer edits a name in place. The old one is selected at first, so that typing replaces it.
type renamer struct {
	*input
	isSelected bool
	check      func(string) error
	apply      func(string)
}

func newRenamer(name string, check func(string) error, apply func(string)) *renamer {
	return &renamer{newInput(name), true, check, apply}
}

// key reports whether the renaming is over.
func (r *renamer) key(key tea.KeyMsg) bool {
	if key.Type == tea.KeyEnter && r.check(r.text()) == nil {
		r.apply(r.text())
		return true
	}
	if r.isSelected && key.Type == tea.KeyRunes {
		r.set("")
	}
	r.isSelected = false
	r.input.key(key)
	return key.Type == tea.KeyEsc
}

func (r *renamer) view(width int) string {
	if r.isSelected {
		return look.cursor.Render(cut(plain(r.Value()), width))
	}
	return r.input.view("", width, true)
}

// fault says what is wrong with the name so far.
func (r *renamer) fault(width int) []string {
	if err := r.check(r.text()); err != nil {
		return bullet(look.bad, "✗", err.Error(), width)
	}
	return nil
}

var renameHelp = []hint{{"enter", "rename"}, {"esc", "keep the old name"}}

func checkbox(isOn bool) string {
	if isOn {
		return look.good.Render("[x]") + " "
	}
	return look.muted.Render("[ ]") + " "
}
