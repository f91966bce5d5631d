package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"skillforge/forge/paging"
	"skillforge/forge/prove"
	"skillforge/forge/recipe"
)

// proofScreen has the author confirm the parameters and the paging, and decide on what could not be proved.
type proofScreen struct {
	app *app
	*proved
	pager
}

// proveOffer shows the proof, or goes back to the sources with the reason for a rejection.
func proveOffer(a *app, o *offer, fields []recipe.Field) {
	proveOrElse(a, o, fields, func(reason string) {
		backTo[*sourceScreen](a)
		sources, _ := find[*sourceScreen](a)
		sources.reject(reason)
	})
}

func proveOrElse(a *app, o *offer, fields []recipe.Field, rejected func(reason string)) {
	d := a.snapshot()
	var result *proved
	again := func() { proveOrElse(a, o, fields, rejected) }
	a.start("Trying it on the site", func(ctx context.Context, b *backend) (err error) {
		result, err = b.prove(ctx, d, o, fields)
		return err
	}, func() {
		askAboutPager(a, result.proof.Unpressed, again, func() { showProved(a, result) })
	}).otherwise = func(err error) {
		rejection, ok := errors.AsType[*prove.Rejection](err)
		if !ok {
			return
		}
		giveUp := func() { rejected(rejection.Reason) }
		switch {
		case rejection.Flag != "":
			giveUpOptional(a, rejection.Flag)
			again()
		case rejection.Step > 0:
			askAboutStep(a, rejection, again, giveUp)
		default:
			giveUp()
		}
	}
}

// giveUpOptional is for a flag that the site will not do without, or a filter that changes nothing.
func giveUpOptional(a *app, flag string) {
	delete(a.draft().Optional, flag)
	if slices.ContainsFunc(a.draft().Params, func(p recipe.Param) bool { return p.Name == flag }) {
		a.tell("The site does not list everything without --%s, so an agent must give it.", flag)
	} else {
		a.tell("forge could not show that --%s works on the site, so it is no flag.", flag)
	}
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
	for i, param := range action.Params {
		described := describeParam(param)
		lines = append(lines, finding(map[int]string{0: "Flags"}[i], described[0], described[1:], width)...)
	}
	if len(action.Params) == 0 {
		lines = append(lines, labelled("Flags", width, "None: every run asks for the same thing")...)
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
