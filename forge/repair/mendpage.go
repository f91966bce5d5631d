package repair

import (
	"fmt"
	"slices"
	"strings"

	"skillforge/forge"
	"skillforge/forge/drift"
	"skillforge/forge/propose"
	"skillforge/forge/value"
	"skillforge/internal/jsonv"
	"skillforge/internal/lazy"
	"skillforge/internal/terminal"
)

func squeezed(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

// names lists a known record's texts that no other has.
func (m *mender) names() map[*jsonv.Value][]string {
	counts, names := map[string]int{}, map[*jsonv.Value][]string{}
	for _, record := range m.known {
		for _, example := range m.examplesFrom(record, verbatim) {
			if name := squeezed(example.Value); len(name) >= 4 {
				counts[name]++
				names[record] = append(names[record], name)
			}
		}
	}
	for record, own := range names {
		names[record] = slices.DeleteFunc(own, func(name string) bool { return counts[name] > 1 })
	}
	return names
}

// shown lists the known records that the page displays, those with the most to show first.
func (m *mender) shown() drift.Records {
	page := squeezed(m.w.Recording.Text)
	points := map[*jsonv.Value]int{}
	for record, names := range m.names() {
		for _, name := range names {
			if strings.Contains(page, name) {
				points[record] += 10
			}
		}
		if points[record] > 0 {
			// A record is the better example the more different values it has.
			values := (&forge.Draft{Fields: m.examplesFrom(record, verbatim)}).ExampleValues()
			points[record] += 20 * len(slices.Compact(slices.Sorted(slices.Values(values))))
		}
	}
	shown := slices.DeleteFunc(slices.Clone(m.known), func(record *jsonv.Value) bool { return points[record] == 0 })
	slices.SortStableFunc(shown, func(a, b *jsonv.Value) int { return points[b] - points[a] })
	return shown
}

// showsKnown asks for more than the few records that a box of recommendations may hold.
func (m *mender) showsKnown() bool { return len(m.shown()) >= min(5, len(m.samples[0].Items)) }

var numberOnPage = lazy.Compile(`-?\d(?:[\d,]*\d)?(?:\.\d+)?`)

// asShown finds how the page writes each value: 1204.5 may be "1,204.50", and a date may be in words.
func asShown(recording *propose.Recording) func(*jsonv.Value) string {
	page := squeezed(recording.Text)
	spellings := numberOnPage.FindAllString(recording.Text, 5000)
	for piece := range strings.FieldsFuncSeq(recording.Text, func(r rune) bool { return r == '\n' || r == '\t' }) {
		if len(piece) <= 40 && len(spellings) < 7000 && strings.ContainsAny(piece, "0123456789") {
			spellings = append(spellings, strings.TrimSpace(piece))
		}
	}
	isFormatted := func(a, b string) bool {
		return value.NewExample(a, recording.Time()).Fit(jsonv.Str(b)) >= value.Formatted
	}
	return func(value *jsonv.Value) string {
		isNumber := numberOnPage.FindString(value.Text) == value.Text
		if slices.Contains(spellings, value.Text) || !isNumber && strings.Contains(page, squeezed(value.Text)) {
			return value.Text
		}
		for _, spelling := range spellings {
			if len(value.Text) <= 40 && (isFormatted(value.Text, spelling) || isFormatted(spelling, value.Text)) {
				return spelling
			}
		}
		if !isNumber && (strings.Contains(recording.Page.DOM, value.Text) || strings.HasPrefix(value.Text, "http")) {
			return value.Text
		}
		return ""
	}
}

// contradictions finds the fields whose values have changed in the source, while the page goes on showing the known ones.
// That is no new data: the place now means something else. It takes at least so many records.
func (m *mender) contradictions(pairs []drift.Pair, least int) (changes []drift.Change) {
	spell, shown := asShown(m.w.Recording), m.shown()
	isShown := func(value *jsonv.Value) bool { return value.IsScalar() && value.Text != "" && spell(value) != "" }
	for _, name := range m.old.FieldNames() {
		differing := slices.DeleteFunc(drift.Differing(pairs, name), func(p drift.Pair) bool {
			return len(p.Old.Get(name).Plain()) < 3 ||
				!slices.ContainsFunc(shown, func(record *jsonv.Value) bool { return record.JSON() == p.Old.JSON() })
		})
		differing = differing[:min(len(differing), 10)]
		stale := slices.DeleteFunc(slices.Clone(differing), func(p drift.Pair) bool {
			return !isShown(p.Old.Get(name)) || isShown(p.New.Get(name))
		})
		if len(stale) >= max(least, 1) && len(stale)*2 > len(differing) {
			now, was := terminal.Line(stale[0].New.Get(name).JSON(), 40), terminal.Line(stale[0].Old.Get(name).JSON(), 40)
			message := fmt.Sprintf("%s is now %s where the page still shows %s.", name, now, was)
			changes = append(changes, drift.Change{Kind: "meaning", Field: name, Message: message})
		}
	}
	return changes
}
