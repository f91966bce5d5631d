package main

import (
	"os"
	"strings"
	"testing"

	"skillforge/forge/install"
)

func TestInitWithoutATerminalNamesTheFlag(t *testing.T) {
	t.Chdir(t.TempDir())
	args := []string{"init", "--stub", "harbor"}
	expectReviewRun(t, args, 2, "--goal")
	args = append(args, "--goal", "Plans berths with the harbor command")
	expectReviewRun(t, args, 2, "--when")
	args = append(args, "--when", "the user asks to book or move a berth")
	expectReviewRun(t, args, 0, "Wrote harbor/SKILL.md")
	expectReviewRun(t, args, 1, "already exists")
	expectReviewRun(t, strings.Fields("lint harbor --fail-on warning"), 0)
	expectReviewRun(t, strings.Fields("audit harbor"), 0, "gets instructions at run time")
}

func TestInitAsksOnATerminal(t *testing.T) {
	t.Chdir(t.TempDir())
	answer := func(lines string) error {
		cmd := newInitCommand()
		cmd.SetContext(t.Context())
		cmd.SetIn(strings.NewReader(lines))
		cmd.SetOut(&strings.Builder{})
		cmd.SetErr(&strings.Builder{})
		return runInit(cmd, initOptions{Scaffold: install.Scaffold{Name: "notes"}, out: "."}, true)
	}
	const goal = "\nDrafts release notes from merged changes\n"
	if err := answer(goal); err == nil {
		t.Error("input that ends early wrote a skill")
	}
	err := answer(goal + "the user asks for a changelog\n\nlist the changes\ngroup them\n\n")
	if text, _ := os.ReadFile("notes/SKILL.md"); err != nil || !strings.Contains(string(text), "1. List the changes.\n2. Group them.\n\n") {
		t.Errorf("%v: %s", err, text)
	}
}
