package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"skillforge/internal/terminal"
)

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// progressTo reports progress on stderr, a line at a time.
func progressTo(cmd *cobra.Command) func(string) {
	return func(message string) { fmt.Fprintln(cmd.ErrOrStderr(), terminal.Line(message, 300)) }
}

// sections builds a report of titled lists.
type sections struct{ strings.Builder }

// add leaves out a list that has no lines.
func (s *sections) add(title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(s, "\n%s\n  %s\n", title, strings.Join(lines, "\n  "))
	}
}

// addDiff leaves out the diff's first line, which only names the command that would make it.
func (s *sections) addDiff(diff string) {
	_, hunks, _ := strings.Cut(diff, "\n")
	s.WriteString(hunks)
}
