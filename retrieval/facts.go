package retrieval

import (
	"cmp"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/text"
	"metatrain/model/matcher"
)

// Likenesses are on one scale for any encoder: see [meaning.Centred].
const (
	// answerGap is how much less like a question its answer is than a rewording of it.
	answerGap = 0.2
	// leastFact is the likeness to the question below which a fact is never stated.
	leastFact = 0.35
	// sameSubject is the likeness from which a fact overrules a support reply.
	sameSubject = 0.7
)

// stateFacts puts first the sentence of the request's facts that answers the user, if one does so
// better than the winner or says otherwise on the same subject.
func (q *Query) stateFacts() {
	s, n, facts := q.Settings, len(q.History), text.Sentences(q.Facts)
	if len(facts) == 0 || !q.index.isBot() || !s.on("facts") || s.OnlySupport || q.MustCall || n == 0 || q.History[n-1].Speaker != episodes.User {
		return
	}
	var winner *Proposal // if the bot would say it
	if len(q.ranked) > 0 && !q.ranked[0].standsIn && q.confidence >= q.threshold() {
		winner = &q.ranked[0]
	}
	if q.state != nil && (q.state.Last().Role != matcher.User || !q.state.User.Acts.Has(matcher.Request) && winner != nil && (winner.match == nil || !winner.match.Pinned())) {
		return // the user has asked nothing, and the request goes on
	}
	said := q.History[n-1].Text
	q.space.Add(append(facts, said)...)
	fact := slices.MaxFunc(facts, func(a, b string) int { return cmp.Compare(q.Likeness(said, a), q.Likeness(said, b)) })
	if q.Likeness(said, fact) <= leastFact {
		return
	}
	confidence := min(1, q.Likeness(said, fact)+answerGap)
	if winner != nil {
		rival := q.confidence
		if winner.match != nil {
			rival = q.Likeness(said, winner.match.Before.User.Text)
		}
		if confidence <= rival && (winner.Call != nil || q.Likeness(fact, winner.Text) <= sameSubject) {
			return
		}
		confidence = max(confidence, q.confidence)
	}
	q.ranked, q.confidence = slices.Insert(q.ranked, 0, Proposal{Candidate: Candidate{Text: fact, Source: Stated, Score: confidence}}), confidence
}
