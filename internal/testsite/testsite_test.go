package testsite

import (
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"skillforge/internal/demo"
)

func open(t *testing.T, id string) http.Handler {
	cases := Cases()
	at := slices.IndexFunc(cases, func(c Case) bool { return c.ID == id })
	if at < 0 {
		t.Fatalf("no case %s", id)
	}
	return cases[at].Handler()
}

func call(t *testing.T, site http.Handler, method, path, body string, header http.Header) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(t.Context(), method, path, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	maps.Copy(request.Header, header)
	answer := httptest.NewRecorder()
	site.ServeHTTP(answer, request)
	return answer
}

func get(t *testing.T, site http.Handler, path string) string {
	return call(t, site, http.MethodGet, path, "", nil).Body.String()
}

func TestEveryCaseIsWellFormed(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range Cases() {
		if seen[c.ID] || len(c.Fields) == 0 || len(c.Runs) == 0 {
			t.Fatalf("%s is repeated, or lacks fields or runs", c.ID)
		}
		seen[c.ID] = true
		if len(c.Runs[0].Expect)+len(c.Runs[0].Contains) == 0 {
			t.Errorf("%s: the first run expects nothing", c.ID)
		}
		if slices.ContainsFunc(c.Runs, func(run demo.Run) bool { return maps.Equal(run.Args, c.Args()) }) {
			t.Errorf("%s: a run repeats the example", c.ID)
		}
		path, _, _ := strings.Cut(c.Path, "#")
		if page := get(t, c.Handler(), path); !strings.Contains(page, "<footer>") {
			t.Errorf("%s: %s is not a page: %.80q", c.ID, path, page)
		}
	}
}

func TestPagedMarkupShowsTheExample(t *testing.T) {
	for _, c := range pagePagingCases() {
		page := html.UnescapeString(get(t, c.Handler(), "/?q="+url.QueryEscape(c.Params[0].Value)))
		for _, field := range c.Fields {
			if !strings.Contains(page, ">"+field.Value+"<") {
				t.Errorf("%s lacks %v", c.ID, field)
			}
		}
	}
}

func TestPagesPastTheEnd(t *testing.T) {
	for id, same := range map[string]string{"api-end-repeats": "10", "api-end-wraps": "1"} {
		site := open(t, id)
		past := get(t, site, "/api/items?page=11")
		if past != get(t, site, "/api/items?page="+same) || past == get(t, site, "/api/items?page=2") {
			t.Errorf("%s: page 11 is not page %s alone", id, same)
		}
	}
}

func TestOnlyTheRightTokenNameTurnsThePage(t *testing.T) {
	site := open(t, "page-token")
	search := func(body string) string {
		return call(t, site, http.MethodPost, "/api/jobs/search", body, nil).Body.String()
	}
	first := search(`{}`)
	token := regexp.MustCompile(`"next_page_token":("[^"]+")`).FindStringSubmatch(first)[1]
	if search(`{"next_page_token":`+token+`}`) != first || search(`{"page_token":`+token+`}`) == first {
		t.Error("the wrong name must repeat page 1, and the right one must not")
	}
	if got := search(`{"text":"nothing"}`); got != "{}\n" {
		t.Errorf("an empty result is %q", got)
	}
}

func TestARecordedTimeGoesStale(t *testing.T) {
	site := open(t, "clock-instant")
	recorded := fmt.Sprint("/api/items?time=", time.Now().Unix()-2)
	before := get(t, site, recorded)
	PassTime(site)
	if after := get(t, site, recorded); !strings.Contains(before, `"total":100`) || !strings.Contains(after, `"total":0`) {
		t.Errorf("before: %.60s\nafter: %.60s", before, after)
	}
}

func TestAnExpiredLoginChangesTheAnswer(t *testing.T) {
	for _, c := range loginCases() {
		site := c.Handler()
		login := call(t, site, http.MethodPost, "/login", "username="+demo.Username+"&password="+demo.Password, nil)
		var account struct{ Token string }
		_ = json.Unmarshal(login.Body.Bytes(), &account)
		header := http.Header{"Authorization": {"Bearer " + account.Token}}
		if c.ID == "header-built-by-script" {
			header.Set("Authorization", "Basic "+toBase64(demo.Username+":"+account.Token))
		}
		if cookies := login.Result().Cookies(); len(cookies) > 0 { //nolint:bodyclose // a recorder has nothing to close
			header.Set("Cookie", sessionCookie+"="+cookies[0].Value)
			header.Set("X-XSRF-Token", cookies[1].Value)
		}
		path := map[string]string{"api": "/api/items", "dom": "/"}[c.Source] + "?q=" + c.Params[0].Value
		inside := call(t, site, http.MethodGet, path, "", header).Body.String()
		ExpireLogins(site)
		if !strings.Contains(inside, c.Fields[0].Value) || inside == call(t, site, http.MethodGet, path, "", header).Body.String() {
			t.Errorf("%s: a login must show the example, and its end must change the answer", c.ID)
		}
	}
}

func TestLinkedDataIsJSON(t *testing.T) {
	page := get(t, open(t, "json-ld"), "/package/@acme/heron-cli1")
	blocks := regexp.MustCompile(`(?s)ld\+json">(.*?)</script>`).FindAllStringSubmatch(page, -1)
	if len(blocks) != 2 || !json.Valid([]byte(blocks[0][1])) || !json.Valid([]byte(blocks[1][1])) {
		t.Errorf("got %q", blocks)
	}
}

func TestShiftJISIsUsedBothWays(t *testing.T) {
	// The second byte of this character is a backslash.
	page := get(t, open(t, "shift-jis"), "/?q=%95%5C")
	if strings.Count(page, "<td>\x95\x5c") != pageSize {
		t.Errorf("got %q", page)
	}
}
