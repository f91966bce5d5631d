package prose

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// Lexicon maps words and phrases to concepts. It is a trie whose edges share one hash table.
type Lexicon struct {
	edges []edge
	shift uint32
	nodes []node
	sets  []Set
}

type edge struct{ key, to uint32 }

// node holds indexes into sets, 0 for none: one for a whole phrase, and one for a stem.
type node struct{ whole, stem uint16 }

// NewLexicon reads a word list. Each line is "concept concept: phrase, phrase", an indented line
// goes on with the same concepts, and # starts a comment. A phrase that ends in * is a stem. A ~
// after an English verb adds its forms in -s, -ed and -ing, and a final + adds a plural.
// The lists are part of the program, so a fault in one panics.
func NewLexicon(vocabulary *Vocabulary, list string) *Lexicon {
	size := bits.Len(uint(len(list) * 2))
	lexicon := &Lexicon{
		edges: make([]edge, 1<<size), shift: uint32(32 - size),
		nodes: make([]node, 1, len(list)), sets: make([]Set, 1, len(list)/5+1),
	}
	var (
		set     Set
		scanner Scanner
	)
	for line := range strings.Lines(list) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		if names, phrases, ok := strings.Cut(line, ":"); ok {
			set, line = vocabulary.set(names), phrases
		}
		for phrase := range strings.SplitSeq(line, ",") {
			lexicon.addForms(&scanner, strings.TrimSpace(phrase), set)
		}
	}
	return lexicon
}

// builtInNames let a list mark an irregular verb, or a phrase that only hides a shorter one.
var builtInNames = map[string]Concept{"unknown": Unknown, "inflected": Inflected, "participle": Participle, "gerund": Gerund}

func (v *Vocabulary) set(names string) Set {
	var set Set
	for name := range strings.FieldsSeq(names) {
		if concept, ok := builtInNames[name]; ok {
			set = set.Union(SetOf(concept))
			continue
		}
		index := slices.Index(v.names, name)
		if index < 0 {
			panic(fmt.Sprintf("word list names the undefined concept %q", name))
		}
		set = set.Union(SetOf(firstListed + Concept(index)))
	}
	return set
}

func (l *Lexicon) addForms(scanner *Scanner, phrase string, set Set) {
	verb, rest, isVerb := strings.Cut(phrase, "~")
	if !isVerb {
		l.add(scanner, phrase, set)
		if noun, ok := strings.CutSuffix(phrase, "+"); ok {
			l.add(scanner, withS(noun), set)
		}
		return
	}
	stem := strings.TrimSuffix(verb, "e")
	past := stem + "ed"
	if strings.HasSuffix(withS(verb), "ies") {
		past = verb[:len(verb)-1] + "ied"
	}
	l.add(scanner, verb+rest, set)
	l.add(scanner, withS(verb)+rest, set.Union(SetOf(Inflected)))
	l.add(scanner, past+rest, set.Union(SetOf(Inflected, Participle)))
	l.add(scanner, stem+"ing"+rest, set.Union(SetOf(Gerund)))
}

func withS(word string) string {
	last := len(word) - 1
	switch {
	case word[last] == 'y' && !strings.ContainsAny(word[last-1:last], "aeou"):
		return word[:last] + "ies"
	case word[last] == 's', word[last] == 'x', strings.HasSuffix(word, "sh"), strings.HasSuffix(word, "ch"):
		return word + "es"
	}
	return word + "s"
}

func (l *Lexicon) add(scanner *Scanner, phrase string, set Set) {
	if scanner.Reset(phrase); !scanner.Next() {
		return
	}
	var at uint32
	for _, c := range scanner.letters {
		slot := l.slot(at, c)
		if slot.key == 0 {
			*slot = edge{at<<8 | uint32(c), uint32(len(l.nodes))}
			l.nodes = append(l.nodes, node{})
		}
		at = slot.to
	}
	index := &l.nodes[at].whole
	if strings.HasSuffix(phrase, "*") {
		index = &l.nodes[at].stem
	}
	if *index == 0 {
		*index = uint16(len(l.sets))
		l.sets = append(l.sets, Set{})
	}
	l.sets[*index] = l.sets[*index].Union(set)
}

// slot returns the edge that leaves a node by a byte, or the empty slot where it would be.
func (l *Lexicon) slot(from uint32, c byte) *edge {
	key := from<<8 | uint32(c)
	for i := key * 0x9E3779B1 >> l.shift; ; i = (i + 1) & uint32(len(l.edges)-1) {
		if slot := &l.edges[i]; slot.key == key || slot.key == 0 {
			return slot
		}
	}
}

// Tag appends a sentence's tokens to a phrase, taking the longest listed phrase at each word.
// A run of unlisted characters of a script without spaces is one token, as is a spaced-out word.
func (l *Lexicon) Tag(tokens Phrase, sentence *Sentence) Phrase {
	words, joinable := sentence.words, false
	for i, from := 0, int32(0); i < len(words); i++ {
		first := &words[i]
		var set Set
		if first.mark != 0 {
			set, joinable = markSets[first.mark], false
		} else if found, last := l.longest(sentence, i, from); found != (node{}) {
			set, i, joinable = l.sets[found.whole].Union(l.sets[found.stem]), last, false
		} else {
			short := first.syllable || first.to-from <= 1
			if short && joinable {
				tokens[len(tokens)-1].End, from = first.end, first.to
				continue
			}
			set, joinable = markSets[Unknown], short
		}
		tokens = append(tokens, Token{set, first.start, words[i].end, first.quoted})
		from = words[i].to
	}
	return tokens
}

var markSets = [firstListed]Set{
	Unknown: SetOf(Unknown), Pause: SetOf(Pause), Break: SetOf(Break), Colon: SetOf(Break, Colon),
	Cross: SetOf(Cross), Identifier: SetOf(Unknown, Identifier), Flag: SetOf(Unknown, Flag),
}

// longest returns the longest phrase that starts at a word, as a whole and as a stem, and its last word.
func (l *Lexicon) longest(sentence *Sentence, first int, from int32) (found node, last int) {
	var at uint32
	for i := first; i < len(sentence.words) && sentence.words[i].mark == 0; i++ {
		for to := sentence.words[i].to; from < to; from++ {
			if at = l.slot(at, sentence.letters[from]).to; at == 0 {
				return found, last
			}
			if stem := l.nodes[at].stem; stem != 0 {
				found, last = node{stem: stem}, i
			}
		}
		if whole := l.nodes[at].whole; whole != 0 {
			if last != i {
				found.stem = 0
			}
			found.whole, last = whole, i
		}
	}
	return found, last
}
