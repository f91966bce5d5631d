package har

import (
	"fmt"
	"slices"
	"testing"
)

func TestSessionsAreFoundInLinks(t *testing.T) {
	const first, second, commit = "7c1e9a40b2d85f36e0a1", "d04b7e21c9a6f8350b7c", "5f3a9c1e7b2d4086a1c3"
	load := func(link string, values ...any) *Entry {
		page := ""
		for id := range 6 {
			page += fmt.Sprintf(`<a href="`+link+`&id=%d">View</a>`, append(values, id)...)
		}
		return &Entry{
			Request:  Request{Method: "GET", URL: "http://shop.example/"},
			Response: Response{Status: 200, MIMEType: "text/html", Body: []byte(page)},
		}
	}
	for name, c := range map[string]struct {
		loads []*Entry
		want  []string
	}{
		"new at each load": {[]*Entry{load("/p?x=%s&at=%s", first, commit), load("/p?x=%s&at=%s", second, commit)}, []string{first, second}},
		"seen only once":   {[]*Entry{load("/p?at=%s", commit)}, nil},
		"ASP.NET":          {[]*Entry{load("/(S(%s))/p?", first)}, []string{first}},
		"in a fragment":    {[]*Entry{load("/back#access_token=%s", first)}, []string{first}},
	} {
		if got := Secrets(&Log{Entries: c.loads}); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
