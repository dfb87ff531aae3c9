package matcher

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sync"

	"metatrain/episodes"
	"metatrain/internal/ngram"
	"metatrain/model"
)

// ReplyTrees returns an episode with no labels for Gradient, which learns to say the speaker's turns.
func ReplyTrees(episode []episodes.Dialogue, speaker episodes.Speaker) (trees []model.Tree) {
	for _, d := range episode {
		trees = append(trees, model.Tree{{Speaker: speaker, Weight: 1, Annotated: []episodes.Dialogue{d}}})
	}
	return trees
}

// learnUnlabelled adds the gradient and the loss of one of so many episodes from ReplyTrees. If it has several tasks,
// a query's support set is the other tasks' dialogues.
func (m *Matcher) learnUnlabelled(trees []model.Tree, of int, loss *model.Loss) error {
	var episode []episodes.Dialogue
	for _, tree := range trees {
		episode = append(episode, tree[0].Annotated[0])
	}
	dialogues, err := utterancesOf(context.Background(), episode, m.encoder, new(sync.Map))
	mixed := slices.ContainsFunc(episode, func(d episodes.Dialogue) bool { return d.Task != episode[0].Task })
	for q := 0; q < len(dialogues) && err == nil; q++ {
		var support [][]*utterance
		for d, other := range dialogues {
			if d != q && (!mixed || episode[d].Task != episode[q].Task) {
				support = append(support, other)
			}
		}
		share := 1 / float64(of) * float64(trees[q][0].Weight) / float64(len(slices.Concat(dialogues...)))
		err = m.learnReplies(dialogues[q], support, trees[0][0].Speaker, share, loss)
	}
	return err
}

// ForTuning returns the support set with a copy of its matcher, in which the reply scorer alone is to be trained. Without a matcher it returns nils.
func (r *Replies) ForTuning() (*Replies, *Matcher, error) {
	if r.matcher == nil {
		return nil, nil, nil
	}
	m, err := r.matcher.WithReplyScorer(0)
	if err != nil {
		return nil, nil, err
	}
	tuned := *r
	tuned.matcher = m.Clone(func(name string) bool { return headOf(name) != replyScorer })
	return &tuned, tuned.matcher, nil
}

// LessonGradient sets the matcher's gradients to those of the inner loop, in which each of the first dialogues is the query of the others.
func (r *Replies) LessonGradient(speaker episodes.Speaker) (loss model.Loss, err error) {
	m, dialogues := r.matcher, r.dialogues[:min(len(r.dialogues), LessonSize)]
	m.mu.Lock()
	defer m.mu.Unlock()
	m.beginStep(0) // the reply scorer has no dropout
	loss.Weight = 1
	for q := 0; q < len(dialogues) && err == nil; q++ {
		err = m.learnReplies(dialogues[q], slices.Concat(dialogues[:q], dialogues[q+1:]), speaker, 1/float64(len(slices.Concat(dialogues...))), &loss)
	}
	return loss, err
}

// learnReplies adds the gradient and the loss of a speaker's turns in a query, each with that weight. Words count as its tokens.
func (m *Matcher) learnReplies(query []*utterance, support [][]*utterance, speaker episodes.Speaker, weight float64, loss *model.Loss) error {
	var c choices
	g, ends := repliesOf(support).gridOf(query, 0), []int{0}
	for at, u := range query {
		if loss.Tokens += len(u.grams[0]); at > 0 && speaker.Includes(u.Speaker) {
			c.addPlace(g, at, u.Speaker)
		}
		ends = append(ends, len(c.options))
	}
	if len(c.options) == 0 || weight == 0 {
		return nil
	}
	return m.learnScores(replyScorer, c.row, func(x, dx []float32) {
		for at, truth := range query {
			if lo, hi := ends[at], ends[at+1]; lo < hi {
				own := replyLoss(truth, c.options[lo:hi], x[lo:hi], dx[lo:hi], weight)
				loss.Mixed, loss.LM = loss.Mixed+own, loss.LM+own
			}
		}
	})
}

// replyLoss rewards the options that are most like the true turn. Their chances give each word and pair of words an
// expected count, and the loss is the Poisson loss of the true turn's under those. It sets the gradient of the logits x.
func replyLoss(truth *utterance, options []option, x, dx []float32, weight float64) (loss float64) {
	// Any run is also expected a little for each word of an option, so that one which no option holds costs a finite loss.
	const unforeseen, most = 0.002, 64
	chances, slopes, held := chancesOf(options, x, 1), make([]float64, len(options)), make([]uint64, len(options))
	for n := range len(truth.grams) {
		wanted, length, surprise := truth.grams[n][:min(len(truth.grams[n]), most)], 0.0, 0.0
		var expected [most]float64
		for i, o := range options {
			held[i], length = 0, length+chances[i]*float64(len(o.grams[n]))
			for g := range ngram.Shared(o.grams[n], wanted) {
				held[i], expected[g] = held[i]|1<<g, expected[g]+chances[i]
			}
		}
		loss += length
		for g := range wanted {
			expected[g] += unforeseen * (length + 0.1)
			loss, surprise = loss-math.Log(expected[g]), surprise+1/expected[g]
		}
		for i, set := range held {
			for slopes[i] += float64(len(options[i].grams[n])) * (1 - unforeseen*surprise); set != 0; set &= set - 1 {
				slopes[i] -= 1 / expected[bits.TrailingZeros64(set)]
			}
		}
	}
	mean := 0.0
	for i, chance := range chances {
		mean += chance * slopes[i]
	}
	for i, chance := range chances {
		dx[i] = float32(weight * chance * (slopes[i] - mean))
	}
	return weight * loss
}
