package retrieval

import (
	"cmp"
	"context"
	"slices"

	"metatrain/episodes"
)

// turnWindow is how far a reply's place in its dialogue may be from the place to be filled.
const turnWindow = 2

// byDistance retrieves as GRTr does: at most k replies from about the same place in their
// dialogues, by the Euclidean distance between the final states of their contexts and of history.
func (x *Index) byDistance(ctx context.Context, history []episodes.Turn, speaker episodes.Speaker, k int) ([]string, error) {
	if k == 0 || x.parts.Model == nil {
		return nil, nil
	}
	type reply struct {
		text     string
		distance float32
	}
	var replies []reply
	var contexts [][]episodes.Turn
	for _, d := range x.parts.Support {
		for i, turn := range d.Turns {
			if turn.Speaker == speaker && max(i-len(history), len(history)-i) <= turnWindow {
				replies, contexts = append(replies, reply{text: turn.Text}), append(contexts, d.Turns[:i])
			}
		}
	}
	states, err := x.parts.Model.States(ctx, append(contexts, history), speaker)
	if err != nil {
		return nil, err
	}
	for i := range replies {
		for j, own := range states[len(replies)] {
			replies[i].distance += (own - states[i][j]) * (own - states[i][j])
		}
	}
	slices.SortStableFunc(replies, func(a, b reply) int { return cmp.Compare(a.distance, b.distance) })
	var texts []string
	for _, r := range replies[:min(k, len(replies))] {
		texts = append(texts, r.text)
	}
	return texts, nil
}
