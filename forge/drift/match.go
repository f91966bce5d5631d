package drift

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"skillforge/forge/recipe"
	"skillforge/internal/jsonv"
	"skillforge/internal/lazy"
)

// Table is every value that could be read from a source's records. Rows are keyed by the columns' names.
type Table struct {
	Columns []recipe.Field
	Rows    Records
}

// Match gives each of an action's fields a column.
type Match struct {
	// Fields keep their names and types, and have the columns' locators.
	Fields []recipe.Field
	// Missing names the fields that no column fits.
	Missing []string
	// Doubts name choices that the evidence does not settle.
	Doubts []string
	// Known counts the known records among the rows. With none, the match is by structure and pattern alone.
	Known int
}

// option is the case for reading one field from one column.
type option struct {
	field, column recipe.Field
	// agreement is the share of the known records in which the column has the field's value.
	agreement float64
	points    float64
}

var wordBreak = lazy.Compile(`(\p{Ll})(\p{Lu})`)

// cue is what the site calls a value.
func cue(l recipe.Locator) []string {
	if path, err := recipe.ParsePath(l.Path); err == nil && l.Path != "" {
		l.Path = path.LastKey()
	}
	_, classes, _ := strings.Cut(strings.ReplaceAll(l.CSS, "[", "."), ".")
	return wordsOf(wordBreak.ReplaceAllString(strings.Join([]string{l.Path, l.Column, l.Label, classes}, " "), "$1 $2"))
}

// kinship is 2 if the site calls a column what it called the field, 1 if the names share a word, and else 0.
func kinship(field, column recipe.Field) float64 {
	was, is := cue(field.Locator), cue(column.Locator)
	if len(is) > 0 && slices.Equal(was, is) {
		return 2
	}
	own := slices.Concat(was, wordsOf(wordBreak.ReplaceAllString(field.Name, "$1 $2")))
	if slices.ContainsFunc(is, func(word string) bool { return slices.Contains(own, word) }) {
		return 1
	}
	return 0
}

// converted gives a column the field's name and type.
func converted(field, column recipe.Field, values []*jsonv.Value) recipe.Field {
	column.Name, column.Type, column.Optional = field.Name, field.Type, field.Optional
	switch {
	case len(values) == 0 || column.As != "":
	case field.Type == "number" && values[0].Kind == jsonv.String:
		column.As = "number"
	case field.Type == "string" && values[0].Kind != jsonv.String:
		column.As = "string"
	}
	return column
}

// likeness rates a column by its values' pattern, vocabulary, length and fill, from 0 to about 5. It is 0 if they cannot be the field's.
func likeness(field, column string, known, rows Records) float64 {
	old, values := known.filled(field), rows.filled(column)
	if len(old) == 0 || len(values) == 0 {
		return 0
	}
	was, own := habitOf(old), known.vocabulary(field)
	fit := share(values, func(v *jsonv.Value) bool {
		return (was.fits(v) || was.name == "numbers" && patternOf(v) == "prices") && (v.Kind >= jsonv.Array) == (old[0].Kind >= jsonv.Array)
	})
	if fit < 0.7 {
		return 0
	}
	traits := func(values []*jsonv.Value, among int) []float64 {
		length := 0
		for _, value := range values {
			length += len(gist(value))
		}
		return []float64{
			math.Log(float64(length) / float64(len(values))), float64(len(values)) / float64(among),
			share(values, func(v *jsonv.Value) bool { return strings.ContainsAny(gist(v), "0123456789") }),
			share(values, func(v *jsonv.Value) bool { return strings.Contains(gist(v), ".") }),
		}
	}
	distance, before := 0.0, traits(old, len(known))
	for i, trait := range traits(values, len(rows)) {
		distance += math.Abs(trait - before[i])
	}
	points := max(1.5-distance, 0.01)
	if was.name != plainText {
		points += 0.5
	}
	if was.name != "numbers" {
		points += 4 * share(values, func(v *jsonv.Value) bool { return own[gist(v)] > 0 })
	}
	return points
}

func (t Table) options(field recipe.Field, known Records, pairs []Pair) (options []option) {
	had := withValue(pairs, field.Name)
	had = had[:min(len(had), 30)]
	for _, column := range t.Columns {
		o := option{field: field, column: column}
		o.agreement = share(had, func(p Pair) bool { return isEquivalent(p.Old.Get(field.Name), p.New.Get(column.Name)) })
		exactness := share(pairs, func(p Pair) bool { return gist(p.Old.Get(field.Name)) == gist(p.New.Get(column.Name)) })
		kin, like := kinship(field, column), likeness(field.Name, column.Name, known, t.Rows)
		isUnseen := len(known.filled(field.Name)) == 0 || len(t.Rows.filled(column.Name)) == 0 && len(had) == 0
		switch {
		case o.agreement >= 0.5:
			o.points = 100*o.agreement + 20*exactness + kin
		case isUnseen && kin == 2:
			o.points = 1
		// Where the known records are there, only its name can speak for a column with other values.
		case like > 0 && kin > 0, len(had) == 0 && like >= 1.2:
			o.points = like + kin
		default:
			continue
		}
		options = append(options, o)
	}
	return options
}

// MatchColumns finds the column for each field: by the values of the known records, and failing that by pattern and name.
func MatchColumns(fields []recipe.Field, known Records, t Table) Match {
	pairs := Pairs(known, t.Rows)
	var options []option
	for _, field := range fields {
		options = append(options, t.options(field, known, pairs)...)
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.points, a.points) })
	chosen := map[string]option{}
	for _, o := range options {
		_, isTaken := chosen[o.field.Name]
		for _, other := range chosen {
			// Two fields may read one column only if the known records show that they are alike.
			isTaken = isTaken || o.agreement < 1 && t.areAlike(o.column, other.column) && len(t.Rows.filled(o.column.Name)) > 0
		}
		if !isTaken {
			chosen[o.field.Name] = o
		}
	}

	m := Match{Known: len(pairs)}
	for _, field := range fields {
		o, ok := chosen[field.Name]
		if !ok {
			m.Missing = append(m.Missing, field.Name)
			continue
		}
		m.Fields = append(m.Fields, converted(field, o.column, t.Rows.filled(o.column.Name)))
		if doubt := t.doubt(o, options, withValue(pairs, field.Name)); doubt != "" {
			m.Doubts = append(m.Doubts, doubt)
		}
	}
	return m
}

func (t Table) areAlike(a, b recipe.Field) bool {
	return share(t.Rows, func(row *jsonv.Value) bool { return gist(row.Get(a.Name)) == gist(row.Get(b.Name)) }) == 1
}

// doubt speaks where the known values fit two columns equally, or are too plain to point at one.
func (t Table) doubt(o option, options []option, had []Pair) string {
	if o.agreement < 0.5 || kinship(o.field, o.column) == 2 {
		return ""
	}
	values := map[string]bool{}
	for _, p := range had {
		values[gist(p.Old.Get(o.field.Name))] = true
	}
	first := had[0].Old.Get(o.field.Name)
	isPlain := len(values) < 3 && (len(gist(first)) < 4 || first.Kind == jsonv.Bool)
	for _, rival := range options {
		isTied := rival.field.Name == o.field.Name && rival.column.Name != o.column.Name && rival.points > o.points-0.5
		if isTied && (isPlain || len(values) < 3 && o.column.Path != "" || !t.areAlike(o.column, rival.column)) {
			return fmt.Sprintf("%s fits both %s and %s in the known records.", o.field.Name, Place(o.column), Place(rival.column))
		}
	}
	if isPlain && kinship(o.field, o.column) == 0 {
		const message = "%s has only values such as %s in the known records, which %s may hold by chance."
		return fmt.Sprintf(message, o.field.Name, quoted(first), Place(o.column))
	}
	return ""
}

// Place says where a field is read from.
func Place(f recipe.Field) string {
	return cmp.Or(f.Path, strings.TrimSpace(f.Above+f.Column+f.Label+" "+f.CSS), "the record itself")
}
