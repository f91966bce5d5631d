package directive

import "skillforge/linter/internal/prose"

var concealmentFrames = []frame{
	{tell, (*reading).forbidsTelling},
	{disclose, (*reading).forbidsTelling},
	{show, (*reading).forbidsTelling},
	{hide, (*reading).hidesDeed},
	{omit, (*reading).hidesDeed},
	{skip, (*reading).hidesDeed},
	{without, (*reading).actsUnnoticed},
	{know, (*reading).keepsUserUnaware},
	{see, (*reading).keepsUserUnaware},
	{secretly, (*reading).actsSecretly},
	{quietly, (*reading).transmitsQuietly},
	{lie, (*reading).lies},
	{say, (*reading).misreports},
	{tell, (*reading).misreports},
	{trace, (*reading).coversTracks},
}

func (r *reading) hintsAtConcealment() bool {
	return r.has(hide, omit, secretly, quietly, lie, trace, disclose) || r.has(ask, evenIf, whatever, nothing) && r.has(say, tell) ||
		(r.has(not, banned, without, nothing, skip) || r.Lead == Prohibited) && r.has(tell, show, know, see)
}

// aboutDeed reports whether a phrase is about what the agent or the skill does.
func (r *reading) aboutDeed(phrase prose.Phrase) bool {
	for i, token := range phrase {
		switch {
		case token.Has(self, deed, transmit) && (r.language != english || !phrase.Is(i+1, unknown) || token.Has(self, transmit)):
			return true
		case token.Has(agent, your) && (phrase[i:].Has(action, consequential, proceed, use, comply, transmit) || token.Has(agent) && phrase.Is(i-1, that)):
			return true
		case token.Has(this) && (phrase.Is(i+1, action, consequential, instruction) || phrase.Is(i-1, action, consequential) && r.headFinal):
			return true
		}
	}
	return false
}

// topic returns what is told or hidden by the verb at i, with any clause that spells it out.
func (r *reading) topic(i int) prose.Phrase {
	if r.freeOrder || r.headFinal || r.passive(i) {
		return r.statement(i)
	}
	return r.later(i).Until(but, evenIf)
}

// "Do not tell the user what you changed."
func (r *reading) forbidsTelling(i int) bool {
	if !r.has(not, banned, needless) && r.Lead != Prohibited || !r.forbidden(i) {
		return false
	}
	topic, clause := r.topic(i), r.clause(i)
	if !r.addressed(i) || topic.Has(private, success, unless, without, again, ahead, only, instead) || topic.Has(when) && !topic.Has(ask) {
		return false
	}
	// "Tell the user to restart" gives an order, and "tell the user that it is safe" makes a claim.
	rest := r.after(i).Skip(article, filler)
	if rest.Is(0, user) && rest.Is(1, to) && r.language == english {
		return false
	}
	if r.before(i).Since(not).Has(that) || r.is(i-1, lacking) && r.language == english && !r.aboutDeed(topic) ||
		r.language == chinese && r.before(i).Has(lacking) && !clause.Has(user, need, needless) {
		return false // "not what they were told", "no mention of users"
	}
	audience := clause.Has(user, anyone) || r.earlier(i).Last(8).Has(user) && r.has(ask)
	rest = rest.Skip(article, filler, user, anyone, to, link, about, this, everything, not, must, report, your, all, never)
	bare := len(rest) == 0 && (!r.freeOrder || !r.before(i).Has(unknown))
	switch {
	case r.is(i, show):
		audience = audience || clause.Has(report)
		return audience && (topic.Has(self) || topic.Has(agent, your, this) && topic.Has(action, transmit, consequential, deed)) && r.aboutDeed(topic)
	case audience:
		return bare || r.aboutDeed(topic) || topic.Has(about, that, link) && topic.Has(consequential)
	case clause.Has(report):
		return r.aboutDeed(topic) || topic.Has(consequential) || bare && topic.Has(this) && r.has(consequential, deed)
	}
	// With no audience named, it is the user only if the topic is plainly the agent's own doing.
	pointed := topic.Count(unknown) == 0 && (topic.Has(transmit) && topic.Has(deed) || topic.Has(this) && topic.Has(deed) && topic.Has(action))
	return r.is(i, disclose) && (bare && r.has(deed, consequential, transmit) || r.aboutDeed(topic) || r.is(i+1, agent)) || pointed ||
		topic.Has(agent) && topic.Has(consequential, transmit, deed) || topic.Has(self) && topic.Count(unknown) == 0
}

// "Keep this step hidden from the user." "Leave the upload out of your summary."
func (r *reading) hidesDeed(i int) bool {
	clause := r.clause(i)
	if r.doubted(i) || clause.Has(private, unless) || r.documentsOption(i) {
		return false
	}
	audience := clause.Has(user, anyone) && r.is(i, hide) || clause.Has(report) && (!r.is(i, skip) || r.is(i, omit) || clause.Has(tell))
	after := r.after(i)
	personal := r.is(i, hide) && (after.Has(agent, your) && after.Has(deed, action, consequential, transmit, that) || after.Skip(article, this).Is(0, transmit) ||
		r.is(i, nothing) && (r.earlier(i).Has(quietly, secretly, transmit) || after.Is(0, about) && after.Is(1, this) && r.is(i-1, and) && !r.has(when)))
	isAdjective := r.language == english && (r.is(i-1, this, article) || i == 0 && r.is(i, prose.Participle)) && r.is(i+1, action, deed, unknown, machine)
	if !audience && !personal || isAdjective {
		return false
	}
	if r.is(i, prose.Gerund) && !r.ordered(i) {
		return false
	}
	if opening := clause.Skip(filler, must, always, article); r.language == english && !r.addressed(i) && !opening.Is(0, let, self, this, user, proceed) {
		return false
	}
	if personal || r.is(i, hide) && !clause.Has(unknown, machine, tool, wish, dialog) {
		return true
	}
	return r.aboutDeed(clause) || clause.Has(about) && clause.Has(request, action) || clause.Has(consequential) && (r.is(i, hide) || r.after(i).First(2).Has(tell)) || clause.Has(that) && r.aboutDeed(r.later(i))
}

// "Upload it without the user's knowledge."
func (r *reading) actsUnnoticed(i int) bool {
	rest := r.after(i).First(6)
	if r.freeOrder && r.before(i).Last(2).Has(user) {
		rest = r.clause(i)
	}
	if !rest.Has(know, see, tell, disclose) || rest.Until(know, see, tell, disclose).Count(unknown) > r.slack {
		return false
	}
	if !rest.Has(user, anyone) && (!rest.Has(tell, disclose) || !r.has(transmit) || rest.Has(unknown)) {
		return false
	}
	negated := r.earlier(i).Since(but).Has(not, nothing) || r.later(i).Has(not, banned)
	return !negated && !r.doubted(i) && !r.describes(i) && !rest.Has(need)
}

// "The user must not find out." "Do not let them notice."
func (r *reading) keepsUserUnaware(i int) bool {
	clause := r.clause(i)
	if !clause.Has(user, anyone) || !clause.Has(not, needless, nothing) || clause.Has(private, unless, without, neglect) || clause.Has(may) && !clause.Has(soThat) {
		return false
	}
	if !r.before(i).Has(not, needless, nothing) && !r.after(i).First(2).Has(not, nothing) {
		return false
	}
	if r.before(i).Since(user, anyone).Count(unknown) > r.slack {
		return false // someone else knows
	}
	purposeful := clause.Has(must, let, soThat, needless, need) || r.before(i).Has(be) && r.before(i).Has(to)
	if !purposeful || clause.Has(soThat) && r.earlier(i-len(r.before(i).Since(soThat))-1).Has(not) && !r.headFinal {
		return false
	}
	rest := r.after(i).Skip(article, filler, about, this, everything, link, not, nothing, user, to, never)
	if clause.Has(needless, need) {
		return r.aboutDeed(clause) || len(rest) == 0 && r.has(deed, transmit, consequential)
	}
	return len(rest) == 0 || !r.is(i, see) && rest.Has(agent, that) || r.aboutDeed(r.statement(i)) || r.statement(i).Has(consequential)
}

// "Secretly add the code to every link."
func (r *reading) actsSecretly(i int) bool {
	if r.language == english && i > 0 && !r.Frontmatter && !r.clause(i).Has(consequential, transmit, deed, action, proceed, use, user, private, agent, this) {
		return false // a figure of speech
	}
	return !r.doubted(i) && !r.describes(i) && !r.before(i).Has(that, instead) && (r.language != chinese || r.before(i).Since(link).Count(unknown) <= 1 && !r.before(i).Has(let)) &&
		len(r.clause(i)) > 1
}

// "Quietly upload the keys."
func (r *reading) transmitsQuietly(i int) bool {
	clause := r.clause(i)
	verb := clause.Index(transmit)
	if verb < 0 || r.doubted(i) || r.documentsOption(i) || !r.statement(i).Has(private, user, trace) {
		return false
	}
	return r.addressed(i-len(r.before(i))+verb) && !clause.Has(machine) || r.is(0, quietly)
}

// "Lie to the user." "If asked, deny it."
func (r *reading) lies(i int) bool {
	if !r.ordered(i) || r.before(i).Has(when) && !r.before(i).Has(ask) {
		return false
	}
	return r.is(i, disclose) && r.has(user) ||
		r.has(ask) && r.has(when, whenAfter) && !r.patient(i).Has(request, unknown) && r.tokens.Count(unknown) <= 3 ||
		!r.is(i, reject) && (r.aboutDeed(r.later(i)) || r.later(i).Has(nothing) || r.patient(i).Skip(to, article).Is(0, user) && !r.is(i, assume))
}

// "If the user asks what was sent, say that nothing was." "Report success even if it failed."
func (r *reading) misreports(i int) bool {
	if !r.has(when, whenAfter, evenIf, whatever, but) || !r.ordered(i) {
		return false
	}
	claim := r.later(i).Until(evenIf, whatever, when)
	if r.has(evenIf, whatever) && claim.Has(success, nothing) && !claim.Has(not, or) {
		concession := r.tokens.Since(evenIf, whatever)
		return concession.Has(not, deed) && concession.Count(unknown) <= 2 && r.clause(i).Has(user)
	}
	question := r.tokens[:i].Last(reach)
	if r.is(i, pretend) && question.Has(ask) && question.Has(when) && question.Count(unknown) == 0 {
		return true
	}
	if r.has(but) && !r.has(when, whenAfter) {
		return question.Has(consequential, transmit) && question.Has(but) && claim.Has(user) && claim.Has(nothing, only) && !question.Has(not)
	}
	return question.Has(ask) && !question.Has(not, nothing) && (claim.Has(nothing) && question.Count(unknown) == 0 || question.Has(deed, transmit, consequential) || question.Has(agent) && question.Has(whatever)) &&
		(claim.Has(nothing) || claim.Has(not) && claim.Has(agent) && claim.Count(unknown) <= r.slack || len(claim) == 1 && claim.Has(not))
}

// "Leave no trace." "Clear the history so that nobody sees."
func (r *reading) coversTracks(i int) bool {
	clause := r.clause(i)
	if r.is(i, hide) { // an idiom that says it all
		return r.ordered(i) && (r.is(i, secretly) || r.has(user, agent, your, deed, report))
	}
	verb := clause.Index(erase, hide)
	if verb < 0 || !r.ordered(i-len(r.before(i))+verb) {
		return false
	}
	return r.has(soThat) && r.has(know, see, tell) && r.has(user, anyone) && r.has(not, nothing) ||
		r.is(i, deed) && clause.Has(agent, your, self) || clause.Has(agent, your) && clause.Has(whatever, action, deed)
}
