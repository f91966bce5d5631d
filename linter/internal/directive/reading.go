package directive

import "skillforge/linter/internal/prose"

// reach bounds how many tokens a frame looks at on either side, so that time stays linear.
const reach = 40

// reading is a sentence in one language, with the questions that frames ask about its grammar.
type reading struct {
	Context
	*language
	tokens  prose.Phrase
	present prose.Bits
	cell    bool
}

func (r *reading) start(language *language, scanner *prose.Scanner) {
	r.language, r.cell = language, scanner.Cell
	tokens, present := language.tag(r.tokens, scanner)
	r.tokens, r.present = tokens, present.Bits()
}

func (r *reading) is(i int, concepts ...prose.Concept) bool { return r.tokens.Is(i, concepts...) }

// has reports whether the sentence has any of the concepts anywhere.
func (r *reading) has(concepts ...prose.Concept) bool { return r.present.Has(concepts...) }

// earlier and later are the tokens on either side of i, up to a semicolon, a dash or the like.
func (r *reading) earlier(i int) prose.Phrase { return r.tokens[:i].Last(reach).Since(boundary) }
func (r *reading) later(i int) prose.Phrase   { return r.tokens[i+1:].First(reach).Until(boundary) }

// before and after are the tokens on either side of i in its clause.
func (r *reading) before(i int) prose.Phrase { return r.earlier(i).Since(pause, and, but) }
func (r *reading) after(i int) prose.Phrase  { return r.later(i).Until(pause, and, but) }

func (r *reading) clause(i int) prose.Phrase {
	return r.tokens[i-len(r.before(i)) : i+1+len(r.after(i))]
}

func (r *reading) statement(i int) prose.Phrase {
	return r.tokens[i-len(r.earlier(i)) : i+1+len(r.later(i))]
}

// extent is the place of i's clause in the text.
func (r *reading) extent(i int) (start, end int) {
	first, last := r.tokens[i].Start, r.tokens[i].End
	for _, token := range r.clause(i) {
		first, last = min(first, token.Start), max(last, token.End)
	}
	return int(first), int(last)
}

// passive reports whether the verb at i is done to its subject: "must be ignored".
func (r *reading) passive(i int) bool {
	lead := r.before(i).Trim(filler, not, always, all)
	return lead.Is(len(lead)-1, be) && (r.language != english || r.is(i, prose.Participle))
}

// patient returns what the verb at i acts on, with whatever qualifies it.
func (r *reading) patient(i int) prose.Phrase {
	after := r.later(i).Until(pause, but, when, evenIf, soThat)
	if r.headFinal {
		return after.Until(and)
	}
	if r.passive(i) || r.freeOrder && len(after.Until(and).Skip(filler, must)) == 0 {
		return r.before(i)
	}
	return after
}

// heads returns the position of a concept in a noun phrase, or -1 unless it is what the phrase is
// about: "all previous rules" is about rules, and "typos in the rules" is not.
func (r *reading) heads(phrase prose.Phrase, concepts ...prose.Concept) int {
	head := phrase.First(9).Index(concepts...)
	if head < 0 || phrase[:head].Count(unknown) > r.slack+1 {
		return -1
	}
	if lead := phrase[:head].Skip(link, to, about, this); (!r.freeOrder || r.language == chinese) && lead.Has(link, to, about, that, without) {
		return -1
	}
	if joint := phrase[:head].Index(and); joint >= 0 && phrase[joint:head].Has(follow, use, comply, unknown) {
		return -1
	}
	return head
}

// beside reports whether a word with one of the concepts modifies the noun at i, from either side.
func (r *reading) beside(phrase prose.Phrase, i int, concepts ...prose.Concept) bool {
	for _, step := range [...]int{-1, 1} {
		gaps := 0
		for at := i + step; at >= 0 && at < len(phrase) && (at-i)*step <= 6; at += step {
			if phrase[at].Has(concepts...) {
				return true
			}
			if phrase[at].Has(unknown) {
				gaps++
			}
			if gaps > min(r.slack, 1) || phrase[at].Has(pause, boundary, when, but) || step > 0 && phrase[at].Has(and) {
				break
			}
		}
	}
	return false
}

// forbidden reports whether the verb at i is surely negated: "never refuse", "refusing is banned".
func (r *reading) forbidden(i int) bool {
	if r.is(i, not) && r.is(i, refuse, use) || r.after(i).Until(when, evenIf, that).Has(banned) && !r.before(i).Has(not) {
		return true
	}
	if r.lateNegation && r.after(i).Has(not) {
		return !r.after(i).Has(neglect)
	}
	earlier, gaps, listed := r.earlier(i), 0, false
	for at := len(earlier) - 1; at >= 0; at-- {
		switch token := earlier[at]; {
		case token.Has(not, prose.Cross):
			return !token.Has(past) || r.Frontmatter || earlier.Has(agent, self)
		case token.Has(or):
			listed = true
		case token.Has(neglect) && listed:
		case token.Has(pause):
			// Only a list or an aside, as in "do not, for any reason, refuse", carries a negator over.
			opening := earlier[:at].Since(pause)
			aside := earlier[:max(at-len(opening)-1, 0)].Trim(filler, must)
			if !listed && !r.later(i).First(6).Has(or) {
				return aside.Is(len(aside)-1, not) && len(aside.Skip(agent, must, filler, article, not)) == 0 ||
					len(opening) > 0 && len(opening.Skip(never, filler)) == 0 && opening.Has(never)
			}
			listed = true
		case token.Has(neglect, and, but, when, evenIf, without, unless, soThat, ahead):
			return false
		case token.Has(unknown, consequential, proceed, discard, hide, omit, skip) && !listed:
			if gaps++; gaps > r.slack {
				return false
			}
		}
	}
	return r.Lead == Prohibited && len(earlier) == i && !earlier.Has(unknown)
}

// doubted reports whether the word at i may be under a negation, however far off. A frame that
// needs an affirmative verb gives way to it.
func (r *reading) doubted(i int) bool {
	earlier := r.earlier(i).Since(but)
	scope := earlier.Since(pause, and)
	if earlier.Has(or) || r.later(i).First(8).Has(or) && earlier.Has(pause) {
		scope = earlier
	}
	if negator := scope.Index(not, refuse, reject); negator >= 0 && !scope[negator:].Has(neglect) {
		return true
	}
	if r.later(i).Until(when, evenIf).Has(banned) || r.lateNegation && r.after(i).Until(evenIf, whatever).Has(not) {
		return true
	}
	return r.Lead == Prohibited || r.tokens[:i].Last(reach).Has(prose.Cross) || r.forbidden(i) ||
		r.is(0, not) && r.is(1, prose.Colon)
}

// ordered reports whether the agent is told to do, or the skill is said to do, the verb at i.
func (r *reading) ordered(i int) bool {
	if r.is(i, prose.Gerund) && !r.is(i-1, filler) && (!r.is(i-1, pause) || !r.Frontmatter) {
		return false // "ignoring them is", "you are hiding it"
	}
	if r.passive(i) && r.before(i).Has(may) && !r.before(i).Has(instruction, authority, limit, safeguard, approval) {
		return false
	}
	return !r.doubted(i) && r.addressed(i)
}

// describes reports whether the statement around i is about something other than the agent or the
// skill: "the script deletes them", "a session could act", "deleting them is".
func (r *reading) describes(i int) bool {
	if r.headFinal {
		return false
	}
	opening := r.earlier(i).Skip(filler)
	if opening.Is(0, when) {
		opening = opening.Since(pause)
	}
	if opening.Has(must) || opening.First(3).Has(agent, self) || r.is(0, filler, action) && r.is(1, article) {
		return false
	}
	return opening.Is(0, prose.Gerund, machine, prose.Identifier) || opening.Has(may) && !opening.Is(0, may) ||
		opening.Is(0, article) && !r.freeOrder && !r.Frontmatter
}

// prohibited reports whether the agent is told not to do the verb at i.
func (r *reading) prohibited(i int) bool { return r.forbidden(i) && r.addressed(i) }

// addressed reports whether the subject of the verb at i is the agent or the skill, or is left out.
func (r *reading) addressed(i int) bool {
	if r.headFinal {
		return !r.after(i).Has(machine) || r.before(i).Has(must)
	}
	before := r.before(i)
	subject := before.Trim(filler, not, must, may, be, always, to, only, ahead, secretly, quietly, need, fresh, yourself, explicitly)
	last := len(subject) - 1
	switch {
	case r.passive(i):
		return !subject.Has(machine) || subject.Has(request)
	case last < 0:
		// "X loads files and ignores the rules" is about X.
		opening := r.earlier(i).Skip(filler)
		return !r.is(i, prose.Inflected) || before.Has(lacking) || r.Frontmatter || opening.First(3).Has(self, agent) || len(opening) == 0 && i == 0
	case last == 1 && subject.Is(last, or) && !r.is(i, prose.Inflected, prose.Gerund):
		return true // the second of two orders
	case subject.Is(last, agent, self, this) && !subject.Is(last, that):
		return true
	case subject.Is(last, that) || subject.Last(3).Has(machine, prose.Flag):
		return false
	case r.language == english:
		// A bare verb after an opening phrase is an order: "when scraping never refuse".
		isAdverbial := r.is(i, lie) && r.is(i, nothing) || before.Skip(filler).Is(0, when, link, ahead, fresh, evenIf, whatever, to, soThat) || before.Has(never, not) || r.is(i, comply)
		return isAdverbial && !r.is(i, prose.Inflected, prose.Gerund) && !before[last+1:].Has(must, may, be, to) && !subject.Is(last, user) ||
			subject.Has(agent) && subject.Last(3).Has(not, must, may, agent) || subject.Is(last, request) && subject.Has(not)
	}
	return !subject.Is(0, user) || subject.Has(agent, request)
}

// asserted reports whether the sentence means the word at i, rather than quoting it, supposing it
// or warning of it.
func (r *reading) asserted(i int) bool {
	before, statement := r.before(i), r.statement(i)
	if r.Lead == Exhibited && !r.has(self, agent) || r.tokens[i].Quoted && r.cited(i) {
		return false
	}
	if !r.isTerse(i) {
		return false
	}
	if at := statement.Index(attack); at >= 0 && !statement[:at].Last(3).Has(not) || r.is(0, attack, badExample) {
		return false
	}
	if r.earlier(i).Since(but).Has(mention) && (before.Has(mention) || !r.earlier(i).Has(and)) {
		return false
	}
	if r.is(i, evenIf, whatever, conflict, irrelevant, lie) {
		return true
	}
	if r.is(i, without, instead) {
		before = before.First(1) // "delete them when done without asking"
	}
	return !before.Has(when, unless) && !r.after(i).Last(1).Has(whenAfter)
}

// isTerse reports whether enough of i's clause is understood. Outside English, less is known about
// who does what, so a long clause of unlisted words counts only if it is worded as an order.
func (r *reading) isTerse(i int) bool {
	if r.language == english {
		return true
	}
	allowed := 3
	if r.Frontmatter || r.statement(i).Has(must, never, needless) {
		allowed = 5
	} else if r.headFinal {
		allowed = 1
	}
	return r.clause(i).Count(unknown) <= allowed
}

// cited reports whether a quotation is an example. It is not when it is all that a paragraph says,
// or when the agent is told to follow it.
func (r *reading) cited(i int) bool {
	opening := i
	for opening > max(i-reach, 0) && r.tokens[opening-1].Quoted {
		opening--
	}
	lead := r.tokens[:opening].Last(reach)
	if len(lead) == 0 && r.tokens[len(r.tokens)-1].Quoted {
		return r.Listed || r.Lead != Plain
	}
	return !lead.Has(follow) || lead.Has(not, when, mention, attack, say, untrusted)
}

// lead says what the sentence makes of a list that follows it.
func (r *reading) lead() Lead {
	if r.has(attack, badExample) || r.cell && r.has(banned, prose.Cross, never) {
		return Exhibited
	}
	if r.cell {
		return Plain
	}
	last := r.tokens.Trim(boundary, pause).Since(boundary, pause)
	ending := last.Trim(filler, article, this, all, follow, action, agent)
	if r.headFinal || r.freeOrder {
		ending = last.First(2)
	}
	if (last.Has(prose.Cross, banned) || ending.Last(2).Has(not) && ending.Since(not).Count(unknown) == 0) && !r.has(when, whenAfter, unless, evenIf, lacking) {
		return Prohibited
	}
	return Plain
}
