package har

import (
	"net/http"
	"slices"
	"strings"

	"skillforge/internal/lazy"
	"skillforge/internal/secret"
)

// A session's id is in most of a page's links. This many different ones tell it from a record's id or a cursor.
const leastLinks = 5

var (
	anchor    = lazy.Compile(`(?i)<a\s[^>]*?href=["']?([^"'\s>]+)`)
	linkToken = lazy.Compile(`\w{16,}`)
)

// learnSessionsInLinks finds a session's id under any name: a machine-made value that many links of a page carry,
// and that the same page lacks when it is loaded again.
func (r *redactor) learnSessionsInLinks(entries []*Entry) {
	loads := map[string][]string{}
	for _, entry := range entries {
		if entry.Request.Method == http.MethodGet && entry.Response.Status == http.StatusOK && strings.Contains(entry.Response.MIMEType, "html") {
			loads[entry.Request.URL] = append(loads[entry.Request.URL], string(entry.Response.Body))
		}
	}
	for _, pages := range loads {
		if len(pages) == 1 {
			continue
		}
		for _, page := range pages {
			for _, token := range carriedByLinks(page) {
				if slices.ContainsFunc(pages, func(other string) bool { return !strings.Contains(other, token) }) {
					r.learn(token)
				}
			}
		}
	}
}

func carriedByLinks(page string) (tokens []string) {
	seen, counts := map[string]bool{}, map[string]int{}
	for _, match := range anchor.FindAllStringSubmatch(page, -1) {
		if seen[match[1]] {
			continue
		}
		seen[match[1]] = true
		for _, token := range linkToken.FindAllString(match[1], -1) {
			if counts[token]++; counts[token] == leastLinks && secret.Random(token) {
				tokens = append(tokens, token)
			}
		}
	}
	return tokens
}
