package propose

import (
	"slices"
	"strings"

	"skillforge/forge/lab"
	"skillforge/forge/recipe"
	"skillforge/forge/value"
	"skillforge/internal/jsonv"
	"skillforge/internal/lazy"
)

const (
	// rowsTried bounds the rows that are tried as the example's own, and rowsJudged the others that judge its paths.
	rowsTried  = 40
	rowsJudged = 25
)

// shape is one way to read records from a document.
type shape struct {
	records, key, order string
	single              bool
	// isMember means that a single record is picked from a list by its position.
	isMember bool
	// isAccident is Candidate.IsAccident.
	isAccident bool
	fields     []recipe.Field
	readings   map[string][]Reading
	leads      []Lead
	// rows counts the records, and shown those that the page displays.
	rows, shown int
	points      int
	doubts      []string
}

// listShape reads the examples from one row of a list, by the paths that hold best for the other rows.
func (s *seeker) listShape(list *recordList) *shape {
	example, picks := s.exampleRow(list)
	if picks == nil {
		return nil
	}
	var joined []recipe.Path
	for _, own := range picks {
		if own[0].tied {
			joined = append(joined, own[0].path)
		}
	}
	rows := s.placeRows(list, joined)
	others := slices.DeleteFunc(slices.Clone(rows), func(r placedRow) bool { return r.key == example.key })
	slices.SortStableFunc(others, func(a, b placedRow) int { return preferTrue(a.isShown(), b.isShown()) })
	others = others[:min(len(others), rowsJudged)]

	found := new(shape)
	for i, own := range picks {
		for k := range own {
			own[k].judge(others)
		}
		slices.SortStableFunc(own, byLikelihood)
		found.preferUnused(own)
		own[0] = s.wanted[i].orWholeList(own[0], s.scopeOf(example), others)
		found.add(s.wanted[i], own)
		// If no other row has it, these rows are not records of this kind.
		found.points -= score(own[0].present == 0 && len(others) > 0, 2*strong)
	}
	found.points /= len(picks)
	found.describe(list, rows)
	return found
}

// exampleRow finds the row that holds the examples best. Only if none has them all are values outside the row taken in.
func (s *seeker) exampleRow(list *recordList) (example row, picks [][]pick) {
	tried := slices.DeleteFunc(slices.Clone(list.rows), func(r row) bool { return s.held(r.value) == 0 && !s.pointsAtExample(r.value) })
	slices.SortStableFunc(tried, func(a, b row) int { return s.held(b.value) - s.held(a.value) })
	for _, leavesOf := range []func(*recordList, row) []leaf{s.leavesIn, s.leavesAround} {
		for _, r := range tried[:min(len(tried), rowsTried)] {
			own := s.picksAmong(leavesOf(list, r), s.scopeOf(r))
			if own != nil && (picks == nil || pointsOf(own) > pointsOf(picks)) {
				example, picks = r, own
			}
		}
		if picks != nil {
			break
		}
	}
	return example, picks
}

func pointsOf(picks [][]pick) (points int) {
	for _, own := range picks {
		points += own[0].points()
	}
	return points
}

// pointsAtExample reports whether a row is a key, or a reference such as {"node": {"__ref": key}}, to the example's record.
func (s *seeker) pointsAtExample(v *jsonv.Value) bool {
	if v.IsScalar() {
		return s.holderKeys[v.Text]
	}
	return holds(v, func(inner *jsonv.Value) bool {
		return inner.Get("__ref") != nil && s.holderKeys[inner.Get("__ref").Text]
	})
}

func (s *seeker) flattenerFor(list *recordList, r row) *flattener {
	f := &flattener{row: r, headings: list.headings}
	if len(s.wanted) > 0 {
		f.skip = s.holdsNone
	}
	if f.headings == nil {
		f.headings = list.headingsBeside(s.scopeOf(r))
	}
	f.addPointers(r.value, recipe.Path{Root: recipe.RootHere})
	return f
}

// leavesIn lists the values of a row.
func (s *seeker) leavesIn(list *recordList, r row) []leaf {
	f := s.flattenerFor(list, r)
	f.walk(r.value, startAt(recipe.RootHere, 0))
	if list.isKeyed {
		return append(f.leaves, leaf{path: recipe.Path{Root: recipe.RootKey}, value: r.key, cost: costMatch})
	}
	return f.leaves
}

// leavesAround adds the values outside a row that belong to it: those that it points at, its group's, and constants.
func (s *seeker) leavesAround(list *recordList, r row) []leaf {
	f := s.flattenerFor(list, r)
	f.skip = func(key string, node *jsonv.Value) bool {
		isOwnList := r.place < len(node.Items) && node.Items[r.place] == r.value
		return isOwnList || s.holdsNone(key, node)
	}
	if r.parent != nil {
		f.walk(r.parent, startAt(recipe.RootParent, costPlace))
	}
	f.walk(s.document, startAt(recipe.RootResponse, costPlace))
	// The record that a row points at may point at others in turn.
	if at := slices.IndexFunc(f.leaves, func(l leaf) bool { return l.tied }); at >= 0 && s.held(r.value) == 0 {
		target := f.leaves[at].path
		target.Steps = target.Steps[:1+slices.IndexFunc(target.Steps, hasRef)]
		f.pointers = nil
		f.addPointers(s.scopeOf(r).follow(target), target)
		f.walk(s.document, startAt(recipe.RootResponse, costFirst))
	}
	leaves := s.leavesIn(list, r)
	for _, l := range f.leaves {
		l.cost += score(!l.tied && l.path.Root == recipe.RootResponse, costDatum)
		if l.tied || !strings.Contains(l.path.String(), "[") {
			leaves = append(leaves, l)
		}
	}
	return leaves
}

func hasRef(step recipe.Step) bool { return step.Ref != nil }

// preferUnused lets a pick that no earlier field has taken go before an equally good one that is taken.
func (found *shape) preferUnused(picks []pick) {
	at := slices.IndexFunc(picks, func(p pick) bool {
		return !slices.ContainsFunc(found.fields, func(f recipe.Field) bool { return f.Path == p.path.String() })
	})
	if at > 0 && byEvidence(picks[0], picks[at]) == 0 {
		picks[0], picks[at] = picks[at], picks[0]
	}
}

// describe notes what the page says about a list as a whole.
func (found *shape) describe(list *recordList, rows []placedRow) {
	shown := shownOf(rows)
	found.records, found.key, found.rows, found.shown = list.path.String(), list.key(), len(list.rows), len(shown)
	// A list inside another, or in one member of it, is a narrower claim. A list of ids is a better one than their table.
	found.points -= slight*(strings.Count(found.records, "[")-1) + score(slices.ContainsFunc(list.path.Steps, isIndex), slight)
	found.points -= score(list.isKeyed, 2*slight)

	isInOrder := slices.IsSortedFunc(shown, byPlaceOnPage)
	if list.isKeyed {
		if order := orderOf(shown); !isInOrder || isRankName(order) {
			found.order = order
		}
	}
	found.points -= score(!isInOrder && found.order == "", slight)
	if list.isKeyed && !isInOrder && found.order == "" {
		found.doubts = append(found.doubts, "The source has the records under their ids, and in another order than the page.")
	}
}

// add makes a field of the first pick, and keeps the others as its readings.
func (found *shape) add(w *wanted, picks []pick) {
	best := picks[0]
	found.fields = append(found.fields, w.fieldOf(best))
	found.points += best.points()
	if lead, ok := w.leadOf(best); ok {
		found.leads = append(found.leads, lead)
	}
	for _, p := range picks[1:] {
		if found.readings == nil {
			found.readings = map[string][]Reading{}
		}
		// A rival that spells the example otherwise could never agree with the field.
		isTied := p.isTiedWith(best) && p.value.JSON() == best.value.JSON()
		found.readings[w.Name] = append(found.readings[w.Name], Reading{Field: w.fieldOf(p), Tied: isTied})
	}
}

// inlineMarkup matches a search's highlighting and an entity, which a page shows as text.
var inlineMarkup = lazy.Compile(`</(?:em|mark|b|strong|span)>|&(?:[a-zA-Z]\w+|#\w+);`)

func (w *wanted) fieldOf(p pick) recipe.Field {
	field := newField(w.Name, p.path, p.value)
	hasMarkup := slices.ContainsFunc(append([]*jsonv.Value{p.value}, p.others...), func(v *jsonv.Value) bool {
		return v != nil && holds(v, func(text *jsonv.Value) bool { return inlineMarkup.MatchString(text.Text) })
	})
	switch {
	case p.fit == value.Opening && value.HasBlocks(p.value.Text):
		field.As = "markdown"
	case w.matchers[0].UnitsPer(p.value.Text) == value.CentsPerUnit:
		field.As, field.Type, field.Per = "number", "number", value.CentsPerUnit
	case w.Type == lab.TypeNumber && w.matchers[0].UnitsPer(p.value.Text) < 1:
		// The page shows a share as a percentage.
		field.Per = w.matchers[0].UnitsPer(p.value.Text)
	case w.isAddressOf(p.value):
		field.As = "link"
	case p.fit == value.Marked && p.value.Kind == jsonv.String, hasMarkup && !inlineMarkup.MatchString(w.Value):
		field.As = "text"
	}
	return field
}

func newField(name string, path recipe.Path, v *jsonv.Value) recipe.Field {
	field := recipe.Field{Name: name, Locator: recipe.Locator{Path: path.String()}}
	if v.Kind != jsonv.Null {
		field.Type = v.Kind.String()
	}
	return field
}
