package retrieval

import (
	"context"
	"slices"

	"metatrain/episodes"
)

// turnWindow is how far a reply's place in its dialogue may be from the place to be filled.
const turnWindow = 2

// retrieveAsGRTr adds the reply that GRTr retrieves: of those at about the same place in their dialogues, the one
// whose context's final state is nearest to the history's. With reply.choice=head, this baseline is GRTr's rule.
func (q *Query) retrieveAsGRTr(ctx context.Context, texts []string) ([]string, error) {
	history, speaker := q.History, q.Speaker
	var replies []string
	var contexts [][]episodes.Turn
	for _, d := range q.Support() {
		for i, turn := range d.Turns {
			if turn.Speaker == speaker && max(i-len(history), len(history)-i) <= turnWindow {
				replies, contexts = append(replies, turn.Text), append(contexts, d.Turns[:i])
			}
		}
	}
	states, err := q.index.parts.Model.States(ctx, append(contexts, history), speaker)
	if err != nil || len(replies) == 0 {
		return texts, err
	}
	distances := make([]float32, len(replies))
	for i := range replies {
		for j, own := range states[len(replies)] {
			distances[i] += (own - states[i][j]) * (own - states[i][j])
		}
	}
	return append(texts, replies[slices.Index(distances, slices.Min(distances))]), nil
}
