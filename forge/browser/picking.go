package browser

import (
	"context"
	"time"
)

const pickingInterval = 120 * time.Millisecond

// Pick reports what a person clicks or selects in the window, until ctx ends. Meanwhile clicks do nothing else.
// A click may mean several texts, which come from the innermost outwards.
func (s *Session) Pick(ctx context.Context, onPick func(texts []string)) error {
	if err := s.Tool(ctx, nil, "setPicking", true); err != nil {
		return err
	}
	for ctx.Err() == nil {
		var picks [][]string
		if err := s.Tool(ctx, &picks, "takePicks"); err != nil && ctx.Err() == nil {
			return err
		}
		for _, texts := range picks {
			onPick(texts)
		}
		select {
		case <-ctx.Done():
		case <-time.After(pickingInterval):
		}
	}
	return s.Tool(context.WithoutCancel(ctx), nil, "setPicking", false)
}

// Highlight marks these values in the window. The marks show while Pick is at work.
func (s *Session) Highlight(ctx context.Context, values []string) error {
	return s.Tool(ctx, nil, "highlight", append([]string{}, values...))
}
