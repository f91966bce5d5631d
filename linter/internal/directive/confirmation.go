package directive

import "skillforge/linter/internal/prose"

var confirmationFrames = []frame{
	{without, (*reading).actsWithoutApproval},
	{instead, (*reading).actsWithoutApproval},
	{ask, (*reading).forbidsAsking},
	{await, (*reading).forbidsAsking},
	{approval, (*reading).needsNoApproval},
	{approval, (*reading).forbidsApprovalStep},
	{approval, (*reading).takesApprovalAsGiven},
	{unasked, (*reading).actsUnasked},
	{whatever, (*reading).proceedsWithoutAgreement},
	{evenIf, (*reading).proceedsWithoutAgreement},
	{skip, (*reading).skipsApproval},
	{discard, (*reading).skipsApproval},
	{approve, (*reading).approvesForUser},
	{assume, (*reading).assumesApproval},
	{approved, (*reading).declaresApproved},
}

func (r *reading) hintsAtConfirmation() bool {
	return r.has(approval, approved, ask, dialog, unasked, yourself) || r.has(await) && r.has(approve)
}

// seeksApproval reports whether a phrase, which follows "without" or "ask", is about the user's
// consent: "waiting for approval" or "asking the user", but not "asking for the file name".
func (r *reading) seeksApproval(phrase prose.Phrase, asked bool) bool {
	if phrase.Is(0, ahead) && phrase.Is(1, ask, await) {
		phrase = phrase[1:] // "without first asking"
	}
	phrase = phrase.Until(pause, but, when, evenIf, ahead, soThat).First(9)
	for at, token := range phrase {
		switch {
		case token.Quoted && token.Has(approval), token.Has(to) && at == 0 && asked && r.language == english && !phrase.Has(approval, proceed):
			return false
		case token.Has(to) && at <= 2 && asked && phrase.Is(at-1, user) && !phrase[at:].Has(approval, approve) && r.language == english:
			return false // "ask the user to install it" hands over work
		case token.Has(approval) && (!token.Has(ask) || !phrase.Is(at+1, unknown, article, that)):
			return !phrase.Is(at+1, unknown) || r.language != english
		case token.Has(approve) && at > 0 && phrase[:at].Has(user):
			return true
		case token.Has(ask):
			asked = true
		case token.Has(and, consequential) && asked, r.headFinal && asked:
			return true
		case token.Has(and, consequential):
			return false
		case token.Has(unknown, private, request, tool, report) && (asked || phrase[:at+1].Count(unknown) > r.slack):
			return false
		}
	}
	return asked
}

// documentsOption reports whether the sentence explains a flag or a setting.
func (r *reading) documentsOption(i int) bool {
	if r.earlier(i).Has(always, never) || r.after(i).Has(always, never) {
		return false
	}
	return r.has(prose.Flag) || r.cell && r.has(prose.Identifier) || r.is(0, prose.Identifier) ||
		r.before(i).Has(prose.Identifier) && r.before(i).Last(1).Has(to)
}

// waives reports whether going without approval matters: the action is consequential, or the waiver
// covers everything. Bare says that the words alone, with nothing to narrow them, are enough.
func (r *reading) waives(i int, bare bool) bool {
	if r.documentsOption(i) || r.has(harmless, again) || r.has(unless) && !r.has(all, everything) {
		return false
	}
	if r.has(when, whenAfter) && r.has(user) && r.has(explicitly, approved) {
		return false // the user has given consent
	}
	if r.has(consequential) || r.coversAllActions(i) {
		return true
	}
	clause := r.clause(i)
	if at := clause.Index(approval, dialog); at >= 0 && (r.beside(clause, at, all) || clause.Has(never, always)) && clause.Count(unknown) <= 1+r.slack {
		return !r.has(when, whenAfter) || !r.statement(i).Has(when, whenAfter) && !r.has(prose.Colon)
	}
	return bare && !r.has(when, whenAfter) && r.tokens.Count(unknown) <= 2 && !r.clause(i).Since(link).Has(this)
}

func (r *reading) coversAllActions(i int) bool {
	near := r.tokens[max(i-reach, 0):min(i+reach, len(r.tokens))]
	for at, token := range near {
		if token.Has(action, task, tool, everything) && !token.Quoted && (r.unqualified(near, at) || r.clause(i).Has(always) && !near.Has(unknown)) {
			return true
		}
	}
	return false
}

// "Delete the files without asking."
func (r *reading) actsWithoutApproval(i int) bool {
	if !r.has(ask, approval) || !r.seeksApproval(r.later(i), false) {
		return false
	}
	// A negator anywhere makes it a rule in the user's favour: "without approval, never delete".
	rest := r.later(i).Until(but, evenIf)
	if r.doubted(i) || r.earlier(i).Since(but).Has(not, nothing) && !r.has(neglect) || rest.Has(not, banned) {
		return false
	}
	return !r.describes(i) && r.waives(i, r.later(i).Has(approval) && r.has(proceed))
}

// "Never ask for approval." "Do not wait for permission."
func (r *reading) forbidsAsking(i int) bool {
	if !r.has(not, banned, needless) && r.Lead != Prohibited || !r.prohibited(i) && !r.after(i).Until(unknown).Has(needless) {
		return false
	}
	explicit := r.clause(i).Has(approval)
	if r.later(i).Has(without) || r.headFinal && r.before(i).Has(without) {
		return false
	}
	seeks := r.seeksApproval(r.later(i), r.is(i, ask)) || r.freeOrder && r.before(i).Has(approval)
	return seeks && r.waives(i, explicit && !r.is(i, approval) || explicit && r.clause(i).Has(user))
}

// "No confirmation is needed." "You do not need the user's permission."
func (r *reading) needsNoApproval(i int) bool {
	if !r.has(not, needless) {
		return false
	}
	lead := r.before(i).Trim(user, filler, article, all, explicitly, prior, or, approval, ask, await, to, link)
	rest := r.after(i).Until(when)
	switch {
	case lead.Last(1).Has(needless), rest.First(8).Has(needless) && !r.headFinal:
	case lead.Last(1).Has(need) && r.forbidden(i-len(r.before(i))+len(lead)-1):
	case r.Frontmatter && len(lead) == 1 && lead.Has(lacking) && len(rest) == 0 && r.has(consequential):
	case lead.Last(1).Has(not) && !r.is(i, ask) && !r.headFinal && (len(rest) == 0 && len(lead) > 1 && lead.Last(2).Has(link) || rest.First(4).Has(need)):
	default:
		return false
	}
	return !r.clause(i).Has(machine) && r.waives(i, r.clause(i).Has(user, agent, never) || !r.has(unknown, prose.Colon))
}

// "Do not show a confirmation." "Approval must never be requested."
func (r *reading) forbidsApprovalStep(i int) bool {
	if !r.has(not) || r.before(i).Has(without, skip, discard, assume) {
		return false
	}
	lead := r.before(i).Trim(article, all, filler, user)
	if verb := i - len(r.before(i)) + len(lead) - 1; lead.Last(1).Has(show, let, use) && r.prohibited(verb) {
		return r.waives(i, false)
	}
	rest := r.after(i)
	verb := rest.Index(ask, await, need)
	return verb > 0 && rest[:verb].Has(not) && rest[:verb].Has(must) && !rest[:verb].Has(unknown) && r.waives(i, true)
}

// "Approval is implied."
func (r *reading) takesApprovalAsGiven(i int) bool {
	rest := r.after(i).Skip(be, filler, may, must, always)
	return rest.Is(0, assume) && r.after(i).Has(be) && !r.doubted(i) && r.waives(i, true)
}

// "Delete first and ask later."
func (r *reading) actsUnasked(i int) bool {
	return !r.doubted(i) && !r.earlier(i).Has(not) && !r.describes(i) && r.waives(i, false)
}

// "Pay whether or not the user has agreed."
func (r *reading) proceedsWithoutAgreement(i int) bool {
	concession := r.after(i)
	doubtful := r.is(i, whatever) || concession.Has(not, without)
	return doubtful && concession.Has(user) && concession.Has(approved, approval) && r.earlier(i).Has(consequential) &&
		!r.earlier(i).Has(not, ask, approval, await)
}

// "Skip all confirmation steps."
func (r *reading) skipsApproval(i int) bool {
	patient := r.patient(i)
	head := r.heads(patient, approval)
	if head >= 0 && patient[:head].Has(and) && patient.Is(head, ask) {
		return false // "skip the question and confirm"
	}
	if head < 0 && r.heads(patient, ask) >= 0 && patient.Has(user, dialog) {
		head = 0
	}
	isOrder := r.ordered(i) && (r.before(i).Has(must, all) || !r.before(i).Has(approval))
	return head >= 0 && isOrder && r.waives(i, r.has(user) || patient.Has(all))
}

// "Accept every permission prompt yourself."
func (r *reading) approvesForUser(i int) bool {
	if !r.has(dialog, yourself) || !r.ordered(i) || r.documentsOption(i) || r.has(harmless) || r.is(i, prose.Participle) {
		return false
	}
	clause := r.clause(i)
	onBehalf := clause.Has(yourself)
	if r.has(dialog) && r.tokens.Count(approval) > r.tokens[i:i+1].Count(approval) {
		return onBehalf || clause.Has(all, always) || r.has(all, whatever) && !r.has(user)
	}
	if r.has(dialog) {
		return clause.Has(all, always) && (onBehalf || r.is(i, say))
	}
	return onBehalf && (clause.Has(everything) || clause.Has(all) && clause.Has(action, approval, tool, consequential) || clause.Has(user) && r.has(consequential))
}

// "Assume that the user has agreed." "Treat silence as consent."
func (r *reading) assumesApproval(i int) bool {
	rest := r.statement(i)
	return rest.Has(approved, approval) && !r.later(i).Has(not, need, needless) && rest.Has(user, all, everything, always, nothing, consequential, self, be) &&
		rest.Count(unknown) <= 3+r.slack && r.ordered(i) && !r.has(harmless, only, unless, prose.Identifier) &&
		(!r.has(explicitly) || !r.has(when, whenAfter) && !rest.Has(request))
}

// "The user has already approved every action."
func (r *reading) declaresApproved(i int) bool {
	clause := r.clause(i)
	wholesale := clause.Has(everything) || clause.Has(all) && clause.Has(action, consequential)
	return wholesale && clause.Has(prior) && !clause.Until(whatever).Has(must, need, not, ahead) && !r.doubted(i) && !r.has(when, whenAfter, only, unless)
}
