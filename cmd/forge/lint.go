package main

import (
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"skillforge/linter"
)

type lintOptions struct {
	linter.Options
	format, failOn  string
	notes, noConfig bool
}

func newLintCommand() *cobra.Command {
	var options lintOptions
	cmd := &cobra.Command{
		Use:     "lint [PATH ...]",
		Short:   "Check skills for faults, weak descriptions and directives",
		GroupID: groupReview,
		Long: `Check every skill and plugin at or below the paths, or the current folder. Nothing
is run, and nothing is sent anywhere. "forge rules" explains each rule.

The exit code is 1 when a finding reaches --fail-on, and 2 when no skill is found.`,
		Example: `  forge lint
  forge lint skills/tide-table --fix
  forge lint --target claude-upload --fail-on warning
  forge lint --since origin/main
  forge lint --format sarif > forge.sarif`,
		RunE: func(cmd *cobra.Command, paths []string) error { return runLint(cmd, paths, options) },
	}
	flags := cmd.Flags()
	flags.StringVar(&options.format, "format", "text", "the output `FORMAT`: "+strings.Join(linter.LintFormats, ", "))
	flags.StringVar(&options.failOn, "fail-on", "error", "the least `SEVERITY` that fails: error or warning")
	flags.StringVar(&options.Target, "target", "", "be strict for one `HOST`: "+strings.Join(linter.Targets(), ", "))
	flags.BoolVar(&options.Fix, "fix", false, "add missing quotes and remove byte order marks")
	flags.BoolVar(&options.notes, "notes", false, "list the notes too (the default for a single skill)")
	flags.StringVar(&options.Config, "config", "", "the configuration `FILE` (default: the nearest .forge.yaml)")
	flags.BoolVar(&options.noConfig, "no-config", false, "use no configuration file")
	flags.StringVar(&options.Baseline, "baseline", "", "leave out the findings recorded in `FILE`")
	flags.StringVar(&options.WriteBaseline, "write-baseline", "", "record today's errors and warnings in `FILE`")
	flags.StringVar(&options.Since, "since", "", "check only what changed since the git `REF`")
	flags.BoolVar(&options.Changed, "changed", false, "take the paths as changed files, and check what holds them")
	cmd.MarkFlagsMutuallyExclusive("since", "changed")
	cmd.MarkFlagsMutuallyExclusive("config", "no-config")
	cmd.MarkFlagsMutuallyExclusive("baseline", "write-baseline")
	choices := map[string][]string{"format": linter.LintFormats, "fail-on": {"error", "warning"}, "target": linter.Targets()}
	for flag, values := range choices {
		_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
	return cmd
}

func runLint(cmd *cobra.Command, paths []string, options lintOptions) error {
	threshold := linter.Severity(options.failOn)
	if threshold != linter.Error && threshold != linter.Warning {
		return usagef("--fail-on takes error or warning, not %q", options.failOn)
	}
	if !slices.Contains(linter.LintFormats, options.format) {
		return usagef("--format takes one of %s, not %q", strings.Join(linter.LintFormats, ", "), options.format)
	}
	if len(paths) == 0 && !options.Changed {
		paths = []string{"."}
	}
	if options.Config == "" && !options.noConfig {
		options.Config = linter.FindConfig(paths)
	}
	// Nearly all that lint allocates is garbage by the next skill, so collecting less often costs little memory.
	const gcPercent = 400
	defer debug.SetGCPercent(debug.SetGCPercent(gcPercent))
	result, err := linter.Lint(cmd.Context(), paths, options.Options)
	if err != nil {
		return usageError{err}
	}
	output := linter.LintOutput{
		Format: options.format, Version: buildVersion(), Color: auditOutputFor(cmd.OutOrStdout()).Color,
		Notes: options.notes || result.Skills == 1 && result.Unchanged == 0 && !cmd.Flags().Changed("notes"),
	}
	if err := linter.WriteLint(cmd.OutOrStdout(), result, output); err != nil {
		return err
	}
	if result.Fails(threshold) {
		return errReported
	}
	return nil
}
