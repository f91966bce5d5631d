package demo

import (
	"fmt"
	"strings"
	"sync"

	"skillforge/internal/demo/sitekit"
)

type row = sitekit.Row

// edition says how much of the data is new. A record depends on its number alone.
type edition int

const (
	original edition = iota
	partlyNew
	allNew
)

// newNumbers is where the numbers of new records start.
const newNumbers = 500

func (e edition) rows(count int, record func(n int) row) []row {
	if e != original {
		count += count / 10
	}
	return sitekit.Generate(count, func(n int) row {
		if e == allNew || e == partlyNew && n%4 == 3 {
			n += newNumbers
		}
		return record(n)
	})
}

func (e edition) products() []row { return e.rows(140, product) }
func (e edition) stores() []row   { return e.rows(36, store) }
func (e edition) posts() []row    { return e.rows(66, post) }

// Records that have left the lists keep their own pages.
var (
	everyProduct = sync.OnceValue(func() []row { return sitekit.Generate(2*newNumbers, product) })
	everyPost    = sync.OnceValue(func() []row { return sitekit.Generate(2*newNumbers, post) })
)

var (
	categories = []string{"Deck", "Cabin", "Safety & rescue", "Navigation"}
	makers     = []string{
		"Bjørnsen Marine",
		"Gale & Daughters",
		"O'Dowd Brass",
		"海風工房",
		"Atelier Lumière",
		"",
		"Kuźnia Wisła",
		"Northlight",
		"Pérez Náutica",
	}
	regions = []string{"north", "south", "islands"}
)

func product(n int) row {
	kind := sitekit.Pick(n, "Lantern", "Compass", "Rope", "Anchor", "Kettle")
	style := sitekit.Pick(n, "Storm", "Skipper's", "Brass & Oak", "Fjørd", "Harbour", "Côte", "北斗")
	return row{
		"sku":      fmt.Sprintf("TT-%d", 1000+7*n),
		"name":     fmt.Sprintf("%s %s %d", style, kind, 100+n),
		"maker":    sitekit.Pick(n, makers...),
		"origin":   sitekit.Town(n),
		"category": sitekit.Pick(n, categories...),
		"price":    sitekit.Amount(float64(1450+n*3785%140000) / 100),
		"stock":    (n*37 + 12) % 240,
		"description": fmt.Sprintf("A %s for %s, tested over %d days at sea.",
			strings.ToLower(kind), sitekit.Pick(n, "small boats", "long passages", "cold & wet nights"), 20+n),
	}
}

func store(n int) row {
	return row{
		"id":      300 + n,
		"name":    fmt.Sprintf("%s No. %d", sitekit.Pick(n, "Old Quay", "Fisherman's Wharf", "Môle Nord", "Rope & Sail Yard"), n+1),
		"town":    sitekit.Town(n),
		"manager": sitekit.Pick(n, sitekit.Person(n), sitekit.Person(n), sitekit.Person(n), sitekit.Person(n), ""),
		"phone":   fmt.Sprintf("555-%04d", 100+3*n),
		"region":  sitekit.Pick(n, regions...),
	}
}

func post(n int) row {
	subject := sitekit.Pick(n, "knots", "tides", "varnish")
	opening := sitekit.Pick(n,
		"A beginner's guide to", "Notes on", "Myths & facts about", "Ålesund's way with", "What winter taught us about")
	return row{
		"slug":   fmt.Sprintf("%s-%d", subject, n+1),
		"title":  fmt.Sprintf("%s %s, part %d", opening, subject, n+1),
		"author": sitekit.Person(n),
		"topic":  sitekit.Pick(n, "Seamanship", "Care & repair", "Voyages", ""),
		"date":   sitekit.Day(700 - n).String(),
		"lead":   fmt.Sprintf("We spent %d days in %s learning about %s from people who depend on them.", n+3, sitekit.Town(n), subject),
		"advice": fmt.Sprintf("Practise for %d minutes before you leave the quay.", n+10),
		"code":   fmt.Sprintf("logbook add --topic %s --entry %d", subject, n+1),
		"ending": fmt.Sprintf("%s has the last word: check it %d times, then once more.", sitekit.Person(n+3), n+2),
	}
}
