//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/creack/pty"
)

const (
	enterKey = "\r"
	escKey   = "\x1b"
	downKey  = "\x1b[B"
	upKey    = "\x1b[A"
	rightKey = "\x1b[C"
	ctrlC    = "\x03"
	ctrlO    = "\x0f"
	ctrlU    = "\x15"
)

// console is forge on an 80×24 pty that answers no query.
type console struct {
	*Author
	cmd   *exec.Cmd
	pty   *os.File
	ended chan struct{}

	mu     sync.Mutex
	output []byte
}

func (a *Author) onConsole(args ...string) *console {
	c := &console{Author: a, cmd: a.Command(Binary, args...), ended: make(chan struct{})}
	// CI would hide a terminal query, and a display would open a window.
	c.cmd.Env = append(append(c.cmd.Env, "TERM=xterm-256color", "CI=", "NO_COLOR=", "DISPLAY=", "WAYLAND_DISPLAY=", "SSH_CONNECTION=test"), a.Env...)
	var err error
	if c.pty, err = pty.StartWithSize(c.cmd, &pty.Winsize{Cols: 80, Rows: 24}); err != nil {
		a.T.Fatal(err)
	}
	a.T.Cleanup(func() {
		c.pty.Close()
		_ = c.cmd.Wait()
	})
	go func() {
		defer close(c.ended)
		for buffer := make([]byte, 1<<16); ; {
			n, err := c.pty.Read(buffer)
			c.mu.Lock()
			c.output = append(c.output, buffer[:n]...)
			c.mu.Unlock()
			if err != nil {
				return
			}
		}
	}()
	return c
}

func (c *console) raw() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return string(c.output)
}

var terminalToken = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]|\r|\n|[^\x1b\r\n]+`)

// screen follows the little that the wizard's renderer does: it goes home, and then rewrites or skips each line.
func (c *console) screen() string {
	lines, row, isFresh := make([]string, 100), 0, true
	for _, token := range terminalToken.FindAllString(c.raw(), -1) {
		switch {
		case token == "\x1b[H":
			row, isFresh = 0, true
		case token == "\n":
			row, isFresh = min(row+1, len(lines)-1), true
		case token == "\x1b[K" && isFresh:
			lines[row] = ""
		case token == "\r" || token[0] == '\x1b':
		case isFresh:
			lines[row], isFresh = token, false
		default:
			lines[row] += token
		}
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

// see waits until the wizard is idle and shows a text.
func (c *console) see(text string) *console {
	c.T.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if screen := c.screen(); strings.Contains(screen, text) && !strings.Contains(screen, "esc stop") {
			// A frame can arrive in two pieces.
			if time.Sleep(40 * time.Millisecond); screen == c.screen() {
				return c
			}
		} else if time.Now().After(deadline) || isDone(c.ended) {
			c.T.Fatalf("the screen does not show %q:\n%s", text, screen)
		}
	}
}

func (c *console) press(keys ...string) *console {
	c.T.Helper()
	if _, err := c.pty.WriteString(strings.Join(keys, "")); err != nil {
		c.T.Fatal(err)
	}
	return c
}

// accept presses Enter on each of these screens.
func (c *console) accept(titles ...string) *console {
	c.T.Helper()
	for _, title := range titles {
		c.see(title).press(enterKey)
	}
	return c
}

// acceptTheRest goes from the table of records to the last screen.
func (c *console) acceptTheRest() *console {
	c.T.Helper()
	return c.accept("Are these the records").acceptTheDescription()
}

func (c *console) acceptTheDescription() *console {
	c.T.Helper()
	return c.accept("How will an agent", "Ready to write").see("Add another action")
}

func (c *console) wantExit(code int) {
	c.T.Helper()
	<-c.ended
	if _ = c.cmd.Wait(); c.cmd.ProcessState.ExitCode() != code {
		c.T.Fatalf("want exit %d, got %s:\n%s", code, c.cmd.ProcessState, c.screen())
	}
}
