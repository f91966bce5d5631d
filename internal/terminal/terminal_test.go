package terminal

import "testing"

func TestControlCharactersAreShown(t *testing.T) {
	if got, want := Text("a\x1b[2J\u202eb\n\tc\r"), "a<U+001B>[2J<U+202E>b\n\tc<U+000D>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLineFoldsAndCuts(t *testing.T) {
	if got, want := Line("東京\n  大阪 京都", 6), "東京 大阪…"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
