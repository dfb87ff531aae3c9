package retrieval

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"metatrain/internal/text"
	"metatrain/model/matcher"
)

// consent holds the steps that, in the support set, wait for a yes: a call, or "You are booked." where there
// are no tools. An action is a tool's name or such a turn's template.
type consent struct {
	askers    map[string][]*matcher.Turn            // by action: the questions whose yes led to it
	confirmed map[string]map[int]bool               // by action: the slots that all its confirmations together name
	needs     map[string][]int                      // by action: those of them that the user always gave
	leadsTo   map[*matcher.Example]*matcher.Example // from a confirmation to the next such step in its dialogue
}

func actionOf(e *matcher.Example) string {
	if e.Role == matcher.Call {
		return e.Tool
	}
	return e.Template()
}

// follows reports whether an example comes straight after a question that the user agreed to.
func (consent) follows(e *matcher.Example) bool {
	asker, user := e.Before.Open, e.Before.User
	if asker == nil || e.Before.Last() != user {
		return false
	}
	yes := max(user.Acts[matcher.Yes], user.Acts[matcher.Accept]) > 0.5 && !e.Before.Changed
	return yes || asker.Acts.Has(matcher.Confirm) && user.Acts[matcher.No] < 0.5
}

// maybeSuccess is the chance from which a turn that follows a yes is taken to go ahead. To wait for a yes needlessly does little harm.
const maybeSuccess = 0.1

func consentOf(support *matcher.Support) consent {
	c := consent{map[string][]*matcher.Turn{}, map[string]map[int]bool{}, map[string][]int{}, map[*matcher.Example]*matcher.Example{}}
	calls, confirms := map[string]int{}, map[string]bool{}
	for _, e := range support.Examples() {
		action, lead := actionOf(e), e.Acts.Lead()
		calls[action]++
		if !c.follows(e) {
			continue
		}
		asker := e.Before.Open
		// After a clear yes to a confirmation, a statement goes ahead whatever the heads make of its words.
		announces := e.Acts[matcher.Success] > maybeSuccess || asker.Acts.Has(matcher.Confirm) && saysYes(e.Before.User) && !slices.Contains([]matcher.Act{matcher.Request, matcher.Confirm, matcher.Failure}, lead)
		if e.Role != matcher.Call && !announces {
			continue
		}
		if c.askers[action] = append(c.askers[action], asker); c.confirmed[action] == nil {
			c.confirmed[action] = map[int]bool{}
		}
		if confirms[action] = confirms[action] || asker.Acts.Has(matcher.Confirm); asker.Acts.Has(matcher.Confirm) || asker.Acts.Has(matcher.Offer) {
			for _, m := range asker.Mentions {
				c.confirmed[action][m.Slot] = true
			}
		}
	}
	for action, askers := range c.askers {
		// A search that once happened to follow a yes does not wait for one.
		if 2*len(askers) < calls[action] && (!confirms[action] || 4*len(askers) < calls[action]) {
			delete(c.askers, action)
		}
	}
	c.findNeeds(support.Examples())
	return c
}

func (c consent) findNeeds(examples []*matcher.Example) {
	for _, e := range examples {
		if action := actionOf(e); len(c.askers[action]) > 2 {
			if _, met := c.needs[action]; !met {
				c.needs[action] = slices.Collect(maps.Keys(c.confirmed[action]))
			}
			c.needs[action] = slices.DeleteFunc(c.needs[action], func(slot int) bool { return !e.Before.Gave(slot) })
		}
	}
	var next *matcher.Example // the guarded step that comes next in its dialogue
	for _, e := range slices.Backward(examples) {
		if c.askers[actionOf(e)] != nil {
			next = e
		} else if next != nil && next.Dialogue == e.Dialogue && e.Role == matcher.System && e.Acts.Lead() == matcher.Confirm {
			c.leadsTo[e] = next
		}
	}
}

// A yes is clear from the chance clearYes on, if little speaks against it. It has at most longestYes bytes.
const (
	clearYes    = 0.75
	leastYes    = 0.5  // of that, after a confirmation. The rest may be the acceptance of an offer, which is lightly given
	surestYes   = 0.95 // below which each clause is heard alone too
	mostAgainst = 0.3
	sureHedge   = 0.45 // against it, in one of those clauses
	longestYes  = 240
)

func saysYes(t *matcher.Turn) bool {
	return t.Acts[matcher.Yes]+t.Acts[matcher.Accept] > clearYes && against(t) < mostAgainst && len(t.Text) <= longestYes
}

// against sums the chances of the acts that are no yes.
func against(t *matcher.Turn) float32 {
	return t.Acts[matcher.No] + t.Acts[matcher.Unclear] + t.Acts[matcher.Abandon] + t.Acts[matcher.Decline]
}

func declines(t *matcher.Turn) bool {
	return t != nil && t.Acts[matcher.No]+t.Acts[matcher.Abandon]+t.Acts[matcher.Decline] > 0.5
}

// answer is what a user's turn does to the question that is open.
type answer int

const (
	other      answer = iota
	assent            // a clear yes, with no value changed
	refusal           // a no to a confirmation, with no new value
	withdrawal        // gives up the request
	doubt             // anything else after a confirmation
)

func (s *dialogueState) hear(hedged bool) answer {
	user, open := s.User, s.Open
	switch confirms := open != nil && open.Acts.Has(matcher.Confirm); {
	case s.Last() != user || open == nil:
		return other
	case saysYes(user) && (!confirms || user.Acts[matcher.Yes] > leastYes) && !hedged && !s.Stale && !s.digressed && (s.System == open || s.consent.takesUp(user.Text, open.Text)):
		return assent
	case user.Acts.Has(matcher.Abandon) && !s.Changed && (confirms || open.Acts.Has(matcher.Request)):
		return withdrawal
	case confirms && user.Acts.Has(matcher.No) && !s.Stale:
		return refusal
	case confirms:
		return doubt
	}
	return other
}

// takesUp reports whether a reply repeats a word that both a turn's last sentence and an action have, as "OK, book it"
// does after "Shall I book it?". After a digression, a bare "OK" may be meant for that.
func (c consent) takesUp(reply, question string) bool {
	sentences := text.Sentences(question)
	for action := range c.askers {
		if len(sentences) > 0 && slices.ContainsFunc(text.Folded(sentences[len(sentences)-1]), func(word string) bool {
			return utf8.RuneCountInString(word) > 3 && strings.Contains(strings.ToLower(action), word) && text.Holds(reply, word)
		}) {
			return true
		}
	}
	return false
}

// asked returns how like a turn is to the nearest question that led to an action.
func (c consent) asked(action string, open *matcher.Turn) (likeness float32) {
	template := open.Template()
	for _, asker := range c.askers[action][:min(len(c.askers[action]), 32)] {
		if asker.Template() == template {
			return 2
		}
		if asker.Acts.Lead() == open.Acts.Lead() || open.Acts.Has(matcher.Confirm) || open.Acts.Has(matcher.Failure) && open.Acts.Has(matcher.Offer) {
			likeness = max(likeness, 1+open.Resembles(asker)) // from 1 to 2
		}
	}
	return likeness
}

// nearlyAsAlike is how much less like the open question an action's own may be than another action's.
const nearlyAsAlike = 0.15

// permits reports whether the user has said a clear yes to this very action. [Query.call] holds it to the values.
func (c consent) permits(s *dialogueState, p *matcher.Proposal) bool {
	if s.answer != assent {
		return false
	}
	action := actionOf(p.Example)
	named := func(m *matcher.Mention) bool { return c.confirmed[action][m.Slot] }
	if slotted := func(m *matcher.Mention) bool { return m.Slot >= 0 }; len(c.confirmed[action]) > 0 && slices.ContainsFunc(s.Open.Mentions, slotted) && !slices.ContainsFunc(s.Open.Mentions, named) {
		return false // the question was about other things than this action's confirmations are
	}
	likeness := c.asked(action, s.Open)
	for rival := range c.askers {
		if theirs := c.asked(rival, s.Open); likeness == 0 || theirs > likeness+nearlyAsAlike || theirs == 2 && likeness < 2 {
			return false
		}
	}
	return true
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
	if c.askers[actionOf(e)] != nil {
		return c.permits(q.state, p.match)
	}
	if next := c.leadsTo[e]; next != nil && slices.ContainsFunc(c.needs[actionOf(next)], func(slot int) bool { return q.state.Value(slot) == nil }) {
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
	return lead != matcher.Success && lead != matcher.Acknowledge && lead != matcher.Goodbye && lead != matcher.More
}

// sameRequest reports whether two confirmations led to the same tool, or else to turns that make the same move.
func (c consent) sameRequest(a, b *matcher.Example) bool {
	x, y := c.leadsTo[a], c.leadsTo[b]
	return x != nil && y != nil && x.SameMove(y.Turn) > 0.5 && (x.Role == matcher.Call || x.Resembles(y.Turn) > 0.6)
}

// unconfirmed reports whether a tool waits for a yes to an argument, and the user has not heard this value.
func (c consent) unconfirmed(s *dialogueState, tool string, a matcher.Argument) bool {
	return c.askers[tool] != nil && c.confirmed[tool][a.Slot] && !s.ReadBack(a) && !slices.Contains(s.agreed, a.Value)
}
