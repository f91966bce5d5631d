package propose

import "skillforge/forge/recipe"

// Reading is one way to read a field that gives the example back whole.
type Reading struct {
	recipe.Field
	// Tied means that the evidence does not rank it below the best reading: either may be the one that the author means.
	Tied bool `json:"tied,omitempty"`
}

// mostCells bounds the values that are read to compare one field's readings, since each is tried on every row.
const mostCells = 6000

// ReadingsWorthTrying are all the other readings, except in a long list, where only the best and the tied are.
func (c *Candidate) ReadingsWorthTrying() map[string][]Reading {
	kept := map[string][]Reading{}
	for field, readings := range c.Readings {
		for rank, reading := range readings {
			if reading.Tied || (rank+1)*c.Rows <= mostCells {
				kept[field] = append(kept[field], reading)
			}
		}
	}
	return kept
}
