package audit

import (
	"slices"

	"skillforge/linter/internal/audit/capability"
)

var contexts = []capability.Context{capability.InExample, capability.InText, capability.InScript, capability.InAutomatic}

// strength orders the facts that show one capability: a use beats a mention, and code beats a test or a document.
func strength(fact capability.Fact) int {
	rank := slices.Index(contexts, fact.Context)
	if fact.Exhibit {
		rank = 0
	}
	if fact.Detail != capability.OnlyNamed && rank > 0 {
		rank += len(contexts)
	}
	return rank
}

// detailOf is what a report says beside a fact's value.
func detailOf(fact capability.Fact) string {
	if fact.Kind == capability.Upload {
		return "to " + hostPhrase(fact.To)
	}
	return fact.Detail
}

// strongest keeps one fact of a kind for each value, in the order of first appearance.
func (r *review) strongest(kind capability.Kind) (kept []capability.Fact) {
	positions := map[[2]string]int{}
	for _, fact := range r.facts[kind] {
		key := [2]string{fact.Value}
		if kind == capability.Unread || kind == capability.Upload || kind == capability.Delete || fact.Value == capability.AtRunTime {
			key[1] = detailOf(fact)
		}
		if i, seen := positions[key]; !seen {
			positions[key] = len(kept)
			kept = append(kept, fact)
		} else if strength(fact) > strength(kept[i]) {
			kept[i] = fact
		}
	}
	return kept
}

// interest puts first what a reviewer would look for first.
func interest(fact capability.Fact) int {
	if fact.Detail == capability.Media || (fact.Kind == capability.Command && capability.IsUtility(fact.Value)) {
		return -1
	}
	return strength(fact) + 2*len(contexts)*int(fact.Grade)
}

func (r *review) listCapabilities() {
	for _, kind := range capability.Listed {
		facts := r.strongest(kind)
		slices.SortStableFunc(facts, func(a, b capability.Fact) int { return interest(b) - interest(a) })
		for _, fact := range facts {
			if fact.Exhibit && kind != capability.Unread {
				fact.Context = capability.InExample
			}
			listed := Capability{string(kind), fact.Value, detailOf(fact), string(fact.Context), r.placeOf(fact)}
			r.Capabilities = append(r.Capabilities, listed)
		}
	}
}
