package apikey

import (
	"errors"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"skillforge/forge/propose"
	"skillforge/forge/recipe"
	"skillforge/har"
	"skillforge/internal/jsonv"
	"skillforge/internal/lazy"
	"skillforge/internal/profile"
	"skillforge/internal/secret"
)

var (
	oneWord   = lazy.Compile(`^[A-Za-z\d]{8,}$`)
	base64Key = lazy.Compile(`^[A-Za-z\d+/]{20,}={0,2}$`)
)

// Evidence is what shows which of a proved action's constants are keys.
type Evidence struct {
	// Address is the one that the author gave.
	Address   string
	Action    *recipe.Action
	Items     []*jsonv.Value
	Recording *propose.Recording
	// Try reads the first page with a changed action. It is nil where nothing may be sent.
	Try func(*recipe.Action) (code string, isSame bool)
}

// ErrInContent means that a key cannot be kept out of a skill, since its name in the records or in a write would be wrong data.
var ErrInContent = errors.New("the address has what may be a secret link, and the skill's records or its write repeat it, so it " +
	"cannot be kept out of the skill: leave out the field that has it, or give it with --param and an example that you may share")

// Keys lists them, with names that differ from those which the skill has for other keys. Arguments are never keys.
func (e Evidence) Keys(skill string, known Keys) (keys Keys, err error) {
	judged := map[string]bool{}
	judge := func(name, value string, isKey func(string) bool) {
		isArgument := slices.ContainsFunc(e.Action.Params, func(p recipe.Param) bool { return strings.Contains(p.Example, value) })
		isInKey := slices.ContainsFunc(keys, func(key profile.Key) bool { return strings.Contains(key.Value, value) })
		if !judged[value] && !isArgument && !isInKey && isKey(value) {
			keys = append(keys, profile.Key{Name: slices.Concat(known, keys).nameFor(skill+" "+name, value), Value: value})
		}
		judged[value] = true
	}
	for _, page := range e.addresses() {
		isKey := func(value string) bool {
			isKey, isRepeated := e.isKey(value, page)
			if isRepeated {
				err = ErrInContent
			}
			return isKey
		}
		for name, value := range partsOf(page) {
			if secret.Distinctive(value) && secret.InQuery(name, value) {
				judge(name, value, func(string) bool { return true })
			}
			// Some hosts refuse any path that they lack, so only a query's member is tried however it looks.
			isShort := isCode(value) && !strings.HasPrefix(name, "path ") && !e.Recording.HasLogin
			if isShort || base64Key.MatchString(value) && secret.Random(strings.ReplaceAll(value, "/", "")) {
				judge(name, value, isKey)
			}
			for _, part := range secret.Unguessable(value) {
				judge(name, part, isKey)
			}
		}
	}
	// What a page sends for any visitor is public, and so is the site's code.
	if (e.Recording.HasLogin || keys != nil) && !e.Action.IsWrite() {
		for _, request := range e.Action.Requests {
			for _, value := range secret.Unguessable(strings.Join(request.Templates(), " ")) {
				judge("request", value, func(value string) bool { return !e.isInScript(value) && e.isRequestKey(value) })
			}
		}
	}
	return keys, err
}

// isCode reports whether a value is one word of eight characters or more, with both letters and digits.
func isCode(value string) bool {
	return oneWord.MatchString(value) && strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsFunc(value, unicode.IsDigit)
}

// addresses are those that the author gave: the first, and any in a step.
func (e Evidence) addresses() (pages []*url.URL) {
	for _, text := range slices.Concat([]string{e.Address}, secret.Address.FindAllString(strings.Join(e.Action.Visit.Steps, " "), -1)) {
		if page, err := url.Parse(text); err == nil {
			pages = append(pages, page)
		}
	}
	return pages
}

// partsOf yields the segments of an address's path, the members of its query, and its fragment.
func partsOf(page *url.URL) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for at, segment := range strings.Split(page.Path, "/") {
			if !yield(fmt.Sprint("path ", at), segment) {
				return
			}
		}
		for pair := range strings.SplitSeq(page.RawQuery, "&") {
			name, written, _ := strings.Cut(pair, "=")
			if value, _ := url.QueryUnescape(written); !yield(name, value) {
				return
			}
		}
		yield("fragment", page.Fragment)
	}
}

// isSecretLink reports whether a value in the author's address may be all that keeps a stranger out.
// A site answers a wrong secret link as it does a wrong id, so it is one unless something shows it to be an id.
func (e Evidence) isSecretLink(page *url.URL, value, code string) bool {
	// A value that a login makes needless may still open the page without one.
	needsLogin := code == "not_found" && e.Action.Login != nil && !e.Action.Login.Optional
	isUnguessable := slices.Contains(secret.Unguessable(value), value) || strings.ContainsAny(value, "+/=")
	return isUnguessable && !needsLogin && !secret.IsPublic(page.String(), e.Recording.Page.DOM, value)
}

// isKey judges a value in an address whose name says nothing, by what the site does without it.
// isRepeated means that it may be a secret link, and that the skill's content has it.
func (e Evidence) isKey(value string, page *url.URL) (isKey, isRepeated bool) {
	code, isSame := e.tryWrong(value)
	switch isPrivate := e.Recording.HasLogin; {
	case isRefusal(code) && !isPrivate:
		return true, false
	case isSame && !isPrivate:
		return false, false
	case e.isInContent(value):
		isOpen := !isPrivate || e.Action.Login != nil && e.Action.Login.Optional
		return false, isOpen && e.isSecretLink(page, value, code)
	}
	return isRefusal(code) || e.isSecretLink(page, value, code), false
}

// isRequestKey judges a value that the page sends behind a login or a key. Only a login makes a UUID a mere id.
func (e Evidence) isRequestKey(value string) bool {
	code, isSame := e.tryWrong(value)
	if !e.Recording.HasLogin {
		return isRefusal(code) || !isSame && !e.isInContent(value)
	}
	return !e.isInContent(value) && (isRefusal(code) || secret.MayBeKey(value))
}

func isRefusal(code string) bool { return code == "login_required" || code == "blocked" }

func (e Evidence) tryWrong(value string) (code string, isSame bool) {
	if e.Try == nil {
		return "", false
	}
	return e.Try(e.withWrong(value))
}

// withWrong is the action with one character of a value changed. It opens the page first, which may be all that has the value.
func (e Evidence) withWrong(value string) *recipe.Action {
	wrong := "0" + value[1:]
	if wrong == value {
		wrong = "1" + value[1:]
	}
	spoil := strings.NewReplacer(value, wrong, url.QueryEscape(value), url.QueryEscape(wrong))
	a := e.Action.Rewritten(func(text string, _ bool) string { return spoil.Replace(text) })
	if !a.Visits() && slices.Equal(a.Templates(), e.Action.Templates()) {
		page, _, _ := strings.Cut(a.Visit.URL, "#")
		a.Requests = slices.Insert(a.Requests, 0, &recipe.Request{ID: "wrong_page", URL: page})
	}
	return a
}

// isInContent reports whether the records have the value, or the body of a write. A key's name there would be wrong data.
func (e Evidence) isInContent(value string) bool {
	if main := e.Action.Main(); e.Action.IsWrite() && main != nil {
		body := recipe.Request{JSON: main.JSON, Form: main.Form, Multipart: main.Multipart, Body: main.Body}
		return strings.Contains(strings.Join(body.Templates(), " "), value)
	}
	return slices.ContainsFunc(e.Items, func(item *jsonv.Value) bool { return strings.Contains(item.JSON(), value) })
}

func (e Evidence) isInScript(value string) bool {
	return slices.ContainsFunc(e.Recording.Entries, func(entry *har.Entry) bool {
		return propose.RoleOf(entry) == propose.RoleScript && strings.Contains(string(entry.Response.Body), value)
	})
}

// nameFor is the name that a value has among these keys, or else a free one made of a hint.
func (keys Keys) nameFor(hint, value string) string {
	if at := slices.IndexFunc(keys, func(key profile.Key) bool { return key.Value == value }); at >= 0 {
		return keys[at].Name
	}
	isOutside := func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') }
	words := strings.Join(strings.FieldsFunc(strings.ToUpper(hint), isOutside), "_")
	if slices.ContainsFunc(keys, func(key profile.Key) bool { return key.Name == recipe.KeyPrefix+words }) {
		return fmt.Sprint(recipe.KeyPrefix, len(keys)+1, "_", words)
	}
	return recipe.KeyPrefix + words
}
