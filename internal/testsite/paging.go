package testsite

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"skillforge/internal/demo/sitekit"
)

// apiPagingCases page through an API. How each page asks is in static/paging.js.
func apiPagingCases() []Case {
	plain := routes{"GET /api/items": func(v visit) { v.list(v.found()) }}
	bare := func(page func(visit) sitekit.Page) routes {
		return routes{"GET /api/items": func(v visit) { v.json(page(v).Rows) }}
	}
	return []Case{
		bugs.searchCase("link-header", "api", routes{"GET /api/v1/issues": visit.linkHeader}),
		mails.searchCase("clamped-offset", "api", routes{"GET /api/messages": visit.clampedOffset}),
		jobs.searchCase("page-token", "api", routes{"POST /api/jobs/search": visit.pageToken}),
		packages.searchCase("unpaged-first-request", "api", routes{"GET /api/items": visit.fromZero}),
		spans.searchCase("api-next-by-post", "api", routes{"GET /api/search": visit.scrollSearch, "POST /api/scroll": visit.scrollSearch}),
		topics.searchCase("api-end-repeats", "api", bare(visit.repeatingPage)),
		bugs.searchCase("api-end-wraps", "api", bare(visit.wrappingPage)),
		mails.searchCase("api-load-more", "api", routes{"GET /api/messages": visit.beforeID}),
		topics.searchCase("api-infinite-scroll", "api", routes{"GET /latest.json": visit.nextAddress}),
		packages.searchCase("virtual-list", "api", routes{"GET /api/all": func(v visit) { v.json(v.found()) }}),
		bugs.trying("Parser leaks", "exporter", "can't").searchCase("api-example-fits-one-page", "api", plain),
	}
}

// pagePagingCases page through markup alone.
func pagePagingCases() []Case {
	table := func(pager string) routes { return routes{home: rendered("search table " + pager)} }
	endless := func(page func(visit) sitekit.Page) routes {
		return routes{home: func(v visit) { v.view(page(v)).show("search table pager-next") }}
	}
	growing := func(pager string) routes {
		return routes{
			home:            rendered("search feed " + pager),
			"GET /fragment": func(v visit) { sitekit.HTML(v.w, http.StatusOK, v.view(v.paged(v.found())).render("entries")) },
		}
	}
	return []Case{
		bugs.searchCase("icon-only-next", "dom", table("pager-icons")),
		topics.searchCase("numbers-only", "dom", routes{home: visit.nearbyNumbers}),
		jobs.searchCase("page-select", "dom", table("pager-select")),
		packages.searchCase("size-and-sort-decoys", "dom", routes{home: visit.sortable}),
		mails.searchCase("next-by-post", "dom", routes{home: visit.fromOffset, "POST /{$}": visit.fromOffset}),
		topics.searchCase("next-by-path", "dom", routes{home: visit.pageInPath, "GET /page/{number}/": visit.pageInPath}),
		jobs.searchCase("end-repeats", "dom", endless(visit.repeatingPage)),
		mails.searchCase("end-wraps", "dom", endless(visit.wrappingPage)),
		bugs.searchCase("next-with-changing-caption", "dom", table("pager-captioned")),
		topics.searchCase("load-more", "dom", growing("pager-more")),
		topics.searchCase("infinite-scroll", "dom", growing("pager-scroll")),
		bugs.trying("Parser leaks", "exporter", "can't").searchCase("example-fits-one-page", "dom", table("pager-next")),
	}
}

func (v visit) linkHeader() {
	link := func(number int, rel string) string {
		return fmt.Sprintf(`<http://%s%s>; rel="%s"`, v.r.Host, v.link("cursor", fmt.Sprint(sitekit.Cursor(number))), rel)
	}
	page := sitekit.Paginate(v.found(), sitekit.Position(v.arg("cursor")), pageSize)
	links := []string{link(1, "first")}
	if page.Next != 0 {
		links = append(links, link(page.Next, "next"))
	}
	v.w.Header().Set("Link", strings.Join(links, ", "))
	v.w.Header().Set("X-Total-Count", strconv.Itoa(page.Total))
	v.json(page.Rows)
}

// clampedOffset gives fewer rows than the page asks for, and does not say so.
func (v visit) clampedOffset() {
	found := v.found()
	v.json(row{"total": len(found), "messages": sitekit.Window(found, v.number("start"), min(v.number("limit"), 8))})
}

// pageToken names its token differently in each direction, and its empty result is {}.
func (v visit) pageToken() {
	request := sitekit.Body(v.r)
	page := sitekit.Paginate(v.data.find(request.Text("text")), sitekit.Position(request.Text("page_token")), pageSize)
	answer := row{}
	if len(page.Rows) > 0 {
		answer["jobs"] = page.Rows
	}
	if page.Next != 0 {
		answer["next_page_token"] = sitekit.Cursor(page.Next)
	}
	v.json(answer)
}

func (v visit) fromZero() {
	page := sitekit.Paginate(v.found(), v.number("p")+1, pageSize)
	v.json(row{"content": page.Rows, "last": page.Next == 0})
}

// scrollSearch starts with a GET, and goes on with POSTs that carry only a token.
func (v visit) scrollSearch() {
	query, number := v.arg("q"), 1
	if v.r.Method == http.MethodPost {
		cursor, escaped, _ := strings.Cut(sitekit.Body(v.r).Text("scroll"), ".")
		query, number = unbase64(escaped), sitekit.Position(cursor)
	}
	page := sitekit.Paginate(v.data.find(query), number, pageSize)
	answer := row{"hits": page.Rows}
	if page.Next != 0 {
		answer["scroll_id"] = fmt.Sprint(sitekit.Cursor(page.Next), ".", toBase64(query))
	}
	v.json(answer)
}

// repeatingPage gives the last page for any later one, and always offers another.
func (v visit) repeatingPage() sitekit.Page {
	asked := v.paged(v.found())
	asked.Rows = sitekit.Paginate(v.found(), min(asked.Number, asked.Last), pageSize).Rows
	asked.Next = asked.Number + 1
	return asked
}

// wrappingPage gives the first page for any past the last, and always offers another.
func (v visit) wrappingPage() sitekit.Page {
	asked := v.paged(v.found())
	if asked.Number > asked.Last {
		asked.Rows = sitekit.Window(v.found(), 0, pageSize)
	}
	asked.Next = asked.Number + 1
	return asked
}

// beforeID pages by the id of the last row seen.
func (v visit) beforeID() {
	older := sitekit.Filter(v.found(), func(mail row) bool {
		return v.arg("before") == "" || sitekit.Int(mail.Text("id")) < v.number("before")
	})
	v.json(row{"messages": sitekit.Window(older, 0, pageSize), "has_more": len(older) > pageSize})
}

func (v visit) nextAddress() {
	page := v.paged(v.found())
	list := row{"topics": page.Rows}
	if page.Next != 0 {
		list["more_topics_url"] = v.link("page", strconv.Itoa(page.Next))
	}
	v.json(row{"users": []row{{"id": 1, "name": sitekit.Person(3)}, {"id": 2, "name": sitekit.Person(4)}}, "topic_list": list})
}

// nearbyNumbers links to the first, the last and the neighbouring pages, by number alone.
func (v visit) nearbyNumbers() {
	w := v.view(sitekit.Paginate(v.found(), v.number("page"), 6))
	w.Data = slices.DeleteFunc(w.Numbers(), func(n int) bool {
		return n != 1 && n != w.Last && (n < w.Number-1 || n > w.Number+1)
	})
	w.show("search table pager-numbers")
}

// sortable has other links that show other rows: page sizes and sort orders.
func (v visit) sortable() {
	found := v.found()
	slices.SortStableFunc(found, func(a, b row) int { return strings.Compare(a.Text(v.arg("sort")), b.Text(v.arg("sort"))) })
	size := pageSize
	if asked := v.number("size"); asked > 0 {
		size = min(asked, 20)
	}
	v.view(sitekit.Paginate(found, v.number("page"), size)).show("search sizes table pager-onward")
}

// fromOffset reads its offset from a posted form only.
func (v visit) fromOffset() {
	first := sitekit.Int(v.r.PostFormValue("first"))
	w := v.view(sitekit.Paginate(v.found(), first/pageSize+1, pageSize))
	w.Data = row{"Newer": first - pageSize, "Older": first + pageSize}
	w.show("search table pager-form")
}

func (v visit) pageInPath() {
	v.view(sitekit.Paginate(v.found(), sitekit.Int(v.r.PathValue("number")), pageSize)).show("search feed pager-path")
}
