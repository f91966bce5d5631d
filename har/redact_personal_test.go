package har

import (
	"fmt"
	"strings"
	"testing"
)

func TestPersonalDataIsRedactedWhereItIsPrivate(t *testing.T) {
	const page = `<title>Orders of Bea Ort</title><p>Hello, Bea. Call +44 7700 900123 about the Elm lamp.</p><img src="logo@2x.png">
		<input name=street value="Quay 7"><script>let user = {"contact": "bea@mail.example"}; Bean.start()</script>`
	const data = `{"me": {"name": "Bea Ort", "email": "bea@mail.example", "dateOfBirth": "1990-04-02"},
		"orders": [{"name": "Elm lamp", "price": 1450, "by": "Bea Ort", "pay": "DE89 3704 0044 0532 0130 00"}]}`
	shown := []string{"Tamm", "Bea ", "Bea.", "Ort", "bea@", "900123", "Quay 7", "1990-04-02", "0532"}
	for name, c := range map[string]struct {
		headers   Headers
		body      string
		isPrivate bool
	}{
		"a visitor":              {},
		"with a cookie":          {headers: Headers{{Name: "Cookie", Value: "s=1"}}, isPrivate: true},
		"with a token":           {headers: Headers{{Name: "Authorization", Value: "Bearer abc"}}, isPrivate: true},
		"after a log-in":         {body: "password=tide", isPrivate: true},
		"with an e-mail address": {body: "to=ivo%40mail.example", isPrivate: true},
	} {
		log := &Log{Pages: []Page{{Title: "Orders of Bea Ort"}}, Entries: []*Entry{
			{Request: Request{URL: "https://shop.example/", Headers: c.headers, Body: []byte(c.body)}, Response: Response{Body: []byte(page)}},
			{Request: Request{URL: "https://shop.example/api?last_name=Tamm"}, Response: Response{Body: []byte(data)}},
		}}
		redacted := RedactPersonal(log)
		kept := redacted.Pages[0].Title
		for _, entry := range redacted.Entries {
			kept += fmt.Sprintln(entry.Request.URL, string(entry.Response.Body))
		}
		stays := map[string]bool{"the Elm lamp": true, `"Elm lamp", "price": 1450`: true, "logo@2x": true, "Bean.": true}
		for _, value := range shown {
			stays[value] = !c.isPrivate
		}
		for value, want := range stays {
			if strings.Contains(kept, value) != want {
				t.Errorf("%s, %q: %s", name, value, kept)
			}
		}
	}
}
