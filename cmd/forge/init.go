package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"skillforge/forge/install"
	"skillforge/internal/terminal"
)

type initOptions struct {
	install.Scaffold
	out  string
	json bool
}

func newInitCommand() *cobra.Command {
	var options initOptions
	cmd := &cobra.Command{
		Use:     "init (NAME | --stub CLI)",
		GroupID: groupAuthor,
		Short:   "Start a skill that is not about a website",
		Long: `Write NAME/SKILL.md from a few answers. With --stub, write a discovery stub: a skill
that sends the agent to a command-line tool's own guide.

On a terminal, forge asks for what the flags leave out.`,
		Example: `  forge init release-notes --goal "Drafts release notes from merged changes" \
    --when "the user asks for a changelog or release notes"
  forge init --stub harbor --guide "harbor guide" --goal "Plans berths with the harbor command" \
    --when "the user asks to book or move a berth"`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) == 0 && options.Tool == "":
				return usagef("give the skill a name: forge init NAME")
			case options.Guide != "" && options.Tool == "":
				return usagef("--guide belongs to a stub; pass --stub CLI too")
			case len(options.Steps) > 0 && options.Tool != "":
				return usagef("a stub has no steps of its own; leave out --step")
			}
			options.Name = append(args, strings.ToLower(options.Tool))[0]
			return runInit(cmd, options, canAsk(cmd))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Goal, "goal", "", "`TEXT` that says what the skill does")
	flags.StringVar(&options.When, "when", "", "`TEXT` that says when an agent should use it")
	flags.StringVar(&options.NotWhen, "not-when", "", "`TEXT` that says when an agent should not")
	flags.StringVar(&options.Returns, "returns", "", "the `FIELDS` of its output, if it fetches data")
	flags.StringArrayVar(&options.Steps, "step", nil, "one step of its instructions, as `TEXT`; repeat it")
	flags.StringVar(&options.Tool, "stub", "", "write a discovery stub for the `CLI` of this name")
	flags.StringVar(&options.Guide, "guide", "", "the `COMMAND` that prints the tool's instructions (default \"CLI --help\")")
	flags.StringVar(&options.out, "out", ".", "the `DIR` to make the skill's folder in")
	flags.BoolVar(&options.json, "json", false, "print the result as JSON")
	return cmd
}

func runInit(cmd *cobra.Command, options initOptions, mayAsk bool) error {
	if mayAsk {
		if _, err := os.Lstat(filepath.Join(options.out, options.Name)); err == nil {
			return fmt.Errorf("%s already exists; choose another name or folder", filepath.Join(options.out, options.Name))
		}
		if err := (initInterview{newInterview(cmd)}).complete(&options.Scaffold); err != nil {
			return err
		}
	}
	path, warnings, err := options.Write(options.out)
	if fault, ok := errors.AsType[*install.ScaffoldError](err); ok {
		if fault.Answer == "" || fault.Answer == "name" {
			return usageError{err}
		}
		return usagef("--%s: %w", fault.Answer, err)
	} else if err != nil {
		return err
	}
	for _, warning := range warnings {
		line := fmt.Sprintf("%s:%d:%d: warning: %s (%s)", path, warning.Line, warning.Column, warning.Message, warning.Rule)
		cmd.PrintErrln(terminal.Text(line))
	}
	if options.json {
		return printJSON(cmd.OutOrStdout(), map[string]string{"path": filepath.Dir(path)})
	}
	next := fmt.Sprintf("Wrote %s. Edit it, then check it with 'forge lint %s'.", path, filepath.Dir(path))
	_, err = fmt.Fprintln(cmd.OutOrStdout(), terminal.Text(next))
	return err
}

// initInterview asks for what the flags of forge init left out.
type initInterview struct{ interview }

func (i initInterview) complete(answers *install.Scaffold) error {
	questions := map[string]struct {
		text   string
		answer *string
	}{
		"goal":    {"What does the skill do?", &answers.Goal},
		"when":    {"An agent should use it when…", &answers.When},
		"returns": {"Which fields does it return?", &answers.Returns},
	}
	asksTheRest := answers.Goal == "" || answers.When == ""
	for {
		fault, _ := errors.AsType[*install.ScaffoldError](answers.Check())
		if fault == nil {
			break
		}
		question, isAskable := questions[fault.Answer]
		if !isAskable {
			return nil // Writing reports it.
		}
		if *question.answer != "" {
			i.cmd.PrintErrln(terminal.Text("That will not do: " + fault.Problem))
		}
		if err := i.fill(question.text, question.answer); err != nil {
			return err
		}
	}
	if !asksTheRest {
		return nil
	}
	return i.askOptional(answers)
}

func (i initInterview) askOptional(answers *install.Scaffold) (err error) {
	if answers.NotWhen == "" {
		err = i.fill("It should not use it when… (Enter to skip)", &answers.NotWhen)
	}
	if err == nil && answers.Tool != "" && answers.Guide == "" {
		err = i.fill(fmt.Sprintf("Which command prints its instructions? (%s --help)", answers.Tool), &answers.Guide)
	}
	for more := answers.Tool == "" && answers.Steps == nil; more && err == nil; {
		var step string
		err = i.fill(fmt.Sprintf("Step %d (Enter to finish):", len(answers.Steps)+1), &step)
		answers.Steps, more = append(answers.Steps, step), step != ""
	}
	return err
}

func (i initInterview) fill(question string, answer *string) error {
	typed, isAnswered := i.ask(question)
	if !isAnswered {
		return errors.New("stopped before the last answer; nothing was written")
	}
	*answer = typed
	return nil
}
