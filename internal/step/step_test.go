package step

import (
	"strings"
	"testing"
)

func TestLiveSteps(t *testing.T) {
	for line, want := range map[string]Step{
		`click 3`:                            {Verb: "click", Target: "3", Number: 3},
		`click "3"`:                          {Verb: "click", Target: "3"},
		`type 12 env:KEY`:                    {Verb: "type", Target: "12", Value: "KEY", FromEnv: true, Number: 12},
		`click-at 10 20.5`:                   {Verb: "click-at", Target: "10", Value: "20.5"},
		`screenshot "a b.png"`:               {Verb: "screenshot", Target: "a b.png"},
		`eval "a" + 'it\'s' + "b"`:           {Verb: "eval", Target: `"a" + 'it\'s' + "b"`},
		`eval "document.title"`:              {Verb: "eval", Target: "document.title"},
		`cdp Page.reload`:                    {Verb: "cdp", Target: "Page.reload", Value: "{}"},
		`cdp Page.navigate '{"url": "a b"}'`: {Verb: "cdp", Target: "Page.navigate", Value: `{"url": "a b"}`},
	} {
		got, err := ParseLive(line)
		again, _ := ParseLive(got.String())
		if err != nil || got != want || again != want {
			t.Errorf("%s: got %#v, then %#v, %v", line, got, again, err)
		}
		if _, err := Parse(line); (err == nil) != (line == `click "3"`) {
			t.Errorf("%s: a recipe must keep only named steps, got %v", line, err)
		}
	}
}

func TestFaultySteps(t *testing.T) {
	for line, want := range map[string]string{
		"click 0": "no element", "click 99999999999999999999": "no element", "click-at 1": "click-at X Y", "click-at -1 NaN": "two numbers",
		"eval": "needs a target", "cdp reload {}": "a method", "cdp Page.reload {": "JSON object", "screenshot": "screenshot FILE", "tap 3": "not a step",
	} {
		if _, err := ParseLive(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
