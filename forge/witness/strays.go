package witness

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"skillforge/internal/jsonv"
	"skillforge/internal/lazy"
)

// Stray is a row that is built like the records, and is none of them.
type Stray struct {
	Text string
	// Name is its longest value, by which it can be looked for in a response.
	Name string
	// Selector finds it and the rows like it.
	Selector string
}

// CanFindStrays reports whether the records' rows are known, so that any other row is a stray.
func (l *List) CanFindStrays() bool {
	return l.placed > 1 && len(l.records) <= mostPlaced && l.regions[l.example] != nil
}

// Strays lists the rows that stand among the records, or in a list styled as theirs is, and look like them: they have
// a text wherever the example has a value, or else dates and codes of the same forms.
func (l *List) Strays() (strays []Stray) {
	if !l.CanFindStrays() {
		return nil
	}
	model := l.regions[l.example]
	isRegion, holdsRegions := map[*box]bool{}, map[*box]bool{}
	fewestNumbers := l.numbersInValues()
	for _, region := range l.regions {
		if region != nil {
			isRegion[region], holdsRegions[region.parent] = true, true
			fewestNumbers = min(fewestNumbers, numbersIn(l.page.shown(region.span)))
		}
	}
	for _, row := range l.page.body.below(model.trail(nil)) {
		isHeading := row.tag == "tr" && row.parent.children[0] == row && !l.StartsWithARecord()
		isInList := holdsRegions[row.parent] || row.parent.isStyledAs(model.parent, 0)
		if isRegion[row] || isHeading || !isInList || l.isRecord(row) {
			continue
		}
		name := l.longestValueIn(row)
		if name == "" && holdsRegions[row.parent] {
			name = l.longestFormIn(row)
		}
		if text := l.page.shown(row.span); name != "" && numbersIn(text) >= fewestNumbers {
			strays = append(strays, Stray{text, name, selectorOf(row)})
		}
	}
	return strays
}

// StartsWithARecord reports whether the records are in a table whose first row is one of them, and not its headings.
// Headings that are not marked as such are told by their lack of the digits that the example has.
func (l *List) StartsWithARecord() bool {
	if l.placed < 2 || l.regions[l.example] == nil || l.regions[l.example].tag != "tr" {
		return false
	}
	model := l.regions[l.example]
	rows := slices.Concat(model.above(model.depth-2).below("/thead/tr"), model.parent.children)
	hasDigits := slices.ContainsFunc(slices.Collect(maps.Values(l.habits)), func(h *habit) bool { return h.hasDigit })
	return hasDigits && l.longestValueIn(rows[0]) != ""
}

// isRecord reports whether a row shows a record after all: one whose anchor was not found, or one shown twice.
func (l *List) isRecord(row *box) bool {
	for _, record := range l.records {
		shown, lacking := 0, 0
		for i, field := range record.Keys {
			if v := record.Items[i]; l.habits[field] != nil && v.IsScalar() && len(l.page.find(v.Text, row.span)) > 0 {
				shown++
			} else if l.habits[field] != nil && !v.IsBlank() && l.isVerbatim(field) {
				lacking++
			}
		}
		if shown > 0 && lacking == 0 {
			return true
		}
	}
	return false
}

// isVerbatim reports whether the page spells a field as its source does.
func (l *List) isVerbatim(field string) bool {
	return len(l.page.find(l.records[l.example].Get(field).Plain(), l.regions[l.example].span)) > 0
}

// longestValueIn returns nothing for a row that lacks a fitting text in the place of one of the fields.
func (l *List) longestValueIn(row *box) (longest string) {
	for _, field := range l.records[l.example].Keys {
		h := l.habits[field]
		if h == nil {
			continue
		}
		place := h.placeIn(row)
		if place == nil {
			return ""
		}
		text := l.page.shown(place.span)
		if !hasWords(text) || h.hasDigit && !hasDigit(text) {
			return ""
		}
		if len(text) > len(longest) {
			longest = text
		}
	}
	return longest
}

var (
	digits       = lazy.Compile(`\d+`)
	wordOrNumber = lazy.Compile(`\pL+|\d+|.`)
)

func numbersIn(text string) int { return len(digits.FindAllString(text, -1)) }

// formOf describes a value by its numbers, words and marks. It is nil unless several numbers make that telling.
func formOf(text string) *regexp.Regexp {
	const mostTokens = 12
	if numbersIn(text) < 2 || len(wordOrNumber.FindAllString(text, -1)) > mostTokens {
		return nil
	}
	return regexp.MustCompile(wordOrNumber.ReplaceAllStringFunc(text, func(token string) string {
		if hasDigit(token) {
			return `\d+`
		} else if hasWords(token) {
			return `\p{L}+`
		}
		return regexp.QuoteMeta(token)
	}))
}

// longestFormIn is for a row that was typed by hand, in markup of its own. It returns nothing unless the row has a
// value of each form, and so much else that it is no heading.
func (l *List) longestFormIn(row *box) (longest string) {
	text := l.page.shown(row.span)
	for _, h := range l.habits {
		if h.form == nil {
			continue
		}
		found := h.form.FindString(text)
		if found == "" {
			return ""
		}
		if len(found) > len(longest) {
			longest = found
		}
	}
	isShorter := func(region *box) bool { return region != nil && region.size() <= 2*row.size() }
	if len(text) < 2*len(longest) || !slices.ContainsFunc(l.regions, isShorter) {
		return ""
	}
	return longest
}

// numbersInValues counts the numbers in those of the example's values that the page shows.
func (l *List) numbersInValues() (count int) {
	for field := range l.habits {
		count += numbersIn(l.records[l.example].Get(field).Plain())
	}
	return count
}

var plainClass = lazy.Compile(`^[A-Za-z][\w-]*$`)

// selectorOf names a row by its own classes and those of the two elements around it.
func selectorOf(row *box) string {
	var steps []string
	for b := row; b.parent != nil && len(steps) < 3; b = b.parent {
		classes := slices.DeleteFunc(slices.Clone(b.classes), func(class string) bool { return !plainClass.MatchString(class) })
		steps = append(steps, strings.Join(append([]string{b.tag}, classes...), "."))
	}
	slices.Reverse(steps)
	return strings.Join(steps, " > ")
}

// SecondRecord is for a list of which only the example was read. It finds a date or a code like the example's, set
// in the same way, where the page has several more of them.
func (l *List) SecondRecord() (text string) {
	for _, v := range l.records[l.example].Items {
		form, places := formOf(v.Plain()), l.page.find(v.Plain(), l.page.body.span)
		if form == nil || len(places) == 0 {
			continue
		}
		holder := l.page.holderOf(places[0])
		others := slices.DeleteFunc(l.page.body.below(holder.trail(nil)), func(b *box) bool {
			shown := form.FindString(l.page.shown(b.span))
			return b.parent == holder.parent || !b.isStyledAs(holder, 0) || shown == "" || shown == v.Plain()
		})
		if len(others) >= fewestRows {
			return l.page.shown(others[0].span)
		}
	}
	return ""
}

// Withheld finds one of a few records that the page leaves out, as a script hides a system's own entry. isSure means that
// it stands among those that are shown. At their end, or where the page sorts them itself, it may be on a second page.
func (l *List) Withheld() (record *jsonv.Value, isSure bool) {
	const fewestShownForEach = 4
	if !l.CanFindStrays() || (len(l.records)-l.placed)*fewestShownForEach > l.placed {
		return nil, false
	}
	shown := slices.DeleteFunc(slices.Clone(l.regions), func(region *box) bool { return region == nil })
	isInOrder := slices.IsSortedFunc(shown, func(a, b *box) int { return a.start - b.start })
	for i, region := range l.regions {
		if region == nil && !l.showsAnyOf(i) {
			return l.records[i], isInOrder && i < slices.Index(l.regions, shown[len(shown)-1])
		}
	}
	return nil, false
}

// showsAnyOf reports whether the page has even the start of a value that only this record has, or it has no such value.
func (l *List) showsAnyOf(record int) bool {
	const start = 12
	own := slices.DeleteFunc(slices.Clone(l.records[record].Keys), func(field string) bool {
		v := l.records[record].Get(field)
		isShared := func(other *jsonv.Value) bool {
			return other != l.records[record] && other.Get(field).Plain() == v.Plain()
		}
		return v.Kind != jsonv.String || v.IsBlank() || !l.isVerbatim(field) || slices.ContainsFunc(l.records, isShared)
	})
	return len(own) == 0 || slices.ContainsFunc(own, func(field string) bool {
		text := []rune(squeezed(l.records[record].Get(field).Text))
		return strings.Contains(l.page.text, string(text[:min(len(text), start)]))
	})
}
