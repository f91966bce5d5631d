package har

import (
	"fmt"
	"strings"
	"testing"
)

func TestAKeyWithNoTellingNameIsRedactedByItsUse(t *testing.T) {
	const link, client, id = "k7Qm2xVb9LpR4tZc8WnH", "Zp4Lw9Xc2Vb7Nm5Qa1Sd", "3f2b8c1e-9d4a-4e7b-a6c5-0b1d2e3f4a5b"
	page := &Entry{Request: Request{URL: "https://shop.example/s/" + link + "/" + id}, Response: Response{Body: []byte(client)}}
	log := &Log{Entries: []*Entry{page}}
	cursors := []string{"Ab3Cd5Ef7Gh9Jk1Lm2No", "Pq4Rs6Tu8Vw0Xy2Za3Bc"}
	for _, cursor := range cursors {
		headers := Headers{{Name: "X-Ctx", Value: client}, {Name: "X-From", Value: cursor}}
		log.Entries = append(log.Entries, &Entry{Request: Request{URL: "https://shop.example/api", Headers: headers}})
	}
	var kept strings.Builder
	for _, entry := range Redact(log).Entries {
		fmt.Fprint(&kept, entry.Request.URL, entry.Request.Headers, string(entry.Response.Body))
	}
	for value, stays := range map[string]bool{link: false, client: false, id: false, cursors[0]: true, cursors[1]: true} {
		if strings.Contains(kept.String(), value) != stays {
			t.Errorf("%s: %s", value, &kept)
		}
	}
}
