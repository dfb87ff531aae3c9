package retrieval

import (
	"slices"

	"metatrain/episodes"
	"metatrain/retrieval/internal/slots"
)

const (
	// answerGap is how much less like a question its answer is than a rewording of it.
	answerGap = 0.2
	// leastFact is the likeness to the question below which a fact is never stated.
	leastFact = 0.35
	// sameSubject is the likeness from which a fact overrules a support reply.
	sameSubject = 0.7
	mostFacts   = 200
)

// stateFacts puts first the sentence of the request's facts that answers the user, if one does so
// better than the winner or says otherwise on the same subject.
func (q *Query) stateFacts(c Choice, winner *Proposal) Choice {
	s, n := q.Settings, len(q.History)
	if q.Facts == "" || !s.IsBot() || !s.on("facts") || s.OnlySupport || q.MustCall || q.Speaker != episodes.System ||
		n == 0 || q.History[n-1].Speaker != episodes.User || q.dialogue != nil && q.dialogue.Result != nil {
		return c
	}
	said, facts := q.History[n-1].Text, slots.Statements(q.Facts)
	facts = facts[:min(len(facts), mostFacts)]
	q.space.Add(append(facts, said)...)
	fact, likeness := "", leastFact
	for _, sentence := range facts {
		if l := q.Likeness(said, sentence); l > likeness {
			fact, likeness = sentence, l
		}
	}
	if fact == "" {
		return c
	}
	confidence := min(1, likeness+answerGap)
	if winner != nil && q.table != nil && confidence <= c.Confidence {
		if q.Likeness(fact, winner.Text) <= sameSubject {
			return c
		}
		confidence = c.Confidence
	}
	if winner != nil && winner.basis != nil {
		d, b := q.dialogue, winner.basis
		underWay := !d.Asking && d.Before != slots.None && d.Before != slots.Statement || len(d.Changed) > 0 && winner.Source != Fallback && (b.Call != nil || b.Reply.Act == slots.ReadBack)
		overrules := b.Reply != nil && b.Reply.Act == slots.Statement && q.Likeness(fact, winner.Text) > sameSubject && likeness > q.Likeness(said, winner.Text)-answerGap/2
		if underWay || !overrules && winner.Source != Fallback && confidence < q.Likeness(said, b.State.Said) {
			return c
		} else if overrules {
			confidence = max(confidence, c.Confidence)
		}
	}
	return Choice{slices.Insert(c.Candidates, 0, Candidate{Text: fact, Source: Stated, Score: confidence}), confidence}
}
