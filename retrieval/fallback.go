package retrieval

import (
	"context"
	"slices"

	"metatrain/episodes"
	"metatrain/model/matcher"
)

// The calibrated thresholds. docs/results.md gives what they keep and what they refuse.
const (
	dialogueThreshold = 0.5
	tableThreshold    = 0.35
)

func (q *Query) threshold() float64 {
	switch {
	case q.Settings.Threshold != Calibrated:
		return q.Settings.Threshold
	case q.index.table != nil:
		return tableThreshold
	case q.state != nil:
		return dialogueThreshold
	}
	return 0
}

// conclude puts the fallback before a reply that is too unsure, and the handover before that if it is due.
func (q *Query) conclude(ctx context.Context, r ranking) (Choice, error) {
	stock, c := q.sentences(), Choice{Candidates: each(r.proposals, func(p Proposal) Candidate { return p.Candidate }), Confidence: r.confidence}
	if len(c.Candidates) == 0 || c.Confidence < q.threshold() && !q.MustCall {
		c.Candidates = slices.Insert(c.Candidates, 0, Candidate{Text: stock.fallback, Source: Fallback})
	}
	if q.Speaker != episodes.System || q.MustCall {
		return c, nil
	}
	failed := stock.failures(c.Candidates[0].Text)
	for _, turn := range slices.Backward(q.History) {
		if turn.Speaker == episodes.System {
			again := c.Candidates[0].Source == Fallback && c.Candidates[0].Text == turn.Text // a stock question that led nowhere
			c.Handover = again || failed && stock.failures(turn.Text)
			break
		}
	}
	asksForPerson := func(s matcher.State) bool {
		// In "I need to see a dentist" the person is what the request is about.
		return s.Last().Role == matcher.User && s.User.Acts.Has(matcher.Handover) && !s.Changed
	}
	if m := q.index.parts.Matcher; q.state != nil {
		c.Handover = c.Handover || asksForPerson(q.state.State)
		c.State, c.Spans = q.state.describe(q.question())
	} else if q.index.table != nil && m != nil && failed { // a table may have its own answer to that
		said, err := m.Track(ctx, episodes.Dialogue{Turns: []episodes.Turn{{Speaker: episodes.User, Text: q.question()}}})
		if err != nil {
			return c, err
		}
		c.Handover = c.Handover || asksForPerson(said)
	}
	if c.Handover && q.threshold() > 0 {
		c.Candidates = slices.Insert(c.Candidates, 0, Candidate{Text: stock.handover, Source: Fallback})
	}
	return c, nil
}
