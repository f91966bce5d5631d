package main

import (
	"bufio"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"skillforge/internal/pipeline"
	"skillforge/internal/pipeline/recipe"
	"skillforge/internal/step"
)

const stepsHelp = `Steps: click "Text", type "Label" "text", select "Label" "Option", press Enter, scroll,
wait "text", goto URL. A target is visible text, a label or a placeholder, or "css=...".
type "Password" env:VAR takes the text from the environment.`

// newVisit checks the arguments of a command that opens a page. With byHand, a person browses in a window.
func newVisit(cmd *cobra.Command, url string, lines []string, byHand bool) (pipeline.Visit, error) {
	visit := pipeline.Visit{URL: url}
	if _, err := recipe.HostOf(url); err != nil {
		return visit, usageError{err}
	}
	var err error
	if visit.Steps, err = step.ParseAll(lines); err != nil {
		return visit, usageError{err}
	}
	if visit.Options.Visible = byHand; byHand {
		visit.Wait = func(ctx context.Context) {
			fmt.Fprintln(cmd.ErrOrStderr(), "Go on in the browser window. When you are done, close it or press Enter here.")
			if _, err := bufio.NewReader(cmd.InOrStdin()).ReadString('\n'); err != nil {
				<-ctx.Done()
			}
		}
	}
	return visit, nil
}
