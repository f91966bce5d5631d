package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"skillforge/forge/paging"
	"skillforge/forge/recipe"
)

// proofScreen has the author confirm the parameters and the paging, and decide on what could not be proved.
type proofScreen struct {
	app *app
	*proved
	pager
}

// notes are what the author should look at. The table itself tells of the filters that stay fixed.
func (p *proved) notes() []string {
	return slices.DeleteFunc(slices.Concat(p.warnings, p.proof.Doubts), func(note string) bool {
		return slices.ContainsFunc(p.proof.Action.Fixed, func(state string) bool { return strings.Contains(note, state) })
	})
}

func (s *proofScreen) stage() stage { return stageFields }

func (s *proofScreen) key(key tea.KeyMsg) {
	switch a, name := s.app, key.String(); {
	case name == "enter" && a.draft().Write:
		a.push(newDescription(a, s.proved))
	case name == "enter" || name == "esc":
		a.back()
	case name == "e" && !a.draft().Write:
		a.push(newExamples(a, ""))
	case name == "o":
		showSources(a)
	case name == "s":
		backTo[*recordScreen](a)
	default:
		s.pager.key(key)
	}
}

func pagingWords(action *recipe.Action) string {
	if kind := paging.Of(action); kind != nil {
		return kind.Words()
	}
	return "All the records come at once"
}

func describeParam(param recipe.Param) []string {
	lines := []string{fmt.Sprintf("--%s %s", param.Name, param.Example)}
	if param.Unused {
		lines[0] += "  (unused: it changes nothing)"
	} else if param.Optional {
		lines[0] += "  (may be left out)"
	}
	const most = 8
	var choices []string
	for _, choice := range param.Choices[:min(len(param.Choices), most)] {
		if choice.Label != "" && choice.Label != choice.Value {
			choices = append(choices, fmt.Sprintf("%s (%s)", choice.Value, choice.Label))
		} else {
			choices = append(choices, choice.Value)
		}
	}
	if len(param.Choices) > most {
		choices = append(choices, fmt.Sprintf("and %d more", len(param.Choices)-most))
	}
	if len(choices) > 0 {
		lines = append(lines, "one of: "+strings.Join(choices, ", "))
	}
	if param.ChoicesFrom != "" {
		lines = append(lines, "the action "+param.ChoicesFrom+" lists the current ones")
	}
	return lines
}

// finding is a conclusion with its evidence below it.
func finding(label, conclusion string, evidence []string, width int) []string {
	lines := labelled(label, width, conclusion)
	for _, text := range evidence {
		lines = append(lines, hang(pad("", labelWidth), paragraph(look.muted, text, width-labelWidth))...)
	}
	return lines
}

func (s *proofScreen) view(width, height int) []string {
	action, evidence := s.proof.Action, s.proof.Evidence
	title, aside := "How forge gets these records", count(len(s.proof.Items), "record")+" for your example"
	if len(s.notes()) > 0 {
		title = "It works, with " + count(len(s.notes()), "doubt") + " for you to judge"
	}
	if action.IsWrite() {
		title, aside = "Is this what the skill should send?", "nothing was sent"
	}
	lines := []string{heading(title, aside, width), ""}
	for _, note := range s.notes() {
		lines = append(append(lines, bullet(look.warn, "!", capital(note), width)...), "")
	}
	label := "Flags"
	for _, param := range action.Params {
		described := describeParam(param)
		lines, label = append(lines, finding(label, described[0], described[1:], width)...), ""
	}
	if len(action.Params) == 0 {
		lines = append(lines, labelled(label, width, "None: every run asks for the same thing")...)
	}
	if !action.IsWrite() {
		lines = append(append(lines, ""), finding("Paging", pagingWords(action), evidence.Pagination, width)...)
	} else {
		lines = append(append(lines, ""), finding("Sends", count(len(evidence.Fields), "field"), evidence.Fields, width)...)
	}
	lines = append(append(lines, ""), finding("Source", capital(sourceWords[action.Source]), evidence.Source, width)...)
	if login := action.Login; login != nil {
		need := "Needed"
		if login.Optional {
			need = "Optional"
		}
		lines = append(append(lines, ""), labelled("Login", width, need)...)
	}
	return s.pager.view(lines, height)
}

func (s *proofScreen) help() []hint {
	hints := []hint{{"e", "type values"}, {"o", "other sources"}}
	if s.app.draft().Write {
		hints = []hint{{"enter", "accept"}}
	}
	if s.app.draft().HAR == "" {
		hints = append(hints, hint{"s", "change steps"})
	}
	return append(hints, hint{"esc", "back"})
}
