package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"skillforge/internal/browser"
	"skillforge/internal/pipeline/drift"
	"skillforge/internal/pipeline/jsonv"
	"skillforge/internal/pipeline/lab"
	"skillforge/internal/pipeline/propose"
	"skillforge/internal/pipeline/recipe"
	"skillforge/internal/step"
)

const searchBox = "css=input[type=search], [role=search] input[type=text], [role=searchbox], input[name=q]"

// visitAgain records an action's visit as the site is now.
func (c *liveCheck) visitAgain(ctx context.Context, old *recipe.Action, options RepairOptions) (*mender, error) {
	m := &mender{skill: c.skill, old: old, samples: c.samples, known: allKnown(c.samples), allowed: slices.Concat(c.skill.Recipe.Hosts, options.AllowHosts)}
	visit := old.Visit
	if options.URL != "" || len(options.Steps) > 0 {
		address, _, _ := propose.FillVisit(visit, old.Examples())
		given, err := briefOf(&Draft{URL: cmp.Or(options.URL, address), Steps: options.Steps, Params: old.Params}, nil)
		if err != nil {
			return nil, err
		}
		visit = given.Action.Visit
	}
	if visit.URL == "" {
		return nil, errors.New("its recipe has no visit: give the page's address with --url")
	}
	d, err := m.record(ctx, c, visit)
	if relaxed := relax(visit); err != nil && strings.HasPrefix(err.Error(), "step ") && !slices.Equal(relaxed.Steps, visit.Steps) {
		c.w.report("Trying the page's search box, since %v", err)
		if retried, retryErr := m.record(ctx, c, relaxed); retryErr == nil {
			d, visit, err = retried, relaxed, nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the visit cannot be repeated: %w\nGive the page as it is now, with --url and --step", err)
	}
	d.Fields = nil
	if m.search, err = c.w.Search(ctx, d); err != nil {
		return nil, err
	}
	m.search.brief.Action.Visit = visit
	for _, candidate := range m.search.data {
		candidate.Action.Visit = visit
	}
	return m, nil
}

func (m *mender) record(ctx context.Context, c *liveCheck, visit recipe.Visit) (*Draft, error) {
	address, steps, err := propose.FillVisit(visit, m.old.Examples())
	if err != nil {
		return nil, err
	}
	d := &Draft{URL: address, Action: m.old.Name, Goal: m.old.Does, Profile: c.profile, Fields: m.examplesFrom(m.known[0], verbatim)}
	for _, one := range steps {
		d.Steps = append(d.Steps, one.String())
	}
	for _, param := range m.old.Params {
		param.Unused = false
		d.Params = append(d.Params, param)
	}
	return d, c.w.Record(ctx, d, browser.Options{})
}

// relax makes a visit that types into one box work under any wording: it takes the page's search box, and presses Enter.
func relax(visit recipe.Visit) recipe.Visit {
	steps, _ := step.ParseAll(visit.Steps)
	isTyping := func(s step.Step) bool { return s.Verb == "type" }
	at := slices.IndexFunc(steps, isTyping)
	if at < 0 || slices.ContainsFunc(steps[at+1:], isTyping) {
		return visit
	}
	steps[at].Target = searchBox
	if at+1 < len(steps) && steps[at+1].Verb == "click" {
		steps[at+1] = step.Step{Verb: "press", Target: "Enter"}
	}
	visit.Steps = nil
	for _, one := range steps {
		visit.Steps = append(visit.Steps, one.String())
	}
	return visit
}

func verbatim(value *jsonv.Value) string { return value.Text }

var markdownMarks = regexp.MustCompile("!?\\[([^\\]]*)\\]\\([^)]*\\)|[*`\\\\]|^[>\\s]+")

// opening is the first paragraph of an article in Markdown, as the page shows it.
func opening(article string) string {
	for line := range strings.Lines(article) {
		if line = strings.TrimSpace(markdownMarks.ReplaceAllString(line, "$1")); len(line) >= 20 && !strings.ContainsRune("#|-", rune(line[0])) {
			return line
		}
	}
	return ""
}

// examplesFrom writes a known record as an author would give it. A value for which spell returns nothing is left out.
func (m *mender) examplesFrom(record *jsonv.Value, spell func(*jsonv.Value) string) (examples []lab.Example) {
	for _, field := range m.old.Fields {
		value := record.Get(field.Name)
		if !value.IsScalar() {
			continue
		}
		if field.As == "markdown" {
			value = jsonv.Str(opening(value.Text))
		}
		if text := spell(value); strings.TrimSpace(text) != "" {
			examples = append(examples, lab.Example{Name: field.Name, Value: text, Plain: field.As != "markdown"})
		}
	}
	return examples
}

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
	page := squeezed(m.search.w.Recording.Text)
	points := map[*jsonv.Value]int{}
	for record, names := range m.names() {
		for _, name := range names {
			if strings.Contains(page, name) {
				points[record] += 10
			}
		}
		if points[record] > 0 {
			// A record is the better example the more different values it has.
			values := exampleValues(&Draft{Fields: m.examplesFrom(record, verbatim)})
			points[record] += 20 * len(slices.Compact(slices.Sorted(slices.Values(values))))
		}
	}
	shown := slices.DeleteFunc(slices.Clone(m.known), func(record *jsonv.Value) bool { return points[record] == 0 })
	slices.SortStableFunc(shown, func(a, b *jsonv.Value) int { return points[b] - points[a] })
	return shown
}

// showsKnown asks for more than the few records that a box of recommendations may hold.
func (m *mender) showsKnown() bool { return len(m.shown()) >= min(5, len(m.samples[0].Items)) }

var numberOnPage = regexp.MustCompile(`-?\d(?:[\d,]*\d)?(?:\.\d+)?`)

// asShown finds how the page writes each value: 1204.5 may be "1,204.50", and a date may be in words.
func asShown(recording *propose.Recording) func(*jsonv.Value) string {
	const formatted = 72
	page := squeezed(recording.Text)
	spellings := numberOnPage.FindAllString(recording.Text, 5000)
	for piece := range strings.FieldsFuncSeq(recording.Text, func(r rune) bool { return r == '\n' || r == '\t' }) {
		if len(piece) <= 40 && len(spellings) < 7000 && strings.ContainsAny(piece, "0123456789") {
			spellings = append(spellings, strings.TrimSpace(piece))
		}
	}
	return func(value *jsonv.Value) string {
		isNumber := numberOnPage.FindString(value.Text) == value.Text
		if slices.Contains(spellings, value.Text) || !isNumber && strings.Contains(page, squeezed(value.Text)) {
			return value.Text
		}
		known := propose.NewExample(value.Text)
		for _, spelling := range spellings {
			if len(value.Text) <= 40 && max(known.Fit(jsonv.Str(spelling)), propose.NewExample(spelling).Fit(value)) >= formatted {
				return spelling
			}
		}
		if !isNumber && (strings.Contains(recording.Page.DOM, value.Text) || strings.HasPrefix(value.Text, "http")) {
			return value.Text
		}
		return ""
	}
}

// exampleSets are the ways to ask for the source. Some of a record's values may have changed, so each set asks for less.
func (m *mender) exampleSets(inMarkup bool) (sets [][]lab.Example) {
	add := func(set []lab.Example) {
		if len(set) > 0 && !slices.ContainsFunc(sets, func(other []lab.Example) bool { return slices.Equal(set, other) }) {
			sets = append(sets, set)
		}
	}
	shown, spell, names := m.shown(), asShown(m.search.w.Recording), m.names()
	if len(shown) == 0 {
		shown = m.known[:1]
	}
	for _, record := range []*jsonv.Value{shown[0], shown[len(shown)/2]} {
		if !inMarkup {
			add(m.examplesFrom(record, verbatim))
		}
		add(m.examplesFrom(record, spell))
	}
	add(slices.DeleteFunc(m.examplesFrom(shown[0], spell), func(e lab.Example) bool {
		return !slices.Contains(names[shown[0]], squeezed(e.Value)) || numberOnPage.FindString(e.Value) == e.Value
	}))
	return sets
}
