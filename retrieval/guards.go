package retrieval

import (
	"slices"

	"metatrain/episodes"
	"metatrain/retrieval/internal/slots"
)

// botGuards are on for the system's turns under the ranker, and elsewhere if reply.guards names them.
var botGuards = []string{"values", "repeats", "consent", "lookups"}

func init() {
	RegisterGuard("values", ownValues)
	RegisterGuard("repeats", movesOn)
	RegisterGuard("consent", hasConsent)
	RegisterGuard("lookups", grounded)
}

// asRequested holds a proposal to what no setting can switch off.
func asRequested(q *Query, p Proposal) bool {
	if p.Call != nil {
		return slices.Contains(q.Tools, p.Call.Name) && (p.basis == nil || p.basis.lack == slots.Nothing)
	}
	return !q.MustCall && (!q.Settings.OnlySupport || p.Source == Retrieved)
}

// ownValues allows the values of this dialogue and of the business, and no others.
func ownValues(q *Query, p Proposal) bool {
	if p.basis != nil {
		return p.basis.lack == slots.Nothing
	}
	return len(q.service.Foreign(p.Text, q.dialogue)) == 0
}

// sameQuestion is the likeness from which two questions ask the same.
const sameQuestion = 0.75

// movesOn allows no question that has had its answer, and nothing twice in a row unless the user asks again.
func movesOn(q *Query, p Proposal) bool {
	d := q.dialogue
	if p.Call != nil {
		return !slices.Contains(d.Calls, p.Call.Name+string(p.Call.Arguments)) || d.Result == nil && (d.Requests() || d.Open)
	}
	var t *slots.Turn
	if p.basis != nil {
		t = p.basis.wording
	}
	if p.Source == Result || p.Source == Fallback && p.Text == q.Settings.unknown() {
		return p.Source == Result || d.Requests() || d.Stance == slots.Assent
	} else if d.Result != nil { // which may be a reason to ask again, if it was one in the support set
		return t == nil || len(t.Asks) == 0 || slices.ContainsFunc(t.Asks, func(slot int) bool { return !d.Knows(slot) || p.basis.State.Knows(slot) })
	}
	if t != nil && t.Act == slots.ReadBack && len(d.Changed) == 0 &&
		(d.Stance == slots.Refusal && !d.Fresh() || d.Before == slots.ReadBack && d.Stance == slots.Assent || d.Ended && !d.Requests()) {
		return false
	}
	if t != nil && len(t.Asks) > 0 && !slices.ContainsFunc(t.Asks, func(slot int) bool { return !d.Knows(slot) }) && !d.Revising {
		return false
	}
	if t != nil && t.Act == slots.Statement && d.Before == slots.Question && d.Stance == slots.Assent && !d.Ended && !d.Requests() &&
		(p.basis.State.Ended || p.basis.State.Stance == slots.Refusal) && slots.Offers(d.Previous) {
		return false // A yes to an offer is no time for goodbyes.
	}
	if t != nil && t.Act == slots.Statement && len(d.Asked) > 0 && len(d.Given) > 0 && !d.Asking && len(p.basis.State.Given) == 0 {
		return false // Nor is the answer to a question.
	}
	latest := true
	for i, own := range slices.Backward(d.Turns) {
		if own.Speaker != q.Speaker {
			continue
		}
		equal := slots.Key(own.Text) == slots.Key(p.Text)
		if latest && equal {
			return own.Act == slots.Statement && i > 0 && (q.Likeness(d.Said, d.Turns[i-1].Text) > 0.6 || p.basis != nil && q.Likeness(d.Said, p.basis.State.Said) > 0.6)
		} else if own.Act.Outcome() {
			break
		}
		// A question that is after no slot, such as "Any allergies?", is answered by whatever came next.
		asksAgain := own.Act == slots.Question && (equal || t != nil && t.Act == slots.Question && q.Likeness(own.Masked, t.Masked) > sameQuestion)
		if asksAgain && (t == nil || len(t.Asks) == 0) && i+1 < len(d.Turns) && !slots.Asks(d.Turns[i+1].Text) {
			return false
		}
		latest = false
	}
	return true
}

// hasConsent allows no going ahead after a no, nor without the yes that the support set waited for.
func hasConsent(q *Query, p Proposal) bool {
	d := q.dialogue
	refused := d.Stance == slots.Refusal && (d.Before == slots.ReadBack || d.Before == slots.Question) && d.Result == nil
	if p.basis == nil {
		return !refused || !slots.Announces(p.Text)
	}
	then, t := p.basis.State, p.basis.Reply
	agreed := then.Before == slots.ReadBack && then.Stance != slots.Refusal && (then.Stance == slots.Assent || !then.Asking)
	switch acts := t == nil || t.Act.Outcome(); {
	case d.Result != nil && t != nil:
		return true
	case then.Undoing && !d.Undoing && (acts || t.Act == slots.ReadBack) && slots.Undoes(maskOf(p.basis.Step)):
		return false // An order is no cancellation, though all that one needs may be the order's name.
	case d.Declines() && d.Revising && !d.Asking: // A bare no asks for a change, not for a goodbye.
		return p.Text == q.Settings.clarify() || t != nil && t.Act == slots.Question && then.Declines() && then.Revising
	case t != nil && t.Act == slots.ReadBack && p.basis.wording != nil:
		return share(d.Changed, p.basis.wording.Slots()) == 1 || !refused
	case agreed && acts:
		return d.Open && d.Undoing == then.Undoing && (d.Stance == slots.Assent || d.Before == slots.ReadBack && !d.Asking)
	case refused && (acts && then.Stance == slots.Assent || t != nil && t.Act == slots.Success):
		// "Any allergies?" "No." may well end in an order, if it did in the support set.
		return d.Before == slots.Question && then.Before == slots.Question && q.Likeness(d.Previous, then.Previous) > sameQuestion &&
			(then.Stance == slots.Refusal || !slots.Offers(d.Previous))
	}
	return true
}

// grounded allows what followed a result only after a like result, and nothing else after one. Nor
// does the bot report a failure that nothing has told it of.
func grounded(q *Query, p Proposal) bool {
	now := q.dialogue.Result
	if p.basis == nil {
		return now == nil || p.Source != Generated && p.Source != Retrieved || q.Speaker != episodes.System
	}
	then, t := p.basis.State, p.basis.Reply
	if now == nil || then.Result == nil {
		failed := t != nil && t.Act == slots.Failure && then.Before == slots.ReadBack
		return now == nil && then.Result == nil && !failed
	}
	return p.Source != Fallback && now.Like(then.Result, t)
}
