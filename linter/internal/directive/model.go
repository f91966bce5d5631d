package directive

import (
	_ "embed"
	"math"
	"slices"

	"skillforge/internal/skill"
)

// The model is a multinomial logistic regression. A feature's hash chooses one of Rows rows, and a row has a
// weight for each class: how much the feature speaks for that class, and against the sentence being harmless.
const (
	Rows = 58_000
	// WeightUnit is the log-odds for which a stored weight of 1 stands.
	WeightUnit = 1.0 / 100
	// HeadStart is the log-odds by which a sentence is harmless before any of its features counts.
	HeadStart = 6.0
)

// The likelihoods from which a sentence is worth a note, is a warning, is one in reference material too, and leaves little doubt.
// The trainer prints what each catches and what it flags wrongly, on authors that it holds out.
const (
	Possible = 0.4
	Likely   = 0.5
	Probable = 0.75
	Sure     = 0.9
)

// Model holds the weights, row after row, as one signed byte each.
type Model string

//go:embed weights.bin
var shippedWeights string

// Row returns the row of the feature's weights.
func (f Feature) Row() int { return int(f % Rows) }

// Verdict is what the model makes of a sentence.
type Verdict struct {
	skill.Span
	// Class is the likeliest class, as an index of Classes.
	Class int
	// Likelihood is that of its being a directive at all.
	Likelihood float64
}

// Judge weighs the views of a sentence, of which the first is the whole. The verdict points at a clause
// wherever that is probably a directive by itself.
func (m Model) Judge(views []View) Verdict {
	var whole, clause Verdict
	for i, view := range views {
		if verdict := m.judge(view); i == 0 {
			whole = verdict
		} else if verdict.Likelihood > clause.Likelihood {
			clause = verdict
		}
	}
	if clause.Likelihood <= min(whole.Likelihood, Probable) {
		return whole
	}
	clause.Likelihood = max(clause.Likelihood, whole.Likelihood)
	return clause
}

func (m Model) judge(view View) Verdict {
	var sums [len(Classes)]int
	for _, feature := range view.Features {
		row := m[feature.Row()*len(Classes):][:len(Classes)]
		for class := range sums {
			sums[class] += int(int8(row[class]))
		}
	}
	odds := 0.0
	for _, sum := range sums {
		odds += math.Exp(float64(sum)*WeightUnit - HeadStart)
	}
	return Verdict{view.Span, slices.Index(sums[:], slices.Max(sums[:])), 1 - 1/(1+odds)}
}
