package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"skillforge/forge/propose"
	"skillforge/internal/terminal"
)

// addAnswerFlags adds the flags that settle the values of a write whose origin was not found.
func addAnswerFlags(flags *pflag.FlagSet, answers *propose.Answers) {
	answer := func(field, flag string) error {
		if _, isTaken := (*answers)[field]; isTaken {
			return fmt.Errorf("%s has an answer already", field)
		}
		if *answers == nil {
			*answers = propose.Answers{}
		}
		(*answers)[field] = flag
		return nil
	}
	flags.Func("constant", "confirm that a write always sends this `FIELD` as it was recorded", func(field string) error {
		return answer(field, "")
	})
	flags.Func("flag", "`FIELD[=NAME]`: have a write take this field from a flag of its own", func(text string) error {
		field, name, _ := strings.Cut(text, "=")
		if name == "" {
			name = propose.Question{Field: field}.FlagName()
		}
		return answer(field, name)
	})
}

// askOnTerminal asks a question about a constant until it has an answer. There is no default, since either could be wrong.
func askOnTerminal(cmd *cobra.Command) func(action string, q propose.Question) (string, error) {
	person := newInterview(cmd)
	return func(action string, q propose.Question) (string, error) {
		choices := fmt.Sprintf("c if that is always right, f to make it the flag --%s, or q to stop", q.FlagName())
		if q.OnlyConstant {
			choices = "c if that is always right, or q to stop"
		}
		fmt.Fprintln(cmd.ErrOrStderr(), terminal.Text(fmt.Sprintf("%s sends %s in every run.", action, q)))
		for {
			answer, isAnswered := person.ask("Type " + choices + ":")
			switch typed := strings.ToLower(answer); {
			case !isAnswered || typed == "q":
				return "", errors.New("nothing was built: if the write edits a record, forge it again, and it reads such values afresh")
			case typed == "c":
				return "", nil
			case typed == "f" && !q.OnlyConstant:
				return q.FlagName(), nil
			}
		}
	}
}
