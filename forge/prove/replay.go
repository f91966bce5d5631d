package prove

import (
	"slices"
	"strings"

	"skillforge/forge/lab"
	"skillforge/forge/propose"
	"skillforge/forge/recipe"
	"skillforge/internal/jsonv"
)

// replay makes the request afresh, and then finds the least that it needs.
func (x *experiment) replay() error {
	a, args, recorded := x.Action, x.Action.Examples(), x.first
	lacking := slices.IndexFunc(x.candidate.Untraced, func(u propose.Untraced) bool { return u.Secret })
	if x.Offline {
		if lacking >= 0 {
			x.limit("The recorded request had a credential (%s) whose origin is unknown. It is not sent, so the site may refuse.",
				safeName(x.candidate.Untraced[lacking].Name))
		}
		x.limit("It was made from a recording alone, and has not been tried on the site.")
		x.dropHeaders(a, func(name string) bool { return name == "referer" || name == "origin" })
		return nil
	}

	x.report("Repeating the request")
	works := func(r *lab.Result) bool {
		// A busy list may have moved on since the recording, but a much shorter one is another view.
		isAsLong := r.Code == "" && len(r.Items) >= len(recorded.Items)
		return isAlike(recorded, r) || isAsLong && (x.holdsExample(r.Items) || resemblance(recorded.Items, r.Items) >= 0.5)
	}
	if err := x.holdDoubtedSteps(); err != nil {
		return err
	}
	if x.first = x.page(a, args, nil); !works(x.first) {
		if err := x.heldBack(); err != nil {
			return err
		}
	}
	if !works(x.first) && !a.Visits() && !slices.ContainsFunc(a.Requests, func(r *recipe.Request) bool { return r.ID == "page" }) {
		opened := a.Clone()
		page := &recipe.Request{ID: "page", URL: strings.Split(a.Visit.URL, "#")[0]}
		opened.Requests = slices.Insert(opened.Requests, 0, page)
		if again := x.page(opened, args, nil); works(again) {
			x.Action, x.first = opened, again
			x.Evidence.Source = append(x.Evidence.Source, "needs the cookies that the page sets")
		}
	}
	switch {
	case works(x.first):
	case lacking >= 0:
		return needsPage("the request has a credential (%s) that only the page can make", safeName(x.candidate.Untraced[lacking].Name))
	case x.first.Code != "":
		return needsPage("repeating the request fails (%v)", x.first.Err())
	default:
		return needsPage("repeating the request gives other records")
	}
	if !x.Action.Visits() {
		x.Evidence.Source = append(x.Evidence.Source, "plain HTTP gives the same records")
		x.trimHeaders()
	}
	return nil
}

// safeName keeps a name from the site short and plain enough to stand in a document.
func safeName(name string) string {
	plain := strings.Map(func(r rune) rune {
		if r < 0x80 && (r == '-' || r == '_' || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z') {
			return r
		}
		return -1
	}, name)
	return plain[:min(len(plain), 30)]
}

func (x *experiment) dropHeaders(a *recipe.Action, drop func(name string) bool) (dropped int) {
	main := a.Main()
	if main == nil || main.Headers == nil {
		return 0
	}
	for _, name := range slices.Clone(main.Headers.Keys) {
		if drop(name) {
			main.Headers.Delete(name)
			dropped++
		}
	}
	if main.Headers.IsBlank() {
		main.Headers = nil
	}
	return dropped
}

// trimHeaders drops the headers that change nothing. Those that carry a value stay, since other arguments may need them.
func (x *experiment) trimHeaders() {
	headers := x.Action.Main().Headers
	if headers == nil {
		return
	}
	optional := slices.DeleteFunc(slices.Clone(headers.Keys), func(name string) bool {
		hasValue := slices.ContainsFunc(recipe.Parts(headers.Get(name).Text), func(p recipe.Part) bool { return p.Name != "" })
		choosesFormat := name == "content-type" || name == "accept" || name == "accept-language"
		return (hasValue && name != "referer") || headers.Get(name).Kind == jsonv.Object || choosesFormat
	})
	attempt := func(names ...string) bool {
		trimmed := x.Action.Clone()
		dropped := x.dropHeaders(trimmed, func(name string) bool { return slices.Contains(names, name) })
		if dropped > 0 && isAlike(x.first, x.page(trimmed, trimmed.Examples(), nil)) {
			x.Action = trimmed
			return true
		}
		return false
	}
	if !attempt(optional...) && len(optional) > 1 {
		for _, name := range optional[:min(len(optional), 8)] {
			attempt(name)
		}
	}
}
