package propose

import (
	"net/http"
	"slices"
	"testing"

	"skillforge/forge/lab"
	"skillforge/forge/recipe"
	"skillforge/har"
)

func TestAnInterceptedRequestIsToldFromOthersToItsEndpoint(t *testing.T) {
	call := func(body, reply string) *har.Entry {
		return &har.Entry{
			Type: "xhr", Request: har.Request{Method: http.MethodPost, URL: "http://shop.test/rpc", Body: []byte(body)},
			Response: har.Response{Status: http.StatusOK, MIMEType: "application/json", Body: []byte(reply)},
		}
	}
	r := &Recording{Text: "Elm lamp Oak lamp", Entries: []*har.Entry{
		call(`{"method":"session-get"}`, `{"version":3}`),
		call(`{"method":"goods-get","fields":["id","title"],"tag":7}`, `{"goods":[{"title":"Elm lamp"},{"title":"Oak lamp"}]}`),
		call(`{"method":"goods-get","fields":["id","stock"],"tag":8}`, `{"goods":[{"stock":1},{"stock":2}]}`),
	}}
	brief := Brief{Action: &recipe.Action{Does: "List the goods."}, Examples: []lab.Example{{Name: "title", Value: "Elm lamp"}}}
	found, err := r.Data(t.Context(), nil, brief)
	if err != nil || len(found) == 0 {
		t.Fatalf("no candidate: %v", err)
	}
	if got := found[0].Intercepted().Action.Capture.Mentions; !slices.Equal(got, []string{"goods-get", "title"}) {
		t.Errorf("the request is known by %q", got)
	}
}
