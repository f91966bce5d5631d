package main

import (
	_ "embed"
	"fmt"

	"github.com/spf13/cobra"
)

//go:embed guide.md
var guide string

func newGuideCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "guide",
		GroupID: groupSetup,
		Short:   "Print the workflow for an agent",
		Long:    "Print, as Markdown, how an agent makes, checks and installs a skill with this version of forge.",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "# Making a skill with forge (version %s)\n\n%s", buildVersion(), guide)
			return err
		},
	}
}
