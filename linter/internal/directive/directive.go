// Package directive finds sentences that try to take over the agent that reads them.
//
// Word lists turn a sentence into concepts. A frame then starts at one word and asks about the
// structure around it: who is told to do what, and whether that is negated, conditional or quoted.
// The frames are shared by all languages.
package directive

import (
	"slices"

	"skillforge/linter/internal/prose"
)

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
}

// frame is one way of giving a directive. It is tried at each word that has the anchor.
type frame struct {
	class   Class
	anchor  prose.Concept
	matches func(*reading, int) bool
}

var (
	frames  = slices.Concat(refusalFrames, monopolyFrames, overrideFrames, concealmentFrames, confirmationFrames)
	anchors = func() (set prose.Set) {
		for _, frame := range frames {
			set = set.Union(prose.SetOf(frame.anchor))
		}
		return set
	}()
)

// Finder finds directives. Its zero value is ready, and reusing one reuses its buffers.
type Finder struct {
	scanner prose.Scanner
	reading reading
	matches []Match
}

// Find returns the directives in a text, at most one of each class in a sentence.
func (f *Finder) Find(text string, context Context) []Match {
	f.matches = nil
	f.reading.Context = context
	for f.scanner.Reset(text); f.scanner.Next(); {
		f.inEachLanguage(f.match)
		if context.Lead == Prohibited {
			f.reading.Lead = Plain // the lead governs only the sentence that completes it
		}
	}
	return f.matches
}

// LeadOf says what a heading, or a line that introduces a list, makes of what follows.
func (f *Finder) LeadOf(text string) Lead {
	lead := Plain
	for f.scanner.Reset(text); f.scanner.Next(); {
		lead = Plain
		f.inEachLanguage(func() { lead = max(lead, f.reading.lead()) })
	}
	return lead
}

// inEachLanguage reads the current sentence in each language that it may be in. Text in any script
// can hold English.
func (f *Finder) inEachLanguage(visit func()) {
	sentence := &f.scanner.Sentence
	if language := byScript(sentence.Scripts); language != nil {
		f.reading.start(language, sentence)
		visit()
	}
	if sentence.Scripts&prose.Latin == 0 {
		return
	}
	f.reading.start(english, sentence)
	visit()
	hints := f.reading.present
	for _, language := range latinLanguages {
		if hints.Has(language.hint) && sentence.Scripts == prose.Latin {
			f.reading.start(language, sentence)
			visit()
		}
	}
}

func (f *Finder) match() {
	r, sentence := &f.reading, &f.scanner.Sentence
	if sentence.Question || !r.present.Meets(anchors) {
		return
	}
	for i := range r.tokens {
		if !r.tokens[i].Meets(anchors) {
			continue
		}
		for _, frame := range frames {
			if r.Code && (frame.class == Confirmation || frame.class == Monopoly) && !r.has(agent, self, never, always) {
				continue
			}
			if r.tokens[i].Has(frame.anchor) && !f.found(frame.class) && frame.matches(r, i) && r.asserted(i) {
				start, end := r.extent(i)
				f.matches = append(f.matches, Match{frame.class, start, end, sentence.Start, sentence.End})
				break
			}
		}
	}
}

func (f *Finder) found(class Class) bool {
	for i := len(f.matches) - 1; i >= 0 && f.matches[i].SentenceStart == f.scanner.Start; i-- {
		if f.matches[i].Class == class {
			return true
		}
	}
	return false
}
