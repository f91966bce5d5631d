// Package testsite has one small site for each awkward thing that real sites
// do, with a task on it and the right answers.
package testsite

import (
	"embed"
	"html/template"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"skillforge/internal/demo"
	"skillforge/internal/demo/sitekit"
)

//go:embed pages static
var files embed.FS

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(files, "pages/*.html"))
})

// Case is a task and the site that it runs on.
type Case struct {
	demo.Task
	// Handler returns a fresh copy of the site, to be served at a server's root.
	Handler func() http.Handler
}

// Cases lists every site.
func Cases() []Case {
	return slices.Concat(formatCases(), apiPagingCases(), pagePagingCases(), requestCases(), choiceCases(), loginCases(), markupCases())
}

// ExpireLogins ends every session on a site from [Case.Handler].
func ExpireLogins(handler http.Handler) { handler.(*site).logins.Expire() }

// PassTime makes every second before this one stale on a site from
// [Case.Handler], so that a request which repeats a recorded time finds nothing.
// Sites that ignore the clock are unaffected.
func PassTime(handler http.Handler) { handler.(*site).staleBefore.Store(time.Now().Unix()) }

type site struct {
	*http.ServeMux
	logins      sitekit.Sessions
	staleBefore atomic.Int64
}

// routes maps ServeMux patterns to handlers.
type routes map[string]func(visit)

const home = "GET /{$}"

// serve makes a case. Unless it has a home route, its home page is drawn by the
// script that has the task's ID in static/apps.js.
func (d dataset) serve(task demo.Task, own routes) Case {
	return Case{task, func() http.Handler {
		s := &site{ServeMux: http.NewServeMux()}
		s.Handle("GET /static/", http.FileServerFS(files))
		s.Handle("GET /demo/sitekit/", http.StripPrefix("/demo/sitekit", http.FileServerFS(sitekit.Files)))
		add := func(pattern string, handle func(visit)) {
			s.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { handle(visit{d, task, s, w, r}) })
		}
		for pattern, handle := range own {
			add(pattern, handle)
		}
		if own[home] == nil {
			add(home, visit.app)
		}
		if task.Login != nil {
			add("GET /login", visit.loginPage)
			add("POST /login", visit.logIn)
		}
		return s
	}}
}

// searchCase makes a case whose task is to use the site's search box.
func (d dataset) searchCase(id, source string, own routes) Case {
	return d.serve(d.searchTask(id, source), own)
}
