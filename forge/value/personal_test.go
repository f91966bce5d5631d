package value

import (
	"strings"
	"testing"

	"skillforge/internal/jsonv"
)

func TestLooksPersonal(t *testing.T) {
	for field, want := range map[string]bool{
		"firstName=Ada": true, "billing_address=1 Quay": true, "note=write to ada@shop.example": true, "line=+44 20 7946 0000": true,
		"name=Storm Lantern": false, "description=ships today": false, "date=2026-03-04": false, "version=pkg@1.2.3": false, "hotel=Quay": false,
	} {
		name, value, _ := strings.Cut(field, "=")
		record := jsonv.NewObject()
		if record.Set(name, jsonv.Str(value)); LooksPersonal(name, []*jsonv.Value{record}) != want {
			t.Errorf("%s: want %v", field, want)
		}
	}
}
