package recipe

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"skillforge/internal/jsonv"
)

const sample = `version: 1
name: boats
hosts: [boats.example]
actions:
  - name: list
    does: List the boats.
    params:
      - {name: query, example: gull}
    source: api
    requests:
      - url: https://boats.example/api
        query:
          q: "{query}"
    records: $.boats[*]
    fields:
      - name: name
        path: $.name
`

func mustParse(t *testing.T, text string) *Recipe {
	t.Helper()
	r, err := Parse("forge.yaml", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return r
}

func written(t *testing.T, r *Recipe) string {
	t.Helper()
	data, err := r.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestABadRecipeGetsItsLineAndCause(t *testing.T) {
	for _, c := range [][3]string{
		{"version: 1", "version: 2\nfuture: true", "version 2, and this forge knows version 1"},
		{"name: boats", "name: Boats", `:2: name: "Boats" must be`},
		{"    source: api", "    sorce: api", `:9: there is no key "sorce"`},
		{"source: api", "source: rss", `:9: actions[0].source: "rss" is not one of`},
		{"name: query,", "name: limit,", `:8: actions[0].params[0].name: "limit" is reserved`},
		{"https://boats.example/api", "https://{query}.example/", ":11: actions[0].requests[0].url: a placeholder cannot stand in the scheme, host or port"},
		{"https://boats.example/api", "https://other.example/", "other.example is not listed under hosts"},
		{`"{query}"`, `"{qeury}"`, ":11: actions[0].requests[0]: {qeury} is not a parameter"},
		{`"{query}"`, `"{query|shout}"`, `"shout" is not one of the filters`},
		{`"{query}"`, `{query}`, ":13: put the placeholder in quotes"},
		{`"{query}"`, `"{cursor}"`, "exactly when the kind is page, offset or cursor"},
		{"path: $.name", "path: name", `:17: actions[0].fields[0].path: "name" is not a path`},
		{"$.boats[*]", "$.boats[*", ":14: actions[0].records"},
		{"    does: List the boats.\n", "", ":5: actions[0].does: this is missing"},
		{"hosts: [boats.example]", "hosts: 7", ":3: this value `7` has the wrong type"},
		{"does: List the boats.", "does: List: the boats.", ":6: mapping values are not allowed"},
		{"    source: api", "\tsource: api", "tab"},
		{sample, "", "the recipe is empty"},
	} {
		_, err := Parse("forge.yaml", []byte(strings.Replace(sample, c[0], c[1], 1)))
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %q: want %q, got %v", c[1], c[2], err)
		}
	}
}

func TestARecipeIsReadHoweverItWasSaved(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for _, text := range []string{"\ufeff" + sample, strings.ReplaceAll(sample, "\n", "\r\n"), wide} {
		if got := written(t, mustParse(t, text)); got != written(t, mustParse(t, sample)) {
			t.Errorf("got %s", got)
		}
	}
}

func TestARecipeSurvivesSavingAndLoading(t *testing.T) {
	pieces := []string{"", " ", "\n", "\t", "\r", "{query}", "{", "}", "!", "'", `"`, `\`, ": ", "#", "- ", "null", "~", "true", "no", "007", "1e3", "0x1F", "2026-12-25", "<<", "*a", "&a", "東京", "\u2028", "\x7f", "\u0085"}
	random := rand.New(rand.NewPCG(1, 2))
	text := func() (s string) {
		for range random.IntN(4) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	var value func(depth int) *jsonv.Value
	value = func(depth int) *jsonv.Value {
		v := &jsonv.Value{Kind: jsonv.Kind(random.IntN(6 - min(depth, 2)))}
		v.Text = map[jsonv.Kind]string{jsonv.Bool: "false", jsonv.Number: "12345678901234567890.50", jsonv.String: Literal(text())}[v.Kind]
		for i := 0; v.Kind >= jsonv.Array && i < random.IntN(4); i++ {
			if v.Kind == jsonv.Object {
				v.Set(text(), value(depth+1))
			} else {
				v.Items = append(v.Items, value(depth+1))
			}
		}
		return v
	}
	for range 2000 {
		r := mustParse(t, sample)
		a := r.Actions[0]
		a.Params[0].Example, a.Empty.Text = text(), text()
		a.Fields[0].Path = Path{Root: RootHere}.Then(Key(text())).String()
		a.Main().JSON = &jsonv.Value{Kind: jsonv.Array, Items: []*jsonv.Value{value(0)}}
		b := mustParse(t, written(t, r)).Actions[0]
		if b.Params[0].Example != a.Params[0].Example || b.Empty.Text != a.Empty.Text || !reflect.DeepEqual(b.Fields[0], a.Fields[0]) || b.Main().JSON.JSON() != a.Main().JSON.JSON() {
			t.Fatalf("%q, %q and %s came back as %q, %q and %s", a.Params[0].Example, a.Empty.Text, a.Main().JSON.JSON(), b.Params[0].Example, b.Empty.Text, b.Main().JSON.JSON())
		}
	}
}

func FuzzLiteralTextStaysLiteral(f *testing.F) {
	f.Add("query{id}{!name}{a|b}{{x}}")
	f.Fuzz(func(t *testing.T, text string) {
		if parts := Parts(Literal(text)); text != "" && (len(parts) != 1 || parts[0].Text != text) {
			t.Errorf("%q became %+v", text, parts)
		}
	})
}

func FuzzAPathSurvivesWritingAndReading(f *testing.F) {
	for _, seed := range []string{`$.a[*]['b \' c'][-1]`, `$.tags[?@.key=='x'].value`, `$$.users[?@.id==$.by][first]`, `^.columns[1][~]`, `$.v[$['dist-tags'].latest]`} {
		if path, err := ParsePath(seed); err != nil || path.String() != seed {
			f.Errorf("%s was read as %s, %v", seed, path, err)
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if path, err := ParsePath(text); err == nil {
			if again, err := ParsePath(path.String()); err != nil || again.String() != path.String() {
				t.Errorf("%s came back as %s, %v", path, again, err)
			}
		}
	})
}

func FuzzWhatIsReadCanBeWrittenAndReadAgain(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		if r, err := Parse("forge.yaml", []byte(text)); err == nil {
			mustParse(t, written(t, r))
		}
	})
}
