package simulate

import (
	"context"
	"slices"

	"metatrain/episodes"
	"metatrain/model"
	"metatrain/retrieval"
)

// These were chosen on validation domains; docs/simulation.md has the method and the result.
const (
	neighbours = 5   // found by state, and as many by words
	earlyShare = 0.7 // of them must be ends while every support dialogue would still go on,
	lateShare  = 0.2 // and this many once all would be over
)

// closings knows how and when the dialogues of a support set end. The model has no token for
// that, so each dialogue is given an empty last turn of the user's, and the question becomes one
// of retrieval: in the contexts most like this one, did the user say anything?
type closings struct {
	model   *model.Model
	memory  *model.Memory
	lexical *retrieval.Lexical
	lengths []int // the user's turns in each dialogue
}

func newClosings(ctx context.Context, m *model.Model, support []episodes.Dialogue) (*closings, error) {
	c, closed := &closings{model: m}, make([]episodes.Dialogue, len(support))
	for i, d := range support {
		c.lengths = append(c.lengths, len(saidBy(episodes.User, d.Turns)))
		closed[i].Turns = append(slices.Clip(d.Turns), episodes.Turn{Speaker: episodes.User})
	}
	c.lexical = retrieval.NewLexical(closed, episodes.User)
	var err error
	c.memory, err = m.Remember(ctx, closed)
	return c, err
}

// reached reports whether a user has nothing to add to history.
func (c *closings) reached(ctx context.Context, history []episodes.Turn) (bool, error) {
	said := len(saidBy(episodes.User, history))
	if said == 0 || len(c.lengths) == 0 {
		return false, nil
	}
	byState, err := c.nearestByState(ctx, history)
	if err != nil {
		return false, err
	}
	ends := share(append(byState, c.lexical.Nearest(history, neighbours)...), func(reply string) bool { return reply == "" })
	over := share(c.lengths, func(length int) bool { return length <= said })
	const rounding = 1e-9
	return ends+rounding >= earlyShare+(lateShare-earlyShare)*over, nil
}

func (c *closings) nearestByState(ctx context.Context, history []episodes.Turn) ([]string, error) {
	end := c.model.Tokens(episodes.Turn{Speaker: episodes.User})[1]
	found, err := c.model.Generate(ctx, model.Request{
		History: history, Speaker: episodes.User, Memory: c.memory, Nearest: neighbours, Temperature: 1, MaxTokens: 1,
		Mask: func(_ []int32, weights []float32) { // no reply is wanted, so end it at once
			clear(weights)
			weights[end] = 1
		},
	})
	return found.Nearest, err
}

// share returns the fraction of the items that match.
func share[T any](items []T, match func(T) bool) float64 {
	n := 0
	for _, item := range items {
		if match(item) {
			n++
		}
	}
	return float64(n) / float64(len(items))
}

func saidBy(speaker episodes.Speaker, turns []episodes.Turn) (texts []string) {
	for _, turn := range turns {
		if turn.Speaker == speaker {
			texts = append(texts, turn.Text)
		}
	}
	return texts
}
