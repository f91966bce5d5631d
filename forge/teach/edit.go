package teach

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"skillforge/forge/prove"
	"skillforge/forge/recipe"
)

// Edit is one change that an author makes to a table of records: a lesson, or a field's new name, or its end.
type Edit struct {
	Lesson *Lesson `json:"lesson,omitempty"`
	Field  string  `json:"field,omitempty"`
	// Name is the field's new one. Without it, the field is dropped.
	Name string `json:"name,omitempty"`
	// AsText keeps the field, and ends its conversion to a number or a date.
	AsText bool `json:"as_text,omitempty"`
}

// Apply returns the proof of the action after an edit.
func (t *Teacher) Apply(ctx context.Context, known *prove.Proof, edit Edit) (*prove.Proof, error) {
	if edit.Lesson != nil {
		result, err := t.Teach(ctx, known, *edit.Lesson)
		if err != nil {
			return nil, err
		}
		return result.Proof, nil
	}
	action := known.Action.Clone()
	switch at := slices.Index(action.FieldNames(), edit.Field); {
	case at < 0:
		return nil, fmt.Errorf("there is no field %s", edit.Field)
	case edit.AsText:
		action.Fields[at].As, action.Fields[at].Notation = "", recipe.Notation{}
		action.Lessons = recipe.WithoutField(action.Lessons, edit.Field)
	case edit.Name != "":
		action.RenameField(at, edit.Name)
	case len(action.Fields) == 1:
		return nil, errors.New("a record needs at least one field")
	default:
		action.Fields, action.Lessons = slices.Delete(action.Fields, at, at+1), recipe.WithoutField(action.Lessons, edit.Field)
	}
	sitting, err := t.Prover.Sit(ctx, known, []map[string]string{action.Examples()})
	if err != nil {
		return nil, err
	}
	proof, _, err := sitting.Adopt(action, action.Examples())
	return proof, err
}
