package propose

import (
	"slices"
	"strings"

	"skillforge/forge/recipe"
	"skillforge/internal/jsonv"
)

const (
	// mostLeaves bounds one walk, since joins multiply the paths to a value.
	mostLeaves = 6000
	// mostMembers is how far into a list a position can mean anything.
	mostMembers = 200
	// mostKeysOfARecord is the size beyond which an object is a table to look things up in, such as a site's translations.
	mostKeysOfARecord = 300
	// longestPointer is the length of the longest value that may be a key elsewhere.
	longestPointer = 80
)

// What a step costs: how likely it is to be an accident of the example's record.
const (
	costKey   = 1                    // a name that the site's programmer chose
	costMatch = 2                    // a member picked by a label, an id or its shape
	costPlace = 4                    // a position in a tuple, such as [time, value]
	costFirst = 8                    // the first of several records
	costLuck  = 20                   // any other position among records
	costDatum = costLuck + costFirst // a key that is itself data, such as an id
)

// leaf is a value with one of the paths that lead to it.
type leaf struct {
	path  recipe.Path
	value *jsonv.Value
	cost  int
	// tied means that the path depends on the record or a parameter, not only on the place where it starts.
	tied bool
}

func startAt(root string, cost int) leaf { return leaf{path: recipe.Path{Root: root}, cost: cost} }

func (l leaf) then(step recipe.Step, cost int) leaf {
	return leaf{path: l.path.Then(step), cost: l.cost + cost, tied: l.tied}
}

func (l leaf) thenTied(step recipe.Step, cost int) leaf {
	l.tied = true
	return l.then(step, cost)
}

// flattener lists every sensible path to every value.
type flattener struct {
	params []recipe.Param
	// pointers are the record's values that may be keys elsewhere, with the paths to them.
	pointers map[string][]recipe.Path
	// skip says which members to leave out. The key is empty in a list.
	skip func(key string, node *jsonv.Value) bool
	// row is the record's place in its list, for data held in columns.
	row row
	// headings has, for each place of a tuple, the path that finds that place by its name.
	headings []recipe.Path
	leaves   []leaf
}

// plainLeaves lists values by their literal paths.
func plainLeaves(v *jsonv.Value, skip func(string, *jsonv.Value) bool) []leaf {
	f := flattener{skip: func(key string, node *jsonv.Value) bool { return key != "" && skip != nil && skip(key, node) }}
	f.walk(v, startAt(recipe.RootHere, 0))
	return f.leaves
}

// addPointers indexes the short values of a record, outside its lists. at is the path to the record.
func (f *flattener) addPointers(record *jsonv.Value, at recipe.Path) {
	if f.pointers == nil {
		f.pointers = map[string][]recipe.Path{}
	}
	for _, l := range plainLeaves(record, func(_ string, node *jsonv.Value) bool { return node.Kind == jsonv.Array }) {
		isKey := (l.value.Kind == jsonv.Number || l.value.Kind == jsonv.String) && len(l.value.Text) < longestPointer
		if known := f.pointers[l.value.Text]; isKey && l.cost < costLuck && len(known) <= 2 {
			f.pointers[l.value.Text] = append(known, at.Then(l.path.Steps...))
		}
	}
}

func (f *flattener) walk(v *jsonv.Value, at leaf) {
	if len(f.leaves) >= mostLeaves {
		return
	}
	if v.Kind < jsonv.Array || isWords(v) {
		at.value = v
		f.leaves = append(f.leaves, at)
	}
	if len(v.Items) == 0 {
		return
	}
	c := containerOf(v)
	for i, item := range v.Items {
		var ways []leaf
		switch {
		case v.Kind == jsonv.Object && (f.skip == nil || !f.skip(v.Keys[i], item)):
			ways = f.toMember(c, i, at)
		case v.Kind == jsonv.Array && (f.skip == nil || !f.skip("", item)):
			ways = append(f.byPlace(c, i, at), f.byContent(c, i, at)...)
		}
		for _, way := range ways {
			f.walk(item, way)
		}
	}
}

// toMember lists the ways to a member of an object.
func (f *flattener) toMember(object *container, i int, at leaf) []leaf {
	key, isNested := object.Keys[i], object.Items[i].Kind >= jsonv.Array
	if step, ok := paramKey(key, f.params); ok && (isNested || len(object.Keys) == 1) {
		return []leaf{at.thenTied(step, 0), at.then(recipe.Key(key), costFirst)}
	}
	isData := isDataKey(key) || len(object.Keys) > mostKeysOfARecord
	ways := []leaf{at.then(recipe.Key(key), costKey+score(isData, costDatum))}
	for _, pointer := range f.pointers[key] {
		if isData || isNested && (pointer.LastKey() == "__ref" || object.isKeyed()) {
			ways = append(ways, at.thenTied(recipe.Step{Kind: recipe.StepRef, Ref: &pointer}, 0))
		}
	}
	if !isData {
		return ways
	}
	if step, ok := object.byShape(i, f.skip); ok {
		return append(ways, at.then(step, costMatch))
	}
	if i == 0 && len(object.Keys) == 1 {
		return append(ways, at.then(recipe.Step{Kind: recipe.StepFirst}, costFirst))
	} else if i == 0 {
		return append(ways, at.then(recipe.Step{Kind: recipe.StepFirst}, costLuck))
	}
	return ways
}

// byPlace lists the ways to a member of a list that go by its position.
func (f *flattener) byPlace(list *container, i int, at leaf) (ways []leaf) {
	isRecord, isLabelled := list.Items[i].Kind == jsonv.Object, list.label() != nil
	cost := costPlace
	switch {
	case isLabelled || isRecord && i > 0:
		cost = costLuck
	case isRecord:
		cost = costFirst
	}
	if i < mostMembers {
		ways = append(ways, at.then(recipe.Step{Kind: recipe.StepIndex, Index: i}, cost))
	}
	if i > 0 && i == len(list.Items)-1 && isRecord && !isLabelled {
		ways = append(ways, at.then(recipe.Step{Kind: recipe.StepIndex, Index: -1}, costFirst+costPlace))
	}
	isInRecord := at.path.Root == recipe.RootHere
	if !isInRecord && f.row.among > 1 && len(list.Items) == f.row.among && i == f.row.place {
		ways = append(ways, at.thenTied(recipe.Step{Kind: recipe.StepRef, Ref: &recipe.Path{Root: recipe.RootKey}}, costMatch))
	}
	if isInRecord && len(f.headings) == len(list.Items) {
		ways = append(ways, at.then(recipe.Step{Kind: recipe.StepRef, Ref: &f.headings[i]}, costKey))
	}
	return ways
}

// byContent lists the ways to a member of a list that go by what it holds: a label, a parameter, an id, or its shape.
func (f *flattener) byContent(list *container, i int, at leaf) (ways []leaf) {
	item := list.Items[i]
	if label := list.label(); label != nil {
		ways = append(ways, at.then(where(*label, recipe.Literal(labelOf(item, *label).Text)), costMatch))
	} else if step, ok := list.byShape(i, f.skip); ok && len(list.Items) > 1 {
		ways = append(ways, at.then(step, costMatch+costPlace))
	}
	for k, key := range item.Keys {
		member := item.Items[k]
		if !member.IsScalar() {
			continue
		}
		for _, param := range f.params {
			if member.Text == param.Example {
				step := where(recipe.Key(key), recipe.Placeholder(param.Name))
				ways = append(ways, at.thenTied(step, costMatch-score(shareWord(key, param.Name), costKey)))
			}
		}
		if !strings.EqualFold(strings.TrimPrefix(key, "_"), "id") || at.path.Root == recipe.RootHere {
			continue
		}
		for _, pointer := range f.pointers[member.Text] {
			step := where(recipe.Key(key), "")
			step.Ref = &pointer
			ways = append(ways, at.thenTied(step, costMatch+score(!shareWord(pointer.String(), at.path.String()), costPlace)))
		}
	}
	return ways
}

// where picks the member of a list in which one step leads to this text.
func where(to recipe.Step, text string) recipe.Step {
	return recipe.Step{Kind: recipe.StepWhere, Where: &recipe.Path{Root: recipe.RootMember, Steps: []recipe.Step{to}}, Text: text}
}

// paramKey is the step to a key that is the value of a parameter.
func paramKey(key string, params []recipe.Param) (recipe.Step, bool) {
	if at := slices.IndexFunc(params, func(p recipe.Param) bool { return p.Example == key }); at >= 0 {
		return recipe.Step{Text: recipe.Placeholder(params[at].Name)}, true
	}
	return recipe.Step{}, false
}
