package retrieval

import (
	"slices"

	"metatrain/episodes"
	"metatrain/internal/text"
	"metatrain/model/matcher"
)

// Likenesses are on one scale for any encoder: see centred.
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
func (q *Query) stateFacts(r *ranking) {
	s, n := q.Settings, len(q.History)
	if q.Facts == "" || !q.index.isBot() || !s.on("facts") || s.OnlySupport || q.MustCall || n == 0 || q.History[n-1].Speaker != episodes.User {
		return
	}
	var winner *Proposal // if the bot would say it
	if len(r.proposals) > 0 && !r.proposals[0].standsIn && r.confidence >= q.threshold() {
		winner = &r.proposals[0]
	}
	if q.state != nil && (q.state.Last().Role != matcher.User || !q.state.User.Acts.Has(matcher.Request) && winner != nil && (winner.match == nil || !winner.match.Pinned())) {
		return // the user has asked nothing, and the request goes on
	}
	said, facts := q.History[n-1].Text, text.Sentences(q.Facts)
	q.space.Add(append(facts, said)...)
	fact, likeness := "", leastFact
	for _, sentence := range facts {
		if l := q.Likeness(said, sentence); l > likeness {
			fact, likeness = sentence, l
		}
	}
	if fact == "" {
		return
	}
	confidence := min(1, likeness+answerGap)
	if winner != nil {
		rival := r.confidence
		if winner.match != nil {
			rival = q.Likeness(said, winner.match.Before.User.Text)
		}
		if confidence <= rival && (winner.Call != nil || q.Likeness(fact, winner.Text) <= sameSubject) {
			return
		}
		confidence = max(confidence, r.confidence)
	}
	r.proposals, r.confidence = slices.Insert(r.proposals, 0, Proposal{Candidate: Candidate{Text: fact, Source: Stated, Score: confidence}}), confidence
}
