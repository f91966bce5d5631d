package prose

// Concept is a meaning that words can have, such as "a negator" or "the user".
type Concept uint8

// The concepts that come from the text itself rather than from a word list.
const (
	Unknown    Concept = iota + 1 // a word that is not listed
	Pause                         // a comma or a bracket
	Break                         // a semicolon, a dash, an arrow, a colon or the edge of a table's cell
	Colon                         // also a Break
	Cross                         // a symbol that marks something as wrong
	Identifier                    // a name from code, or a URL; also Unknown
	Flag                          // a command-line flag; also Unknown
	Inflected                     // an English verb in -s or -ed
	Participle                    // an English verb in -ed
	Gerund                        // an English verb in -ing
	firstListed
)

// Set is a set of concepts.
type Set struct{ low, high, top uint64 }

// singles holds the set of each concept alone, which is quicker to look up than to make.
var singles = func() (sets [256]Set) {
	for i := range uint(len(sets)) {
		sets[i] = Set{1 << i, 1 << (i - 64), 1 << (i - 128)}
	}
	return sets
}()

// SetOf returns the set of the given concepts.
func SetOf(concepts ...Concept) Set {
	var set Set
	for _, concept := range concepts {
		set = set.Union(singles[concept])
	}
	return set
}

// Union returns the concepts that are in either set.
func (s Set) Union(other Set) Set {
	return Set{s.low | other.low, s.high | other.high, s.top | other.top}
}

// Meets reports whether the sets share a concept.
func (s Set) Meets(other Set) bool { return s.low&other.low|s.high&other.high|s.top&other.top != 0 }

// Has reports whether the set holds any of the concepts.
func (s Set) Has(concepts ...Concept) bool {
	for _, concept := range concepts {
		if s.Meets(singles[concept]) {
			return true
		}
	}
	return false
}

// Bits is a Set laid out for many quick questions.
type Bits [4]uint64

// Bits returns the set in that form.
func (s Set) Bits() Bits { return Bits{s.low, s.high, s.top} }

// Has reports whether any of the concepts is there.
func (b *Bits) Has(concepts ...Concept) bool {
	var found uint64
	for _, concept := range concepts {
		found |= b[concept>>6] >> (concept & 63)
	}
	return found&1 != 0
}

// Vocabulary names the concepts that a group of word lists may use.
type Vocabulary struct{ names []string }

// Define adds a concept.
func (v *Vocabulary) Define(name string) Concept {
	v.names = append(v.names, name)
	return firstListed + Concept(len(v.names)-1)
}

// Token is a listed phrase, an unlisted word or a mark, with its place in the text.
type Token struct {
	Set
	Start, End int32
	Quoted     bool
}

// Phrase is a run of tokens.
type Phrase []Token

// Index returns the position of the first token with any of the concepts, or -1.
func (p Phrase) Index(concepts ...Concept) int {
	set := SetOf(concepts...)
	for i := range p {
		if p[i].Meets(set) {
			return i
		}
	}
	return -1
}

// Has reports whether any token has any of the concepts.
func (p Phrase) Has(concepts ...Concept) bool { return p.Index(concepts...) >= 0 }

// Is reports whether there is a token at i with any of the concepts.
func (p Phrase) Is(i int, concepts ...Concept) bool {
	return i >= 0 && i < len(p) && p[i].Has(concepts...)
}

// Count returns how many tokens have any of the concepts.
func (p Phrase) Count(concepts ...Concept) int {
	count, set := 0, SetOf(concepts...)
	for i := range p {
		if p[i].Meets(set) {
			count++
		}
	}
	return count
}

// Until returns the tokens before the first with any of the concepts.
func (p Phrase) Until(concepts ...Concept) Phrase {
	if end := p.Index(concepts...); end >= 0 {
		return p[:end]
	}
	return p
}

// Since returns the tokens after the last with any of the concepts.
func (p Phrase) Since(concepts ...Concept) Phrase {
	set := SetOf(concepts...)
	for i := len(p) - 1; i >= 0; i-- {
		if p[i].Meets(set) {
			return p[i+1:]
		}
	}
	return p
}

// Skip drops the leading tokens that have any of the concepts.
func (p Phrase) Skip(concepts ...Concept) Phrase {
	for p.Is(0, concepts...) {
		p = p[1:]
	}
	return p
}

// Trim drops the trailing tokens that have any of the concepts.
func (p Phrase) Trim(concepts ...Concept) Phrase {
	for p.Is(len(p)-1, concepts...) {
		p = p[:len(p)-1]
	}
	return p
}

// First returns at most the first n tokens.
func (p Phrase) First(n int) Phrase { return p[:min(n, len(p))] }

// Last returns at most the last n tokens.
func (p Phrase) Last(n int) Phrase { return p[max(len(p)-n, 0):] }

// Names lists the concepts of a set that come from word lists.
func (v *Vocabulary) Names(set Set) []string {
	var names []string
	for i, name := range v.names {
		if set.Has(firstListed + Concept(i)) {
			names = append(names, name)
		}
	}
	return names
}
