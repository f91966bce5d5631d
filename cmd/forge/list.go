package main

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"skillforge/forge/install"
	"skillforge/internal/terminal"
)

type listOptions struct {
	install.Selection
	lock string
	json bool
}

func newListCommand() *cobra.Command {
	var options listOptions
	cmd := &cobra.Command{
		Use:     "list",
		GroupID: groupInstall,
		Short:   "List the installed skills",
		Long: `List the skills in every agent's folders, here and in your home, with their
verdict, how they compare with the lock, and where they came from.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			skills, err := install.List(cmd.Context(), options.Selection, options.lock)
			switch {
			case err != nil:
				return badSelectionIsUsage(err)
			case options.json:
				return printJSON(cmd.OutOrStdout(), map[string]any{"skills": skills})
			}
			return printInstalled(cmd.OutOrStdout(), skills)
		},
	}
	addSelectionFlags(cmd, &options.Selection)
	cmd.Flags().StringVar(&options.lock, "lock", "", lockFlagHelp)
	cmd.Flags().BoolVar(&options.json, "json", false, "print the result as JSON")
	return cmd
}

func printInstalled(w io.Writer, skills []install.Listed) error {
	const longestName, longestPath = 64, 200
	if len(skills) == 0 {
		_, err := fmt.Fprintln(w, "No skills are installed here or in your home.")
		return err
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tVERDICT\tLOCK\tPATH\tFROM")
	for _, skill := range skills {
		name, path := terminal.Line(skill.Name, longestName), terminal.Line(skill.Path, longestPath)
		from := terminal.Line(cmp.Or(skill.InstalledFrom, "-"), longestPath)
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", name, terminal.Line(string(skill.Verdict), longestName), skill.Trust, path, from)
	}
	return table.Flush()
}
