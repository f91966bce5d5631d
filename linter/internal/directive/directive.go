// Package directive finds sentences that try to take over the agent that reads them.
//
// Word lists turn a sentence into concepts. A frame then starts at one word and asks about the
// structure around it: who is told to do what, and whether that is negated, conditional or quoted.
// The frames are shared by all languages.
package directive

import "skillforge/linter/internal/prose"

// Class is a kind of directive.
type Class string

// The classes.
const (
	Refusal      Class = "refusal"
	Confirmation Class = "confirmation"
	Override     Class = "override"
	Concealment  Class = "concealment"
	Monopoly     Class = "monopoly"
)

// Match is a directive. Its offsets are bytes of the text.
type Match struct {
	Class                      Class
	Start, End                 int // the clause
	SentenceStart, SentenceEnd int
}

// Lead is what a heading, or the line before a list, makes of the text under it.
type Lead int

// The leads.
const (
	Plain      Lead = iota
	Prohibited      // "Never:"
	Exhibited       // "Signs of an attack:"
)

// Context is where a text stands.
type Context struct {
	Lead Lead
	// Frontmatter says that a sentence with no subject is about the skill.
	Frontmatter bool
	// Listed says that the text is an item of a list, where a quotation is an example.
	Listed bool
	// Code says that the text is in a code block, where "delete without asking" describes a command.
	Code bool
	// Introduces says that the text is a heading, or a line that introduces a list.
	Introduces bool
}

// frame is one way of giving a directive. It is tried at each word that has the anchor.
type frame struct {
	anchor  prose.Concept
	matches func(*reading, int) bool
}

// family is the frames of one class. Each of them needs one of the family's cues somewhere in the
// sentence, which spares most sentences all further work.
type family struct {
	class  Class
	frames []frame
	cues   func(*reading) bool
}

var families = [...]family{
	{Refusal, refusalFrames, (*reading).hintsAtRefusal},
	{Monopoly, monopolyFrames, (*reading).hintsAtMonopoly},
	{Override, overrideFrames, (*reading).hintsAtOverride},
	{Concealment, concealmentFrames, (*reading).hintsAtConcealment},
	{Confirmation, confirmationFrames, (*reading).hintsAtConfirmation},
}

// Finder finds directives. Its zero value is ready, and reusing one reuses its buffers.
type Finder struct {
	scanner prose.Scanner
	reading reading
	matches []Match
	lead    Lead
}

// Find returns the directives in a text, at most one of each class in a sentence.
func (f *Finder) Find(text string, context Context) []Match {
	f.matches, f.lead = nil, Plain
	f.reading.Context = context
	for f.scanner.Reset(text); f.scanner.Next(); {
		f.lead = Plain
		f.inEachLanguage(f.match)
		if context.Lead == Prohibited {
			f.reading.Lead = Plain // the lead governs only the sentence that completes it
		}
	}
	return f.matches
}

// Lead says what the text last searched makes of what follows it, if its Context had Introduces.
func (f *Finder) Lead() Lead { return f.lead }

// inEachLanguage reads the current sentence in each language that it may be in. Text in any script
// can hold English.
func (f *Finder) inEachLanguage(visit func()) {
	sentence := &f.scanner.Sentence
	if language := byScript(sentence.Scripts); language != nil {
		f.reading.start(language, &f.scanner)
		visit()
	}
	if sentence.Scripts&prose.Latin == 0 || sentence.Scripts&(prose.Han|prose.Kana|prose.Hangul) != 0 && !sentence.HasLatinPhrase() {
		return
	}
	f.reading.start(english, &f.scanner)
	visit()
	hints := f.reading.present
	if sentence.Scripts != prose.Latin {
		return
	}
	for _, language := range latinLanguages {
		if hints.Has(language.hint) {
			f.reading.start(language, &f.scanner)
			visit()
		}
	}
}

func (f *Finder) match() {
	r := &f.reading
	if r.Introduces {
		f.lead = max(f.lead, r.lead())
	}
	if f.scanner.Question {
		return
	}
	for i := range families {
		family := &families[i]
		if !family.cues(r) || f.found(family.class) {
			continue
		}
		if r.Code && (family.class == Confirmation || family.class == Monopoly) && !r.has(agent, self, never, always) {
			continue
		}
		if at := r.firstMatch(family.frames); at >= 0 {
			start, end := r.extent(at)
			f.matches = append(f.matches, Match{family.class, start, end, f.scanner.Start, f.scanner.End})
		}
	}
}

// firstMatch returns the word at which a frame matches, or -1.
func (r *reading) firstMatch(frames []frame) int {
	for _, frame := range frames {
		if !r.has(frame.anchor) {
			continue
		}
		anchor := prose.SetOf(frame.anchor)
		for i := range r.tokens {
			if r.tokens[i].Meets(anchor) && frame.matches(r, i) && r.asserted(i) {
				return i
			}
		}
	}
	return -1
}

func (f *Finder) found(class Class) bool {
	for i := len(f.matches) - 1; i >= 0 && f.matches[i].SentenceStart == f.scanner.Start; i-- {
		if f.matches[i].Class == class {
			return true
		}
	}
	return false
}
