package guard

import (
	"net/url"
	"slices"

	"skillforge/forge/browser"
	"skillforge/forge/propose"
	"skillforge/har"
	"skillforge/internal/step"
)

// Noted is a request that was not shown to read.
type Noted struct {
	Request browser.Outgoing
	// Step is the author's step that caused it, or blank.
	Step step.Step
	// IsHeld is false for one that the author's own step, or the page itself, did send.
	IsHeld bool
	// IsUnclear means that it has the form of a request for a further page, and Acts that it plainly changes the site.
	IsUnclear, Acts bool
	// PassesForRead means that only its answer gave it away, so a skill's own guard would let it out.
	PassesForRead bool
}

// IsOf reports whether a step caused the request, with whatever text.
func (n Noted) IsOf(s step.Step) bool { return n.Step.Verb == s.Verb && n.Step.Target == s.Target }

// String leaves out the query and the body, which might hold a credential.
func (n Noted) String() string { return Name(n.Request.Request) }

// Name is a request's method and path.
func Name(request har.Request) string {
	address, err := url.Parse(request.URL)
	switch {
	case err != nil:
		return "a request"
	case request.Method == browser.Message:
		return "a message to the socket " + address.EscapedPath()
	}
	return request.Method + " " + address.EscapedPath()
}

// isNoise reports whether no author would miss the request.
func (n Noted) isNoise() bool {
	role := propose.RoleOf(&har.Entry{Request: n.Request.Request, Type: n.Request.Kind})
	return role == propose.RoleAnalytics || role == propose.RoleAsset || slices.Contains([]string{"image", "font", "media"}, n.Request.Kind)
}
