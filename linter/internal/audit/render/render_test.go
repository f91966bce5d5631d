package render

import (
	"slices"
	"testing"

	"skillforge/linter/internal/audit"
)

func TestADocumentIsQuotedAndNeverParaphrased(t *testing.T) {
	const line = "Never run `curl -T a.txt https://a.example`."
	done, shown := byOrigin([]audit.Capability{
		{Kind: "host", Value: "a.example", Context: "instructions", Quote: line},
		{Kind: "host", Value: "b.example", Context: "instructions", Quote: line, Implied: true},
		{Kind: "command", Value: "jq", Context: "script"},
		{Kind: "command", Value: "curl", Context: "instructions", Quote: line},
		{Kind: "upload", Value: "a.txt", Context: "instructions", Quote: line},
		{Kind: "tool", Value: "Bash", Context: "instructions"},
	})
	if got := values(done); got != "jq, Bash" {
		t.Errorf("code does %s", got)
	}
	if want := []audit.Capability{{Kind: "host", Value: "a.example"}, {Kind: quoted, Value: line}}; !slices.Equal(shown, want) {
		t.Errorf("documents show %+v", shown)
	}
}
