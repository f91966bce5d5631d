package demo

import (
	"fmt"
	"math"
	"slices"

	"skillforge/internal/demo/sitekit"
)

const pageSize = 12

// summaries keeps what lists show of each product.
func summaries(products []row) []row {
	return sitekit.Project(products, "sku", "name", "maker", "origin", "price", "stock")
}

func (e edition) search(query string) []row {
	return summaries(sitekit.Search(e.products(), "name", query))
}

func (e edition) storesIn(region string) []row { return sitekit.Where(e.stores(), "region", region) }

func productBySKU(sku string) []row { return sitekit.Where(everyProduct(), "sku", sku) }

func (v visit) shopPage() {
	if v.design == apiToHTML {
		v.page("shop-rendered", "Shop", row{"Page": sitekit.Paginate(v.data.search(v.arg("q")), v.number("page"), pageSize)})
		return
	}
	v.page("shop", "Shop", nil)
}

func (v visit) searchAPI() {
	if slices.Contains([]string{movedEndpoint, restToGraphQL, apiToHTML, rewordedSearch, postedTuples}, v.design) {
		v.noSuchAPI()
		return
	}
	v.json(v.searchResult())
}

func (v visit) movedSearchAPI() {
	if v.design != movedEndpoint && v.design != rewordedSearch {
		v.noSuchAPI()
		return
	}
	v.json(v.searchResult())
}

// searchKeys holds a search result's keys in the designs that change them.
var searchKeys = map[string][]string{
	renamedKeys:   {"code=sku", "title=name", "brand=maker", "madeIn=origin", "unitPrice=price", "available=stock"},
	swappedFields: {"sku", "name", "maker=origin", "origin=maker", "price", "stock"},
	fieldGone:     {"sku", "name", "origin", "price", "stock"},
}

// searchValues holds what the designs that change a search result's values put over it.
var searchValues = map[string]func(row) row{
	pricesInCents: func(p row) row { return p.With(row{"price": math.Round(priceOf(p) * 100)}) },
	reusedKey:     func(p row) row { return p.With(row{"price": math.Round(priceOf(p)*121) / 100, "net": p["price"]}) },
	nestedValues: func(p row) row {
		return p.With(row{
			"maker": row{"id": len(p.Text("maker")), "label": p["maker"]},
			"price": row{"amount": fmt.Sprintf("%.2f", priceOf(p)), "currency": "EUR"},
		})
	},
	lookalikeField: func(p row) row {
		supplier := sitekit.Pick(len(p.Text("name")), "Baltic Supply", "Harbour & Sons", "Nordkapp Trading", "Costa Marítima")
		return p.Only(searchKeys[fieldGone]...).With(row{"supplier": supplier})
	},
}

func priceOf(product row) float64 { return float64(product["price"].(sitekit.Amount)) }

func (v visit) tupleSearchAPI() {
	if v.design != postedTuples {
		v.noSuchAPI()
		return
	}
	body := sitekit.Body(v.r)
	found := v.data.search(body.Text("text"))
	tuples := sitekit.Map(sitekit.Window(found, sitekit.Int(body.Text("from")), 20), func(p row) []any {
		return []any{p["origin"], p["maker"], p["stock"], p["price"], p["name"], p["sku"]}
	})
	v.json(row{"rows": tuples, "count": len(found)})
}

func (v visit) searchResult() row {
	query, number := v.arg("q"), v.number("page")
	switch v.design {
	case renamedParameter:
		query = v.arg("term")
	case requiredParameter:
		if query = v.arg("term"); !v.r.Form.Has("term") {
			return listing(sitekit.Paginate([]row{}, 1, pageSize))
		}
	case pagesToCursors:
		number = sitekit.Position(v.arg("after"))
	}
	page := sitekit.Paginate(v.data.search(query), number, pageSize)
	if keys, changed := searchKeys[v.design]; changed {
		page.Rows = sitekit.Project(page.Rows, keys...)
	}
	if convert, changed := searchValues[v.design]; changed {
		page.Rows = sitekit.Map(page.Rows, convert)
	}
	switch v.design {
	case newWrapper:
		hits := sitekit.Map(page.Rows, func(product row) row { return row{"type": "product", "document": product} })
		return row{"data": row{"hits": hits}, "meta": row{"page": page.Number, "pageSize": pageSize, "total": page.Total}}
	case pagesToCursors:
		return row{"results": page.Rows, "total": page.Total, "nextCursor": sitekit.Cursor(page.Next)}
	}
	return listing(page)
}

func (v visit) list(rows []row) {
	v.json(listing(sitekit.Paginate(rows, v.number("page"), pageSize)))
}

// listing is the usual shape of this site's paged answers.
func listing(page sitekit.Page) row {
	return row{"results": page.Rows, "page": page.Number, "pageSize": pageSize, "total": page.Total}
}

func (v visit) graphQL() {
	if v.design != restToGraphQL {
		v.noSuchAPI()
		return
	}
	variables := sitekit.Body(v.r).Object("variables")
	page := sitekit.Paginate(v.data.search(variables.Text("text")), sitekit.Position(variables.Text("after")), pageSize)
	v.json(row{"data": row{"products": row{
		"totalCount": page.Total,
		"nodes":      page.Rows,
		"pageInfo":   row{"hasNextPage": page.Next != 0, "endCursor": sitekit.Cursor(page.Number + 1)},
	}}})
}

func (v visit) productPage() {
	found := productBySKU(v.r.PathValue("sku"))
	switch {
	case len(found) == 0:
		v.noSuchPage()
	case v.design == apiToEmbedded:
		v.page("product", "Product", row{"Embedded": row{"product": found[0]}})
	default:
		v.page("product", "Product", nil)
	}
}

func (v visit) productAPI() {
	found := productBySKU(v.r.PathValue("sku"))
	if len(found) == 0 || v.design == apiToEmbedded {
		v.noSuchAPI()
		return
	}
	if v.design == renamedProduct {
		v.json(row{"item": found[0].Only(slices.Concat(searchKeys[renamedKeys], []string{"blurb=description"})...)})
		return
	}
	v.json(row{"product": found[0]})
}

func (v visit) storeList() row {
	region := v.arg("region")
	if region == "" {
		region = regions[0]
	}
	return row{"region": region, "stores": v.data.storesIn(region)}
}

func (v visit) storesPage() {
	data := row{"Regions": regions}
	if v.design != embeddedToAPI {
		data["Embedded"] = v.storeList()
	}
	v.page("stores", "Our stores", data)
}

func (v visit) storesAPI() {
	if v.design != embeddedToAPI {
		v.noSuchAPI()
		return
	}
	v.json(v.storeList())
}

func (v visit) configAPI() {
	flags := []row{{"name": "gift-wrap", "on": true}, {"name": "reviews", "on": false}}
	v.json(row{"currency": "EUR", "basketPollMs": 2000, "flags": flags})
}

// recommendationsAPI is a decoy: whatever the search, it holds the first lanterns.
func (v visit) recommendationsAPI() {
	picks := slices.Concat(v.data.search("lantern")[:3], v.data.search("kettle")[:1])
	if v.design == fieldGone || v.design == lookalikeField {
		picks = sitekit.Project(picks, searchKeys[fieldGone]...)
	}
	v.json(row{"recommendations": picks})
}
