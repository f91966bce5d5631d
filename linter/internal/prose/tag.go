package prose

import (
	"encoding/binary"
	"slices"
)

var markSets = [firstListed]Set{
	Unknown: SetOf(Unknown), Pause: SetOf(Pause), Break: SetOf(Break), Colon: SetOf(Break, Colon),
	Cross: SetOf(Cross), Identifier: SetOf(Unknown, Identifier), Flag: SetOf(Unknown, Flag),
}

// Tag appends the current sentence's tokens to a phrase, taking the longest listed phrase at each
// word, and returns all their concepts too. A run of unlisted characters of a script without spaces
// is one token, as is a spaced-out word.
func (s *Scanner) Tag(tokens Phrase, lexicon *Lexicon) (Phrase, Set) {
	var present Set
	tokens = slices.Grow(tokens, len(s.words))
	words, joinable := s.words, false
	for i, from := 0, int32(0); i < len(words); i++ {
		first := &words[i]
		set := &markSets[first.mark]
		if first.mark != 0 {
			joinable = false
		} else if found, last := s.longest(lexicon, i, from); found != (ending{}) {
			if set, i, joinable = &lexicon.sets[max(found.whole, found.stem)], last, false; found.whole != 0 && found.stem != 0 {
				s.both = lexicon.sets[found.whole].Union(lexicon.sets[found.stem])
				set = &s.both
			}
		} else {
			short := first.syllable || first.to-from <= 1
			if short && joinable {
				tokens[len(tokens)-1].End, from = first.end, first.to
				continue
			}
			set, joinable = &markSets[Unknown], short
		}
		tokens = tokens[:len(tokens)+1]
		token := &tokens[len(tokens)-1]
		token.Set, token.Start, token.End, token.Quoted = *set, first.start, words[i].end, first.quoted
		present, from = present.Union(*set), words[i].to
	}
	return tokens, present
}

// step is where reading a word leads: what it matches, and the node to go on from, or 0.
type step struct {
	found    ending
	next     uint32
	openings uint32 // of that node
}

func (l *Lexicon) read(at uint32, letters []byte) (result step) {
	for _, c := range letters {
		if at = l.child(at, c); at == 0 {
			return result
		}
		if stem := l.nodes[at].stem; stem != 0 {
			result.found.stem = stem
		}
	}
	result.found.whole, result.next, result.openings = l.nodes[at].whole, at, l.nodes[at].openings
	return result
}

// longest returns the longest phrase that starts at a word, as a whole and as a stem, and its last word.
func (s *Scanner) longest(lexicon *Lexicon, first int, from int32) (found ending, last int) {
	if s.words[first].syllable && !lexicon.hasSyllables {
		return ending{}, first
	}
	start := s.recall(lexicon, from, s.words[first].to)
	found, last = start.found, first
	for i, at := first+1, start; i < len(s.words) && s.words[i].mark == 0; i++ {
		letters := s.letters[s.words[i-1].to:s.words[i].to]
		if len(letters) > 0 && at.openings&openingBit(letters) == 0 || at.openings == 0 {
			break
		}
		if at = lexicon.read(at.next, letters); at.found != (ending{}) {
			found, last = at.found, i
		}
	}
	return found, last
}

// memo remembers where a word leads from the root. A few thousand words make up most of any text,
// and one look-up costs far less than one for each letter.
type memo struct {
	low, high uint64 // the letters, and the lexicon's id in the last byte
	step
}

const (
	memoBits = 13
	// memoAfter is how many words a scanner reads before the table is worth its memory.
	memoAfter = 5000
)

func (s *Scanner) recall(lexicon *Lexicon, from, to int32) step {
	length := uint(to - from)
	if s.memos == nil || length > 15 || length == 0 || int(from)+16 > cap(s.letters) {
		if s.lookups++; s.lookups == memoAfter {
			s.memos = new([1 << memoBits]memo)
		}
		return lexicon.read(0, s.letters[from:to])
	}
	letters := s.letters[from : from+16]
	low := binary.LittleEndian.Uint64(letters) & (1<<(8*length) - 1)
	high := binary.LittleEndian.Uint64(letters[8:])&(1<<(8*(max(length, 8)-8))-1) | uint64(lexicon.id)<<56
	entry := &s.memos[(low^high*31)*0x9E3779B97F4A7C15>>(64-memoBits)]
	if entry.low != low || entry.high != high {
		*entry = memo{low, high, lexicon.read(0, letters[:length])}
	}
	return entry.step
}
