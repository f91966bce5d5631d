// Package e2e tests forge as its users meet it: the real binary, real Chromium and the generated skills, on loopback sites.
package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"skillforge/internal/demo"
)

// Binary is the forge that Main built.
var Binary string

// Main builds forge once, and runs a package's tests.
func Main(m *testing.M) {
	folder, err := os.MkdirTemp("", "forge-e2e-")
	if err != nil {
		panic(err)
	}
	Binary = filepath.Join(folder, "forge"+map[string]string{"windows": ".exe"}[runtime.GOOS])
	build := exec.Command("go", "build", "-o", Binary, "skillforge/cmd/forge")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	code := 1
	if output, err := build.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "building forge: %v\n%s", err, output)
	} else {
		code = m.Run()
	}
	os.RemoveAll(folder)
	os.Exit(code)
}

// Author is one user, with a site, a working folder and a FORGE_HOME of their own.
type Author struct {
	T         *testing.T
	Server    *httptest.Server
	Dir, Home string
	// Env is added to every command's environment.
	Env []string
}

// NewAuthor serves a site on loopback until the test ends.
func NewAuthor(t *testing.T, site http.Handler) *Author {
	server := httptest.NewServer(site)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	a := &Author{T: t, Server: server, Dir: t.TempDir(), Home: t.TempDir()}
	// The headless shell starts at a third of Chromium's cost, which is most of a test's time.
	if shell, err := exec.LookPath("chromium-headless-shell"); err == nil && os.Getenv("FORGE_BROWSER") == "" {
		a.Env = []string{"FORGE_BROWSER=" + shell}
	}
	return a
}

// withFullBrowser leaves forge to find the browser, as it does for users.
func (a *Author) withFullBrowser() *Author {
	a.Env = nil
	return a
}

// Output is what a command printed, and how it ended.
type Output struct {
	Stdout, Stderr string
	Code           int
}

func (o Output) String() string { return fmt.Sprintf("exit %d\n%s%s", o.Code, o.Stderr, o.Stdout) }

// Command prepares a program to run as this author.
func (a *Author) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(a.T.Context(), program, args...)
	cmd.Dir = a.Dir
	cmd.Env = append(append(os.Environ(), "FORGE_HOME="+a.Home, "FORGE_ALLOW_HOSTS=127.0.0.1"), a.Env...)
	return cmd
}

// Exec runs a program to its end.
func (a *Author) Exec(program string, args ...string) Output {
	a.T.Helper()
	var stdout, stderr bytes.Buffer
	cmd := a.Command(program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		a.T.Fatal(err)
	}
	return Output{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Forge runs forge, which must end with the given exit code.
func (a *Author) Forge(code int, args ...string) Output {
	a.T.Helper()
	out := a.Exec(Binary, args...)
	if out.Code != code {
		a.T.Fatalf("forge %q: want exit %d, got %s", args, code, out)
	}
	return out
}

func repeated(flag string, values ...string) (words []string) {
	for _, value := range values {
		words = append(words, flag+"="+value)
	}
	return words
}

// LogIn saves a profile.
func (a *Author) LogIn(name string, login *demo.Login, more ...string) {
	a.T.Helper()
	args := []string{"profile", "login", name, a.Server.URL + login.Path}
	a.Forge(0, slices.Concat(args, repeated("--step", login.Steps...), more)...)
}

// NewArgs is the command line that forges a task.
func (a *Author) NewArgs(task demo.Task) []string {
	args := []string{"new", a.Server.URL + task.Path, "--yes", "--json", "--name", task.ID, "--goal", task.Goal}
	args = append(args, repeated("--step", task.Steps...)...)
	for _, field := range task.Fields {
		args = append(args, "--field="+field.Name+"="+field.Value)
	}
	for _, param := range task.Params {
		args = append(args, "--param="+param.Name+"="+param.Value)
	}
	if task.Login != nil {
		args = append(args, "--profile", task.ID)
	}
	return args
}

// Made is what `forge new --json` prints.
type Made struct {
	Path, Action, Source, Pagination string
	Fields, Notes                    []string
	Verdict                          string
	Questions                        []struct{ Field, Message, Command string }
}

// New logs in if the task needs it, and forges its skill in a folder named after the task.
func (a *Author) New(task demo.Task, more ...string) Made {
	a.T.Helper()
	if task.Login != nil {
		a.LogIn(task.ID, task.Login)
	}
	return Decode[Made](a.T, a.Forge(0, append(a.NewArgs(task), more...)...).Stdout)
}

// Decode reads one JSON document.
func Decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil || decoder.More() {
		t.Fatalf("not one JSON document (%v): %s", err, text)
	}
	return value
}

// Result is what a skill prints.
type Result struct {
	Action, Status, Code, Message, Next, Token string
	Count                                      int
	Items                                      []map[string]any
	Error                                      bool
	Request                                    map[string]any
}

// Script is the path of a skill's entry point.
func (a *Author) Script(skill string) string {
	return filepath.Join(a.Dir, skill, "scripts", "run.mjs")
}

// Run runs a skill, and checks that its exit code agrees with its status.
func (a *Author) Run(skill string, args ...string) Result {
	a.T.Helper()
	out := a.Exec("node", append([]string{a.Script(skill)}, args...)...)
	result := Decode[Result](a.T, out.Stdout)
	want := 0
	if result.Code == "bad_arguments" {
		want = 2
	} else if result.Status == "failed" || result.Status == "partial" {
		want = 1
	}
	if out.Code != want || result.Error != (want != 0) {
		a.T.Fatalf("the exit code does not fit the status: %s", out)
	}
	return result
}

// Want runs a skill, which must end with the given status or code.
func (a *Author) Want(statusOrCode, skill string, args ...string) Result {
	a.T.Helper()
	result := a.Run(skill, args...)
	if result.Status != statusOrCode && result.Code != statusOrCode {
		a.T.Fatalf("%s %q: want %s, got %s with %d records: %s %s",
			skill, args, statusOrCode, result.Status, result.Count, result.Code, result.Message)
	}
	return result
}

// Flags turns arguments into a skill's flags.
func Flags(args map[string]string, more ...string) []string {
	for name, value := range args {
		more = append(more, "--"+name+"="+value)
	}
	return more
}

// Read returns a file from the author's folder.
func (a *Author) Read(names ...string) string {
	a.T.Helper()
	data, err := os.ReadFile(filepath.Join(append([]string{a.Dir}, names...)...))
	if err != nil {
		a.T.Fatal(err)
	}
	return string(data)
}

// Write puts a file in the author's folder.
func (a *Author) Write(name, content string) {
	a.T.Helper()
	if err := os.WriteFile(filepath.Join(a.Dir, name), []byte(content), 0o644); err != nil {
		a.T.Fatal(err)
	}
}
