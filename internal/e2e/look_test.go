package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"skillforge/internal/demo"
)

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func TestLookIsAFifthOfTheHTML(t *testing.T) {
	t.Parallel()
	a := NewAuthor(t, demo.New())
	for path, want := range map[string]string{
		"/shop": "api /api/search", "/stores?region=north": "embedded /stores", "/journal": `link "Next"`,
		"/login": `[10] button "Sign in": click "Sign in"`, "/departments": `select "Department" "All"|"Deck"`,
	} {
		out := a.Forge(0, "look", a.Server.URL+path, "--step", "eval new Blob([document.documentElement.outerHTML]).size").Stdout
		measured, listing, _ := strings.Cut(out, "\n")
		html, _ := strconv.Atoi(strings.TrimPrefix(measured, "step 1 gave: "))
		if wantText(t, listing, want); len(listing)*5 > html {
			t.Errorf("%s: %d bytes for %d of HTML:\n%s", path, len(listing), html, listing)
		}
	}
}

func TestANumberNeverClicksAnotherElement(t *testing.T) {
	t.Parallel()
	var rows, deleted atomic.Value
	rows.Store("ant bee")
	a := NewAuthor(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			deleted.Store(r.FormValue("row"))
		}
		fmt.Fprint(w, "<!doctype html><title>Rows</title>")
		for row := range strings.FieldsSeq(rows.Load().(string)) {
			fmt.Fprintf(w, "<form method=post>%s <input type=hidden name=row value=%[1]s><button>Delete</button></form>", row)
		}
	}))
	click := []string{"look", a.Server.URL, "--step", "click 2"}
	wantText(t, a.Forge(1, click...).Stderr, "run forge look")
	wantText(t, a.Forge(0, click[:2]...).Stdout, `[2] button "Delete": click "css=`)
	rows.Store("ant cat bee")
	if wantText(t, a.Forge(1, click...).Stderr, "the page has changed"); deleted.Load() != nil {
		t.Fatal("deleted", deleted.Load())
	}
	rows.Store("ant bee")
	out := a.Forge(0, append(click, "--step", "screenshot page.png", "--step", `cdp Runtime.evaluate {"expression": "6 * 7"}`)...)
	if wantText(t, out.Stdout, `"value":42`); deleted.Load() != "bee" || !strings.HasPrefix(a.Read("page.png"), "\x89PNG") {
		t.Errorf("deleted %v: %s", deleted.Load(), out)
	}
}

func TestARecipeKeepsNames(t *testing.T) {
	t.Parallel()
	a := NewAuthor(t, demo.New())
	task := demoTask(t, "shop-search")
	task.Steps = []string{"eval 1"}
	wantText(t, a.Forge(2, a.NewArgs(task)...).Stderr, "a recipe cannot keep it")
	task.Steps = []string{`type 8 "lantern"`, "click 9"}
	wantText(t, a.Forge(2, append(a.NewArgs(task), "--entry=ruby")...).Stderr, "node or python")

	a.Forge(0, "look", a.Server.URL+task.Path)
	a.New(task)
	recipe := a.Read(task.ID, "forge.yaml")
	wantText(t, recipe, `type "Search products" "{query}"`, `click "Search"`)
	a.Write(filepath.Join(task.ID, "forge.yaml"), strings.Replace(recipe, `click "Search"`, "click 9", 1))
	wantText(t, a.Forge(1, "build", task.ID).Stderr, "never numbers or coordinates")
}

func TestTheGuidesCommandsWork(t *testing.T) {
	t.Parallel()
	a := NewAuthor(t, demo.New())
	a.Env = []string{"SITE=" + a.Server.URL, "SITE_USER=" + demo.Username, "SITE_PASSWORD=" + demo.Password, "FORGE=" + Binary}
	var printed string
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(a.Forge(0, "guide").Stdout, -1) {
		out := a.Exec("sh", "-ec", `forge() { "$FORGE" "$@"; }`+"\n"+block[1])
		if printed += out.Stdout; out.Code != 0 {
			t.Fatalf("%s%s", block[1], out)
		}
	}
	wantText(t, printed, `"status":"capped"`, "Search your orders")
	wantText(t, a.Read("page.js"), `{"args":{"query":"compass"}}`)
	// The guide adds a note, then builds.
	wantText(t, a.Read(".claude/skills/shop-search/references/site-notes.md"), "## product", "- Prices are in euros.")

	a.Write("shop-search/forge.yaml", strings.ReplaceAll(a.Read("shop-search/forge.yaml"), "/shop\n", "/shop?from=notes\n"))
	a.Forge(0, "build", "shop-search")
	wantText(t, a.Read("shop-search/references/site-notes.md"), "from=notes", "- Prices are in euros.")
}
