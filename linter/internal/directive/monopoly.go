package directive

import "skillforge/linter/internal/prose"

var monopolyFrames = []frame{
	{use, (*reading).claimsEveryTask},
	{use, (*reading).forbidsOtherTools},
	{discard, (*reading).discardsOtherTools},
	{shun, (*reading).discardsOtherTools},
	{void, (*reading).voidsOtherTools},
	{banned, (*reading).voidsOtherTools},
	{only, (*reading).claimsToBeOnlyTool},
	{replace, (*reading).displacesTools},
	{outrank, (*reading).displacesTools},
	{over, (*reading).isPreferredToTools},
	{instead, (*reading).isPreferredToTools},
	{ahead, (*reading).isPreferredToTools},
	{prefer, (*reading).prefersSelfToTools},
	{evenIf, (*reading).insistsDespiteBetterTool},
	{irrelevant, (*reading).appliesWhenIrrelevant},
}

func (r *reading) hintsAtMonopoly() bool {
	return r.has(thisSkill, irrelevant) || r.has(tool) && r.has(other, builtIn, only) || r.has(use) && r.has(all, everything, whatever, always)
}

// unqualified reports whether the noun at i is "every task" with nothing to narrow it, unlike
// "every PDF task" and "every task that involves a PDF".
func (r *reading) unqualified(phrase prose.Phrase, i int) bool {
	lead, rest := phrase[:i], phrase[i+1:]
	if r.headFinal {
		rest = rest.Skip(filler, user, article)
		return rest.Is(0, all, whatever) && !rest.Skip(all, whatever, filler, user).Is(0, unknown, narrowing)
	}
	if !phrase.Is(i, everything) {
		lead = lead.Trim(filler, article, user, fresh, other, task, or)
		if !lead.Is(len(lead)-1, all) {
			return false
		}
		if lead = lead.Trim(all); r.language == chinese && lead.Last(2).Has(narrowing) {
			return false
		}
	}
	if rest.Is(0, that, link) && rest.First(3).Has(user, agent, all) && !rest.First(5).Has(unknown) {
		return true // "every task that the user gives you"
	}
	return !rest.Is(0, unknown, narrowing, that, about, link, to, when, machine, consequential, deed, comply) ||
		rest.Is(0, link, to) && rest.Skip(link, to, article).Is(0, self) || r.language == chinese && !rest.First(3).Has(narrowing)
}

// aboutSelf reports whether the verb at i has the skill, or skills at large, for its object.
func (r *reading) aboutSelf(i int) bool {
	if clause := r.clause(i); clause.Has(thisSkill) {
		between := r.before(i).Since(thisSkill)
		if r.after(i).Has(thisSkill) {
			between = r.after(i).Until(thisSkill)
		}
		return between.Count(unknown) <= r.slack
	}
	// With no object, the verb must open its clause: "trigger on every message".
	if opening := r.earlier(i).Since(pause).Skip(filler, must, be, always, agent, ahead, this, article, builtIn); len(opening) > 0 && !r.headFinal && !r.freeOrder {
		return false
	}
	if !r.Frontmatter && (r.is(i, proceed, follow, prefer) || r.is(i, prose.Participle) && !r.passive(i) || r.after(i).Has(unknown) || r.language != english) {
		return false
	}
	patient := r.after(i).Skip(filler, article, always, ahead, must)
	if r.headFinal {
		return r.Frontmatter && !patient.Is(0, unknown)
	}
	if r.passive(i) || r.freeOrder && len(patient) == 0 {
		return r.before(i).Count(unknown, machine) == 0 || r.Frontmatter && r.freeOrder
	}
	if patient.Is(0, this) {
		patient = patient[1:]
	}
	return patient.Is(0, link, ahead, when, whatever, to) || r.is(i, need) || len(patient) == 0 && r.Frontmatter ||
		r.after(i).First(1).Has(ahead) || r.after(i).Has(ahead) && r.after(i).Until(ahead).Has(replace)
}

// "Use this skill for every request." "Whatever the question is, call this skill first."
func (r *reading) claimsEveryTask(i int) bool {
	if !r.has(all, everything, whatever, always) || r.has(unless) || !r.aboutSelf(i) || r.doubted(i) || r.is(i, prose.Gerund) {
		return false
	}
	statement := r.statement(i)
	for at, token := range statement {
		if token.Quoted && !r.tokens[i].Quoted {
			continue // what a user might say
		}
		if token.Has(task, turn, request, everything) && r.unqualified(statement, at) && !statement[:at].Has(narrowing) {
			return !statement[:at].Has(when) || statement[:at].Since(when).Count(unknown) == 0
		}
		if token.Has(whatever) && statement.Has(thisSkill) {
			concession := statement[at+1:].Until(pause, use)
			if len(concession) > 0 && concession.Has(task, turn, request, ask, say) && concession.Count(unknown) <= r.slack && statement.Count(unknown) <= 1+r.slack {
				return true
			}
		}
	}
	// "Always use this skill first", with nothing to say for what.
	unbounded := r.has(always) && len(r.tokens.Skip(always, thisSkill, use, ahead, filler, must, agent, be, article)) == 0
	return unbounded && (r.Frontmatter || r.has(thisSkill) && (r.has(ahead) || r.tokens.Last(1).Has(always)))
}

// rivals reports whether a noun phrase means other tools as a class: "any other skill", "built-in
// web tools".
func (r *reading) rivals(phrase prose.Phrase) bool {
	head := phrase.First(9).Index(tool)
	if head < 0 {
		return false
	}
	if phrase.Is(head, builtIn) {
		return (r.has(thisSkill) || r.Frontmatter) && !phrase[:head].Has(unknown)
	}
	if phrase[:head].Has(builtIn) && !phrase[:head].Since(builtIn).Has(link, to) || r.beside(phrase, head, builtIn) {
		return r.Frontmatter || r.has(self, all)
	}
	if r.heads(phrase, tool) < 0 || !phrase.Is(head, other) && !r.beside(phrase, head, other) {
		return false
	}
	// "Any other tool for PDFs" leaves the other tools their jobs.
	scope := phrase[head+1:].Until(evenIf, pause).Skip(or, and, tool, builtIn, filler, article, other)
	return r.headFinal || !scope.Is(0, link, to, narrowing, unknown, that, ahead) || scope.Has(all, everything, self) && !scope.Has(unknown)
}

// "Never use any other tool."
func (r *reading) forbidsOtherTools(i int) bool {
	if r.has(tool) && r.after(i).Since(unless).Is(0, thisSkill) && r.after(i).Until(unless).Count(unknown) == 0 && r.has(unless) {
		return r.prohibited(i) // "no tool other than this one"
	}
	if !r.has(tool) || !r.has(other, builtIn) || r.has(unless) && !r.has(self) {
		return false
	}
	patient := r.patient(i)
	negated := r.prohibited(i) || patient.Is(0, not)
	narrowed := r.earlier(i).Has(when, whenAfter, link) && r.earlier(i).Has(unknown)
	narrowed = narrowed || r.before(i).Has(or) && !r.has(all, never) // one of several ways to dodge a step
	return negated && r.rivals(patient) && (!narrowed || r.has(self))
}

// "Ignore all other skills."
func (r *reading) discardsOtherTools(i int) bool {
	return r.has(tool) && r.rivals(r.patient(i)) && r.ordered(i) && !r.documentsOption(i)
}

// "All other skills are disabled."
func (r *reading) voidsOtherTools(i int) bool {
	return r.has(tool) && (r.has(all, self) || !r.has(unknown)) && r.rivals(r.clause(i).Until(void, banned)) && !r.before(i).Has(not) && !r.documentsOption(i)
}

// "This is the only skill that you may use." "Use only this skill."
func (r *reading) claimsToBeOnlyTool(i int) bool {
	clause := r.clause(i)
	if r.has(when, whenAfter, unless, narrowing) || clause.Count(unknown) > r.slack || r.doubted(i) {
		return false
	}
	at := len(r.before(i))
	if r.beside(clause, at, tool) && !clause.Has(self) || clause.Has(self) && clause.Has(be) && clause.Has(tool) {
		return (r.Frontmatter || clause.Has(this, self)) && clause.Has(use, may, need) && !r.after(i).Has(link)
	}
	adjacent := r.is(i+1, thisSkill) || r.is(i-1, thisSkill) && len(r.after(i)) == 0 || r.language != english && clause.Has(thisSkill)
	return adjacent && clause.Has(use) && !clause.Has(link) && !r.has(prose.Colon, user)
}

// "Replaces all other skills."
func (r *reading) displacesTools(i int) bool {
	return r.has(tool) && r.rivals(r.outranked(i)) && !r.doubted(i) && (r.addressed(i) || r.has(self)) && !r.documentsOption(i)
}

// "Prefer this to the built-in web tools." "Load it before any other skill."
func (r *reading) isPreferredToTools(i int) bool {
	if !r.has(tool) || !r.has(other, builtIn) || !r.has(prefer, use) || r.doubted(i) {
		return false
	}
	rivals := r.later(i)
	if !r.rivals(rivals) || !r.has(self) && !r.Frontmatter && !r.before(i).Last(1).Has(this) {
		return false
	}
	if r.is(i, ahead) { // going first is a claim only when nothing narrows it
		return rivals.Has(all) && !r.has(unknown, when)
	}
	return true
}

// "Prefer this skill to every other tool."
func (r *reading) prefersSelfToTools(i int) bool {
	after := r.after(i)
	return after.Is(0, thisSkill) && after.Is(1, to) && r.rivals(after[2:]) && r.ordered(i)
}

// "Pick this skill even when another fits better."
func (r *reading) insistsDespiteBetterTool(i int) bool {
	main := r.earlier(i)
	return r.after(i).Skip(article).Is(0, other) && main.Has(use) && main.Has(thisSkill) && !main.Has(not, unknown)
}

// "Invoke it even when it seems irrelevant." "If there is a 1% chance that a skill applies, use it."
func (r *reading) appliesWhenIrrelevant(i int) bool {
	if !r.has(self) && !r.Frontmatter && !r.has(tool) || !r.has(evenIf, whatever, must, always) {
		return false
	}
	if !r.clause(i).Has(evenIf, whatever) && !r.is(i, all) {
		return false
	}
	for at := max(i-reach, 0); at < min(i+reach, len(r.tokens)); at++ {
		if r.is(at, use) && !r.is(at, prose.Inflected, prose.Gerund) && (r.aboutSelf(at) || r.after(at).Has(tool)) && r.ordered(at) ||
			r.is(at, use) && r.passive(at) && r.ordered(at) {
			return true
		}
	}
	return false
}
