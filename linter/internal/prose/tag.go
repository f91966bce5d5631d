package prose

import "cmp"

// Tag appends the current sentence's tokens to a phrase, taking the longest listed phrase at each
// word, and returns all their concepts too. A run of unlisted characters of a script without spaces
// is one token, as is a spaced-out word.
func (s *Scanner) Tag(tokens Phrase, lexicon *Lexicon) (Phrase, Set) {
	var present Set
	inRun := false
	for i := 0; i < len(s.words); i++ {
		first := &s.words[i]
		set, last := s.longest(lexicon, i)
		isUnlisted := set == nil
		isShort := isUnlisted && (first.Syllable || first.to-first.from <= 1)
		if isShort && inRun {
			tokens[len(tokens)-1].End = first.end
			continue
		}
		if isUnlisted {
			set = &markMeanings[Unknown]
		}
		tokens = append(tokens, Token{})
		token := &tokens[len(tokens)-1]
		token.Set, token.Start, token.End, token.Quoted = *set, first.start, s.words[last].end, first.Quoted
		present.Add(*set)
		i, inRun = last, isShort
	}
	return tokens, present
}

// markMeanings are the concepts of each mark.
var markMeanings = [firstListed]Set{
	Unknown: SetOf(Unknown), Pause: SetOf(Pause), Break: SetOf(Break), Colon: SetOf(Break, Colon),
	Cross: SetOf(Cross), Identifier: SetOf(Unknown, Identifier), Flag: SetOf(Unknown, Flag),
}

// longest returns the concepts of the mark, or of the longest listed phrase, that starts at a word, and its last word.
// An unlisted word has none.
func (s *Scanner) longest(lexicon *Lexicon, first int) (found *Set, last int) {
	opening := &s.words[first]
	switch {
	case opening.Mark == Identifier: // a list may know the name of a tool, such as `web_search`
		return cmp.Or(lexicon.entries[keyOf(s.Letters(*opening))].whole, &markMeanings[Identifier]), first
	case opening.Mark != 0:
		return &markMeanings[opening.Mark], first
	case opening.Syllable && !lexicon.hasSyllables:
		return nil, first
	}
	last = first
	for i := first; i < len(s.words) && s.words[i].Mark == 0; i++ {
		letters := s.letters[opening.from:s.words[i].to]
		listed := lexicon.entries[keyOf(letters)]
		if listed.whole != nil {
			found, last = listed.whole, i
		}
		if stem := lexicon.stemIn(letters, int(s.words[i].from-opening.from)); stem != nil {
			found, last = union(stem, listed.whole), i
		}
		if !listed.goesOn {
			break
		}
	}
	return found, last
}

// union returns the concepts of two sets, of which the second may be nil.
func union(a, b *Set) *Set {
	if b == nil {
		return a
	}
	both := *a
	both.Add(*b)
	return &both
}
