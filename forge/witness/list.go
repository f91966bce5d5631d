package witness

import (
	"cmp"
	"maps"
	"slices"

	"skillforge/internal/jsonv"
)

// mostPlaced bounds the work on a very long list, since each record is looked for in the whole page.
const mostPlaced = 400

// longestUnit is how much text, such as " comments", may share an element with a number that marks a record.
const longestUnit = 12

// List is some records, each with the part of the page that shows it.
type List struct {
	page    *Page
	records []*jsonv.Value
	// regions are by record, and nil for one that the page does not show.
	regions []*box
	placed  int
	// example is the index of the author's record, and habits say where its fields stand.
	example int
	habits  map[string]*habit
	// sightings counts the places in the example's region that show each of its values.
	sightings map[string]int
}

// Place finds records on the page. example is the index of the author's record, and typed has its values as the
// author read them, which the source may spell otherwise.
func (p *Page) Place(records []*jsonv.Value, example int, typed map[string]string) *List {
	l := &List{
		page:      p,
		records:   records,
		regions:   make([]*box, len(records)),
		example:   example,
		habits:    map[string]*habit{},
		sightings: map[string]int{},
	}
	if len(records) == 0 {
		return l
	}
	var anchors []*box
	for _, field := range records[example].Keys {
		if found := p.anchorsBy(field, records[:min(len(records), mostPlaced)]); worth(found) > worth(anchors) {
			anchors = found
		}
	}
	l.widen(anchors)
	for _, field := range records[example].Keys {
		text := cmp.Or(typed[field], records[example].Get(field).Plain())
		if region := l.regions[example]; region != nil {
			places := p.find(text, region.span)
			if l.sightings[field] = len(places); len(places) == 1 {
				l.habits[field] = l.habitAt(places[0], text)
			}
		}
	}
	return l
}

// Placed counts the records that were found on the page.
func (l *List) Placed() int { return l.placed }

// IsPlaced reports whether a record was found on the page.
func (l *List) IsPlaced(record int) bool { return l.regions[record] != nil }

// ShowsTwice reports whether the example's value for a field stands in more than one place of its record.
func (l *List) ShowsTwice(field string) bool { return l.sightings[field] > 1 }

// worth prefers the field that finds the most records, and then the one with the most text, which is least likely a chance.
func worth(anchors []*box) (sum int) {
	const found, longest = 1000, 40
	for _, anchor := range anchors {
		if anchor != nil {
			sum += found + min(anchor.size(), longest)
		}
	}
	return sum
}

// anchorsBy finds, for each record, the element that shows one of its fields. A value may stand in several places,
// such as a side bar: the list is where most records have theirs in elements of one kind.
func (p *Page) anchorsBy(field string, records []*jsonv.Value) []*box {
	byTrail, seen := map[string][]*box{}, map[string]bool{}
	taken := map[*box]bool{}
	for i, record := range records {
		v := record.Get(field)
		if !v.IsScalar() {
			continue
		}
		seen[v.Text] = true
		places := p.find(v.Text, p.body.span)
		// "Lamp" belongs to the text that says just that, not to "Lamp oil". Equal values take their texts in order.
		slices.SortStableFunc(places, func(a, b span) int { return p.around(a).size() - p.around(b).size() })
		for _, place := range places {
			holder := p.holderOf(place)
			// The numbers of later pages' records are found by chance inside this page's titles.
			if v.Kind == jsonv.Number && holder.size() > len(v.Text)+longestUnit {
				continue
			}
			trail := holder.trail(nil)
			if byTrail[trail] == nil {
				byTrail[trail] = make([]*box, len(records))
			}
			if byTrail[trail][i] == nil && !taken[holder] {
				byTrail[trail][i], taken[holder] = holder, true
			}
		}
	}
	// A field in which most records agree cannot tell them apart.
	if len(seen)*2 <= len(records) || len(byTrail) == 0 {
		return nil
	}
	trails := slices.Sorted(maps.Keys(byTrail))
	return byTrail[slices.MaxFunc(trails, func(a, b string) int { return worth(byTrail[a]) - worth(byTrail[b]) })]
}

// widen turns anchors into regions: the largest elements, all at one depth, of which none holds two records.
func (l *List) widen(anchors []*box) {
	found := slices.DeleteFunc(slices.Clone(anchors), func(b *box) bool { return b == nil })
	slices.SortFunc(found, func(a, b *box) int { return a.start - b.start })
	depth := 0
	for i := 1; i < len(found); i++ {
		for found[i-1].above(depth) == found[i].above(depth) {
			depth++
		}
	}
	for i, anchor := range anchors {
		if anchor != nil {
			l.regions[i] = anchor.above(depth)
		}
	}
	l.placed = len(found)
}
