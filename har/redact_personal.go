package har

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"skillforge/internal/jsonv"
	"skillforge/internal/lazy"
	"skillforge/internal/secret"
)

// RedactPersonal is Redact for a recording that may be shared. From a visit that was not an anonymous one, it also
// takes out what identifies a person or reaches one.
func RedactPersonal(log *Log, known ...string) *Log {
	if len(known) == 0 && isAnonymous(log.Entries) {
		return Redact(log)
	}
	r := newRedactor(known)
	r.people = &people{values: &r.values, words: map[string]bool{}}
	for _, page := range log.Pages {
		r.people.learnForms(page.DOM)
	}
	for _, entry := range log.Entries {
		r.people.learnForms(entry.Request.URL + " " + string(entry.Request.Body))
		// The addresses in a site's code are its authors' own.
		if entry.Type != "script" && entry.Type != "stylesheet" {
			r.people.learnForms(string(entry.Response.Body))
			data, _ := jsonv.Parse(entry.Response.Body) // Any other body gives nil.
			r.people.learnNames(data)
		}
	}
	// A value that a late reply names may stand unnamed in an early one, so the first pass only learns.
	r.byName(log)
	return r.redact(log)
}

var passwordField = lazy.Compile(`(?i)pass(?:word|wd)?"?\]?[=:]`)

// isAnonymous reports whether a client neither logged in, nor said who it is, nor brought a cookie from before the recording.
func isAnonymous(entries []*Entry) bool {
	visited := map[string]bool{}
	return !slices.ContainsFunc(entries, func(entry *Entry) bool {
		request, site := entry.Request, ""
		if address, err := url.Parse(request.URL); err == nil {
			site, _ = publicsuffix.EffectiveTLDPlusOne(address.Hostname()) // The machines of one's own network count as one site.
		}
		bringsCookie := !visited[site] && request.Headers.Get("Cookie") != ""
		visited[site] = true
		return bringsCookie || request.Headers.Get("Authorization") != "" || passwordField.Match(request.Body) ||
			len(secret.InPersonalForms(request.URL+" "+string(request.Body))) > 0
	})
}

// people collects the personal values of a recording. A nil one knows of none.
type people struct {
	values *secret.Set
	// words are the people's names, whole and in parts, which are too plain to be searched for in code.
	words map[string]bool
}

func (p *people) learnForms(text string) {
	for _, value := range secret.InPersonalForms(text) {
		p.values.Add(value)
	}
}

// learnNames takes an object with an e-mail address for a person, whose "name" is not that of a thing.
func (p *people) learnNames(data *jsonv.Value) {
	if data == nil {
		return
	}
	if slices.ContainsFunc(data.Keys, func(key string) bool { return strings.HasSuffix(strings.ToLower(key), "mail") }) {
		for _, key := range []string{"name", "displayName", "display_name", "login"} {
			if name := data.Get(key); name.IsScalar() {
				p.learnName(name.Text)
			}
		}
	}
	for _, inner := range data.Items {
		p.learnNames(inner)
	}
}

func (p *people) learnName(name string) {
	p.values.Add(name)
	p.words[name] = true
	for _, word := range plainWord.FindAllString(name, -1) {
		p.words[word] = p.words[word] || unicode.IsUpper([]rune(word)[0])
	}
}

// claims reports whether a value with these names is personal, and then learns it.
func (p *people) claims(value string, names []string) bool {
	if p == nil {
		return false
	}
	at := slices.IndexFunc(names, secret.PersonalName)
	switch {
	case at < 0:
		return p.words[value]
	case strings.HasSuffix(strings.ToLower(names[at]), "name"):
		p.learnName(value)
	default:
		p.values.Add(value)
	}
	return true
}

var plainWord = lazy.Compile(`\pL{2,}`)

// redactText replaces the people's names in a text that a page shows.
func (p *people) redactText(text string) string {
	if p == nil || len(p.words) == 0 {
		return text
	}
	return plainWord.ReplaceAllStringFunc(text, func(word string) string {
		if p.words[word] {
			return secret.Placeholder
		}
		return word
	})
}
