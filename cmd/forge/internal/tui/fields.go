package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"skillforge/forge"
	"skillforge/forge/recipe"
	"skillforge/forge/value"
	"skillforge/internal/jsonv"
)

// conversions are what Field.As can be, in the order in which t goes through them.
var conversions = []string{"", "number", "string", "text", "markdown"}

// fieldsScreen edits the draft's FieldEdits. The preview's records keep the candidate's own names.
type fieldsScreen struct {
	app      *app
	offer    *offer
	records  []*jsonv.Value
	personal map[string]bool
	list
	renamer *renamer
}

func newFields(a *app, o *offer) *fieldsScreen {
	s := &fieldsScreen{app: a, offer: o, records: o.records, personal: map[string]bool{}}
	var edits []forge.FieldEdit
	if a.saved.Source == o.id {
		edits = slices.DeleteFunc(slices.Clone(a.saved.Fields), func(edit forge.FieldEdit) bool { return s.original(edit).Name == "" })
	}
	for _, field := range o.fields {
		s.personal[field.Name] = value.LooksPersonal(field.Name, o.records)
		if !slices.ContainsFunc(edits, func(edit forge.FieldEdit) bool { return edit.From == field.Name }) {
			name := unused(field.Name, func(name string) bool { return indexOfName(edits, name) >= 0 })
			edits = append(edits, forge.FieldEdit{From: field.Name, Name: name, As: field.As})
		}
	}
	a.saved.Source, a.saved.Fields = o.id, edits
	if slices.ContainsFunc(edits, func(edit forge.FieldEdit) bool { return edit.As != s.original(edit).As }) {
		s.preview()
	}
	return s
}

func indexOfName(edits []forge.FieldEdit, name string) int {
	return slices.IndexFunc(edits, func(edit forge.FieldEdit) bool { return edit.Name == name })
}

func (s *fieldsScreen) original(edit forge.FieldEdit) recipe.Field {
	if at := slices.IndexFunc(s.offer.fields, func(field recipe.Field) bool { return field.Name == edit.From }); at >= 0 {
		return s.offer.fields[at]
	}
	return recipe.Field{}
}

func (s *fieldsScreen) converted(edit forge.FieldEdit) recipe.Field {
	field := s.original(edit)
	if field.As != edit.As {
		field.As, field.Type = edit.As, ""
	}
	return field
}

// preview has the real extractor read the recording again, since only it knows what a conversion gives.
func (s *fieldsScreen) preview() {
	var fields []recipe.Field
	for _, edit := range s.app.saved.Fields {
		fields = append(fields, s.converted(edit))
	}
	var records []*jsonv.Value
	s.app.start("Reading the records", func(ctx context.Context, b *backend) (err error) {
		records, err = b.search.PreviewWith(ctx, s.offer.candidate, fields)
		return err
	}, func() { s.records = records }).isBrief = true
}

func (s *fieldsScreen) stage() stage { return stageFields }

func (s *fieldsScreen) key(key tea.KeyMsg) {
	edits := s.app.saved.Fields
	switch name := key.String(); {
	case s.renamer != nil:
		if s.renamer.key(key) {
			s.renamer = nil
		}
	case name == "esc":
		s.app.back()
	case name == "enter":
		s.prove()
	case len(edits) == 0, s.move(key, len(edits)):
	case name == " ":
		edits[s.at].Dropped = !edits[s.at].Dropped
	case name == "a":
		areAllOn := !slices.ContainsFunc(edits, func(edit forge.FieldEdit) bool { return edit.Dropped })
		for i := range edits {
			edits[i].Dropped = areAllOn
		}
	case name == "r":
		rename := func(name string) { edits[s.at].Name, edits[s.at].Dropped = name, false }
		s.renamer = newRenamer(edits[s.at].Name, s.checkName, rename)
	case name == "t":
		edits[s.at].As = conversions[(slices.Index(conversions, edits[s.at].As)+1)%len(conversions)]
		s.preview()
	default:
		to := s.at + map[string]int{"shift+up": -1, "K": -1, "shift+down": 1, "J": 1}[name]
		if to >= 0 && to < len(edits) {
			edits[s.at], edits[to], s.at = edits[to], edits[s.at], to
		}
	}
}

func (s *fieldsScreen) checkName(name string) error {
	if at := indexOfName(s.app.saved.Fields, name); at >= 0 && at != s.at {
		return fmt.Errorf("another field is called %s", name)
	}
	// Proving would hold this field to the example of that name.
	for _, example := range s.app.draft().Fields {
		if example.Name == name && name != s.app.saved.Fields[s.at].From {
			return fmt.Errorf("%s is the name of another example", name)
		}
	}
	return recipe.CheckField(name)
}

func (s *fieldsScreen) prove() {
	var fields []recipe.Field
	for _, edit := range s.app.saved.Fields {
		if field := s.converted(edit); !edit.Dropped {
			field.Name = edit.Name
			fields = append(fields, field)
		}
	}
	if len(fields) == 0 {
		s.app.fail(errors.New("choose at least one field"))
		return
	}
	proveOffer(s.app, s.offer, fields)
}

// sample is the field's first value that is not blank, and counts the values that its conversion has lost.
func (s *fieldsScreen) sample(edit forge.FieldEdit) (first *jsonv.Value, lost int) {
	for i, record := range s.records {
		if v := record.Get(edit.From); !v.IsBlank() {
			first = cmp.Or(first, v)
		} else if i < len(s.offer.records) && !s.offer.records[i].Get(edit.From).IsBlank() {
			lost++
		}
	}
	return first, lost
}

func (s *fieldsScreen) row(edit forge.FieldEdit, names, width int, isChosen bool) string {
	name := emphasise(plain(edit.Name), isChosen)
	if isChosen && s.renamer != nil {
		name = s.renamer.view(names)
	}
	first, lost := s.sample(edit)
	kind := "blank"
	if first != nil {
		kind = first.Kind.String()
	}
	if edit.As != "" {
		kind = "→ " + edit.As
	}
	aside := ""
	if lost > 0 {
		aside = look.bad.Render("✗ loses " + count(lost, "value"))
	} else if s.personal[edit.From] {
		aside = look.warn.Render("! personal")
	}
	return spread(checkbox(!edit.Dropped)+pad(name, names)+"  "+look.muted.Render(pad(plain(kind), 11))+plain(first.Plain()), aside, width)
}

func (s *fieldsScreen) view(width, height int) []string {
	edits := s.app.saved.Fields
	var kept []column
	names, hasPersonal := 14, false
	for _, edit := range edits {
		if names = min(max(names, widthOf(edit.Name)+1), width/3); !edit.Dropped {
			kept, hasPersonal = append(kept, column{edit.Name, edit.From}), hasPersonal || s.personal[edit.From]
		}
	}
	lines := []string{heading("Which fields should each record have?", fmt.Sprintf("%d of %d chosen", len(kept), len(edits)), width), ""}
	lines = append(
		lines,
		s.list.view(len(edits), height/2, func(i int, isChosen bool) string { return s.row(edits[i], names, width-2, isChosen) })...)
	var note []string
	if s.renamer != nil {
		note = s.renamer.fault(width)
	} else if hasPersonal {
		note = bullet(look.warn, "!", "Samples of the chosen fields go into the skill's test fixtures.", width)
	}
	if len(note) == 0 || len(edits) < height/2 {
		lines = append(lines, "")
	}
	lines = slices.Concat(lines, note, []string{divider("Preview", width)})
	return append(lines, table(kept, s.records, width, height-len(lines))...)
}

func (s *fieldsScreen) help() []hint {
	if s.renamer != nil {
		return renameHelp
	}
	return []hint{{"enter", "go"}, {"space", "keep"}, {"a", "all"}, {"r", "rename"}, {"t", "type"}, {"J K", "move"}, {"esc", "back"}}
}
