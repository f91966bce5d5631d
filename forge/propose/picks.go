package propose

import (
	"cmp"
	"slices"
	"strings"

	"skillforge/forge/lab"
	"skillforge/forge/recipe"
	"skillforge/forge/value"
	"skillforge/internal/jsonv"
)

// mostPicks bounds the paths that are judged for one field.
const mostPicks = 12

// titleWords are used for each other.
const titleWords = "title name headline"

// pick is a path that leads to an example, with the evidence that it is the one the author means.
type pick struct {
	leaf
	fit value.Fit
	// isTyped means that the value is in a machine's form of the type that the author asked for.
	isTyped bool
	// naming counts the ways in which the path resembles the field's name.
	naming int
	// others are its values in other records. present counts those that have it.
	others  []*jsonv.Value
	present int
	// seen counts the other records beside which the page shows it. In a lone record, closeness stands in for that.
	seen, closeness int
	// unseen counts the records that have it although the page, which shows it for most, shows none for them.
	unseen int
}

// byEvidence puts first the pick for which the page and the names speak. Each kind of evidence outranks all below it.
func byEvidence(a, b pick) int {
	return cmp.Or(
		preferTrue(a.isTyped, b.isTyped),
		b.seen-a.seen,
		a.unseen-b.unseen,
		preferTrue(a.present > 0, b.present > 0),
		preferTrue(a.cost < costLuck, b.cost < costLuck),
		preferTrue(a.fit >= value.Formatted, b.fit >= value.Formatted),
		b.naming-a.naming,
		b.closeness-a.closeness,
		b.present-a.present,
		int(b.fit-a.fit),
	)
}

func byLikelihood(a, b pick) int { return cmp.Or(byEvidence(a, b), a.cost-b.cost) }

func preferTrue(a, b bool) int { return score(b, 1) - score(a, 1) }

// points puts picks for different fields and documents on one scale.
func (p pick) points() int { return int(p.fit)*2*slight - p.cost + score(p.naming > 0, slight) }

// picksAmong lists the paths to each example, likeliest first, or nothing if one has none.
func (s *seeker) picksAmong(leaves []leaf, record scope) [][]pick {
	all := make([][]pick, len(s.wanted))
	for i, w := range s.wanted {
		for _, l := range leaves {
			isConstant := l.path.Root == recipe.RootResponse && !l.tied
			p, ok := w.pickOf(l, record)
			// The numbers around a list count its rows and pages, and equal a small example by chance.
			isChance := l.value.Kind == jsonv.Number && p.naming == 0
			if ok && (!isConstant || !s.isEcho(w) && !isChance) {
				all[i] = append(all[i], p)
			}
		}
		if len(all[i]) == 0 {
			return nil
		}
		slices.SortStableFunc(all[i], byLikelihood)
		all[i] = slices.CompactFunc(all[i], func(a, b pick) bool { return a.path.String() == b.path.String() })
		all[i] = all[i][:min(len(all[i]), mostPicks)]
	}
	return all
}

func (w *wanted) pickOf(l leaf, record scope) (pick, bool) {
	p := pick{leaf: l, fit: w.fits[l.value]}
	if l.path.Root == recipe.RootKey {
		p.fit = w.fit(l.value)
	}
	if p.fit == value.None {
		return p, false
	}
	var names []string
	for _, step := range l.path.Steps {
		if name := nameOfStep(step); name != "" {
			names = append(names, name)
		}
	}
	if len(names) > 0 {
		last := names[len(names)-1]
		p.naming = score(sameName(last, w.Name), 1) + score(shareWord(last, w.Name), 1) + score(shareWord(l.path.String(), w.Name), 1)
		p.naming += score(shareWord(last, titleWords) && shareWord(w.Name, titleWords) && p.naming == 0, 1)
	}
	p.isTyped = w.Type == lab.TypeNumber && l.value.Kind == jsonv.Number || w.Type == lab.TypeDate && value.Instants(l.value.Text) != nil
	if !w.List || l.value.Kind == jsonv.Array {
		return p, true
	}
	p, ok := p.widened(record)
	return p, ok && w.hasMembers(p.value)
}

// widened reads every member of the list in which the pick takes one by its position.
func (p pick) widened(record scope) (pick, bool) {
	for i, step := range slices.Backward(p.path.Steps) {
		if !isIndex(step) || step.Index < 0 {
			continue
		}
		steps := slices.Clone(p.path.Steps)
		steps[i] = recipe.Step{Kind: recipe.StepEach}
		if i == len(steps)-1 {
			steps = steps[:i]
		}
		p.path.Steps, p.cost = steps, len(steps)*costKey
		p.value = record.follow(p.path)
		return p, true
	}
	return p, false
}

// judge reads the other records by the pick's path: it should be there, and the page should show its values beside them.
func (p *pick) judge(others []placedRow) {
	p.others, p.present, p.seen, p.unseen = nil, 0, 0, 0
	filled := 0
	for _, other := range others {
		v := other.follow(p.path)
		p.others = append(p.others, v)
		p.present += score(v != nil, 1)
		filled += score(!v.IsBlank() && other.isShown(), 1)
		p.seen += score(value.IsShownIn(v, other.near), 1)
	}
	// A value that is seen only now and then is seen by chance.
	if p.seen*2 < filled {
		p.seen = 0
	} else if p.seen > 0 {
		p.unseen = max(filled-p.seen, 0)
	}
}

// orWholeList takes a whole list in place of one member, where the field is named after the list, or where the page
// shows all its members for the records that have several.
func (w *wanted) orWholeList(p pick, record scope, others []placedRow) pick {
	whole, ok := p.widened(record)
	if !ok || w.List || p.fit == value.Opening {
		return p
	}
	whole.judge(others)
	sizes, several, shown := map[int]bool{len(whole.value.Items): true}, 0, 0
	for i, list := range whole.others {
		if list == nil {
			continue
		}
		sizes[len(list.Items)] = true
		if len(list.Items) > 1 && others[i].isShown() {
			several++
			shown += score(value.IsShownIn(list, others[i].near), 1)
		}
	}
	isPlural := strings.HasSuffix(w.Name, "s") && !strings.HasSuffix(w.Name, "us") && !strings.HasSuffix(w.Name, "ss")
	isNamedAfter := isPlural && slices.ContainsFunc(listKeys(whole.path), func(key string) bool { return sameName(key, w.Name) })
	// A list that always has the same length is a tuple, whose members mean different things.
	isTuple := len(sizes) == 1 && len(whole.value.Items) > 1 && len(others) > 0
	if !isTuple && (isNamedAfter || several > 1 && shown == several) {
		return whole
	}
	return p
}

// listKeys are the keys that lead to the list in a widened path.
func listKeys(path recipe.Path) (keys []string) {
	for _, step := range path.Steps {
		if isEach(step) {
			break
		}
		keys = append(keys, step.Text)
	}
	return keys
}

// isTiedWith reports whether nothing but a step or so of its path ranks a rival below the best pick, while the records
// at hand do not show them to be the same thing.
func (p pick) isTiedWith(best pick) bool {
	agrees := slices.EqualFunc(p.others, best.others, func(a, b *jsonv.Value) bool { return a.Plain() == b.Plain() })
	isSameThing := p.value == best.value && agrees || agrees && len(p.others) > 1
	return byEvidence(p, best) == 0 && p.cost <= best.cost+costKey && !isSameThing
}
