package main

import (
	"bufio"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// canAsk reports whether a person is at the command's input.
func canAsk(cmd *cobra.Command) bool {
	input, isFile := cmd.InOrStdin().(*os.File)
	return isFile && term.IsTerminal(int(input.Fd()))
}

// interview asks questions on standard error, and reads a line for each.
type interview struct {
	cmd   *cobra.Command
	input *bufio.Reader
}

func newInterview(cmd *cobra.Command) interview {
	return interview{cmd, bufio.NewReader(cmd.InOrStdin())}
}

// ask has no answer if the input ends or the command is interrupted.
func (i interview) ask(question string) (answer string, isAnswered bool) {
	i.cmd.PrintErr(question + " ")
	lines := make(chan string, 1)
	// Ctrl-C cancels the context, and does not interrupt a read.
	go func() {
		defer close(lines)
		if line, err := i.input.ReadString('\n'); err == nil {
			lines <- line
		}
	}()
	select {
	case answer, isAnswered = <-lines:
	case <-i.cmd.Context().Done():
	}
	if !isAnswered {
		i.cmd.PrintErrln()
	}
	return strings.TrimSpace(answer), isAnswered
}

// askYesNo takes no answer, and the lack of a person, for no.
func askYesNo(cmd *cobra.Command, question string) bool {
	if !canAsk(cmd) {
		return false
	}
	answer, _ := newInterview(cmd).ask(question + " [y/N]")
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}
