package propose

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"skillforge/internal/jsonv"
)

// shortestTelling is the length from which a value alone, under another name, shows where it came from.
const shortestTelling = 4

// origin is a part of a store that a member was made from, and what the page did to it on the way.
type origin struct {
	*store
	part       storedPart
	as, ticked string
}

// isEmpty reports whether a value is what an untouched control has, which many other values are too.
func isEmpty(v *jsonv.Value) bool { return v.IsBlank() || v.Text == "false" || v.Text == "0" }

func isEqual(a, b *jsonv.Value) bool {
	switch {
	case a.Kind != b.Kind || len(a.Items) != len(b.Items):
		return false
	case a.Kind == jsonv.Object:
		return !slices.ContainsFunc(a.Keys, func(key string) bool { return b.Get(key) == nil || !isEqual(a.Get(key), b.Get(key)) })
	case a.Kind == jsonv.Array:
		return slices.EqualFunc(a.Items, b.Items, isEqual)
	}
	return isSameText(a.Text, b.Text, a.Kind == jsonv.Number)
}

// isSameText allows for what a browser does to line ends, and for another layout of JSON in a text.
func isSameText(a, b string, areNumbers bool) bool {
	if areNumbers {
		first, firstErr := strconv.ParseFloat(a, 64)
		second, secondErr := strconv.ParseFloat(b, 64)
		return firstErr == nil && secondErr == nil && first == second
	}
	if inner, err := jsonv.Parse([]byte(a)); err == nil && len(inner.Items) > 0 && inner.JSON() == b {
		return true
	}
	return strings.ReplaceAll(a, "\r", "") == strings.ReplaceAll(b, "\r", "")
}

// made reports whether a page could have made a member's value from this part, and notes how.
func (o *origin) made(m member) bool {
	stored, sent := o.part.value, m.sent()
	isCheckbox := o.part.control != nil && o.part.control.Type == "checkbox"
	switch {
	case stored.Kind == jsonv.Array && !m.isJSON && sent.Kind != jsonv.Array:
		// A form repeats a name for each item of a list. With one item and a plain name, the page may as well join them.
		return strings.HasSuffix(m.name(), "[]") && len(stored.Items) == 1 && stored.Items[0].Text == sent.Text
	case isEqual(stored, sent):
	case stored.Kind >= jsonv.Array || sent.Kind >= jsonv.Array:
		return false
	case isCheckbox && sent.Kind == jsonv.Bool:
		o.as = "boolean"
		return (sent.Text == "true") == (stored.Kind != jsonv.Null)
	case sent.Kind == jsonv.String && stored.Text == "true" && slices.Contains([]string{"on", "1", "yes"}, sent.Text):
		o.ticked = sent.Text
	case sent.Kind == jsonv.String:
		o.as = "text"
		return isSameText(stored.Text, sent.Text, stored.Kind == jsonv.Number)
	default:
		o.as = "number"
		isBlankBox := sent.Kind == jsonv.Null && stored.Text == "" && o.part.control != nil && o.part.control.Type == "number"
		return isBlankBox || sent.Kind == jsonv.Number && isSameText(stored.Text, sent.Text, true)
	}
	if o.form == nil && !m.isJSON && stored.Kind == jsonv.String {
		// Another record may have a null here, which a form sends as nothing.
		o.as = "text"
	}
	return true
}

// levels spells a name in one way, whether it is user[first_name] or user.firstName.
func levels(keys []string) (folded []string) {
	for _, level := range strings.FieldsFunc(strings.Join(keys, "."), func(r rune) bool { return strings.ContainsRune("[].", r) }) {
		folded = append(folded, strings.ReplaceAll(snakeCase(level), "_", ""))
	}
	return folded
}

// named lists the parts that have a member's name, those with the most levels in common first.
func (s *store) named(m member) []storedPart {
	own := levels(m.keys)
	common := func(part storedPart) (count int) {
		other := levels(part.keys)
		for count < min(len(own), len(other)) && own[len(own)-1-count] == other[len(other)-1-count] {
			count++
		}
		return count
	}
	parts := slices.DeleteFunc(slices.Clone(s.parts), func(part storedPart) bool { return common(part) == 0 })
	slices.SortStableFunc(parts, func(a, b storedPart) int { return cmp.Or(common(b)-common(a), len(a.keys)-len(b.keys)) })
	return parts
}

// byName finds a member's value under its own name. Only the nearest name counts: another's value is equal by chance.
func (s *store) byName(m member) *origin {
	if parts := s.named(m); len(parts) > 0 {
		if o := (&origin{store: s, part: parts[0]}); o.made(m) {
			return o
		}
	}
	return nil
}

// byValue finds a value that the page sends under another name, if just one part can be meant.
func (s *store) byValue(m member) *origin {
	var alike, others []*origin
	sent := m.sent()
	for _, part := range s.parts[1:] {
		o := &origin{store: s, part: part}
		switch {
		case !o.made(m):
		case shareWord(strings.Join(part.keys, " "), m.name()):
			alike = append(alike, o)
		case len(sent.Plain()) >= shortestTelling && sent.Kind != jsonv.Bool && !isEmpty(sent):
			others = append(others, o)
		}
	}
	if len(alike) == 0 {
		alike = others
	}
	if len(alike) != 1 {
		return nil
	}
	return alike[0]
}
