package propose

import (
	"net/http"
	"slices"

	"skillforge/forge/lab"
	"skillforge/forge/recipe"
	"skillforge/har"
	"skillforge/internal/lazy"
)

// Candidate is an action that may give the wanted records, with the evidence for it so far.
type Candidate struct {
	Action *recipe.Action
	// Entry is the recorded request. It is nil for the rendered page.
	Entry *har.Entry
	// Response is what the action read during the visit.
	Response *lab.Response
	Rows     int
	// Shown means that the page displays some of the records.
	Shown bool
	// IsAccident means that a lone record's field is found only under a key that is itself data, as in a table of
	// translations. It would give the example's value for every record.
	IsAccident bool
	// ArticleLength is that of the field that is an article, if one is.
	ArticleLength int
	Reasons       []string
	// Doubts are what the author should look at.
	Doubts   []string
	Untraced []Untraced
	// Questions are about the constants of a write.
	Questions []Question
	// Secrets are credentials in the recorded request.
	Secrets []string
	// Leads are the fields whose example may be the opening of an article.
	Leads []Lead
	// Readings has, by field, the other readings that fit the example, best first.
	Readings map[string][]Reading

	points int
	tracer *tracer
}

// Brief is what the author asks for.
type Brief struct {
	// Action has the name, goal, parameters and visit that every candidate starts from.
	Action   *recipe.Action
	Cues     map[string]string
	Examples []lab.Example
}

var (
	listWords   = lazy.Compile(`(?i)^(?:list|search|find|browse|filter|query|collect|export)\b|\b(?:every|all|each|list of)\b`)
	singleWords = lazy.Compile(`(?i)\b(?:one|single|details?|overview)\b|^(?:get|read|show|fetch|look up|open) (?:an?|the \w+ of an?) `)
)

// Expects tells from the goal whether the author wants a "list" or a "single" record. It is only a tie-breaker.
func (b Brief) Expects() string {
	switch {
	case listWords.MatchString(b.Action.Does):
		return "list"
	case singleWords.MatchString(b.Action.Does):
		return "single"
	}
	return ""
}

func sortCandidates(candidates []*Candidate) {
	slices.SortStableFunc(candidates, func(a, b *Candidate) int { return b.points - a.points })
}

// traceInto gives a candidate its requests.
func (r *Recording) traceInto(c *Candidate, brief Brief) {
	a := c.Action
	t := r.tracerFor(a, brief.Cues)
	main := t.trace(r.chainHead(c.Entry), 0)
	a.Requests = append(a.Requests, main)
	c.tracer, c.Untraced, c.Secrets, c.Doubts = t, t.untraced, t.secrets, slices.Concat(c.Doubts, slices.Compact(t.doubts))
	// A request for a list of one looks a record up.
	a.Single = a.Single || c.Rows == 1 && len(a.Params) > 0 && PageSize(a) == 1
	c.creditParams()
	c.points -= perLookup * (len(a.Requests) - 1)
}

// perLookup only breaks ties, for the candidate that needs fewer requests.
const perLookup = 2

// creditParams gives points for each parameter that reaches the request, which outweigh any other one piece of evidence.
func (c *Candidate) creditParams() {
	for _, param := range c.Action.Params {
		if Carries(c.Action, param.Name) {
			c.points += strong + slight
			c.Reasons = append(c.Reasons, "carries the parameter "+param.Name)
		}
	}
}

// Carries reports whether a parameter reaches the request for the records, directly or through a lookup.
func Carries(a *recipe.Action, name string) bool {
	if a.Visits() {
		return recipe.Mentions(name, a.Templates()...)
	}
	var reaches func(r *recipe.Request) bool
	reaches = func(r *recipe.Request) bool {
		r = r.Clone()
		if r.Headers != nil {
			r.Headers.Delete("referer")
		}
		return recipe.Mentions(name, r.Templates()...) || slices.ContainsFunc(a.Values, func(v recipe.Value) bool {
			at := slices.IndexFunc(a.Requests, func(lookup *recipe.Request) bool { return v.Request != "" && lookup.ID == v.Request })
			return at >= 0 && !v.Secret && a.Uses(v.Name, r.Templates()...) &&
				(recipe.Mentions(name, v.Templates()...) || reaches(a.Requests[at]))
		})
	}
	// A step that posts a value has given it to the site, whatever the write itself sends.
	if a.IsWrite() && slices.ContainsFunc(a.Requests, func(r *recipe.Request) bool { return r.Method == http.MethodPost && reaches(r) }) {
		return true
	}
	paths := []string{a.Records}
	for _, field := range a.Fields {
		paths = append(paths, field.Path)
	}
	return reaches(a.Main()) || (a.Source != recipe.DOM && recipe.Mentions(name, paths...))
}
