package train

import (
	"math/rand/v2"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/model"
)

// stream names a use of randomness. With the seed and a step or episode number it determines the
// numbers drawn, so a resumed run needs no generator's state.
type stream uint64

const (
	distractorStream stream = iota + 1
	dropoutStream
	adaptationStream
	innerStream
	learnerStream
)

func (r Recipe) rand(s stream, n int) *rand.Rand {
	return rand.New(rand.NewPCG(r.Seed, uint64(s)<<56|uint64(n)))
}

// trees turns an episode's dialogues into weighted trees. Each turn of the predicted speaker gets
// distractors: half from the episode, hence from its own domain, and half from the pool.
func (r Recipe) trees(m *model.Model, episode, pool []episodes.Dialogue, rng *rand.Rand) []model.Tree {
	trees := make([]model.Tree, len(episode))
	for i, d := range episode {
		trees[i] = m.Tree(d.Turns)
		for j, turn := range d.Turns {
			s := &trees[i][j]
			if !r.Speaker.Includes(turn.Speaker) {
				s.Weight = r.Loss.OtherSpeaker
				continue
			}
			s.Weight = 1
			for range r.Loss.Distractors {
				if rival, ok := distractor(turn, [2][]episodes.Dialogue{episode, pool}[rng.IntN(2)], rng); ok {
					s.Rivals = append(s.Rivals, m.Tokens(rival))
				}
			}
		}
	}
	return trees
}

// distractor draws a turn of the same speaker that says something else, if it can find one.
func distractor(truth episodes.Turn, from []episodes.Dialogue, rng *rand.Rand) (episodes.Turn, bool) {
	const tries = 32
	for range tries {
		turns := from[rng.IntN(len(from))].Turns
		if len(turns) == 0 {
			continue
		}
		turn := turns[rng.IntN(len(turns))]
		if turn.Speaker == truth.Speaker && !strings.EqualFold(strings.TrimSpace(turn.Text), strings.TrimSpace(truth.Text)) {
			return turn, true
		}
	}
	return episodes.Turn{}, false
}

// replyTree returns a tree of which only the last turn is scored.
func replyTree(m *model.Model, turns []episodes.Turn) model.Tree {
	tree := m.Tree(turns)
	tree[len(tree)-1].Weight = 1
	return tree
}

func shuffled(dialogues []episodes.Dialogue, rng *rand.Rand) []episodes.Dialogue {
	deck := slices.Clone(dialogues)
	rng.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
	return deck
}
