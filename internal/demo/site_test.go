package demo

import (
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"skillforge/internal/demo/sitekit"
)

type visitor struct {
	*Site
	t      *testing.T
	base   string
	client *http.Client
}

func start(t *testing.T) visitor {
	site := New()
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	jar, _ := cookiejar.New(nil)
	return visitor{site, t, server.URL, &http.Client{Jar: jar}}
}

// call sends "METHOD path", with a body and a header's name and value if given, and wants a status.
func (v visitor) call(want int, line, body string, header ...string) string {
	v.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, _ := http.NewRequestWithContext(v.t.Context(), method, v.base+path, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if len(header) > 0 {
		request.Header.Set(header[0], header[1])
	}
	response, err := v.client.Do(request)
	if err != nil {
		v.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	if response.StatusCode != want {
		v.t.Fatalf("%s: status %d, want %d", line, response.StatusCode, want)
	}
	return string(text)
}

func (v visitor) get(path string) string {
	v.t.Helper()
	return html.UnescapeString(v.call(200, "GET "+path, ""))
}

func token(page string) string {
	return regexp.MustCompile(`csrf.token" \w+="(\w+)"`).FindStringSubmatch(page)[1]
}

func wantText(t *testing.T, page string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(page, phrase) {
			t.Errorf("no %q in %.300q", phrase, page)
		}
	}
}

func TestSearchAPIGivesTheExpectedRowsInEveryEdition(t *testing.T) {
	v := start(t)
	for _, change := range []func(){func() {}, func() { v.ChangeData(false) }, func() { v.ChangeData(true) }} {
		change()
		for _, run := range v.Tasks()[0].Runs {
			got := []map[string]string{}
			for page, more := 1, true; more; page++ {
				var answer struct{ Results []row }
				_ = json.Unmarshal([]byte(v.get("/api/search?page="+strconv.Itoa(page)+"&q="+url.QueryEscape(run.Args["query"]))), &answer)
				for _, r := range answer.Results {
					got = append(got, map[string]string{"sku": r.Text("sku"), "name": r.Text("name"), "maker": r.Text("maker"), "origin": r.Text("origin"), "price": r.Text("price")})
				}
				more = len(answer.Results) > 0
			}
			if !reflect.DeepEqual(got, run.Expect) {
				t.Errorf("%v: got %d rows, which are not the %d expected", run.Args, len(got), len(run.Expect))
			}
		}
	}
}

func TestChangeDataKeepsSomeRecordsOrNone(t *testing.T) {
	for data, want := range map[edition]int{partlyNew: 105, allNew: 0} {
		kept := sitekit.Filter(original.products(), func(r row) bool { return len(sitekit.Where(data.products(), "sku", r.Text("sku"))) > 0 })
		if len(kept) != want {
			t.Errorf("edition %d keeps %d products, want %d", data, len(kept), want)
		}
	}
}

func TestEveryPageAndItsLinksOpen(t *testing.T) {
	v := start(t)
	v.call(200, "POST /challenge", "")
	for _, task := range append(Tasks(), WriteTasks()...) {
		v.get(task.Path)
	}
	for _, link := range regexp.MustCompile(`(?:href|src)="(/[^"]*)"`).FindAllStringSubmatch(v.get("/"), -1) {
		v.get(link[1])
	}
	v.call(404, "GET /journal/nothing", "")
	v.call(404, "GET /api/products/nothing", "")
}

func TestArticlesHoldTheirPhrases(t *testing.T) {
	v := start(t)
	for _, run := range articleTask().Runs {
		wantText(t, v.get("/journal/"+run.Args["slug"]), run.Contains["body"]...)
	}
}

func TestEveryRedesignChangesItsTasksSource(t *testing.T) {
	sources := map[string]string{
		"shop-search": "/api/search?q=rope&page=2", "shop-product": "/api/products/TT-1014", "shop-stores": "/stores",
		"journal-list": "/journal", "journal-article": "/journal/knots-4", "shop-maker": "/api/makers",
		"shop-deals": "/api/deals?q=rope&page=1&ts=5&sig=" + sitekit.Digest("tern\nrope\n1\n5"),
	}
	site := New()
	body := func(path string) string {
		answer := httptest.NewRecorder()
		site.ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil))
		return regexp.MustCompile(` data-release="[^"]*"`).ReplaceAllString(answer.Body.String(), "")
	}
	for _, redesign := range Redesigns() {
		if redesign.Name == renamedToken {
			continue // It shows only after a login.
		}
		_ = site.Redesign("")
		before := body(sources[redesign.Task])
		if err := site.Redesign(redesign.Name); err != nil || body(sources[redesign.Task]) == before {
			t.Errorf("%s changes nothing (%v)", redesign.Name, err)
		}
	}
	if site.Redesign("nonsense") == nil {
		t.Error("an unknown redesign was accepted")
	}
}

func TestOrdersNeedALiveSessionAndItsToken(t *testing.T) {
	v := start(t)
	v.call(401, "GET /api/orders", "")
	form := "username=" + Username + "&csrf_token=" + token(v.get("/orders")) + "&password="
	v.call(403, "POST /login", "username="+Username+"&password="+Password)
	wantText(t, v.call(200, "POST /login", form+"wrong"), "don't match")
	csrf := token(v.call(200, "POST /login", form+Password))
	v.call(403, "GET /api/orders", "")
	wantText(t, v.call(200, "GET /api/orders", "", "X-CSRF-Token", csrf), "ORD-52000")
	_ = v.Redesign(renamedToken)
	v.call(403, "GET /api/orders", "", "X-CSRF-Token", csrf)
	v.call(200, "GET /api/orders", "", "X-Request-Token", csrf)
	v.ExpireLogins()
	v.call(401, "GET /api/orders", "", "X-CSRF-Token", csrf)
}

func TestASignatureFitsOneRequest(t *testing.T) {
	v := start(t)
	signed := "GET /api/deals?page=1&ts=5&sig=" + sitekit.Digest("tern\nrope\n1\n5")
	wantText(t, v.call(200, signed+"&q=rope", ""), "Rope")
	v.call(403, signed+"&q=kettle", "")
}

func TestOnlyAcceptedWritesAreListed(t *testing.T) {
	v := start(t)
	v.call(403, "POST /contact", "subject=a&message=b")
	v.call(200, "POST /contact", "subject=a&message=b&csrf_token="+token(v.get("/contact")))
	v.call(422, "POST /api/reviews", `{"sku": "TT-1014", "stars": "4", "text": "c"}`)
	v.call(200, "POST /api/reviews", `{"sku": "TT-1014", "stars": 4, "text": "c"}`)
	want := []Write{
		{"contact-send", map[string]string{"subject": "a", "message": "b"}},
		{"review-add", map[string]string{"sku": "TT-1014", "stars": "4", "text": "c"}},
	}
	if got := v.Writes(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBulkDataEndsAtItsTotal(t *testing.T) {
	v := start(t)
	path := "/api/tides?station=" + url.QueryEscape(BulkStation) + "&page="
	wantText(t, v.get(path+"400"), `"R-100000"`, `"total":100000`)
	wantText(t, v.get(path+"401"), `"results":[]`)
}

func TestAChallengeStandsUntilPassed(t *testing.T) {
	v := start(t)
	v.call(403, "GET /api/clearance", "")
	v.Challenge(true)
	wantText(t, v.call(403, "GET /api/search", ""), "I am a person")
	v.call(200, "POST /challenge", "")
	v.get("/api/search")
	v.get("/api/clearance")
}

func TestTheDomainChangesHands(t *testing.T) {
	v := start(t)
	v.ChangeHands()
	if page := v.get("/shop"); strings.Contains(page, "Tern") {
		t.Error("the old name is still on the page")
	}
	wantText(t, v.get("/api/search?q=rope"), "Rope")
	v.Park()
	wantText(t, v.get("/api/search?q=rope"), "for sale")
}
