package propose

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"skillforge/forge/lab"
	"skillforge/forge/recipe"
	"skillforge/har"
	"skillforge/internal/jsonv"
)

// These bound the search through a large document. A record that a form is filled from is near its top.
const (
	mostStores     = 300
	mostStoreParts = 2000
)

// store is something in an earlier response that a write may have taken values from: a served form, or an object in data.
type store struct {
	entry *har.Entry
	// form is set for a served form, and siblings are all the forms of its page.
	form     *lab.Form
	siblings []*lab.Form
	decode   recipe.Decode
	path     recipe.Path
	// parts begin with the object that holds all the others.
	parts []storedPart
	// depends means that other arguments lead to another store, and tie names the parameter that picks it out of a list.
	depends bool
	tie     string
	// name is that of the action's value which holds it, once there is one.
	name string
}

// storedPart is a value in a store.
type storedPart struct {
	keys  []string
	value *jsonv.Value
	// control is the form's control that has it.
	control *lab.Control
}

// pathOf leads from the action's value to a part.
func (s *store) pathOf(part storedPart) string {
	path := recipe.Path{Root: recipe.RootHere}
	if s.form != nil {
		path = path.Then(recipe.Key("fields"))
	}
	for _, key := range part.keys {
		path = path.Then(recipe.Key(key))
	}
	return path.String()
}

// storesIn reads the answers of the visit, the latest first.
func (t *tracer) storesIn(ctx context.Context, l *lab.Lab) ([]*store, error) {
	var stores []*store
	entries, _ := t.latest(RoleData, RolePage)
	for _, entry := range entries {
		response, depends := lab.ResponseOf(entry), t.carriesParam(entry) || t.followsParam(entry)
		if RoleOf(entry) == RolePage {
			forms, err := l.Forms(ctx, response)
			if err != nil {
				return nil, err
			}
			for _, form := range forms {
				stores = append(stores, &store{entry: entry, form: form, siblings: forms, parts: formParts(form), depends: depends})
			}
		}
		documents, err := DocumentsIn(ctx, l, response.Body)
		if err != nil {
			return nil, err
		}
		for _, document := range documents {
			root := store{entry: entry, decode: document.Decode, path: recipe.Path{Root: recipe.RootHere}, depends: depends}
			stores = append(stores, t.objectsIn(document.Data, root, nil)...)
		}
	}
	return stores, nil
}

// formParts has a null for each control that sends nothing as it stands, such as a checkbox that is not ticked.
func formParts(form *lab.Form) []storedPart {
	parts := []storedPart{{value: form.Fields}}
	for i, control := range form.Controls {
		if control.Name == "" || control.IsButton() || form.Control(control.Name) != &form.Controls[i] {
			continue
		}
		part := storedPart{keys: []string{control.Name}, value: form.Fields.Get(control.Name), control: &form.Controls[i]}
		if part.value == nil {
			part.value = new(jsonv.Value)
		}
		parts = append(parts, part)
	}
	return parts
}

// objectsIn adds a store for each object that other arguments would find too. A position in a list is luck, unless
// the list is the answer to a parameter and has nothing else.
func (t *tracer) objectsIn(v *jsonv.Value, at store, found []*store) []*store {
	if v.Kind == jsonv.Object && len(found) < mostStores {
		own := at
		own.parts = partsIn(v, nil, nil)
		found = append(found, &own)
	}
	for i, item := range v.Items {
		if item.Kind < jsonv.Array {
			continue
		}
		next := at
		step, tie := t.stepTo(v, i)
		if tie != "" {
			next.depends, next.tie = true, tie
		} else if v.Kind == jsonv.Array && (len(v.Items) > 1 || !at.depends) {
			continue
		}
		next.path = at.path.Then(step)
		found = t.objectsIn(item, next, found)
	}
	return found
}

// stepTo gives the step to a member, and the parameter that picks it, if one does.
func (t *tracer) stepTo(v *jsonv.Value, i int) (step recipe.Step, tie string) {
	for _, param := range t.action.Params {
		placeholder := recipe.Placeholder(param.Name)
		if v.Kind == jsonv.Object && v.Keys[i] == param.Example {
			return recipe.Step{Text: placeholder}, param.Name
		}
		for _, key := range v.Items[i].Keys {
			has := func(item *jsonv.Value) bool { return item.Get(key).IsScalar() && item.Get(key).Text == param.Example }
			isFirst := v.Kind == jsonv.Array && has(v.Items[i]) && slices.IndexFunc(v.Items, has) == i
			isAlone := isFirst && !slices.ContainsFunc(v.Items[i+1:], has)
			if isAlone && (isIDName(key) || shareWord(key, param.Name+" "+t.cues[param.Name])) {
				where := &recipe.Path{Root: recipe.RootMember, Steps: []recipe.Step{recipe.Key(key)}}
				return recipe.Step{Kind: recipe.StepWhere, Where: where, Text: placeholder}, param.Name
			}
		}
	}
	if v.Kind == jsonv.Object {
		return recipe.Key(v.Keys[i]), ""
	}
	return recipe.Step{Kind: recipe.StepIndex, Index: i}, ""
}

// partsIn lists an object and what is in it. A list is one value, since another record's has another length.
func partsIn(v *jsonv.Value, keys []string, parts []storedPart) []storedPart {
	parts = append(parts, storedPart{keys: keys, value: v})
	for i, key := range v.Keys {
		if len(parts) < mostStoreParts {
			parts = partsIn(v.Items[i], append(slices.Clip(keys), key), parts)
		}
	}
	return parts
}

// valueOf returns the name of the action's value that holds a store, and adds the lookup for it.
func (w *writer) valueOf(s *store) string {
	if s.name != "" {
		return s.name
	}
	value, hint := recipe.Value{Request: w.lookup(s.entry, 0)}, "form"
	if s.form != nil {
		value.Form = w.pick(s)
	} else {
		value.Decode, value.Path, hint = s.decode, s.path.String(), "record"
		value.With = w.keysToKnow(s)
	}
	s.name = w.add(value, hint)
	return s.name
}

// keysToKnow gives a few keys by which a record is told from an error. Those that the write uses are in the fixture anyway.
func (w *writer) keysToKnow(s *store) []string {
	const enough = 4
	keys := slices.DeleteFunc(slices.Clone(s.parts[0].value.Keys), isDataKey)
	used := slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		return !slices.ContainsFunc(w.fields, func(m member) bool { return len(s.named(m)) > 0 && s.named(m)[0].keys[0] == key })
	})
	if len(used) == 0 {
		return keys[:min(len(keys), 1)]
	}
	return used[:min(len(used), enough)]
}

// pick says how to find a form again on another record's page, which may lack some of this one's controls.
func (w *writer) pick(s *store) *recipe.Form {
	picked, rivals := &recipe.Form{With: []string{}}, slices.Clone(s.siblings)
	rivals = slices.DeleteFunc(rivals, func(f *lab.Form) bool { return f == s.form })
	narrow := func(differs func(*lab.Form) bool) bool {
		before := len(rivals)
		rivals = slices.DeleteFunc(rivals, differs)
		return len(rivals) < before
	}
	controls := slices.Clone(s.form.Controls)
	worth := func(c lab.Control) int { return score(w.wasUsed(c), 2) + score(c.Type != "hidden" && !c.IsButton(), 1) }
	slices.SortStableFunc(controls, func(a, b lab.Control) int { return worth(b) - worth(a) })
	for _, control := range controls {
		// A form without its button, as after a preview that failed, is not ready to be sent.
		isPressed := control.IsButton() && slices.ContainsFunc(w.fields, func(m member) bool { return m.key() == control.Name })
		lacks := func(f *lab.Form) bool { return f.Control(control.Name) == nil }
		if control.Name != "" && !slices.Contains(picked.With, control.Name) && (narrow(lacks) || isPressed || len(picked.With) == 0) {
			picked.With = append(picked.With, control.Name)
		}
	}
	// A list may have a form in each row. The parameter that names the row is kept even if there was only one today.
	for _, param := range w.action.Params {
		if w.isTyped(param) {
			continue
		}
		for _, members := range []*jsonv.Value{s.form.Fields, s.form.Query} {
			at := slices.IndexFunc(members.Items, func(v *jsonv.Value) bool { return v.Text == param.Example })
			if at >= 0 && picked.Where == nil && (len(rivals) > 0 || !s.depends) {
				picked.Where = map[string]string{members.Keys[at]: recipe.Placeholder(param.Name)}
			}
		}
		_, path, _ := strings.Cut(strings.TrimPrefix(s.form.URL, originOf(s.form.URL)), "/")
		template, count := substitute(recipe.Literal("/"+path), param.Example, recipe.Part{Name: param.Name})
		if count > 0 && picked.Where == nil && (len(rivals) > 0 || !s.depends) {
			picked.Path = template
		}
	}
	if picked.Where == nil && picked.Path == "" {
		w.pickByConstants(s.form, picked, narrow)
	}
	return picked
}

// pickByConstants tells a form from others with the same controls, as "close" and "delete" forms of one record are.
func (w *writer) pickByConstants(form *lab.Form, picked *recipe.Form, narrow func(func(*lab.Form) bool) bool) {
	if narrow(func(f *lab.Form) bool { return f.URL != form.URL }) {
		picked.Path = recipe.Literal(strings.TrimPrefix(form.URL, originOf(form.URL)))
	}
	for i, name := range form.Fields.Keys {
		own := form.Fields.Items[i]
		if own.IsScalar() && !isFresh(name, own.Text) && narrow(func(f *lab.Form) bool { return f.Fields.Get(name).Plain() != own.Text }) {
			picked.Where = map[string]string{name: recipe.Literal(own.Text)}
			return
		}
	}
}

// member is a value in the query or the body of a request.
type member struct {
	keys         []string
	node, parent *jsonv.Value
	// isJSON means that the value has a JSON type of its own.
	isJSON bool
}

// name is the member's name in a confirmation.
func (m member) name() string { return strings.Join(m.keys, ".") }

// ownKey is the member's key in its parent.
func (m member) ownKey() string {
	if len(m.keys) == 0 {
		return ""
	}
	return m.keys[len(m.keys)-1]
}

// key is the nearest name that is not a position.
func (m member) key() string {
	for _, key := range slices.Backward(m.keys) {
		if !isDigits(key) {
			return key
		}
	}
	return m.name()
}

func (m member) children() (children []member) {
	for i, item := range m.node.Items {
		child := member{m.keys, item, m.node, m.isJSON || recipe.Wrapper(m.node) == recipe.WrapJSON}
		switch {
		case recipe.Wrapper(m.node) != "":
		case m.node.Kind == jsonv.Array:
			child.keys = append(slices.Clip(m.keys), strconv.Itoa(i))
		case m.node.Keys[i] == recipe.Rest || m.node.Keys[i] == recipe.Without:
			continue
		default:
			child.keys = append(slices.Clip(m.keys), m.node.Keys[i])
		}
		children = append(children, child)
	}
	return children
}

// leaves lists the members that a confirmation shows as fields. A list of plain values is one.
func (m member) leaves() (leaves []member) {
	isBranch := func(v *jsonv.Value) bool {
		return v.Kind == jsonv.Object && (len(v.Keys) != 1 || v.Keys[0] != recipe.Rest)
	}
	if len(m.keys) > 0 && (len(m.node.Items) == 0 || m.node.Kind == jsonv.Array && !slices.ContainsFunc(m.node.Items, isBranch)) {
		return []member{m}
	}
	for _, child := range m.children() {
		leaves = append(leaves, child.leaves()...)
	}
	return leaves
}

// templates lists the texts in a member.
func (m member) templates() []string {
	templates := []string{m.node.Text}
	for _, child := range m.children() {
		templates = append(templates, child.templates()...)
	}
	return templates
}

// sent is the member's value as it went out.
func (m member) sent() *jsonv.Value {
	if recipe.Wrapper(m.node) == recipe.WrapJSON {
		return jsonv.Str(m.children()[0].sent().JSON())
	}
	plain := &jsonv.Value{Kind: m.node.Kind, Keys: m.node.Keys}
	plain.Text, _ = slot{node: m.node}.literal()
	for _, child := range m.children() {
		plain.Items = append(plain.Items, child.sent())
	}
	return plain
}

// roots are the query and the body of a request, of those that it has. The body is last.
func (e *editor) roots() (roots []member) {
	for _, part := range []*jsonv.Value{e.Query, e.JSON, e.Form, e.Multipart} {
		if part != nil {
			roots = append(roots, member{node: part, isJSON: part == e.JSON})
		}
	}
	if e.body.Text != "" {
		roots = append(roots, member{keys: []string{"body"}, node: e.body})
	}
	return roots
}

func (e *editor) fields() (fields []member) {
	for _, root := range e.roots() {
		fields = append(fields, root.leaves()...)
	}
	return fields
}
