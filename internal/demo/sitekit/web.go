package sitekit

import (
	"crypto/rand"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"html/template"
	"net/http"
	"strconv"
	"strings"
	"sync"
)

// Files holds dom.js, which the sites' scripts import.
//
//go:embed dom.js
var Files embed.FS

// Int reads a number; anything else is 0.
func Int(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

// Body reads a request's JSON object; anything else is an empty one.
func Body(r *http.Request) Row {
	body := Row{}
	_ = json.NewDecoder(r.Body).Decode(&body)
	return body
}

// Cookie returns a cookie's value, or "".
func Cookie(r *http.Request, name string) string {
	cookie, err := r.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// SetCookie sets a session cookie that scripts cannot read.
func SetCookie(w http.ResponseWriter, name, value string) {
	http.SetCookie(w, &http.Cookie{Name: name, Value: value, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
}

// JSON answers 200 with a value.
func JSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value)
}

// Fail answers with a JSON error.
func Fail(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	JSON(w, Row{"error": message})
}

// Render returns a built-in template's text. A fault there is a bug, so it panics.
func Render(pages *template.Template, name string, data any) string {
	var page strings.Builder
	if err := pages.ExecuteTemplate(&page, name, data); err != nil {
		panic(err)
	}
	return page.String()
}

// HTML answers with a rendered page.
func HTML(w http.ResponseWriter, status int, page string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write([]byte(page))
}

// Cursor returns an opaque token for a position, or nil for position 0.
func Cursor(position int) any {
	if position == 0 {
		return nil
	}
	return base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "position:%d", position))
}

// Position reads a token from [Cursor]; anything else is 0.
func Position(cursor string) int {
	text, _ := base64.StdEncoding.DecodeString(cursor)
	return Int(strings.TrimPrefix(string(text), "position:"))
}

// Digest is 32-bit FNV-1a in hexadecimal, like digest in dom.js.
func Digest(text string) string {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(text))
	return fmt.Sprintf("%08x", hash.Sum32())
}

// Sessions remembers who is logged in. The zero value is ready to use.
type Sessions struct{ csrf sync.Map }

// Start returns a new session's token.
func (s *Sessions) Start() string {
	token := rand.Text()
	s.csrf.Store(token, rand.Text())
	return token
}

// CSRF returns a session's CSRF token, or "" if there is no such session.
func (s *Sessions) CSRF(token string) string {
	value, _ := s.csrf.Load(token)
	csrf, _ := value.(string)
	return csrf
}

// Expire ends every session.
func (s *Sessions) Expire() { s.csrf.Clear() }
