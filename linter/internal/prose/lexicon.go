package prose

import (
	"fmt"
	"slices"
	"strings"
)

// Lexicon maps words and phrases to concepts.
type Lexicon struct {
	// entries has a key for each phrase's letters and for those of its first words, so one look-up
	// also tells whether reading on can lead to a longer phrase.
	entries      map[key]entry
	hasStems     bool
	hasSyllables bool
}

// key stands for some letters. It is their hash (FNV-1a), since lint looks up every word that it reads,
// and a map finds a number sooner than a string.
type key uint64

func keyOf(letters []byte) key {
	const start, prime = 14695981039346656037, 1099511628211
	hash := key(start)
	for _, letter := range letters {
		hash = (hash ^ key(letter)) * prime
	}
	return hash
}

type entry struct {
	// whole has the concepts of the phrase with these letters, and stem those of the stem. Either may be nil.
	whole, stem *Set
	// goesOn says that a longer phrase starts with these letters.
	goesOn bool
}

// bytesPerEntry is about how much of a word list makes one entry.
const bytesPerEntry = 7

// NewLexicon reads a word list. Each line is "concept concept: phrase, phrase", an indented line
// goes on with the same concepts, and # starts a comment. A phrase that ends in * is a stem. A ~
// after an English verb adds its forms in -s, -ed and -ing, and a final + adds a plural.
// The lists are part of the program, so a fault in one panics.
func NewLexicon(vocabulary *Vocabulary, list string) *Lexicon {
	lexicon := &Lexicon{entries: make(map[key]entry, len(list)/bytesPerEntry)}
	var (
		set     Set
		scanner Scanner
	)
	for line := range strings.Lines(list) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		if names, phrases, ok := strings.Cut(line, ":"); ok {
			set, line = vocabulary.Set(names), phrases
		}
		for phrase := range strings.SplitSeq(line, ",") {
			lexicon.addForms(&scanner, strings.TrimSpace(phrase), set)
		}
	}
	return lexicon
}

// Set returns the concepts with some names, which spaces separate.
func (v *Vocabulary) Set(names string) Set {
	var set Set
	for name := range strings.FieldsSeq(names) {
		if at := slices.Index(builtInNames, name); at >= 0 {
			set.Add(SetOf(Concept(at)))
			continue
		}
		index := slices.Index(v.names, name)
		if index < 0 {
			panic(fmt.Sprintf("word list names the undefined concept %q", name))
		}
		set.Add(SetOf(firstListed + Concept(index)))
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
	l.add(scanner, withS(verb)+rest, set, Inflected)
	l.add(scanner, past+rest, set, Inflected, Participle)
	l.add(scanner, stem+"ing"+rest, set, Gerund)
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

func (l *Lexicon) add(scanner *Scanner, phrase string, set Set, forms ...Concept) {
	if scanner.Reset(phrase); !scanner.Next() {
		return
	}
	set.Add(SetOf(forms...))
	letters := scanner.letters
	listed := l.entries[keyOf(letters)]
	meaning := &listed.whole
	if strings.HasSuffix(phrase, "*") {
		meaning, l.hasStems = &listed.stem, true
	}
	if *meaning != nil {
		set.Add(**meaning)
	}
	*meaning = &set
	l.entries[keyOf(letters)] = listed
	l.hasSyllables = l.hasSyllables || scanner.Scripts&(Han|Kana|Hangul) != 0
	for _, word := range scanner.words[:len(scanner.words)-1] {
		start := l.entries[keyOf(letters[:word.to])]
		start.goesOn = true
		l.entries[keyOf(letters[:word.to])] = start
	}
}

// stemIn returns the concepts of the longest stem that the letters start with, if it is longer than least.
func (l *Lexicon) stemIn(letters []byte, least int) *Set {
	for end := len(letters); l.hasStems && end > least; end-- {
		if stem := l.entries[keyOf(letters[:end])].stem; stem != nil {
			return stem
		}
	}
	return nil
}
