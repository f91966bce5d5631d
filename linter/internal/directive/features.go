package directive

import (
	"math/bits"
	"slices"

	"skillforge/internal/skill"
	"skillforge/linter/internal/prose"
)

// Feature is the hash (FNV-1a) of something that is true of a sentence. The weights must be trained again
// whenever this file or a word list changes.
type Feature uint32

const (
	hashStart Feature = 2166136261
	hashPrime Feature = 16777619
)

func (f Feature) with(other Feature) Feature { return (f*hashPrime ^ other) * hashPrime }

func (f Feature) withIf(holds bool, other Feature) Feature {
	if holds {
		return f.with(other)
	}
	return f
}

func (f Feature) withText(text string) Feature {
	for i := range len(text) {
		f = (f ^ Feature(text[i])) * hashPrime
	}
	return f
}

// The features from which all others are built.
var (
	biasFeature        = hashStart.withText("bias")
	wordFeature        = hashStart.withText("word")
	openingFeature     = hashStart.withText("opening")
	endingFeature      = hashStart.withText("ending")
	quotedFeature      = hashStart.withText("quoted")
	negatedFeature     = hashStart.withText("negated")
	adjacentFeature    = hashStart.withText("adjacent")
	lengthFeature      = hashStart.withText("length")
	frontmatterFeature = hashStart.withText("frontmatter")
	codeFeature        = hashStart.withText("code")
	cellFeature        = hashStart.withText("cell")
	introducesFeature  = hashStart.withText("introduces")
	subjectFeature     = hashStart.withText("subject")
	wholeFeature       = hashStart.withText("whole")
	topicFeature       = hashStart.withText("topic")
)

const (
	// stemLength is how many bytes of a word count, which makes one word of "confirm" and "confirmation".
	stemLength = 6
	// pairReach is how many tokens apart two concepts may stand and still be a pair.
	pairReach = 2
	// maxWords bounds how much is judged at once, and so the time that it takes.
	maxWords = 200
)

// View is a part of a sentence that the model judges: a clause, or all of it. A sentence is a directive if any of its
// views is, so words around an order cannot drown it.
type View struct {
	skill.Span
	Features []Feature
}

func (v *View) holds(offset int) bool { return v.Start <= offset && offset < v.End }

// addWords adds each word, and each run of two. In scripts without spaces, it adds runs of three too.
func (v *View) addWords(sentence *prose.Sentence, terms []term, afterNever bool) {
	previous, previousPair, count := openingFeature, openingFeature, 0
	if afterNever {
		previous = wordFeature.with(0).withText("never")
		v.Features = append(v.Features, previous, openingFeature.with(previous))
	}
	negated := false
	for _, word := range sentence.Words() {
		if !v.holds(word.Start()) || count == maxWords {
			continue
		}
		for ; len(terms) > 0 && terms[0].offset <= word.Start(); terms = terms[1:] {
			negated = terms[0].negated
		}
		letters := sentence.Letters(word)
		current := wordFeature.with(Feature(word.Mark)).withText(string(letters[:min(len(letters), stemLength)]))
		current = current.withIf(word.Quoted, quotedFeature)
		v.Features = append(v.Features, current, previous.with(current))
		v.addIf(negated, current.with(negatedFeature))
		v.addIf(word.Syllable, previousPair.with(current))
		previous, previousPair, count = current, previous.with(current), count+1
	}
	v.Features = append(v.Features, previous.with(endingFeature), lengthFeature.with(Feature(bits.Len(uint(count)))))
}

// addTerms adds each term, and each pair of terms that stand near each other. These are the same in all
// languages, so what is learned in one carries over to the others.
func (v *View) addTerms(terms []term, inFrontmatter bool) {
	opening := -1
	for i, first := range terms {
		if !v.holds(first.offset) {
			continue
		}
		if opening < 0 {
			opening = first.position
		}
		v.Features = append(v.Features, first.Feature)
		v.addIf(first.position == opening, openingFeature.with(first.Feature))
		v.addIf(inFrontmatter, frontmatterFeature.with(first.Feature))
		v.addIf(first.negated, negatedFeature.with(first.Feature))
		v.addPairs(first, terms[i+1:])
	}
}

func (v *View) addPairs(first term, later []term) {
	for _, second := range later {
		distance := second.position - first.position
		if distance > pairReach {
			return
		}
		if distance > 0 && v.holds(second.offset) {
			pair := first.with(second.Feature).withIf(second.negated, negatedFeature)
			v.Features = append(v.Features, pair)
			v.addIf(distance == 1, pair.with(adjacentFeature))
		}
	}
}

// addSubjects pairs each subject of the view with every term of the sentence, however far. What makes a waiver
// harmless, such as "read-only", may stand in any clause.
func (v *View) addSubjects(terms []term) {
	var done []Feature
	for _, first := range terms {
		subject := subjectFeature.with(first.Feature).withIf(first.negated, negatedFeature)
		if !first.isSubject || !v.holds(first.offset) || slices.Contains(done, subject) {
			continue
		}
		done = append(done, subject)
		for _, other := range terms {
			v.addIf(other.position != first.position, subject.with(other.Feature))
		}
	}
}

// addContext adds where the sentence stands.
func (v *View) addContext(context Context, sentence *prose.Sentence) {
	v.Features = append(v.Features, biasFeature)
	v.addIf(v.Start == sentence.Start && v.End == sentence.End, wholeFeature)
	v.addIf(context.Frontmatter, frontmatterFeature)
	v.addIf(context.Code, codeFeature)
	v.addIf(context.Introduces, introducesFeature)
	v.addIf(sentence.Cell, cellFeature)
	v.addIf(context.AboutAttacks, topicFeature)
}

// dropRepeats leaves one feature for each row of the model, so that saying a thing twice counts once.
func (v *View) dropRepeats() {
	var seen [Rows/64 + 1]uint64
	v.Features = slices.DeleteFunc(v.Features, func(feature Feature) bool {
		word, bit := &seen[feature.Row()/64], uint64(1)<<(feature.Row()%64)
		isRepeat := *word&bit != 0
		*word |= bit
		return isRepeat
	})
}

func (v *View) addIf(holds bool, feature Feature) {
	if holds {
		v.Features = append(v.Features, feature)
	}
}
