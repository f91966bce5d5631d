package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"skillforge/internal/terminal"
	"skillforge/linter"
)

type trustOptions struct {
	linter.TrustOptions
	json bool
}

func newTrustCommand() *cobra.Command {
	var options trustOptions
	cmd := &cobra.Command{
		Use:     "trust (PATH | ZIP | GIT-URL)...",
		GroupID: groupReview,
		Short:   "Record reviewed skills and plugins in forge.lock",
		Long: `Record the file hashes, frontmatter and capabilities of each skill and plugin in
forge.lock, so that 'forge audit --locked' can report what changes. Those that
are gone from the named folders are forgotten.`,
		Example: "  forge audit .claude/skills && forge trust .claude/skills",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return runTrust(cmd, args, options) },
	}
	cmd.Flags().StringVar(&options.Lock, "lock", "", lockFlagHelp)
	cmd.Flags().BoolVar(&options.Force, "force", false, "trust a skill whose verdict is reject")
	cmd.Flags().BoolVar(&options.json, "json", false, "print the result as JSON")
	return cmd
}

type trustedSkill struct {
	Name    string         `json:"name"`
	Path    string         `json:"path"`
	Verdict linter.Verdict `json:"verdict"`
	Action  string         `json:"action"`
}

func (s trustedSkill) String() string {
	const longestPath = 200
	verdict := terminal.Line(string(s.Verdict), len(linter.VerdictReject)) // That of a forgotten skill comes from the lock.
	return fmt.Sprintf("%-9s  %-6s  %s", s.Action, verdict, terminal.Line(s.Path, longestPath))
}

var trustActions = map[any]string{
	linter.Untrusted: "added", linter.Changed: "updated", linter.Trusted: "unchanged", linter.Missing: "forgotten",
}

func describeTrusted(audited []*linter.AuditedSkill) []trustedSkill {
	described := []trustedSkill{}
	for _, skill := range audited {
		described = append(described, trustedSkill{skill.Name, skill.Path, skill.Verdict, trustActions[skill.Trust]})
	}
	return described
}

func runTrust(cmd *cobra.Command, targets []string, options trustOptions) error {
	result, err := linter.Trust(cmd.Context(), targets, options.TrustOptions)
	if errors.Is(err, linter.ErrRejected) {
		for _, skill := range result.Report.All() {
			if skill.Verdict == linter.VerdictReject && (skill.Trust == linter.Changed || skill.Trust == linter.Untrusted) {
				err = errors.Join(err, printAuditOf(cmd, *skill))
			}
		}
		return fmt.Errorf("%w, so nothing was recorded; pass --force to trust it anyway", err)
	} else if err != nil {
		return noSkillsIsUsage(err)
	}
	skills, plugins := describeTrusted(result.Report.Skills), describeTrusted(result.Report.Plugins)
	if options.json {
		return printJSON(cmd.OutOrStdout(), map[string]any{"locks": result.Locks, "skills": skills, "plugins": plugins})
	}
	var text strings.Builder
	for _, skill := range skills {
		fmt.Fprintln(&text, skill)
	}
	for _, plugin := range plugins {
		fmt.Fprintln(&text, plugin, "(plugin)")
	}
	for _, skipped := range result.Report.Skipped {
		fmt.Fprintf(&text, "Not followed: %s leads elsewhere.\n", terminal.Line(skipped, 200))
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%sRecorded in %s.\n", &text, terminal.Text(strings.Join(result.Locks, " and ")))
	return err
}
