package tui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// question takes a line of text or, if it has choices, one of those.
type question struct {
	label, about, example string
	input                 *input
	// suggest gives the answer that stands while nothing is typed.
	suggest func() string
	choices []string
	chosen  int
	// take checks an answer and puts it in the draft.
	take func(answer string) error

	fault     error
	isTouched bool
}

func (q *question) answer() string {
	switch {
	case q.choices != nil:
		return q.choices[q.chosen]
	case q.input.text() == "" && q.suggest != nil:
		return q.suggest()
	}
	return q.input.text()
}

// form asks several questions on one screen, and checks the answers as they are typed.
type form struct {
	questions []*question
	at        int
}

// check takes every answer in order, since a suggestion may follow from an earlier one.
func (f *form) check() {
	for _, q := range f.questions {
		q.fault = q.take(q.answer())
	}
}

func (f *form) firstFault() int {
	return slices.IndexFunc(f.questions, func(q *question) bool { return q.fault != nil })
}

// key reports whether the form was sent with no fault left.
func (f *form) key(key tea.KeyMsg) bool {
	q := f.questions[f.at]
	switch name := key.String(); {
	case name == "up" || name == "shift+tab":
		f.at = (f.at + len(f.questions) - 1) % len(f.questions)
	case name == "down" || name == "tab":
		f.at = (f.at + 1) % len(f.questions)
	case name == "enter":
		f.check()
		faulty := f.firstFault()
		if faulty < 0 {
			return true
		}
		// Enter on a good answer leads to the next that is missing, which is no fault of the author's yet.
		q.isTouched, f.at = true, faulty
	case q.choices != nil:
		q.chosen = (q.chosen + len(q.choices) + map[string]int{"left": -1, "right": 1, " ": 1}[name]) % len(q.choices)
	case name == "right" && q.input.Value() == "" && q.suggest != nil:
		q.input.set(q.suggest())
	default:
		q.isTouched = q.input.key(key) || q.isTouched
	}
	f.check()
	return false
}

func (q *question) shownFault() error {
	if q.isTouched || q.answer() != "" {
		return q.fault
	}
	return nil
}

func (q *question) view(width int, isFocused bool) string {
	mark, label := "  ", look.muted
	switch {
	case isFocused:
		mark, label = look.chosen.Render("┃ "), look.chosen
	case q.shownFault() != nil:
		mark = look.bad.Render("✗ ")
	}
	lead := mark + label.Render(pad(q.label, labelWidth))
	width -= widthOf(lead)
	switch {
	case q.choices != nil && isFocused:
		return lead + look.accent.Render("‹ ") + cut(plain(q.answer()), width-4) + look.accent.Render(" ›")
	case q.choices != nil:
		return lead + plain(q.answer())
	case q.suggest != nil && q.answer() != "":
		return lead + q.input.view(q.answer(), width, isFocused)
	}
	return lead + q.input.view(q.example, width, isFocused)
}

// view keeps two lines below the questions for the focused one's help or fault.
func (f *form) view(width, height int) []string {
	const below = 3
	spacing := 1
	if height >= 2*len(f.questions)+below {
		spacing = 2
	}
	var lines []string
	for i, q := range f.questions {
		lines = append(lines, fill([]string{q.view(width, i == f.at)}, spacing)...)
	}
	if room := max(height-below, 1); len(lines) > room {
		lines = lines[max(f.at-room+1, 0):][:room]
	}
	if spacing == 1 {
		lines = append(lines, "")
	}
	q := f.questions[f.at]
	note := paragraph(look.muted, q.about, width-2)
	if fault := q.shownFault(); fault != nil {
		note = paragraph(look.bad, "✗ "+capital(strings.TrimSpace(fault.Error())), width-2)
	}
	return append(lines, hang("  ", fill(note, max(len(note), below-1)))...)
}

func (f *form) help(enter string) []hint {
	hints := []hint{{"enter", enter}, {"↑↓", "move"}}
	switch q := f.questions[f.at]; {
	case q.choices != nil:
		hints = append(hints, hint{"←→", "choose"})
	case q.suggest != nil && q.input.Value() == "" && q.answer() != "":
		hints = append(hints, hint{"→", "edit the suggestion"})
	}
	return hints
}
