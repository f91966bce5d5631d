package prove

import (
	"skillforge/forge/lab"
	"skillforge/forge/recipe"
)

// Pages are the responses from which the example's records were read.
func (p *Proof) Pages() []*lab.Response {
	if run := runFor(p.runs, recipe.Lesson{Args: p.Action.Examples()}); run != nil {
		return run.Responses()
	}
	return nil
}
