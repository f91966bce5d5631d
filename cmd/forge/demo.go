package main

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"skillforge/cmd/forge/internal/tui"
	"skillforge/forge"
	"skillforge/forge/browser"
	"skillforge/forge/lab"
	"skillforge/forge/recipe"
	"skillforge/internal/demo"
)

type demoOptions struct {
	out, listen string
	yes, serve  bool
}

func newDemoCommand() *cobra.Command {
	var o demoOptions
	cmd := &cobra.Command{
		Use:     "demo",
		GroupID: groupAuthor,
		Short:   "Forge and run a skill for a built-in site",
		Long: "Serve a built-in shop on this machine, forge a skill for its search, and run that with other arguments.\n\n" +
			"On a terminal, without --yes, this is the wizard with its answers filled in: Enter alone gets through it.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runDemo(cmd, &o) },
	}
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "ask nothing")
	cmd.Flags().StringVar(&o.out, "out", "", "the `folder` in which to make the skill (default: a new temporary one)")
	cmd.Flags().BoolVar(&o.serve, "serve", false, "only serve the site, until Ctrl-C")
	cmd.Flags().StringVar(&o.listen, "listen", "127.0.0.1:0", "the `address` to serve on")
	return cmd
}

func runDemo(cmd *cobra.Command, o *demoOptions) error {
	listener, err := net.Listen("tcp", o.listen)
	if err != nil {
		return err
	}
	server := &http.Server{Handler: demo.New(), ReadHeaderTimeout: 10 * time.Second}
	defer server.Close()
	go server.Serve(listener) //nolint:errcheck // It returns when it is closed.
	site := "http://" + listener.Addr().String()
	fmt.Fprintln(cmd.ErrOrStderr(), "Serving the demo site at", site)
	if o.serve {
		<-cmd.Context().Done()
		return nil
	}

	if o.out == "" {
		if o.out, err = os.MkdirTemp("", "forge-demo-"); err != nil {
			return err
		}
	}
	draft := draftOf(demo.Tasks()[0], site, o.out)
	if !o.yes && hasTerminal(cmd) {
		// Without examples, the wizard has several sources and all their fields to show.
		draft.Fields = nil
		_, err = runWizard(cmd, tui.Options{Draft: *draft, Demo: true})
	} else {
		err = forgeAndRun(cmd, draft)
	}
	if err == nil {
		fmt.Fprintf(cmd.OutOrStdout(), "\nThe site stops now. To bring it back: forge demo --serve --listen %s\n", listener.Addr())
	}
	return err
}

func forgeAndRun(cmd *cobra.Command, draft *forge.Draft) error {
	outcome, err := forge.New(cmd.Context(), draft, browser.Options{}, progressTo(cmd))
	if err != nil {
		return err
	}
	printOutcome(cmd.OutOrStdout(), outcome)
	fmt.Fprintln(cmd.OutOrStdout(), "\nWith --query compass --limit 3, it prints:")
	script := filepath.Join(outcome.Folder, "scripts", "run.mjs")
	run := exec.CommandContext(cmd.Context(), "node", script, "--query", "compass", "--limit", "3")
	run.Stdout, run.Stderr = cmd.OutOrStdout(), cmd.ErrOrStderr()
	if err := run.Run(); err != nil {
		return fmt.Errorf("running the skill: %w", err)
	}
	return nil
}

// draftOf is what an author would give for a task on the site at that origin.
func draftOf(task demo.Task, origin, out string) *forge.Draft {
	draft := &forge.Draft{URL: origin + task.Path, Name: task.ID, Goal: task.Goal, Steps: task.Steps, Out: out}
	for _, field := range task.Fields {
		draft.Fields = append(draft.Fields, lab.Example{Name: field.Name, Value: field.Value})
	}
	for _, param := range task.Params {
		draft.Params = append(draft.Params, recipe.Param{Name: param.Name, Example: param.Value})
	}
	return draft
}
