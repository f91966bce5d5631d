package demo

import (
	"fmt"
	"slices"
	"strings"

	"skillforge/internal/demo/sitekit"
	"skillforge/internal/lazy"
)

// Redesign is a change to the site under a skill that was forged before it.
type Redesign struct {
	Name string
	// Task is the ID of the task that it affects.
	Task string
	// Mendable says whether the site still shows every field of that task.
	Mendable bool
	Summary  string
}

const (
	renamedKeys       = "renamed-keys"
	newWrapper        = "new-wrapper"
	movedEndpoint     = "moved-endpoint"
	renamedParameter  = "renamed-parameter"
	pagesToCursors    = "pages-to-cursors"
	restToGraphQL     = "rest-to-graphql"
	apiToHTML         = "api-to-html"
	swappedFields     = "swapped-fields"
	fieldGone         = "field-gone"
	apiToEmbedded     = "api-to-embedded"
	embeddedToAPI     = "embedded-to-api"
	htmlToAPI         = "html-to-api"
	hashedClasses     = "hashed-classes"
	tableToCards      = "table-to-cards"
	reorderedColumns  = "reordered-columns"
	articleLayout     = "article-layout"
	pricesInCents     = "prices-in-cents"
	nestedValues      = "nested-values"
	requiredParameter = "required-parameter"
	reusedKey         = "reused-key"
	lookalikeField    = "lookalike-field"
	rewordedSearch    = "reworded-search"
	postedTuples      = "posted-tuples"
	renamedProduct    = "renamed-product"
	renamedPager      = "renamed-pager"
	renamedHeadings   = "renamed-headings"
	machineDates      = "machine-dates"
	columnGone        = "column-gone"
	renamedToken      = "renamed-token"
	movedChoices      = "moved-choices"
	wrappedDeals      = "wrapped-deals"
)

// Redesigns lists what [Site.Redesign] accepts.
func Redesigns() []Redesign {
	return []Redesign{
		{renamedKeys, "shop-search", true, "The search API gives its fields new names."},
		{newWrapper, "shop-search", true, "The search API nests its list, and each record in it."},
		{movedEndpoint, "shop-search", true, "The search API has a new path, and the old one is gone."},
		{renamedParameter, "shop-search", true, "The search API ignores its old parameter and returns everything."},
		{pagesToCursors, "shop-search", true, "The search API takes a cursor and ignores page numbers."},
		{restToGraphQL, "shop-search", true, "Search moves to GraphQL."},
		{apiToHTML, "shop-search", true, "The server renders search results, and the API is gone."},
		{swappedFields, "shop-search", true, "The keys for maker and origin hold each other's values."},
		{fieldGone, "shop-search", false, "Search no longer gives the maker."},
		{apiToEmbedded, "shop-product", true, "A product comes inside its page, and the API is gone."},
		{embeddedToAPI, "shop-stores", true, "Stores come from an API instead of the page."},
		{htmlToAPI, "journal-list", true, "A script draws the journal from an API."},
		{hashedClasses, "journal-list", true, "Every class name becomes a hash."},
		{tableToCards, "journal-list", true, "The journal's table becomes cards."},
		{reorderedColumns, "journal-list", true, "The journal's columns change places."},
		{articleLayout, "journal-article", true, "Articles get other elements and classes."},
		{pricesInCents, "shop-search", true, "The search API gives prices in cents, under the same key."},
		{nestedValues, "shop-search", true, "The maker becomes an object, and the price a string inside one."},
		{requiredParameter, "shop-search", true, "The search API returns nothing without its new parameter."},
		{reusedKey, "shop-search", true, "The key price holds the price with tax, and the shown price has a new key."},
		{lookalikeField, "shop-search", false, "The maker is gone, and a supplier with similar names stands in its place."},
		{rewordedSearch, "shop-search", true, "The search box has another label, and the API another path."},
		{postedTuples, "shop-search", true, "Search takes an offset in a POST, and returns longer pages of rows without keys."},
		{renamedProduct, "shop-product", true, "The product API gives its fields new names."},
		{renamedPager, "journal-list", true, "The journal's link to the next page gets another label, element and parameter."},
		{renamedHeadings, "journal-list", true, "The journal's columns get other headings."},
		{machineDates, "journal-list", true, "A script draws the journal from an API that spells dates in another way."},
		{columnGone, "journal-list", false, "The journal no longer names the author."},
		{renamedToken, "shop-orders", true, "The orders API wants its CSRF token in another header."},
		{movedChoices, "shop-maker", true, "The list of makers and the catalogue have new paths."},
		{wrappedDeals, "shop-deals", true, "The signed deals API gives its list another name."},
	}
}

// Redesign switches the running site to one of [Redesigns], at the same page
// addresses. The name "" brings back the original.
func (s *Site) Redesign(name string) error {
	names := []string{}
	for _, redesign := range Redesigns() {
		names = append(names, redesign.Name)
	}
	if name != "" && !slices.Contains(names, name) {
		return fmt.Errorf("no redesign is called %q; choose one of %s", name, strings.Join(names, ", "))
	}
	s.change(func(now *state) { now.design = name })
	return nil
}

var classAttribute = lazy.Compile(`class="[^"]*"`)

func hashClasses(page string) string {
	return classAttribute.ReplaceAllStringFunc(page, func(attribute string) string {
		return `class="css-` + sitekit.Digest(attribute)[:6] + `"`
	})
}
