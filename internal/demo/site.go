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
	mux            *http.ServeMux
	logins, passes sitekit.Sessions

	mu     sync.Mutex
	state  state
	writes []Write
}

// visit is one request, with the site as it stood when it came.
type visit struct {
	state
	site *Site
	w    http.ResponseWriter
	r    *http.Request
}

var routes = map[string]func(visit){
	"GET /{$}":        plainPage("home", "Good gear for bad weather"),
	"GET /robots.txt": func(v visit) { http.ServeFileFS(v.w, v.r, files, "static/robots.txt") },

	"GET /shop":                  visit.shopPage,
	"GET /api/search":            visit.searchAPI,
	"GET /api/v2/catalogue/find": visit.movedSearchAPI,
	"POST /api/query":            visit.tupleSearchAPI,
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

	"GET /login":      visit.loginPage,
	"POST /login":     visit.logIn,
	"GET /orders":     visit.ordersPage,
	"GET /api/orders": visit.ordersAPI,

	"GET /deals":            plainPage("deals", "Deals"),
	"GET /api/deals":        visit.dealsAPI,
	"GET /departments":      visit.departmentsPage,
	"GET /makers":           plainPage("makers", "Makers"),
	"GET /api/makers":       visit.makersAPI,
	"GET /api/v2/makers":    visit.makersAPI,
	"GET /api/v2/catalogue": visit.catalogueAPI,
	"GET /api/catalogue":    visit.catalogueAPI,
	"GET /tides":            visit.tidesPage,
	"GET /api/tides":        visit.tidesAPI,

	"GET /contact":      visit.contactPage,
	"POST /contact":     visit.sendMessage,
	"GET /reviews":      plainPage("reviews", "Write a review"),
	"POST /api/reviews": visit.addReview,

	"GET /clearance":        behindChallenge(plainPage("clearance", "Clearance")),
	"GET /api/clearance":    behindChallenge(visit.clearanceAPI),
	"POST " + challengePath: visit.passChallenge,
}

func plainPage(name, title string) func(visit) {
	return func(v visit) { v.page(name, title, nil) }
}

// New returns a site in its original design, with its original data.
func New() *Site {
	s := &Site{mux: http.NewServeMux()}
	s.mux.Handle("GET /static/", http.FileServerFS(files))
	s.mux.Handle("GET /sitekit/", http.StripPrefix("/sitekit", http.FileServerFS(sitekit.Files)))
	for pattern, handle := range routes {
		s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { visit{s.current(), s, w, r}.serve(handle) })
	}
	return s
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

// serve runs a route's handler, unless something stands in front of the whole site.
func (v visit) serve(handle func(visit)) {
	switch {
	case v.owner == parked:
		v.page("parked", "This domain is for sale", nil)
	case v.challenged && v.r.URL.Path != challengePath:
		behindChallenge(handle)(v)
	default:
		handle(v)
	}
}

func (v visit) arg(name string) string { return v.r.FormValue(name) }
func (v visit) number(name string) int { return sitekit.Int(v.arg(name)) }
func (v visit) json(value any)         { sitekit.JSON(v.w, value) }
func (v visit) redirect(path string)   { http.Redirect(v.w, v.r, path, http.StatusSeeOther) }
func (v visit) noSuchAPI()             { sitekit.Fail(v.w, http.StatusNotFound, "not found") }

func (v visit) page(name, title string, data row) { v.answer(http.StatusOK, name, title, data) }
func (v visit) noSuchPage()                       { v.answer(http.StatusNotFound, "missing", "Page not found", nil) }

func (v visit) answer(status int, name, title string, data row) {
	common := row{"Name": name, "Title": title, "Design": v.design, "Query": v.arg("q"), "Brand": brands[v.owner]}
	page := sitekit.Render(pages(), name, common.With(data))
	if v.design == hashedClasses {
		page = hashClasses(page)
	}
	sitekit.HTML(v.w, status, page)
}
