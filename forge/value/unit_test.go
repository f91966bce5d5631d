package value

import (
	"strings"
	"testing"
)

func TestTheCommonestUnitIsTheFields(t *testing.T) {
	for texts, want := range map[string]string{
		"2 MB|853 KB|12 KB": "# KB", "from $1,200.50|$3": "$#", "1.234,50 €": "# €", "USD 5": "USD #", "12|7|3 kg": "", "none": "",
	} {
		if got := Unit(strings.Split(texts, "|")); got != want {
			t.Errorf("%s: got %q", texts, got)
		}
	}
}
