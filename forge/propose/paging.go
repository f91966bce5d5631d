package propose

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"skillforge/forge/lab"
	"skillforge/forge/paging"
	"skillforge/forge/recipe"
	"skillforge/internal/jsonv"
	"skillforge/internal/lazy"
)

// Names only suggest what to try. An experiment decides.
var (
	counterName = lazy.Compile(`^(?:p|pg|pn|paged?|page ?(?:no|num|number|index|idx)|(?:current|cur) page|current)$|` +
		`^(?:page )?(?:offset|ofs|start|skip|from|pos|position|start (?:index|at|row)|first result)$`)
	sizeName = lazy.Compile(`^(?:page )?(?:limit|size|count|per page|perpage|pagesize|max result|max|row|take|top|first|length|num|n|` +
		`(?:item|hit|result|row) per page)$`)
	cursorName = lazy.Compile(`next|cursor|after|continu|marker|bookmark|scroll|page token|paging|resum|^token$|last (?:id|key|evaluated)`)
	notCursor  = lazy.Compile(`prev|before|start cursor|^ha |^is |^has |more`)
	moreName   = lazy.Compile(`^(?:has )?(?:more|next)(?: (?:page|result|item|data))?$`)
	totalName  = lazy.Compile(`total|count|found|hit|match|^num`)
	notTotal   = lazy.Compile(`page|time|byte|unread`)
)

func named(pattern *lazy.Regexp, name string) bool {
	return pattern.MatchString(strings.Join(wordsOf(name), " "))
}

func isPagingName(name string) bool {
	return named(counterName, name) || named(sizeName, name)
}

// Sample is the first page of some records, with the data around them.
type Sample struct {
	Response *lab.Response
	// Data is nil for markup.
	Data *jsonv.Value
	Rows int
}

// envelope lists the values around the records. Headers are among them.
func (s Sample) envelope(a *recipe.Action) (values []paging.Around) {
	if s.Data != nil {
		records, _ := recipe.ParsePath(a.Records)
		// An object on the way to the records may have the same name as they do, as in $.data.data.
		isList := func(key string, node *jsonv.Value) bool {
			return key == records.LastKey() && (node.Kind == jsonv.Array || len(node.Items) > 1 && containerOf(node).isKeyed()) ||
				len(node.Items) > mostFields
		}
		if records.LastKey() != "" {
			for _, l := range plainLeaves(s.Data, isList) {
				if l.value.IsScalar() && l.cost < costDatum {
					at := recipe.Locator{Path: l.path.String()}
					values = append(values, paging.Around{Locator: at, Name: l.path.LastKey(), Value: l.value})
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Response.Headers)) {
		if !strings.HasPrefix(name, "access-control") && !strings.HasPrefix(name, "content-") && !strings.Contains(name, "ratelimit") {
			header, text := recipe.Locator{Header: name}, jsonv.Str(s.Response.Headers[name])
			values = append(values, paging.Around{Locator: header, Name: strings.TrimPrefix(name, "x-"), Value: text})
		}
	}
	return values
}

// Totals lists the numbers around the records that are named like a total, by their value.
func (s Sample) Totals(a *recipe.Action) (locators []recipe.Locator, counts []int) {
	around := s.envelope(a)
	// On a short list the page's own count equals the total, and then only the names tell them apart.
	saysTotal := func(v paging.Around) bool { return shareWord(v.Path+v.Header, "total") }
	slices.SortStableFunc(around, func(a, b paging.Around) int { return preferTrue(saysTotal(a), saysTotal(b)) })
	for _, v := range around {
		name := v.Name
		if name == "value" {
			name = v.Path
		}
		if count, err := strconv.Atoi(v.Value.Text); err == nil && named(totalName, name) && !named(notTotal, name) {
			locators, counts = append(locators, v.Locator), append(counts, count)
		}
	}
	if _, after, found := strings.Cut(s.Response.Headers["content-range"], "/"); found && isDigits(after) {
		count, _ := strconv.Atoi(after)
		locators, counts = append(locators, recipe.Locator{Header: "content-range", Pattern: `/(\d+)$`}), append(counts, count)
	}
	return locators, counts
}

// SaysMore reports whether the response has a flag or a cursor which says that more records follow.
func (s Sample) SaysMore(a *recipe.Action) bool {
	return slices.ContainsFunc(s.envelope(a), func(v paging.Around) bool { return named(moreName, v.Name) && v.Value.Text == "true" })
}

// PageSize is the number of records that the request asks for, or 0.
func PageSize(a *recipe.Action) int {
	if s, found := sizeSlot(edit(a.Main().Clone())); found {
		size, _ := strconv.Atoi(s.node.Text)
		return size
	}
	return 0
}

func sizeSlot(e *editor) (slot, bool) {
	for _, s := range e.slots() {
		if s.place != "path" && s.place != "headers" && named(sizeName, s.name) && isDigits(s.node.Text) && s.node.Text != "0" {
			return s, true
		}
	}
	return slot{}, false
}

// Resized asks for pages of another size.
func Resized(a *recipe.Action, size int) *recipe.Action {
	a = a.Clone()
	if s, found := sizeSlot(edit(a.Main())); found {
		s.node.Text = strconv.Itoa(size)
	}
	return a
}

// Of joins the sample to the action that fetched it, as a clue for the kinds of paging.
func (s Sample) Of(a *recipe.Action) paging.Data { return firstPage{a, s.envelope(a)} }

type firstPage struct {
	action *recipe.Action
	around []paging.Around
}

func (f firstPage) Around() []paging.Around { return f.around }

func (f firstPage) MoreFlag() string {
	for _, v := range f.around {
		if v.Value.Kind == jsonv.Bool && named(moreName, v.Name) {
			return v.Path
		}
	}
	return ""
}

func (f firstPage) CursorPlaces(v paging.Around) (places []paging.Place) {
	if !isCursorName(v.Name) {
		return nil
	}
	for _, name := range cursorParams(f.action, v.Name) {
		places = append(places, paging.Place{Action: withCursor(f.action, name), Initial: initialOf(f.action, name)})
	}
	return places
}

func (f firstPage) NewPlace(name string) *paging.Place {
	// A GraphQL document takes only the variables that it declares.
	if initialOf(f.action, name) != "" || edit(f.action.Main().Clone()).graphQL() != "" {
		return nil
	}
	return &paging.Place{Action: withCursor(f.action, name)}
}

// largestCounter tells a position from a time or an id.
const largestCounter = 1e6

func (f firstPage) Counters() (counters []paging.Place) {
	a := f.action
	for _, s := range edit(a.Main().Clone()).slots() {
		number, err := strconv.Atoi(s.node.Text)
		isNamed := named(counterName, s.name)
		if err != nil || !isNamed || number >= largestCounter || s.place == "headers" || s.place == "path" && s.name != "page" {
			continue
		}
		counted := a.Clone()
		e := edit(counted.Main())
		for _, own := range e.slots() {
			if own.trail == s.trail {
				own.fillCursor()
			}
		}
		e.close()
		counters = append(counters, paging.Place{Action: counted, Initial: strconv.Itoa(number)})
	}
	return counters
}

// isCursorName reports whether a value around the records is named like the cursor of the next page.
func isCursorName(name string) bool { return named(cursorName, name) && !named(notCursor, name) }

func (s slot) fillCursor() {
	var filters []string
	if s.isJSON && s.node.Kind == jsonv.String && isDigits(s.node.Text) {
		filters = []string{"string"}
	}
	*s.node = *jsonv.Str(recipe.Placeholder(recipe.Cursor, filters...))
}

// initialOf is the JSON of what the first request sends under a name.
func initialOf(a *recipe.Action, name string) string {
	for _, s := range edit(a.Main().Clone()).slots() {
		if s.name == name && s.place != "path" {
			return s.node.JSON()
		}
	}
	return ""
}

var graphQLVariable = lazy.Compile(`\$(\w+)\s*:`)

// cursorParams lists the names under which a request may take the cursor that the response calls key.
func cursorParams(a *recipe.Action, key string) []string {
	e := edit(a.Main().Clone())
	var names []string
	for _, s := range e.slots() {
		if _, isLiteral := s.literal(); isLiteral && s.place != "path" && s.place != "headers" && named(cursorName, s.name) {
			names = append(names, s.name)
		}
	}
	document := e.graphQL()
	for _, match := range graphQLVariable.FindAllStringSubmatch(document, -1) {
		if named(cursorName, match[1]) {
			names = append(names, match[1])
		}
	}
	if document == "" {
		bare := strings.TrimLeft(regexp.MustCompile(`(?i)^(?:next|end)`).ReplaceAllString(key, ""), "_-")
		if bare != "" {
			names = append(names, strings.ToLower(bare[:1])+bare[1:])
		}
		names = append(names, key, "cursor", "after", "page_token")
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool { defer func() { seen[name] = true }(); return seen[name] })
}

// withCursor puts the cursor under a name: where the request has it, or else beside its page size or its other variables.
func withCursor(a *recipe.Action, name string) *recipe.Action {
	a = a.Clone()
	e := edit(a.Main())
	defer e.close()
	var holder *jsonv.Value
	for _, s := range e.slots() {
		if s.name == name && s.place != "path" && s.place != "headers" {
			s.fillCursor()
			return a
		}
	}
	if s, found := sizeSlot(e); found && s.parent.Kind == jsonv.Object {
		holder = s.parent
	}
	if variables := cmp.Or(e.JSON.Get("variables"), e.Query.Get("variables").Get(recipe.WrapJSON)); variables != nil && holder == nil {
		holder = variables
	}
	if holder = cmp.Or(holder, e.JSON, e.Form); holder == nil || holder.Kind != jsonv.Object {
		e.Query = cmp.Or(e.Query, jsonv.NewObject())
		holder = e.Query
	}
	holder.Set(name, jsonv.Str(recipe.Placeholder(recipe.Cursor)))
	return a
}
