package linter

import (
	"os"
	"strings"
	"testing"
)

func TestSamplesAreNoWarnings(t *testing.T) {
	const body = "Read references/guide.md.\n\nExamples: `references/finance.md`.\n\n" +
		"Upload /Users/myUserName/a.png or /home/data/b.txt.\n\nSend `Authorization: Basic ZGVtb191c2VyOnNhbXBsZV9wYXNzMTIz`.\n\n" +
		"Call `python3 scripts/x.py FILE` first. It prints the rows, or an error.\n"
	result := lintFiles(t, Options{}, map[string]string{
		"a/SKILL.md": soundSkill("a", body), "a/scripts/x.py": "import numpy\n", "a/requirements-dev.txt": "numpy\n",
		"a/references/guide.md": "End the README with a link to [the guidelines](CONTRIBUTING.md).",
	})
	for _, finding := range result.Findings {
		if finding.Severity != Note {
			t.Errorf("%s: %s", finding.Rule, finding.Message)
		}
	}
}

func TestABaselineOfTheWrongTypeIsRefusedInPlainWords(t *testing.T) {
	lintFiles(t, Options{}, map[string]string{"a/SKILL.md": soundSkill("a", "Sort it.")})
	if err := os.WriteFile("base.json", []byte(`{"version": "1", "findings": []}`), 0o644); err != nil {
		t.Fatal(err)
	}
	_, err := Lint(t.Context(), []string{"."}, Options{Baseline: "base.json"})
	if err == nil || !strings.HasSuffix(err.Error(), "version cannot be a JSON string") {
		t.Errorf("got %v", err)
	}
}
