package tui

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"skillforge/forge/recipe"
)

// paramsScreen asks which of the visit's values become the skill's flags.
type paramsScreen struct {
	app  *app
	rows []paramRow
	list
	renamer *renamer
}

type paramRow struct {
	recipe.Param
	// origin says where the visit has the value.
	origin string
	isOn   bool
}

// askParams goes straight on if the visit has no value to ask about.
func askParams(a *app) {
	if s := (&paramsScreen{app: a, rows: suggestParams(a.draft())}); len(s.rows) > 0 {
		a.push(s)
	} else {
		askValues(a)
	}
}

func (s *paramsScreen) stage() stage { return stageRecord }

func (s *paramsScreen) key(key tea.KeyMsg) {
	row := &s.rows[s.at]
	switch name := key.String(); {
	case s.renamer != nil:
		if s.renamer.key(key) {
			s.renamer = nil
			s.store()
		}
	case s.move(key, len(s.rows)):
	case name == " " && !row.isOn && strings.HasPrefix(row.Name, namelessPart), name == "r":
		s.renamer = newRenamer(row.Name, s.checkName, func(name string) { row.Name, row.isOn = name, true })
	case name == " ":
		row.isOn = !row.isOn
		s.store()
	case name == "o":
		row.loosen(s.app.draft().Write)
		s.store()
	case name == "esc":
		s.app.back()
	case name == "enter":
		if s.store(); s.app.draft().Follows != "" && len(s.app.draft().Params) == 0 {
			s.app.fail(errors.New("an action that follows another needs a flag, which each of the other's records fills"))
			return
		}
		askValues(s.app)
	}
}

func (s *paramsScreen) checkName(name string) error {
	if at := slices.IndexFunc(s.rows, func(r paramRow) bool { return r.Name == name }); at >= 0 && at != s.at {
		return fmt.Errorf("another flag is called %s", name)
	}
	return recipe.CheckParam(name)
}

// loosen goes to the next of what leaving the flag out may mean: no filter, the recorded value, or an error.
// A write cannot be tried, so it has only the last two.
func (r *paramRow) loosen(isWrite bool) {
	switch r.isOn = true; {
	case !r.Optional && !isWrite:
		r.Optional = true
	case r.Default == "":
		r.Optional, r.Default = true, r.Example
	default:
		r.Optional, r.Default = false, ""
	}
}

func (r *paramRow) need() string {
	switch {
	case !r.isOn:
		return ""
	case !r.Optional:
		return "required"
	case r.Default == "":
		return "optional"
	}
	return "default"
}

func (r *paramRow) about() string {
	switch {
	case !r.isOn:
		return "Every run uses " + strconv.Quote(r.Example) + "."
	case !r.Optional:
		return "An agent must give --" + r.Name + "."
	case r.Default == "":
		return "Without --" + r.Name + ", the skill lists everything, if the site allows that."
	}
	return "Without --" + r.Name + ", the skill uses " + strconv.Quote(r.Default) + "."
}

// store leaves alone the optional flags that are filters of the page.
func (s *paramsScreen) store() {
	d := s.app.draft()
	optional := map[string]string{}
	maps.Copy(optional, d.Optional)
	for _, param := range d.Params {
		delete(optional, param.Name)
	}
	d.Params, d.Optional = nil, optional
	for _, row := range s.rows {
		if row.isOn && row.Optional {
			optional[row.Name] = row.Default
		}
		if row.Optional, row.Default = false, ""; row.isOn {
			d.Params = append(d.Params, row.Param)
		}
	}
}

// show takes over what proving has found out about the flags since.
func (s *paramsScreen) show() {
	for i, row := range s.rows {
		if slices.ContainsFunc(s.app.draft().Params, func(p recipe.Param) bool { return p.Name == row.Name }) {
			s.rows[i].Default, s.rows[i].Optional = s.app.draft().Optional[row.Name]
		}
	}
}

func (s *paramsScreen) view(width, height int) []string {
	const names, needs, linesBelow = 16, 10, 6
	lines := slices.Concat([]string{heading("Which values should become the skill's flags?", "", width)},
		paragraph(look.muted, "An agent gives a flag a new value on each run. The others stay as recorded.", width), []string{""})
	values := 0
	for _, row := range s.rows {
		values = min(max(values, widthOf(plain(row.Example))), width/4)
	}
	lines = append(lines, s.list.view(len(s.rows), height-len(lines)-linesBelow, func(i int, isChosen bool) string {
		row := s.rows[i]
		name := emphasise("--"+plain(row.Name), isChosen)
		if isChosen && s.renamer != nil {
			name = "--" + s.renamer.view(names-2)
		}
		lead := checkbox(row.isOn) + pad(name, names) + " " + pad(row.need(), needs)
		return lead + pad(plain(row.Example), values) + "  " + look.muted.Render(plain(row.origin))
	})...)
	if lines = append(lines, ""); s.renamer != nil {
		return append(lines, s.renamer.fault(width)...)
	}
	lines = append(lines, look.muted.Render(plain(s.rows[s.at].about())), "", divider("The skill's command", width))
	return append(lines, paragraph(look.accent, s.command(), width)...)
}

func (s *paramsScreen) command() string {
	command := "node scripts/run.mjs"
	for _, row := range s.rows {
		if flag := "--" + row.Name + " " + strings.ToUpper(row.Name); row.isOn && row.Optional {
			command += " [" + flag + "]"
		} else if row.isOn {
			command += " " + flag
		}
	}
	return command
}

func (s *paramsScreen) help() []hint {
	if s.renamer != nil {
		return renameHelp
	}
	return []hint{{"enter", "continue"}, {"space", "choose"}, {"o", "optional or not"}, {"r", "rename"}, {"esc", "back"}}
}
