package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"skillforge/forge/install"
)

// addSelectionFlags adds the flags that pick among installed skills.
func addSelectionFlags(cmd *cobra.Command, selection *install.Selection) {
	addAgentFlag(cmd, &selection.Agents, "only the skills of the agent with this `NAME`")
	cmd.Flags().BoolVar(&selection.Global, "global", false, "only the skills in your home")
	cmd.Flags().BoolVar(&selection.Project, "project", false, "only the skills of this project")
	cmd.MarkFlagsMutuallyExclusive("global", "project")
}

func badSelectionIsUsage(err error) error {
	switch {
	case errors.Is(err, install.ErrNotInstalled):
		return usagef("%w; 'forge list' shows where each skill came from", err)
	case errors.Is(err, install.ErrAmbiguous):
		return usagef("%w; give its path, or pass --agent, --global or --project", err)
	case errors.Is(err, install.ErrUnknownAgent):
		return usageError{err}
	}
	return err
}

func newUpdateCommand() *cobra.Command {
	var options placingOptions
	var selection install.Selection
	cmd := &cobra.Command{
		Use:     "update [NAME | PATH]...",
		GroupID: groupInstall,
		Short:   "Update installed skills from where they came",
		Long: `Audit and install the current version of each skill that forge installed, or of
the named ones. Your own files in a skill's folder are kept.

An update that gains a capability or a worse verdict is shown, and not applied
until you agree. Exits 1 if any skill was not updated.`,
		RunE: func(cmd *cobra.Command, names []string) error {
			selection.Names = names
			done, err := install.Update(cmd.Context(), selection, options.withConsent(cmd))
			if err != nil {
				return badSelectionIsUsage(err)
			}
			if len(done) == 0 && !options.json {
				fmt.Fprintln(cmd.OutOrStdout(), "There is nothing to update: forge has installed no skill here or in your home.")
			}
			return options.report(cmd, done, map[string]any{"skills": done})
		},
	}
	addSelectionFlags(cmd, &selection)
	options.addFlags(cmd)
	return cmd
}
