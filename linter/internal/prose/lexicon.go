package prose

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"sync/atomic"
)

// Lexicon maps words and phrases to concepts. It is a trie, laid out to stay in the processor's
// cache: most nodes have one child, which is the next node, and the other edges share a hash table.
type Lexicon struct {
	id           uint8
	hasSyllables bool
	edges        []edge
	shift        uint32
	branches     int
	nodes        []node
	sets         []Set
}

var lexiconCount atomic.Uint32

func exitBit(c byte) uint32 { return 1 << (c % 32) }

// openingBit stands for a word's first character.
func openingBit(letters []byte) uint32 {
	if letters[0] >= 0xE0 && len(letters) > 2 {
		return exitBit(letters[2])
	}
	return exitBit(letters[0])
}

type edge struct{ key, to uint32 }

type node struct {
	ending
	// exits rules out most of the bytes by which no edge leaves.
	exits uint32
	// openings does the same for the words with which no phrase goes on.
	openings uint32
	// onward is the byte that leads to the next node, or 0.
	onward byte
}

// ending holds indexes into sets, 0 for none: one for a whole phrase, and one for a stem.
type ending struct{ whole, stem uint16 }

// NewLexicon reads a word list. Each line is "concept concept: phrase, phrase", an indented line
// goes on with the same concepts, and # starts a comment. A phrase that ends in * is a stem. A ~
// after an English verb adds its forms in -s, -ed and -ing, and a final + adds a plural.
// The lists are part of the program, so a fault in one panics.
func NewLexicon(vocabulary *Vocabulary, list string) *Lexicon {
	size := bits.Len(uint(len(list) / 4))
	lexicon := &Lexicon{
		id:    uint8(lexiconCount.Add(1)),
		edges: make([]edge, 1<<size), shift: uint32(32 - size),
		nodes: make([]node, 1, len(list)), sets: make([]Set, 1),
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
	if l.branches+1 >= len(l.edges) {
		panic("word list has more forms than its table holds")
	}
	l.hasSyllables = l.hasSyllables || scanner.Scripts&(Han|Kana|Hangul) != 0
	var at uint32
	for i, c := range scanner.letters {
		l.nodes[at].openings |= openingBit(scanner.letters[i:])
		to := l.child(at, c)
		if to == 0 {
			if to = uint32(len(l.nodes)); to == at+1 {
				l.nodes[at].onward = c
			} else {
				*l.slot(at, c) = edge{at<<8 | uint32(c), to}
				l.branches++
			}
			l.nodes[at].exits |= exitBit(c)
			l.nodes = append(l.nodes, node{})
		}
		at = to
	}
	index := &l.nodes[at].whole
	if strings.HasSuffix(phrase, "*") {
		index = &l.nodes[at].stem
	}
	*index = l.indexOf(l.sets[*index].Union(set))
}

// indexOf keeps each set once. It searches from the end, since neighbours in a list share theirs.
func (l *Lexicon) indexOf(set Set) uint16 {
	for i := len(l.sets) - 1; i > 0; i-- {
		if l.sets[i] == set {
			return uint16(i)
		}
	}
	l.sets = append(l.sets, set)
	return uint16(len(l.sets) - 1)
}

// child returns the node to which a byte leads, or 0.
func (l *Lexicon) child(from uint32, c byte) uint32 {
	if node := &l.nodes[from]; node.onward == c {
		return from + 1
	} else if node.exits&exitBit(c) == 0 {
		return 0
	}
	return l.slot(from, c).to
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
