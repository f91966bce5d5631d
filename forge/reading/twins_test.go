package reading

import (
	"testing"

	"skillforge/forge/lab"
	"skillforge/forge/propose"
	"skillforge/forge/recipe"
	"skillforge/forge/witness"
)

func TestAPlaceIsCalledByAFieldsNameOrLabelledWithAPartOfIt(t *testing.T) {
	for place, want := range map[string]bool{
		"label English:": true, "p.english-title": true, "label German:": false, "label Eng.": false, "p.title": false,
	} {
		if got := isCalled(placeAt(place), "english_title"); got != want {
			t.Errorf("%s: got %v", place, got)
		}
	}
}

func TestALabelThatAnotherFieldIsNamedAfterIsNoRival(t *testing.T) {
	const page = "<h1>Oar</h1><dl><dt>Bauort<dd>Leith<dt>Harbour<dd>Leith</dl>"
	for other, rivals := range map[string]int{"harbour": 0, "berth": 1} {
		action := &recipe.Action{Source: recipe.DOM, Single: true, Fields: []recipe.Field{
			{Name: "yard", Locator: placeAt("label Bauort")}, {Name: other, Locator: placeAt("label Harbour")},
		}}
		judged := Judge(Case{
			Evidence: Evidence{Sheets: []Sheet{{Response: new(lab.Response)}}, Read: places{"label Bauort": "Leith", "label Harbour": "Leith"}.read},
			Action:   action, Page: witness.See(page, ""),
			Others: map[string][]propose.Reading{"yard": {{Field: recipe.Field{Locator: placeAt("label Harbour")}, Tied: true}}},
			Lesson: LessonOf(nil, []lab.Example{{Name: "yard", Value: "Leith"}, {Name: other, Value: "Leith"}}),
		})
		if got := judged.Action.Fields[0].Rivals; len(got) != rivals {
			t.Errorf("beside %s: got %v", other, got)
		}
	}
}
