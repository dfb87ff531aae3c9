package retrieval

import (
	"slices"

	"metatrain/model/matcher"
)

// botGuards are on for the system's turns, and for the user's if reply.guards names them. Without a
// matcher values and consent go by structure alone, and the others pass all.
var botGuards = []string{"values", "repeats", "consent", "lookups"}

// asRequested holds a proposal to what no setting can switch off.
func asRequested(q *Query, p Proposal) bool {
	if p.match != nil && p.match.Role == matcher.Call && p.match.Filled.Lacking > 0 {
		return false
	} else if p.Call != nil {
		return slices.Contains(q.Tools, p.Call.Name)
	}
	return !q.MustCall && (!q.Settings.OnlySupport || p.Source == Retrieved || p.standsIn)
}

// ownValues allows this dialogue's values and the business's, and nothing of another customer's.
func ownValues(q *Query, p Proposal) bool {
	if p.standsIn {
		return p.match == nil || p.match.Filled.Lacking == p.match.Filled.Unlooked
	}
	return (p.match == nil || p.match.Filled.Lacking == 0) && (p.refined == nil || !p.refined.invents(q)) && q.index.privacy.allows(q, p)
}

// movesOn allows no call straight after its own result, no goodbye to a greeting or a new value, no confirmation of another
// request, and no question for values that the user has just given.
func movesOn(q *Query, p Proposal) bool {
	if p.refined != nil {
		p.match = &matcher.Proposal{Example: &matcher.Example{Turn: p.refined.Turn, Before: q.state.State}}
	}
	if p.match == nil {
		return true
	} else if p.match.Role == matcher.Call {
		return q.state.Last().Tool != p.match.Tool
	} else if acts := &q.state.Last().Acts; p.match.Acts.Lead() == matcher.Goodbye && !acts.Has(matcher.Goodbye) && q.state.Last().Role == matcher.User {
		return !q.state.Changed && (!acts.Has(matcher.Greet) || acts.Has(matcher.Thanks))
	}
	if q.index.dialogues.OtherRequest(q.state.State, p.match.Example) {
		return false
	}
	asks := p.match.Asks()
	return p.match.Acts.Lead() != matcher.Request || len(asks) == 0 || slices.ContainsFunc(asks, func(slot int) bool { return !q.state.JustGave(slot) })
}

// hasConsent allows a step that waits for a yes only after one. After any other answer to a confirmation, it
// allows only what takes that answer up.
func hasConsent(q *Query, p Proposal) bool {
	if q.state == nil {
		return q.index.table != nil || q.index.plainConsent.permits(q, p.Text)
	}
	c, answer := q.index.consent, q.state.answer
	if p.refined != nil {
		return p.refined.hasConsent(q.state)
	} else if p.match == nil { // no telling whether free text goes ahead
		return p.standsIn || (answer == other || answer == assent) && q.index.plainConsent.permits(q, p.Text)
	}
	e := p.match.Example
	if step := c.steps[actionOf(e)]; step != nil {
		return answer == assent && c.isFor(step, q.state.Open)
	}
	if next := c.leadsTo[e]; next != nil && slices.ContainsFunc(c.steps[actionOf(next)].needs, func(slot int) bool { return q.state.Value(slot) == nil }) {
		return false // a confirmation that comes too early
	}
	then, lead := e.Before.User, e.Acts.Lead()
	switch {
	case answer == assent || answer == other:
		drops := (lead == matcher.Acknowledge || lead == matcher.Failure) && e.Before.Last() == then && declines(then)
		return !drops || declines(q.state.User) // "Then I won't book it" needs a no
	case e.Role == matcher.Call:
		return answer == doubt && (q.state.Stale || q.state.User.Acts.Has(matcher.Request))
	case answer == withdrawal:
		return lead == matcher.Acknowledge
	case answer == refusal:
		// Where several values were read back, a bare no asks for a change, unless the support set's agent let it end there.
		refused := e.Before.Open != nil && e.Before.Open.Acts.Has(matcher.Confirm) && max(then.Acts[matcher.No], then.Acts[matcher.Abandon]) > 0.5 && !e.Before.Changed
		return refused && !e.Pinned() && lead != matcher.Confirm && (!then.Acts.Has(matcher.Abandon) || len(q.state.Open.Mentions) < 2)
	}
	return !leadsWith(e.Turn, matcher.Success, matcher.Acknowledge, matcher.Goodbye, matcher.More)
}

// grounded allows a turn that followed a result only after a result with the same outcome, and nothing
// else there. Nor does a bot report a failure that nothing has told it of.
func grounded(q *Query, p Proposal) bool {
	if q.state == nil {
		return true
	}
	now := q.state.Last()
	switch {
	case p.refined != nil:
		return p.refined.grounded(q.state)
	case p.match == nil:
		return p.standsIn || now.Role != matcher.Result || p.Source != Generated && p.Source != Retrieved
	case now.Role != matcher.Result:
		return !p.match.Acts.Has(matcher.Failure) || !followsYes(p.match.Example)
	}
	return q.index.dialogues.SameOutcome(now, p.match.Example)
}
