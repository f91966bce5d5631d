package step

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"skillforge/internal/lazy"
)

var (
	digits     = lazy.Compile(`^\d+$`)
	coordinate = lazy.Compile(`^\d{1,5}(\.\d+)?$`)
	cdpMethod  = lazy.Compile(`^[A-Z]\w*\.\w+$`)
	codeStep   = lazy.Compile(`(?s)^\s*(eval|cdp\s+\S+)(?:\s+(.*\S))?\s*$`)
)

// splitStep is split, except that the code which ends an eval or cdp step needs no quotes.
func splitStep(line string) (words []string, quoted []bool, err error) {
	match := codeStep.FindStringSubmatch(line)
	if match == nil {
		return split(line)
	}
	words, code := strings.Fields(match[1]), match[2]
	if inner, _, err := split(code); err == nil && len(inner) == 1 {
		code = inner[0]
	}
	if words[0] == "cdp" && code == "" {
		code = "{}"
	}
	return append(words, code), make([]bool, len(words)+1), nil
}

// readLive checks the arguments that only a live step has. A number in quotes is text.
func (s *Step) readLive(isTargetQuoted bool) error {
	switch s.Verb {
	case "click", "type", "select":
		if isTargetQuoted || !digits.MatchString(s.Target) {
			return nil
		}
		var err error
		if s.Number, err = strconv.Atoi(s.Target); err != nil || s.Number == 0 {
			return fmt.Errorf("no element has the number %s; for that text, write %q", s.Target, s.Target)
		}
	case "click-at":
		if !coordinate.MatchString(s.Target) || !coordinate.MatchString(s.Value) {
			return fmt.Errorf("click-at takes two numbers: pixels from the left and from the top of a screenshot")
		}
	case "cdp":
		if !cdpMethod.MatchString(s.Target) || !strings.HasPrefix(s.Value, "{") || !json.Valid([]byte(s.Value)) {
			return fmt.Errorf(`cdp takes a method and a JSON object, as in: cdp Page.reload {"ignoreCache": true}`)
		}
	}
	return nil
}

// Points reports whether the step gives its target by number or by place.
func (s Step) Points() bool { return s.Number > 0 || s.Verb == "click-at" }

// CheckLasting returns an error for a step that a recipe cannot keep.
func (s Step) CheckLasting() error {
	switch {
	case s.Points():
		return errors.New("a recipe keeps named targets, never numbers or coordinates: " +
			`use the step that forge look prints, such as click "Text" (a number that is text needs quotes)`)
	case slices.Contains([]string{"screenshot", "eval", "cdp"}, s.Verb):
		const message = "%s is for exploring with forge look, and a recipe cannot keep it: " +
			"use click, type, select, press, scroll, wait or goto"
		return fmt.Errorf(message, s.Verb)
	}
	return nil
}
