// Package demo is the built-in site of `forge demo`: a ship chandler's shop and
// journal with made-up data, the tasks it offers, and switches that change it
// while it runs.
package demo

import (
	"embed"
	"html/template"
	"net/http"
	"sync"

	"skillforge/internal/demo/sitekit"
)

//go:embed pages static
var files embed.FS

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(files, "pages/*.html"))
})

// Site is one running copy of the demo site. It is safe for concurrent use.
type Site struct {
	mux *http.ServeMux

	mu    sync.Mutex
	state state
}

// state is what the switches set. A request sees one copy throughout.
type state struct {
	design string
	data   edition
}

// visit is one request, with the site as it stood when it came.
type visit struct {
	state
	site *Site
	w    http.ResponseWriter
	r    *http.Request
}

var routes = map[string]func(visit){
	"GET /{$}":        func(v visit) { v.page("home", "Good gear for bad weather", nil) },
	"GET /robots.txt": func(v visit) { http.ServeFileFS(v.w, v.r, files, "static/robots.txt") },

	"GET /shop":                  visit.shopPage,
	"GET /api/search":            visit.searchAPI,
	"GET /api/v2/catalogue/find": visit.movedSearchAPI,
	"POST /graphql":              visit.graphQL,
	"GET /shop/products/{sku}":   visit.productPage,
	"GET /api/products/{sku}":    visit.productAPI,
	"GET /stores":                visit.storesPage,
	"GET /api/stores":            visit.storesAPI,

	"GET /api/config":          visit.configAPI,
	"GET /api/recommendations": visit.recommendationsAPI,
	"GET /api/basket":          func(v visit) { v.json(row{"items": []row{}, "count": 0}) },
	"POST /analytics/collect":  func(v visit) { v.w.WriteHeader(http.StatusNoContent) },

	"GET /journal":        visit.journalPage,
	"GET /api/journal":    visit.journalAPI,
	"GET /journal/{slug}": visit.articlePage,
}

// New returns a site in its original design, with its original data.
func New() *Site {
	s := &Site{mux: http.NewServeMux()}
	s.mux.Handle("GET /static/", http.FileServerFS(files))
	s.mux.Handle("GET /sitekit/", http.StripPrefix("/sitekit", http.FileServerFS(sitekit.Files)))
	for pattern, handle := range routes {
		s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { handle(visit{s.current(), s, w, r}) })
	}
	return s
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

// ChangeData replaces a quarter of the listed records, or all of them, and adds
// a few. The design stays, and old products and articles keep their own pages.
func (s *Site) ChangeData(all bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.data = partlyNew
	if all {
		s.state.data = allNew
	}
}

func (s *Site) current() state {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state
}

func (v visit) arg(name string) string { return v.r.FormValue(name) }
func (v visit) number(name string) int { return sitekit.Int(v.arg(name)) }
func (v visit) json(value any)         { sitekit.JSON(v.w, value) }
func (v visit) noSuchAPI()             { sitekit.Fail(v.w, http.StatusNotFound, "not found") }

func (v visit) page(name, title string, data row) { v.answer(http.StatusOK, name, title, data) }
func (v visit) noSuchPage()                       { v.answer(http.StatusNotFound, "missing", "Page not found", nil) }

func (v visit) answer(status int, name, title string, data row) {
	page := sitekit.Render(pages(), name, row{"Name": name, "Title": title, "Design": v.design, "Query": v.arg("q")}.With(data))
	if v.design == hashedClasses {
		page = hashClasses(page)
	}
	sitekit.HTML(v.w, status, page)
}
