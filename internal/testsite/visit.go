package testsite

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"skillforge/internal/demo"
	"skillforge/internal/demo/sitekit"
)

const pageSize = 10

// visit is one request to a site.
type visit struct {
	data dataset
	task demo.Task
	site *site
	w    http.ResponseWriter
	r    *http.Request
}

func (v visit) arg(name string) string { return v.r.FormValue(name) }
func (v visit) number(name string) int { return sitekit.Int(v.arg(name)) }
func (v visit) json(value any)         { sitekit.JSON(v.w, value) }

// found returns what the usual search parameter matches.
func (v visit) found() []row { return v.data.find(v.arg("q")) }

// paged returns the page that the usual page parameter names.
func (v visit) paged(rows []row) sitekit.Page {
	return sitekit.Paginate(rows, v.number("page"), pageSize)
}

// list answers in the plain shape, for sites whose difficulty lies elsewhere.
func (v visit) list(rows []row) {
	page := v.paged(rows)
	v.json(row{"items": page.Rows, "total": page.Total, "page": page.Number, "pages": page.Last})
}

func (v visit) send(contentType, body string) {
	v.w.Header().Set("Content-Type", contentType)
	_, _ = v.w.Write([]byte(body))
}

// link returns this request's address with one parameter changed.
func (v visit) link(name, value string) string {
	query := v.r.URL.Query()
	query.Set(name, value)
	return (&url.URL{Path: v.r.URL.Path, RawQuery: query.Encode()}).String()
}

// view is what templates see.
type view struct {
	sitekit.Page
	Query, Charset string
	// Data is whatever else one template needs.
	Data any

	visit visit
}

func (w view) ID() string        { return w.visit.task.ID }
func (w view) App() string       { return w.visit.data.app }
func (w view) Title() string     { return w.visit.data.noun }
func (w view) Columns() []string { return strings.Fields(w.visit.data.fields) }

// Link returns the page's address with one parameter changed.
func (w view) Link(name, value string) string { return w.visit.link(name, value) }

// To returns the address of a page by its number.
func (w view) To(number int) string { return w.Link("page", strconv.Itoa(number)) }

func (v visit) view(page sitekit.Page) view {
	return view{Page: page, Query: v.arg("q"), Charset: "utf-8", visit: v}
}

// with returns a view that has no list.
func (v visit) with(data any) view {
	w := v.view(sitekit.Page{})
	w.Data = data
	return w
}

// render joins templates, named with spaces between them.
func (w view) render(parts string) string {
	var page strings.Builder
	for part := range strings.FieldsSeq(parts) {
		page.WriteString(sitekit.Render(pages(), part, w))
	}
	return page.String()
}

// show answers with templates inside the site's header and footer.
func (w view) show(parts string) {
	sitekit.HTML(w.visit.w, http.StatusOK, w.render("top "+parts+" bottom"))
}

func (v visit) app() { v.with(nil).show("search app") }

// rendered returns a handler that draws a page of search results on the server.
func rendered(parts string) func(visit) {
	return func(v visit) { v.view(v.paged(v.found())).show(parts) }
}

// detail returns a handler for the record whose key is the path's {id}.
func detail(key string, answer func(visit, row)) func(visit) {
	return func(v visit) {
		found := sitekit.Where(v.data.rows, key, v.r.PathValue("id"))
		if len(found) == 0 {
			http.NotFound(v.w, v.r)
			return
		}
		answer(v, found[0])
	}
}

// detailPage is [detail] for a record that templates draw.
func detailPage(key, parts string) func(visit) {
	return detail(key, func(v visit, record row) { v.with(record).show(parts) })
}
