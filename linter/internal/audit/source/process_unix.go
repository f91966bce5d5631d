//go:build unix

package source

import (
	"os/exec"
	"syscall"
)

// stopWithChildren makes cancelling reach git's helpers, which do the downloading.
// A session of its own also keeps ssh from prompting on the terminal.
func stopWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
