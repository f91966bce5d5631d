package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"skillforge/internal/demo"
)

// documentedHost is where the manual and the stored skills expect the demo site.
const documentedHost = "127.0.0.1:8765"

// A page runs in one shell, which prints afterCommand behind each command's output.
const (
	afterCommand = "\x1e"
	// These tests run under make, so a target is only checked to exist.
	prelude = `exec 2>&1; forge() { "$FORGE" "$@"; }; make() { command make -n -C "$REPOSITORY" "$@"; }` + "\n"
	// endCommand keeps the exit code for an `echo $?` that follows.
	endCommand = "\n" + `code=$?; printf '\036'; (exit $code)` + "\n"
)

var (
	shellBlock   = regexp.MustCompile("(?ms)^```(sh|console)\n(.*?)^```")
	promptedLine = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n`)
)

// shownCommand is a command of a page, and a pattern for what it prints.
type shownCommand struct {
	script string
	prints *regexp.Regexp
}

// commandsOf reads a page's blocks. An sh block must succeed. In a console block, each command must print the lines
// below it, in which "…" stands for anything.
func commandsOf(page string) (commands []shownCommand) {
	for _, block := range shellBlock.FindAllStringSubmatch(page, -1) {
		if block[1] == "sh" {
			commands = append(commands, shownCommand{"set -e\n" + block[2] + "set +e", regexp.MustCompile("")})
			continue
		}
		outputs := promptedLine.Split(block[2], -1)[1:]
		for i, line := range promptedLine.FindAllStringSubmatch(block[2], -1) {
			pattern := strings.NewReplacer("…\n", "(?s:.*)", "…", ".*").Replace(regexp.QuoteMeta(outputs[i]))
			commands = append(commands, shownCommand{line[1], regexp.MustCompile("^" + pattern + "$")})
		}
	}
	return commands
}

// follow runs a page's commands against the author's site, as a reader would, and returns what they printed.
func (a *Author) follow(page string) (printed string) {
	a.T.Helper()
	a.Env = append(a.Env, "FORGE="+Binary, "REPOSITORY="+absolute(a.T, "../../.."), "HOME="+a.Home)
	commands := commandsOf(strings.ReplaceAll(page, documentedHost, a.Server.Listener.Addr().String()))
	script := prelude
	for _, command := range commands {
		script += command.script + endCommand
	}
	printed = a.Exec("sh", "-c", script).Stdout
	outputs := strings.Split(printed, afterCommand)
	for i, command := range commands {
		if i == len(outputs)-1 {
			a.T.Fatalf("%s\nfailed:\n%s", command.script, outputs[i])
		}
		if !command.prints.MatchString(outputs[i]) {
			a.T.Errorf("%s\ndoes not print what the page shows, but:\n%s", command.script, outputs[i])
		}
	}
	return printed
}

func (a *Author) followPage(path string) (printed string) {
	a.T.Helper()
	page, err := os.ReadFile("../../../" + path)
	if err != nil || !shellBlock.Match(page) {
		a.T.Fatalf("%s has no commands (%v)", path, err)
	}
	return a.follow(string(page))
}

func TestTheManualsTwoCommandsExist(t *testing.T) {
	t.Parallel()
	mustHold(t, NewAuthor(t, demo.New()).followPage("README.md"), "bin/forge demo", "go test")
}

// Each reference page starts with the files that its reader's first page left.
func TestTheManualsCommandsPrintWhatItShows(t *testing.T) {
	t.Parallel()
	for first, references := range map[string][]string{
		"start/author.md":   {"agents.md", "install.md", "recordings.md", "repair.md", "running.md", "teach.md"},
		"start/ci.md":       {"lint.md"},
		"start/reviewer.md": {},
	} {
		t.Run(first, func(t *testing.T) {
			t.Parallel()
			a := NewAuthor(t, demo.New())
			a.followPage("docs/" + first)
			for _, page := range references {
				t.Run(page, func(t *testing.T) {
					reader := *a
					reader.T, reader.Dir = t, t.TempDir()
					if err := os.CopyFS(reader.Dir, os.DirFS(a.Dir)); err != nil {
						t.Fatal(err)
					}
					reader.followPage("docs/" + page)
				})
			}
		})
	}
}

func TestTheManualsFurtherSkillsWork(t *testing.T) {
	t.Parallel()
	site := demo.New()
	printed := NewAuthor(t, site).followPage("docs/making.md")
	mustHold(t, printed, `"action":"search-read"`, "learning about tides", "ORD-52000", "Wrote contact")
	if len(site.Writes()) > 0 {
		t.Errorf("following the page changed the site: %v", site.Writes())
	}
}

func TestTheGuidesCommandsWork(t *testing.T) {
	t.Parallel()
	a := NewAuthor(t, demo.New())
	a.Env = []string{"SITE=" + a.Server.URL, "SITE_USER=" + demo.Username, "SITE_PASSWORD=" + demo.Password}
	mustHold(t, a.follow(a.Forge(0, "guide").Stdout), `"status":"capped"`, "Search your orders")
	mustHold(t, a.Read("page.js"), `{"args":{"query":"compass"}}`)
	// The guide adds a note, then builds.
	mustHold(t, a.Read(".claude/skills/shop-search/references/site-notes.md"), "## product", "- Prices are in euros.")

	a.Write("shop-search/forge.yaml", strings.ReplaceAll(a.Read("shop-search/forge.yaml"), "/shop\n", "/shop?from=notes\n"))
	a.Forge(0, "build", "shop-search")
	mustHold(t, a.Read("shop-search/references/site-notes.md"), "from=notes", "- Prices are in euros.")
}
