// Package quietstart keeps Bubble Tea from asking the terminal for its colours while the program
// starts, which stalls every command for five seconds on a terminal that does not answer.
//
// It must import nothing but os, so that it is initialised before Bubble Tea is.
package quietstart

import "os"

var term, hadTerm = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") }

// Restore puts TERM back. A package that imports Bubble Tea calls it from its own init.
func Restore() {
	if hadTerm {
		_ = os.Setenv("TERM", term)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
