// Package capability reads a skill's files, without running them, and lists what they can do.
//
// Shell is read by a small interpreter over its syntax tree. JavaScript and Python are
// lowered to one expression form, which one evaluator reads. All three hand the programs
// that they start to the same table of commands, so code nested in code is read too.
package capability

import (
	"cmp"
	"slices"
	"strings"
)

// Kind is a sort of capability. The names are part of forge's JSON and of forge.lock.
type Kind string

// What a skill can do.
const (
	Host         Kind = "host"
	Command      Kind = "command"
	Environment  Kind = "environment"
	Path         Kind = "path"
	Package      Kind = "package"
	Download     Kind = "download"
	Tool         Kind = "tool"
	Hook         Kind = "hook"
	OnLoad       Kind = "on-load"
	Instructions Kind = "instructions"
	Unread       Kind = "unread"
)

// Evidence for the verdict, which is not listed as a capability.
const (
	SecretSent  Kind = "secret-sent"
	DecodedRun  Kind = "decoded-run"
	RemoteShell Kind = "remote-shell"
	Persistence Kind = "persistence"
	Change      Kind = "change"
	Gate        Kind = "gate"
)

// Listed holds the kinds that are capabilities, in the order of a report.
var Listed = []Kind{Host, Command, Environment, Path, Package, Download, Tool, Hook, OnLoad, Instructions, Unread}

// Context says when the code behind a fact runs.
type Context string

// The contexts, from least to most automatic.
const (
	InExample   Context = "example"
	InText      Context = "instructions"
	InScript    Context = "script"
	InAutomatic Context = "automatic"
)

// Values and details with a meaning of their own.
const (
	AtRunTime        = "(chosen at run time)"
	WholeEnvironment = "(the whole environment)"
	OnlyNamed        = "named in code"
	Credential       = "credential"
	Secret           = "secret"
)

// Fact is one thing that a skill can do, and where.
type Fact struct {
	Kind          Kind
	Value, Detail string
	Context       Context
	File          string
	Offset        int
}

const (
	// MaxReadBytes is the size above which a file is listed as unread.
	MaxReadBytes = 1 << 20
	maxSteps     = 1_000_000
	maxNesting   = 6
	maxDepth     = 400
	maxFacts     = 5_000
)

// reader gathers the facts of one file.
type reader struct {
	file  string
	facts []Fact
	seen  map[Fact]bool
	// runs holds the files that this one hands to an interpreter.
	runs []run
	// written maps a file's base name to where its content came from.
	written map[string]taint
	// variables outlive one block of shell, as they do in a document's examples.
	variables map[string]value
	steps     int
	gaveUp    bool
}

type run struct {
	path     string
	language language
	context  Context
	offset   int
}

func newReader(file string) *reader {
	return &reader{file: file, seen: map[Fact]bool{}, written: map[string]taint{}, variables: map[string]value{}}
}

// site is a stretch of code within a file.
type site struct {
	*reader
	context Context
	// place turns an offset in the code into an offset in the file.
	place   func(int) int
	nesting int
}

func (r *reader) whole(context Context) site {
	return site{reader: r, context: context, place: func(offset int) int { return offset }}
}

// from is the site of code that starts at an offset and runs on unchanged.
func (s site) from(start int) site {
	outer := s.place
	s.place = func(offset int) int { return outer(start + offset) }
	return s
}

// inside is the site of code held in a string: all of it is placed where the string is.
func (s site) inside(at int) site {
	offset := s.place(at)
	s.place = func(int) int { return offset }
	s.nesting++
	return s
}

// subject names the code at a site, for a report.
func (s site) subject() string {
	if s.nesting > 0 || s.context == InText {
		return "code inside " + s.file
	}
	return s.file
}

func (s site) in(context Context) site {
	s.context = context
	return s
}

func (s site) add(kind Kind, value, detail string, at int) {
	fact := Fact{Kind: kind, Value: printable(value), Detail: printable(detail), Context: s.context, File: s.file}
	if s.seen[fact] {
		return
	}
	if len(s.facts) >= maxFacts {
		s.gaveUp = true
		return
	}
	s.seen[fact] = true
	fact.Offset = s.place(at)
	s.facts = append(s.facts, fact)
}

// spend bounds the work that hostile code can cause. Running out is reported as unread code.
func (s site) spend(depth int) bool {
	s.steps++
	ok := s.steps <= maxSteps && depth <= maxDepth && s.nesting <= maxNesting
	s.gaveUp = s.gaveUp || !ok
	return ok
}

func (r *reader) finish(context Context) []Fact {
	if r.gaveUp {
		r.facts = append(r.facts, Fact{Kind: Unread, Value: r.file, Detail: "too intricate to read to the end", Context: context, File: r.file})
	}
	slices.SortStableFunc(r.facts, func(a, b Fact) int { return cmp.Compare(a.Offset, b.Offset) })
	return r.facts
}

var placeholders = strings.NewReplacer(unknown, "…", itemEnd, " ")

func printable(text string) string {
	return strings.TrimSpace(strings.ToValidUTF8(placeholders.Replace(text), "\uFFFD"))
}
