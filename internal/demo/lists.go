package demo

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"skillforge/internal/demo/sitekit"
)

func (e edition) deals(query string) []row {
	return sitekit.Search(summaries(e.products()[40:]), "name", query)
}

func (e edition) clearance() []row { return summaries(e.products()[110:]) }

func (e edition) productsWith(key string) func(value string) []row {
	return func(value string) []row { return summaries(sitekit.Where(e.products(), key, value)) }
}

func (v visit) dealsAPI() {
	signed := strings.Join([]string{"tern", v.arg("q"), v.arg("page"), v.arg("ts")}, "\n")
	if v.arg("sig") != sitekit.Digest(signed) {
		sitekit.Fail(v.w, http.StatusForbidden, "bad signature")
		return
	}
	answer := listing(sitekit.Paginate(v.data.deals(v.arg("q")), v.number("page"), pageSize))
	if v.design == wrappedDeals {
		answer = answer.Only("offers=results", "page", "pageSize", "total")
	}
	v.json(answer)
}

func (v visit) clearanceAPI() { v.list(v.data.clearance()) }

func (v visit) departmentsPage() { v.page("departments", "Departments", row{"Categories": categories}) }

// refusedVersion answers a request to the version of the catalogue that the design lacks, and says whether it did.
func (v visit) refusedVersion() bool {
	isRefused := strings.Contains(v.r.URL.Path, "/v2/") != (v.design == movedChoices)
	if isRefused {
		v.noSuchAPI()
	}
	return isRefused
}

func (v visit) makersAPI() {
	if v.refusedVersion() {
		return
	}
	options := []row{}
	for _, name := range makers {
		if name != "" {
			options = append(options, row{"name": name, "products": len(v.data.productsWith("maker")(name))})
		}
	}
	v.json(row{"makers": options})
}

func (v visit) catalogueAPI() {
	if v.refusedVersion() {
		return
	}
	products := v.data.products()
	for _, key := range []string{"category", "maker"} {
		if value := v.arg(key); value != "" {
			products = sitekit.Where(products, key, value)
		}
	}
	v.list(summaries(products))
}

// BulkStation is the argument for which the task tide-readings has BulkCount
// records, with the ids R-000001 and up. The task's own runs are small.
const (
	BulkStation = "Tromsø"
	BulkCount   = 100_000
)

const readingsPerPage = 250

var readingCounts = map[string]int{BulkStation: BulkCount, "Cork": 620, "横浜": 510}

// readings makes only the rows asked for, so that the big station takes no memory.
func (e edition) readings(station string, offset, size int) []row {
	start := time.Date(2023+int(e), 1, 1, 0, 0, 0, 0, time.UTC)
	return sitekit.Generate(max(0, min(size, readingCounts[station]-offset)), func(i int) row {
		n := offset + i
		return row{
			"id":     fmt.Sprintf("R-%06d", n+1),
			"time":   start.Add(time.Duration(n) * 10 * time.Minute).Format("2006-01-02 15:04"),
			"height": sitekit.Amount(float64((n*17+len(station)*31)%480+5) / 100),
			"note":   sitekit.Pick(n, "", "calm", `swell, "heavy"`, "=gauge reset", "", "凪"),
		}
	})
}

func (e edition) allReadings(station string) []row { return e.readings(station, 0, BulkCount) }

func (v visit) tidesPage() {
	station := v.arg("station")
	if station == "" {
		station = BulkStation
	}
	v.page("tides", "Tide gauges", row{"Station": station})
}

func (v visit) tidesAPI() {
	station, page := v.arg("station"), min(max(v.number("page"), 1), BulkCount)
	readings := v.data.readings(station, (page-1)*readingsPerPage, readingsPerPage)
	v.json(row{"results": readings, "page": page, "pageSize": readingsPerPage, "total": readingCounts[station]})
}
