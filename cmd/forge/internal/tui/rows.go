package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"skillforge/forge/lab"
	"skillforge/forge/point"
	"skillforge/forge/prove"
	"skillforge/forge/recipe"
	"skillforge/forge/teach"
	"skillforge/internal/jsonv"
)

// longestLandmark keeps an article from being one of the values by which a record is known.
const longestLandmark = 80

// rowsScreen shows the records as a table, in which each correction teaches the action.
type rowsScreen struct {
	app *app
	*proved
	// earlier has the state before each of the draft's edits, to undo it.
	earlier []*proved
	// list is the cursor's row, and column its field.
	list
	column  int
	renamer *renamer
	// menu has the answers to what is asked, while something is.
	menu  *menu
	asked string
}

// showProved opens the table, once the draft's edits have been made again on the fresh proof.
// A write has no rows, so its proof is shown.
func showProved(a *app, p *proved) {
	if p.proof.Action.IsWrite() {
		a.push(&proofScreen{app: a, proved: p})
		return
	}
	s, edits := &rowsScreen{app: a, proved: p}, a.saved.Edits
	var kept []teach.Edit
	a.start("Making your changes again", func(ctx context.Context, b *backend) error {
		for _, edit := range edits {
			if after, err := b.edit(ctx, s.proved, edit); err == nil {
				s.proved, s.earlier, kept = after, append(s.earlier, s.proved), append(kept, edit)
			}
		}
		return ctx.Err()
	}, func() {
		if a.saved.Edits = kept; len(kept) < len(edits) {
			a.tell("Left out %s to the table that no longer fit.", count(len(edits)-len(kept), "change"))
		}
		dropFrom[*rowsScreen](a)
		a.push(s)
		s.settle()
	}).isBrief = len(edits) == 0
}

func (s *rowsScreen) stage() stage { return stageFields }

func (s *rowsScreen) fields() []recipe.Field { return s.proof.Action.Fields }

// apply keeps an edit in the draft once it has worked.
func (s *rowsScreen) apply(edit teach.Edit) {
	before := s.proved
	var after *proved
	job := s.app.start("Reading the records again", func(ctx context.Context, b *backend) (err error) {
		after, err = b.edit(ctx, before, edit)
		return err
	}, func() {
		if len(after.proof.Action.Fields) > len(s.fields()) {
			s.column = len(s.fields())
		}
		s.proved, s.earlier, s.app.saved.Edits = after, append(s.earlier, before), append(s.app.saved.Edits, edit)
		if s.settle(); edit.Lesson != nil {
			s.app.tell("%s", changeWords(before.proof, after.proof))
		}
	})
	job.isBrief, job.otherwise = true, func(err error) {
		if edit.Lesson != nil && !errors.Is(err, context.Canceled) {
			s.app.fail(errors.New(withoutAdvice(err) + ". The table is unchanged"))
		}
	}
}

// changeWords say what a lesson did to the whole table, most of which is out of sight.
func changeWords(old, now *prove.Proof) string {
	before, after := old.Items, now.Items
	if names := now.Action.FieldNames(); len(names) > len(old.Action.Fields) {
		added := names[len(names)-1]
		return fmt.Sprintf("Added %s, with a value in %d of %s.", added, countFilled(after, added), count(len(after), "record"))
	}
	if len(before) != len(after) {
		return fmt.Sprintf("The table had %s, and has %d now.", count(len(before), "record"), len(after))
	}
	changed := 0
	for i := range after {
		if before[i].JSON() != after[i].JSON() {
			changed++
		}
	}
	return fmt.Sprintf("That changed %d of %s.", changed, count(len(after), "record"))
}

func countFilled(records []*jsonv.Value, field string) int {
	return len(slices.DeleteFunc(slices.Clone(records), func(record *jsonv.Value) bool { return record.Get(field).IsBlank() }))
}

func (b *backend) edit(ctx context.Context, before *proved, edit teach.Edit) (*proved, error) {
	after := *before
	var err error
	if after.proof, err = (&teach.Teacher{Prover: b.search.Prover()}).Apply(ctx, before.proof, edit); err != nil {
		return nil, err
	}
	if len(after.proof.Items) == 0 {
		return nil, errors.New("that would leave no record")
	}
	if lesson := edit.Lesson; lesson != nil && lesson.Absent != nil && countFilled(after.proof.Items, lesson.Absent[0]) == 0 {
		return nil, errors.New("forge cannot tell this cell from the others in its column, and would empty them all")
	}
	after.skill, err = b.search.Assemble(ctx, after.proof)
	return &after, err
}

// settle keeps the cursor in the table, and asks the first open question.
func (s *rowsScreen) settle() {
	s.column, s.at = min(s.column, len(s.fields())-1), max(min(s.at, len(s.proof.Items)-1), 0)
	if s.menu = nil; len(s.proof.Questions) > 0 {
		s.ask(s.proof.Questions[0])
	}
}

func (s *rowsScreen) open(asked string, options ...option) {
	s.asked, s.menu = asked, &menu{options: options}
}

func (s *rowsScreen) teach(lesson teach.Lesson) { s.apply(teach.Edit{Lesson: &lesson}) }

// landmarks are the values by which a record is known, without the field that is being taught.
func landmarks(record *jsonv.Value, fields []recipe.Field, except string) (examples []lab.Example) {
	const enough = 2
	// A converted value is not spelt as the page has it, so it serves only where there is no other.
	for _, isConverted := range []bool{false, true} {
		for _, field := range fields {
			v := record.Get(field.Name)
			isShort := v.IsScalar() && v.Text != "" && len(v.Text) <= longestLandmark
			if field.Name != except && isShort && (typeOf(field) != "") == isConverted && len(examples) < enough {
				examples = append(examples, lab.Example{Name: field.Name, Value: v.Text})
			}
		}
		if len(examples) > 0 {
			break
		}
	}
	return examples
}

// typeOf is the type to which a field is converted, as an example names it.
func typeOf(field recipe.Field) string {
	if field.As == lab.TypeNumber || field.As == lab.TypeDate {
		return field.As
	}
	return ""
}

// about is a lesson on one field of the record under the cursor.
func (s *rowsScreen) about(field string, values ...lab.Example) teach.Lesson {
	return teach.Lesson{Fields: append(landmarks(s.proof.Items[s.at], s.fields(), field), values...), Overrules: field}
}

// exampleFor is a picked value as an example for a field that the table has.
func exampleFor(field string, v point.Value) lab.Example {
	example := v.Example()
	example.Name = field
	return example
}

func (s *rowsScreen) key(key tea.KeyMsg) {
	a, name, field := s.app, key.String(), s.fields()[s.column].Name
	switch sideways := map[string]int{"left": -1, "right": 1}[name]; {
	case s.renamer != nil:
		if s.renamer.key(key) {
			s.renamer = nil
		}
	case s.menu != nil && name == "esc":
		s.menu = nil
	case s.menu != nil:
		s.menu.key(key)
	case sideways != 0:
		s.column = (s.column + len(s.fields()) + sideways) % len(s.fields())
	case s.proof.Action.Single && stride(key) != 0:
		s.column = max(min(s.column+stride(key), len(s.fields())-1), 0)
	case s.move(key, len(s.proof.Items)):
	case name == "enter":
		a.push(newDescription(a, s.proved))
	case name == "esc":
		a.back()
	case name == "i":
		a.push(&proofScreen{app: a, proved: s.proved})
	case name == "f" && len(s.filters) > 0:
		a.push(newFilters(a, s.proved))
	case name == "?":
		s.settle()
	case name == "u" && len(s.earlier) > 0:
		last := len(s.earlier) - 1
		s.proved, s.earlier, a.saved.Edits = s.earlier[last], s.earlier[:last], a.saved.Edits[:last]
		s.settle()
	case name == "r":
		s.renamer = newRenamer(field, s.checkName, func(to string) { s.apply(teach.Edit{Field: field, Name: to}) })
	case name == "d":
		s.apply(teach.Edit{Field: field})
	case name == "t":
		s.askType()
	default:
		s.correct(name, field)
	}
}

// correct handles the keys that teach something about the record under the cursor.
func (s *rowsScreen) correct(key, field string) {
	record := s.proof.Items[s.at]
	switch key {
	case "c":
		s.pickField(record, field, func(v point.Value) { s.teach(s.about(field, exampleFor(field, v))) })
	case "a":
		isNew := func(v point.Value, _ []point.Value) bool { return !v.IsWording && len(columnsOf(record, v)) == 0 }
		s.pick("Point at another value of this record", record, isNew, func(v point.Value) {
			example := point.Named(v.Example(), s.proof.Action.FieldNames())
			s.teach(s.about(example.Name, example))
		})
	case "-":
		lesson := s.about(field)
		lesson.Absent = []string{field}
		s.teach(lesson)
	case "x":
		known := landmarks(record, s.fields(), "")
		if len(known) == 0 || s.proof.Action.Single {
			s.app.fail(errors.New("this record cannot be struck out"))
			return
		}
		longest := slices.MaxFunc(known, func(a, b lab.Example) int { return len(a.Value) - len(b.Value) })
		s.teach(teach.Lesson{NotARecord: longest.Value})
	}
}

func (s *rowsScreen) checkName(name string) error {
	if at := slices.Index(s.proof.Action.FieldNames(), name); at >= 0 && at != s.column {
		return fmt.Errorf("another column is called %s", name)
	}
	return recipe.CheckField(name)
}
