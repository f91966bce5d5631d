package apikey

import (
	"strings"
	"testing"

	"skillforge/forge/propose"
	"skillforge/forge/recipe"
	"skillforge/har"
	"skillforge/internal/jsonv"
)

const (
	token = "k7Qm2xVb9LpR4tZc8WnH"
	uuid  = "3f2b8c1e-9d4a-4e7b-a6c5-0b1d2e3f4a5b"
)

func TestAValueWithNoTellingNameIsJudgedByWhatTheSiteDoes(t *testing.T) {
	for name, c := range map[string]struct {
		path, request, answer, dom, record, script string
		hasLogin, needsLogin, isKey, isRefused     bool
	}{
		"a secret link":                   {path: token, answer: "not_found", isKey: true},
		"a short key":                     {path: "?k=Zx81kQp2mA", answer: "blocked", isKey: true},
		"a short id":                      {path: "?k=Zx81kQp2mA", answer: "not_found"},
		"a key in base64":                 {path: "?t=ab3%2BZk9%2FQw7pLm2%2BXc8%2FRt5vNn1%3D", answer: "blocked", isKey: true},
		"a refused UUID":                  {path: uuid, answer: "blocked", isKey: true},
		"a refusal behind a login":        {path: "?ws=" + uuid, answer: "login_required", hasLogin: true, isKey: true},
		"the page's, behind a login":      {request: "api?u=" + token, answer: "not_found", hasLogin: true, isKey: true},
		"the page's, for any visitor":     {request: "api?u=" + token, answer: "blocked"},
		"the site's code":                 {request: "api?u=" + token, answer: "blocked", hasLogin: true, script: token},
		"a UUID that is not found":        {path: uuid, answer: "not_found", isKey: true},
		"a UUID with a preview":           {path: uuid, answer: "not_found", dom: `<meta property="og:url" content="/` + uuid + `">`, isKey: true},
		"a UUID that needs a login":       {path: uuid, answer: "not_found", hasLogin: true, needsLogin: true},
		"the page's UUID, behind a login": {request: "api?u=" + uuid, answer: "not_found", hasLogin: true},
		"a link that the records repeat":  {path: uuid, answer: "not_found", record: "/" + uuid + "/7", isRefused: true},
		"a value that is ignored":         {path: "?click=" + token},
		"a slug":                          {path: "rtx4090-24gb-gddr6x-oc", answer: "not_found"},
		"an id in the records":            {path: token, answer: "not_found", record: "/" + token + "/7", hasLogin: true},
		"an advertised page":              {path: token, answer: "not_found", dom: `<link rel=canonical href="/` + token + `">`},
		"a value that is called an id":    {path: "?list_id=" + token, answer: "not_found", isKey: true},
		"an id beside its like":           {path: "list/" + token, answer: "not_found", dom: `<a href="/list/Zx81Qm4Tn7Vb2Kd9Lp5R">`},
		"a link that leads to itself":     {path: "list/" + token, answer: "not_found", dom: `<a href="/list/` + token + `?page=2">`, isKey: true},
		"an id that needs a login":        {path: token, answer: "not_found", hasLogin: true, needsLogin: true},
		"a token that a login spares":     {path: token, hasLogin: true, needsLogin: true, isKey: true},
		"an unlisted UUID":                {path: uuid, answer: "not_found", dom: `<meta name=robots content=noindex>`, isKey: true},
	} {
		const site = "https://shop.example/"
		script := &har.Entry{
			Type: "script", Request: har.Request{Method: "GET", URL: site + "app.js"},
			Response: har.Response{Status: 200, MIMEType: "text/javascript", Body: []byte("run('" + c.script + "')")},
		}
		evidence := Evidence{
			Address: site + c.path, Items: []*jsonv.Value{jsonv.Str(c.record)},
			Action:    &recipe.Action{Visit: recipe.Visit{URL: site + c.path}, Requests: []*recipe.Request{{URL: site + c.request}}},
			Recording: &propose.Recording{HasLogin: c.hasLogin, Page: har.Page{DOM: c.dom}, Entries: []*har.Entry{script}},
			Try: func(a *recipe.Action) (string, bool) {
				if asked := strings.Join(a.Templates(), " "); strings.Contains(asked, token) || strings.Contains(asked, uuid) {
					t.Errorf("%s: the right value was tried", name)
				}
				return c.answer, c.answer == ""
			},
		}
		if c.needsLogin {
			evidence.Action.Login = &recipe.Login{}
		}
		if keys, err := evidence.Keys("shop", nil); (len(keys) == 1) != c.isKey || (err != nil) != c.isRefused {
			t.Errorf("%s: got %v, %v", name, keys, err)
		}
	}
}

func TestAFurtherKeyNeverTakesAnothersName(t *testing.T) {
	known := Keys{{Name: "FORGE_KEY_SHOP_KEY", Value: token}}
	if same, other := known.nameFor("shop api", token), known.nameFor("shop key", uuid); same != known[0].Name || other == same {
		t.Errorf("got %s and %s", same, other)
	}
}
