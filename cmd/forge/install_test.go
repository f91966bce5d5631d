package main

import (
	"strings"
	"testing"
)

func TestInstallAndPackCommands(t *testing.T) {
	enterReviewProject(t)
	for _, step := range []struct {
		line string
		code int
		says string
	}{
		{"install tide-tables", 2, "--agent with one of claude-code"},
		{"install tide-tables --agent vim", 2, "claude-code"},
		{"install tide-tables --agent claude-upload", 2, "forge pack"},
		{"install --agent codex", 2, "--self"},
		{"pack tide-tables --out notes.md", 1, ".zip"},
		{"pack tide-tables", 0, "Wrote tide-tables.zip"},
		{"install tide-tables.zip --agent codex", 0, "Installed tide-tables in .agents/skills/tide-tables"},
		{"install --self --agent codex --global --json", 0, `"action": "installed"`},
		{"audit --locked", 0, "2 skills: 2 trusted"},
	} {
		expectReviewRun(t, strings.Fields(step.line), step.code, step.says)
	}
	editReviewedFile(t, "tide-tables/SKILL.md", "Asks", "Calls")
	expectReviewRun(t, strings.Fields("install tide-tables --agent codex"), 1, "--replace")
}
