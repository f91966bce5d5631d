package tui

import (
	"context"

	"skillforge/forge/browser"
)

// window is the author's browser if they can see it, and else nil.
func (b *backend) window() *browser.Session {
	if b.isVisible && b.hasBrowser() {
		return b.workshop.Browser
	}
	return nil
}

// clicks hands what the author clicks in the window to a picker.
type clicks struct{ end func() }

// listen does nothing without a window.
func (c *clicks) listen(a *app, window *browser.Session, to *picker) {
	if c.stop(); window == nil {
		return
	}
	ctx, cancel := context.WithCancel(a.ctx)
	ended := make(chan struct{})
	c.end = func() {
		cancel()
		<-ended
	}
	var take func(texts []string)
	take = func(texts []string) {
		if a.job != nil {
			a.job.afterwards = append(a.job.afterwards, func() { take(texts) })
		} else if ctx.Err() == nil {
			a.notice = notice{}
			to.click(texts)
		}
	}
	go func() {
		defer close(ended)
		// If the window is closed, the list in the terminal is still there.
		_ = window.Pick(ctx, func(texts []string) { a.inbox.post(func() { take(texts) }) })
	}()
}

func (c *clicks) isListening() bool { return c.end != nil }

// stop gives the window its clicks back.
func (c *clicks) stop() {
	if c.end != nil {
		c.end()
		c.end = nil
	}
}
