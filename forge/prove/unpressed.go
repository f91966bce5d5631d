package prove

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"skillforge/forge/guard"
	"skillforge/forge/lab"
	"skillforge/forge/paging"
	"skillforge/internal/step"
)

// Unpressed is a control whose request was held back, so that it is not known whether it turns the page.
type Unpressed struct {
	// Step is what --next takes to let it through.
	Step    string
	Request string
	// IsLikely means that it calls itself a pager or asks as one does, and that nothing says that it changes the site.
	IsLikely bool

	caption string
}

func (u Unpressed) isLikely() bool { return u.IsLikely }

func captions(controls []Unpressed) (all []string) {
	for _, control := range controls {
		if control.caption != "" {
			all = append(all, control.caption)
		}
	}
	return all
}

func (x *experiment) noteHeld(control *lab.NextControl, held []guard.Noted) {
	if control == nil {
		// A page sends much while it is scrolled.
		held = slices.DeleteFunc(held, func(n guard.Noted) bool { return !n.IsUnclear })
	}
	if len(held) == 0 {
		return
	}
	request := held[max(slices.IndexFunc(held, func(n guard.Noted) bool { return n.IsUnclear }), 0)]
	unpressed := Unpressed{Step: "scroll", Request: request.String(), IsLikely: request.IsUnclear}
	if control != nil {
		unpressed.Step = step.Step{Verb: "click", Target: control.Target}.String()
		unpressed.caption = control.Caption
		// A plain link to another page, such as the next chapter, hides nothing of this list.
		isPlainLink := control.Request != nil && request.Request.Method == http.MethodGet
		pointsOn := control.Sure || control.Caption != "" && strings.Trim(control.Caption, ">»›→") == ""
		unpressed.IsLikely = !request.Acts && (request.IsUnclear && (pointsOn || !isPlainLink) || control.Sure && !isPlainLink)
		if isPlainLink && !request.Acts && !unpressed.IsLikely {
			return
		}
	}
	if !slices.ContainsFunc(x.Unpressed, func(other Unpressed) bool { return other.Step == unpressed.Step }) {
		x.Unpressed = append(x.Unpressed, unpressed)
	}
}

// idleControls names those that look like a pager on a page that has been found to have none, so that runs pass over them.
func (x *experiment) idleControls(widest paging.Probe) (idle []string) {
	idle = captions(x.Unpressed)
	if !x.Action.FollowsControls() {
		return idle
	}
	a := x.Action.Clone()
	for _, p := range []paging.Probe{{Args: a.Examples(), First: x.first}, widest} {
		for range mostPresses {
			a.Pagination.Idle = idle
			name := x.read(a, p.First.First(), p.Args).Next.Get("unfollowed")
			if name == nil {
				break
			}
			idle = append(idle, name.Text)
		}
	}
	return idle
}

// tellUnpressed tells the author what was held back. Once the paging is known, that is no longer a question.
func (x *experiment) tellUnpressed(hasPaging bool) {
	for i, unpressed := range x.Unpressed {
		said := fmt.Sprintf("%s would send %s, which was held back: it is not shown to ask for this list.",
			unpressed.Step, unpressed.Request)
		if hasPaging || !unpressed.IsLikely {
			x.Unpressed[i].IsLikely = false
			x.Evidence.Pagination = append(x.Evidence.Pagination, said)
			continue
		}
		x.doubt("%s If it only turns the page, pass --next '%s'. Until then a full page is partial.", said, unpressed.Step)
	}
}
