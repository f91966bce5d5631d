package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestAClickPicksAndDoesNothingElse(t *testing.T) {
	s := openPage(t, `<title>List</title><body style="margin: 0; font: 40px/50px monospace">
		<div><a href="/away"><span>Oak</span> oar</a></div><div>Ash oar · </div><div>Oar rack</div>`)
	if err := s.Tool(t.Context(), nil, "setPicking", true); err != nil {
		t.Fatal(err)
	}
	// The first click is on the blank beside a text.
	if err := errors.Join(s.ClickAt(t.Context(), 600, 25), s.ClickAt(t.Context(), 20, 25)); err != nil {
		t.Fatal(err)
	}
	marked := 0
	if err := s.Tool(t.Context(), &marked, "highlight", []string{"Oak oar", "Ash oar"}); err != nil || marked != 2 {
		t.Errorf("%d values are marked (%v)", marked, err)
	}
	ctx, stop := context.WithCancel(t.Context())
	var picks []string
	err := s.Pick(ctx, func(texts []string) {
		picks = append(picks, strings.Join(texts, "|"))
		stop()
	})
	if got := fmt.Sprint(picks); err != nil || got != "[Oak|Oak|Oak oar|Oak oar]" || titleOf(t, s) != "List" {
		t.Errorf("picked %s on %q (%v)", got, titleOf(t, s), err)
	}
}
