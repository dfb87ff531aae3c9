package matcher

import (
	"context"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/text"
)

// A turn may quote a name from its dialogue: "Try the Red Lion." "Where is the Red Lion?" Said in another dialogue,
// it should name that one's. The tagger finds the values, and the slots head tells which can stand for which.
const (
	quotedTurns  = 4 // how far back a value is sought
	shortestName = 7 // bytes: a long word, or three Chinese characters
	// A name takes a quote's place if their vectors have at least the cosine sameSlotFrom, less ageCost for each turn since it was said.
	sameSlotFrom, ageCost = 0.3, 0.05
)

// quoter fills options in for one history. It tags a turn only once that is needed.
type quoter struct {
	*Replies
	history []*utterance
	tagged  []*Turn // the last of those
}

// tag returns the last of some turns as the tagger reads them.
func (m *Matcher) tag(ctx context.Context, turns []*utterance, last int) ([]*Turn, error) {
	var d episodes.Dialogue
	for _, u := range turns[max(0, len(turns)-last):] {
		d.Turns = append(d.Turns, episodes.Turn{Speaker: u.Speaker, Text: u.Text[:min(len(u.Text), LongestTurn)]})
	}
	state, err := m.Track(ctx, d)
	return state.Turns, err
}

func (r *Replies) isRare(t termHash) bool { return int(r.holders[plain][t]) <= 1+len(r.dialogues)/32 }

// isName reports whether a value has words that few dialogues have.
func (r *Replies) isName(m *Mention) bool {
	return slices.ContainsFunc(termsOf(strings.Fields(m.folded)), r.isRare) && len(m.Text) >= shortestName
}

func holds(turns []*utterance, m *Mention) bool {
	return slices.ContainsFunc(turns, func(u *utterance) bool { return text.Holds(u.Text, m.Text) })
}

// fill returns an option's text with the history's names in place of those that it quotes.
func (q *quoter) fill(ctx context.Context, o option) (filled string, err error) {
	echoes := false
	for i, t := range o.terms[plain] {
		echoes = echoes || o.echoed[i] && q.isRare(t)
	}
	if !echoes || o.dialogue < 0 || q.matcher == nil {
		return o.Text, nil
	}
	own := q.dialogues[o.dialogue][:o.index+1]
	if o.values.Load() == nil {
		turns, err := q.matcher.tag(ctx, own, 2)
		if err != nil {
			return "", err
		}
		o.values.Store(&turns[len(turns)-1].Mentions)
	}
	at := 0
	for _, m := range *o.values.Load() {
		if !q.isName(m) || !holds(own[:o.index], m) || holds(q.history, m) {
			continue
		}
		if q.tagged == nil {
			if q.tagged, err = q.matcher.tag(ctx, q.history, quotedTurns); err != nil {
				return "", err
			}
		}
		if name := q.counterpart(m, filled); name != nil {
			filled, at = filled+o.Text[at:m.Start]+name.Text, m.End
		}
	}
	return filled + o.Text[at:], nil
}

// counterpart returns the history's name that best takes a quote's place, and that a text does not hold yet.
func (q *quoter) counterpart(quote *Mention, said string) (best *Mention) {
	top := float32(sameSlotFrom)
	for i, t := range q.tagged {
		for _, m := range t.Mentions {
			if fit := dot(m.vector, quote.vector) - ageCost*float32(len(q.tagged)-1-i); fit > top && q.isName(m) && !strings.Contains(said, m.Text) {
				best, top = m, fit
			}
		}
	}
	return best
}
