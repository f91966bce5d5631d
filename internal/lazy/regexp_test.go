package lazy

import "testing"

func TestAFaultyPatternFailsBeforeItIsUsed(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("Compile accepted an unclosed group")
		}
	}()
	Compile("(")
}
