package main

import (
	"context"
	"io"
	"testing"

	"github.com/spf13/cobra"
)

func TestAnInterruptionEndsAQuestion(t *testing.T) {
	silent, typing := io.Pipe()
	defer typing.Close()
	interrupted, interrupt := context.WithCancel(t.Context())
	cmd := &cobra.Command{}
	cmd.SetContext(interrupted)
	cmd.SetIn(silent)
	cmd.SetErr(io.Discard)
	interrupt()
	if answer, isAnswered := newInterview(cmd).ask("Apply it?"); isAnswered {
		t.Errorf("it took %q for an answer", answer)
	}
}
