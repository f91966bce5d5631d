package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"skillforge/linter/internal/directive"
)

// The settings of the descent (AdaGrad), chosen by cross-validation.
const (
	epochs = 11
	rate   = 0.05
	// damping slows the first steps of a rare feature, which would otherwise learn its few sentences by heart.
	damping = 1.0
	// dropout is the share of a view's features that each step leaves out, so that no single one carries it.
	dropout = 0.4
	// directiveWeight makes up for how rare directives are. writtenWeight keeps the plainest wordings, which few
	// real skills use, from being outvoted by their lookalikes.
	directiveWeight = 2.0
	writtenWeight   = 3.0
	// backgroundShare is how much of the text without labels each round draws.
	backgroundShare = 0.4
	// negligible is the gradient below which a sentence teaches nothing more, as most soon do.
	negligible = 1e-3
)

// row has a number for each class: a weight, or the log-odds against being harmless.
type row [len(directive.Classes)]float64

type learner struct {
	weights []row
	// squares sums the squares of each weight's gradients.
	squares []row
	random  *rand.Rand
	kept    []directive.Feature
}

// learn fits a model. The same examples give the same weights.
func learn(examples []example) directive.Model {
	examples = slices.DeleteFunc(slices.Clone(examples), func(e example) bool { return e.views == nil })
	l := learner{weights: make([]row, directive.Rows), squares: make([]row, directive.Rows), random: rand.New(rand.NewPCG(1, 1))}
	for epoch := range epochs {
		l.random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
		for _, e := range examples {
			if e.origin == background && l.random.Float64() > backgroundShare {
				continue
			}
			// A label does not say which clause gives the order. So the first round learns from the whole sentence,
			// and the others from the view that the model finds likeliest.
			view := e.views[0]
			if epoch > 0 && len(e.views) > 1 {
				view = l.likeliest(e.views)
			}
			l.step(e, view)
		}
	}
	return l.quantize()
}

func (l *learner) likeliest(views []directive.View) (best directive.View) {
	highest := math.Inf(-1)
	for _, view := range views {
		odds := l.logOdds(view.Features, 1)
		if score := slices.Max(odds[:]); score > highest {
			best, highest = view, score
		}
	}
	return best
}

func (l *learner) logOdds(features []directive.Feature, scale float64) (odds row) {
	for _, feature := range features {
		for class, weight := range &l.weights[feature.Row()] {
			odds[class] += weight
		}
	}
	for class := range odds {
		odds[class] = odds[class]*scale - directive.HeadStart
	}
	return odds
}

func (l *learner) step(e example, view directive.View) {
	l.kept = slices.DeleteFunc(append(l.kept[:0], view.Features...), func(directive.Feature) bool { return l.random.Float64() < dropout })
	gradients, ofHarmless := softmax(l.logOdds(l.kept, 1/(1-dropout)))
	if e.origin == background && ofHarmless < 0.5 {
		return // more likely a directive that has no label
	}
	if e.class != harmless {
		gradients[e.class]--
	}
	for class, gradient := range gradients {
		gradient *= e.weight()
		if math.Abs(gradient) < negligible {
			continue
		}
		for _, feature := range l.kept {
			at := feature.Row()
			l.squares[at][class] += gradient * gradient
			l.weights[at][class] -= rate * gradient / math.Sqrt(damping+l.squares[at][class])
		}
	}
}

func (e example) weight() float64 {
	weight := 1.0
	if e.origin == written {
		weight *= writtenWeight
	}
	if e.class != harmless {
		weight *= directiveWeight
	}
	return weight
}

// softmax turns log-odds into the likelihood of each class, and that of being harmless.
func softmax(logOdds row) (likelihoods row, ofHarmless float64) {
	total := 1.0
	for class, odds := range logOdds {
		likelihoods[class] = math.Exp(odds)
		total += likelihoods[class]
	}
	for class := range likelihoods {
		likelihoods[class] /= total
	}
	return likelihoods, 1 / total
}

// quantize stores each weight as a byte.
func (l *learner) quantize() directive.Model {
	stored := make([]byte, 0, directive.Rows*len(directive.Classes))
	for _, weights := range l.weights {
		for _, weight := range weights {
			units := math.Round(weight / directive.WeightUnit)
			stored = append(stored, byte(int8(min(max(units, math.MinInt8), math.MaxInt8))))
		}
	}
	return directive.Model(stored)
}
