package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
)

const inboxKey = "Qm4Tn7Vb2Kd9Lp5Rs3Wy6Hc0"

// inbox serves 12 entries behind a key. Every third is read, and every second is about tides.
func inbox(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if query.Get("zugang") != inboxKey {
		http.Error(w, "Forbidden", http.StatusForbidden)
		return
	}
	var rows []string
	for n := 1; n <= 12; n++ {
		title := fmt.Sprintf("On %s, part %d", []string{"tides", "knots"}[n%2], n+100)
		if strings.Contains(title, query.Get("q")) && (n%3 != 0 || !query.Has("unread")) {
			rows = append(rows, fmt.Sprintf("<li class=entry><h2>%s</h2><p class=price>$%d.50</p></li>", title, n))
		}
	}
	marks := map[string]string{}
	if query.Get("o") == "new" {
		slices.Reverse(rows)
		marks["new"] = "selected"
	}
	if query.Has("unread") {
		marks["unread"] = "checked"
	}
	fmt.Fprintf(w, `<!doctype html><title>Inbox</title><form><input name=q aria-label=Search>
		<label><input type=checkbox name=unread value=1 %s> Only unread</label>
		<select name=o aria-label="Sort by"><option value=old>Oldest<option value=new %s>Newest</select></form><ul id=list>%s</ul>`,
		marks["unread"], marks["new"], strings.Join(rows, ""))
}

func TestOptionalFlagsFixedFiltersAndAKeyInTheAddress(t *testing.T) {
	t.Parallel()
	a := NewAuthor(t, http.HandlerFunc(inbox))
	made := a.Forge(0, "new", a.Server.URL+"/?q=tides&unread=1&o=new&zugang="+inboxKey, "--yes", "--name=inbox", "--goal=Search the inbox.",
		"--param=q=tides", "--field=title=On tides, part 104", "--field=price=$4.50", "--optional=q", "--optional=only-unread")
	for want, args := range map[int][]string{12: nil, 6: {"--q=knots"}, 8: {"--only-unread=yes"}} {
		if got := a.Want("completed", "inbox", args...).Count; got != want {
			t.Errorf("%q gives %d records, want %d", args, got, want)
		}
	}
	mustHold(t, a.Read("inbox", "SKILL.md"), `"Sort by" stays at "Newest"`, "Without it, nothing is filtered out",
		`"\u002410.50"`, "FORGE_KEY_INBOX_ZUGANG")
	files := a.filesOf("inbox")
	files["the log"] = made.String()
	for name, text := range files {
		if strings.Contains(text, inboxKey) {
			t.Errorf("%s holds the key", name)
		}
	}
	mustHold(t, a.Forge(0, "build", "inbox").Stdout, "Nothing changed")

	a.Forge(0, "profile", "remove", "inbox-keys")
	a.Want("login_required", "inbox")
	a.Env = append(a.Env, "FORGE_KEY_INBOX_ZUGANG="+inboxKey)
	a.Want("completed", "inbox")
	a.wantLive("ok", "inbox")
}
