package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"skillforge/cmd/forge/internal/tui"
	"skillforge/internal/terminal"
)

func hasTerminal(cmd *cobra.Command) bool { return tui.CanRun(cmd.InOrStdin(), cmd.OutOrStdout()) }

// runWizard prints what the wizard made, since its screens go when it ends. Leaving with nothing made is a failure.
func runWizard(cmd *cobra.Command, options tui.Options) (tui.Result, error) {
	result, err := tui.Run(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), options)
	for _, outcome := range result.Made {
		fmt.Fprint(cmd.OutOrStdout(), terminal.Text(fmt.Sprintf("Wrote %s. Run it:\n  %s\n", outcome.Folder, commandOf(outcome))))
	}
	for _, folder := range result.Installed {
		fmt.Fprintf(cmd.OutOrStdout(), "Installed it in %s.\n", terminal.Text(folder))
	}
	if result.Kept {
		fmt.Fprintln(cmd.ErrOrStderr(), "Your draft is kept. Run forge to go on with it.")
	}
	if err == nil && len(result.Made) == 0 {
		err = errReported
	}
	return result, err
}
