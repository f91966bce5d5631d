package reading

import "testing"

func TestAPlaceIsCalledByAFieldsNameOrLabelledWithAPartOfIt(t *testing.T) {
	for place, want := range map[string]bool{
		"label English:": true, "p.english-title": true, "label German:": false, "label Eng.": false, "p.title": false,
	} {
		if got := isCalled(placeAt(place), "english_title"); got != want {
			t.Errorf("%s: got %v", place, got)
		}
	}
}
