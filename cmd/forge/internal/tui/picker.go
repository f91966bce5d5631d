package tui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"skillforge/forge/point"
)

// picker lists the page's values for the author to point at.
type picker struct {
	values []point.Value
	// shown are the indices of the values that fit the filter.
	shown  []int
	filter *input
	list
	// trimming holds a text while the author cuts it down to the value.
	trimming *input
	onPick   func(point.Value)
}

func newPicker(values []point.Value, start int, onPick func(point.Value)) *picker {
	p := &picker{values: values, filter: newInput(""), onPick: onPick}
	p.showAll(start)
	p.scrollToRecord()
	return p
}

// scrollToRecord puts the cursor's record at the top, below one line of what comes before it.
func (p *picker) scrollToRecord() {
	first := p.at
	for first > 0 && p.values[first].Record != point.Outside && p.values[first-1].Record == p.values[first].Record {
		first--
	}
	p.top = max(first-1, 0)
}

func (p *picker) showAll(at int) {
	p.filter.set("")
	p.narrow()
	p.at = max(min(at, len(p.shown)-1), 0)
}

func (p *picker) narrow() {
	wanted := fold(p.filter.text())
	p.shown, p.list = nil, list{top: p.top}
	for i, v := range p.values {
		if strings.Contains(fold(v.Text), wanted) {
			p.shown = append(p.shown, i)
		}
	}
}

// current is the value under the cursor, or one of no record if the list is empty.
func (p *picker) current() point.Value {
	if len(p.shown) == 0 {
		return point.Value{Record: point.Outside}
	}
	return p.values[p.shown[p.at]]
}

// isTyping reports whether Enter and Esc belong to the picker.
func (p *picker) isTyping() bool { return p.trimming != nil || p.filter.Value() != "" }

func (p *picker) key(key tea.KeyMsg) {
	name, v := key.String(), p.current()
	switch {
	case p.trimming != nil && name == "enter" && p.trimming.text() != "":
		p.pick(v.Part(p.trimming.text()))
	case p.trimming != nil && name == "esc":
		p.trimming = nil
	case p.trimming != nil:
		p.trimming.key(key)
	case p.move(key, len(p.shown)):
	case name == "esc":
		p.showAll(slices.IndexFunc(p.values, v.Is))
	case v.Text != "" && (name == "enter" || name == " " && !p.isTyping()):
		p.pick(v)
	case name == "enter" && p.filter.text() != "":
		p.pick(v.Part(p.filter.text())) // It may stand on a later page.
	case v.Text != "" && name == "tab":
		p.trimming = newInput(v.Text)
	case v.Link != "" && name == "ctrl+l":
		p.pick(v.Address())
	case p.filter.key(key):
		p.narrow()
	}
}

// pick moves on to the record's next value, past any words that only frame it.
func (p *picker) pick(v point.Value) {
	at := max(slices.IndexFunc(p.values, p.current().Is), 0)
	rest := p.values[min(at+1, len(p.values)):]
	next := slices.IndexFunc(rest, func(other point.Value) bool { return !other.IsWording })
	if next >= 0 && rest[next].Record == v.Record {
		at += next + 1
	}
	p.trimming = nil
	p.showAll(at)
	p.onPick(v)
}

// click picks what the author has clicked in the window. texts are what the click may mean, the likeliest first.
func (p *picker) click(texts []string) {
	// A text may stand in several records, and a selection may be only a part of a value.
	near := p.current().Record
	find := func(fits func(point.Value) bool) bool {
		at := slices.IndexFunc(p.values, func(v point.Value) bool { return v.Record == near && fits(v) })
		if at < 0 {
			at = slices.IndexFunc(p.values, fits)
		}
		if at >= 0 {
			p.showAll(at)
			p.scrollToRecord()
		}
		return at >= 0
	}
	for _, text := range texts {
		if find(func(v point.Value) bool { return v.Reads(text) }) {
			p.pick(p.current())
			return
		}
	}
	whole := point.Value{Record: point.Outside}
	if find(func(v point.Value) bool { return strings.Contains(v.Text, texts[0]) }) {
		whole = p.current()
	}
	p.pick(whole.Part(texts[0]))
}

// bracket draws a record's values together.
func (p *picker) bracket(at int) string {
	record := p.values[at].Record
	isFirst, isLast := at == 0 || p.values[at-1].Record != record, at == len(p.values)-1 || p.values[at+1].Record != record
	switch {
	case record == point.Outside || len(p.shown) < len(p.values):
		return "  "
	case isFirst && isLast:
		return "─ "
	case isFirst:
		return "┌ "
	case isLast:
		return "└ "
	}
	return "│ "
}

// view sets aside beside each value.
func (p *picker) view(width, height int, aside func(point.Value) string) []string {
	prompt := look.accent.Render("/ ") + p.filter.view("type to find a text", width-2, true)
	if p.trimming != nil {
		lead := look.accent.Render("Keep only the value: ")
		prompt = lead + p.trimming.view("", width-widthOf(lead), true)
	}
	if len(p.shown) == 0 {
		const note = "The page does not show that text. Enter takes it as you typed it."
		return append([]string{prompt, ""}, paragraph(look.muted, note, width)...)
	}
	return append([]string{prompt}, p.list.view(len(p.shown), height-1, func(i int, isChosen bool) string {
		v := p.values[p.shown[i]]
		text := plain(v.Text)
		if v.IsAddress {
			_, address, _ := strings.Cut(text, "://")
			text = "↳ " + cutLeft(address, width*3/4)
		}
		if v.IsWording && !isChosen {
			text = look.muted.Render(text)
		}
		return spread(look.rule.Render(p.bracket(p.shown[i]))+emphasise(text, isChosen), aside(v), width-2)
	})...)
}

// fieldWords say what a value would be as a field.
func fieldWords(v point.Value) string {
	if v.Members != nil {
		return nameAndKind(v.Name, "list")
	}
	return nameAndKind(v.Name, v.Type)
}

func nameAndKind(name, kind string) string {
	if kind == "" || kind == name {
		return plain(name)
	}
	return plain(name) + " (" + kind + ")"
}

func (p *picker) help(pickKey string) []hint {
	switch {
	case p.trimming != nil:
		return []hint{{"enter", "pick it"}, {"esc", "cancel"}}
	case p.isTyping():
		return []hint{{"enter", "pick"}, {"↑↓", "move"}, {"tab", "pick a part"}, {"esc", "clear"}}
	}
	// The keys stay the same from row to row, so that the list does not jump.
	return []hint{{pickKey, "pick"}, {"↑↓", "move"}, {"tab", "pick a part"}, {"ctrl+l", "pick its link"}}
}
