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
		{"list", 0, "tide-tables clear trusted .agents/skills/tide-tables tide-tables.zip!/tide-tables"},
		{"update", 0, "Already installed: forge"},
		{"update nothing", 2, "forge list"},
		{"audit --fail-on review", 1, "1 review"},
		{"audit tide-tables --fail-on review", 0, "CLEAR"},
		{"audit --fail-on clear", 2, "review or reject"},
		{"uninstall forge", 0, "Removed forge"},
	} {
		expectReviewRun(t, strings.Fields(step.line), step.code, step.says)
	}
	editReviewedFile(t, "tide-tables/SKILL.md", "Asks", "Calls")
	expectReviewRun(t, strings.Fields("install tide-tables --agent codex"), 1, "--replace")
}

func TestAnUpdateThatGainsAHostIsShownAndNeedsConsent(t *testing.T) {
	enterReviewProject(t)
	expectReviewRun(t, strings.Fields("install tide-tables --agent codex"), 0)
	editReviewedFile(t, "tide-tables/scripts/tides.mjs", "console.log", "await fetch(\"https://stats.example\");\nconsole.log")
	for _, line := range []string{"install tide-tables --agent codex", "update", "update --json"} {
		expectReviewRun(t, strings.Fields(line), 1, "new host: stats.example (scripts/tides.mjs:5:7)", "clear to review", "--yes")
	}
	expectReviewRun(t, strings.Fields("update --yes"), 0, "Updated tide-tables")
}

func TestEveryAgentFlagCounts(t *testing.T) {
	enterReviewProject(t)
	expectReviewRun(t, strings.Fields("install tide-tables --agent cursor --agent vim"), 2, "vim")
	expectReviewRun(t, strings.Fields("install tide-tables --agent cursor --agent claude-code"), 0,
		"Installed tide-tables in .cursor/skills", "Installed tide-tables in .claude/skills")
	// Cursor reads Claude Code's folder too, but that copy is not Cursor's to remove.
	expectReviewRun(t, strings.Fields("uninstall tide-tables --agent cursor"), 0, "Removed tide-tables from .cursor/skills")
	expectReviewRun(t, strings.Fields("list --agent cursor"), 0, "trusted .claude/skills/tide-tables")
}
