package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"skillforge/forge/explore"
	"skillforge/forge/propose"
	"skillforge/internal/terminal"
)

func newInspectCommand() *cobra.Command {
	var asJSON, all bool
	cmd := &cobra.Command{
		Use:     "inspect FILE",
		GroupID: groupExplore,
		Short:   "Rank the data sources in a HAR file",
		Long:    "Rank the data sources in a HAR file, leaving out analytics and assets. Nothing is sent.",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := explore.Inspect(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), result)
			}
			for _, warning := range result.Warnings {
				fmt.Fprintln(cmd.ErrOrStderr(), "warning:", terminal.Text(warning))
			}
			const counts = "Requests: %d. Assets, analytics and failures: %d. Sources: %d.\n"
			fmt.Fprintf(cmd.OutOrStdout(), counts, result.Entries, result.Skipped, len(result.Sources))
			shown := result.Sources
			if !all {
				shown = shown[:min(len(shown), 10)]
			}
			printSources(cmd.OutOrStdout(), shown)
			if len(shown) < len(result.Sources) {
				fmt.Fprintln(cmd.OutOrStdout(), "\n--all shows the rest.")
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	cmd.Flags().BoolVar(&all, "all", false, "show every source, not the first ten")
	return cmd
}

func printSources(w io.Writer, sources []propose.Source) {
	for i, source := range sources {
		times := ""
		if source.Requests > 1 {
			times = fmt.Sprintf(" (%d requests)", source.Requests)
		}
		fmt.Fprintf(w, "\n%d. %s  %s %s%s\n", i+1, source.Source, terminal.Line(source.Method, 10), terminal.Line(source.URL, 120), times)
		fmt.Fprintf(w, "   %s\n", strings.Join(source.Reasons, "; "))
		if len(source.Fields) > 0 {
			fmt.Fprintf(w, "   %s\n", terminal.Line(source.Records+": "+strings.Join(source.Fields, ", "), 140))
		}
	}
}
