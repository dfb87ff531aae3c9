package matcher

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"metatrain/episodes"
	"metatrain/internal/kernel"
	"metatrain/internal/loglinear"
	"metatrain/internal/ngram"
	"metatrain/internal/ops"
	"metatrain/model"
)

// The widths of the reply scorer.
const replyFeatureWidth, replyScorerWidth = 88, 48

// replyScorer is the head that learns from dialogues with no labels. It weighs a support turn as the next one.
type replyScorer struct{ compare, weigh, score, direct ops.Affine }

// replyHead begins the names of its parameters.
const replyHead = "replies."

func declareReplyScorer(d *declarer) *replyScorer {
	return &replyScorer{
		d.linear(replyHead+"compare", replyFeatureWidth, replyScorerWidth), d.linear(replyHead+"weigh", replyScorerWidth, replyScorerWidth/2),
		d.linear(replyHead+"score", replyScorerWidth/2, 1), d.linear(replyHead+"direct", replyFeatureWidth, 1),
	}
}

// replyScores returns [options, 1], which add to the options' priors.
func (p pass) replyScores() *ops.Node {
	n, x := p.replies, p.Input(replyFeatureWidth, &p.in.features)
	hidden := p.GELU(p.Linear(p.GELU(p.Linear(x, n.compare, nil)), n.weigh, nil))
	return p.Linear(hidden, n.score, p.Linear(x, n.direct, nil))
}

func chancesOf(options []option, learned []float32, sharpness float64) []float64 {
	logits := make([]float64, len(options))
	for i, o := range options {
		logits[i] = sharpness * float64(o.prior+learned[i])
	}
	return loglinear.Softmax(logits)
}

// IsLabelled reports whether a dialogue has acts or spans.
func IsLabelled(d episodes.Dialogue) bool { return CheckLabels(d) == nil }

// WithReplyScorer returns the matcher with that head, which is untrained unless it had one.
func (m *Matcher) WithReplyScorer(seed uint64) (_ *Matcher, err error) {
	defer kernel.Recover(&err)
	if m.network.replies != nil {
		return m, nil
	}
	fresh := declare(m.encoder, m.rank, true)
	fresh.randomise(seed)
	own := m.Weights()
	added := fresh.Weights()[len(own):]
	for _, w := range added {
		if w.Shape[len(w.Shape)-1] == 1 { // so that it begins with the priors alone
			clear(w.Data)
		}
	}
	return Restore(m.encoder, append(own, added...))
}

// TrainOn freezes what the dialogues cannot teach. If none has labels they train the reply scorer alone, and otherwise all but that.
func (m *Matcher) TrainOn(dialogues []episodes.Dialogue) error {
	unlabelled := m.network.replies != nil && !slices.ContainsFunc(dialogues, IsLabelled)
	for _, p := range m.params.List {
		p.Frozen = p.Frozen || strings.HasPrefix(p.Name, replyHead) != unlabelled
	}
	if i := slices.IndexFunc(dialogues, func(d episodes.Dialogue) bool { return !IsLabelled(d) }); i >= 0 && !unlabelled {
		return CheckLabels(dialogues[i])
	}
	return nil
}

// ReplyTrees returns an episode with no labels for Gradient, which learns to say the speaker's turns.
func ReplyTrees(episode []episodes.Dialogue, speaker episodes.Speaker) (trees []model.Tree) {
	for _, d := range episode {
		trees = append(trees, model.Tree{{Speaker: speaker, Weight: 1, Annotated: []episodes.Dialogue{d}}})
	}
	return trees
}

// learnEpisode adds the gradient of one from ReplyTrees. If it has several tasks, a query's support set is the other tasks' dialogues.
func (m *Matcher) learnEpisode(trees []model.Tree, weight float64) (loss float64, words int, err error) {
	var episode []episodes.Dialogue
	for _, tree := range trees {
		episode = append(episode, tree[0].Annotated[0])
	}
	dialogues, err := utterancesOf(context.Background(), episode, m.encoder, new(sync.Map))
	if err != nil {
		return 0, 0, err
	}
	mixed := slices.ContainsFunc(episode, func(d episodes.Dialogue) bool { return d.Task != episode[0].Task })
	weightOf := func(q int) float64 { return weight * float64(trees[q][0].Weight) }
	return m.learnReplies(dialogues, trees[0][0].Speaker, weightOf, func(d, q int) bool { return !mixed || episode[d].Task != episode[q].Task })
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
	tuned.matcher = m.Clone(func(name string) bool { return !strings.HasPrefix(name, replyHead) })
	return &tuned, tuned.matcher, nil
}

// LessonGradient sets the matcher's gradients to those of the inner loop, in which each of the first dialogues is the query of the others.
func (r *Replies) LessonGradient(speaker episodes.Speaker) (model.Loss, error) {
	m := r.matcher
	m.mu.Lock()
	defer m.mu.Unlock()
	m.beginStep(0) // the reply scorer has no dropout
	loss, words, err := m.learnReplies(r.dialogues[:min(len(r.dialogues), LessonSize)], speaker, func(int) float64 { return 1 }, func(int, int) bool { return true })
	return model.Loss{Mixed: loss, LM: loss, Weight: 1, Tokens: words}, err
}

// learnReplies adds the gradient of a speaker's turns, and returns their loss and the dialogues' number of words. Each
// dialogue is a query with a weight, and its support set is those of the others that support it.
func (m *Matcher) learnReplies(dialogues [][]*utterance, speaker episodes.Speaker, weight func(query int) float64, supports func(d, query int) bool) (loss float64, words int, _ error) {
	turns := len(slices.Concat(dialogues...))
	var c choices
	for q, query := range dialogues {
		var support [][]*utterance
		for d, other := range dialogues {
			if d != q && supports(d, q) {
				support = append(support, other)
			}
		}
		g, ends := repliesOf(support).gridOf(query, 0), []int{0}
		c.options, c.features = c.options[:0], c.features[:0]
		for at, u := range query {
			if words += len(u.grams[0]); at > 0 && speaker.Includes(u.Speaker) {
				c.addPlace(g, at, u.Speaker)
			}
			ends = append(ends, len(c.options))
		}
		share := weight(q) / float64(turns)
		if len(c.options) == 0 || share == 0 {
			continue
		}
		m.in.features, m.in.ownLoss = c.features, func(x, dx []float32) {
			for at, truth := range query {
				if lo, hi := ends[at], ends[at+1]; lo < hi {
					loss += replyLoss(truth, c.options[lo:hi], x[lo:hi], dx[lo:hi], share)
				}
			}
		}
		if _, err := m.run(trainingReplies); err != nil {
			return 0, 0, err
		}
	}
	return loss, words, nil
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
