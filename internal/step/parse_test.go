package step

import "testing"

func TestStepsAreReadAsPeopleWriteThem(t *testing.T) {
	for line, want := range map[string]Step{
		`click "Next page"`:                {Verb: "click", Target: "Next page"},
		`  click 'say "hi"' `:              {Verb: "click", Target: `say "hi"`},
		`type "Path" "C:\temp \"x\" \\"`:   {Verb: "type", Target: "Path", Value: `C:\temp "x" \`},
		`type "Password" env:PASS`:         {Verb: "type", Target: "Password", Value: "PASS", FromEnv: true},
		`type "Note" "env:PASS"`:           {Verb: "type", Target: "Note", Value: "env:PASS"},
		`press enter`:                      {Verb: "press", Target: "Enter"},
		`goto http://127.0.0.1/a?b=c#frag`: {Verb: "goto", Target: "http://127.0.0.1/a?b=c#frag"},
	} {
		if got, err := Parse(line); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", line, got, err)
		}
	}
	for _, line := range []string{"", "tap Next", `click "open`, "click", `click ""`, "click Next page", "press F13", `type "Label"`} {
		if got, err := Parse(line); err == nil {
			t.Errorf("%q was read as %+v", line, got)
		}
	}
}

func FuzzAStepSurvivesWritingAndReading(f *testing.F) {
	f.Add(`type "a \" b" 'c\\'`)
	f.Add(`select x "y z"`)
	f.Fuzz(func(t *testing.T, line string) {
		first, err := Parse(line)
		if err != nil || first.FromEnv {
			return
		}
		if again, err := Parse(first.String()); err != nil || again != first {
			t.Errorf("%+v came back as %+v, %v", first, again, err)
		}
	})
}
