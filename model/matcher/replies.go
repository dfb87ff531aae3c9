package matcher

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"metatrain/episodes"
	"metatrain/internal/loglinear"
	"metatrain/internal/meaning"
	"metatrain/internal/ngram"
)

// Replies is a support set as the reply scorer reads it. That head needs no labels and no slots, and speaks for
// either side. It never changes, and is safe for concurrent use.
type Replies struct {
	matcher   *Matcher // nil, or without that head, where it has not been trained
	encoder   meaning.Encoder
	dialogues [][]*utterance
	holders   [wordings][termCount]uint8 // how many dialogues have each term, up to 255
	rarity    [256]float32               // the IDF of a term that so many have
}

// ReadReplies reads a support set with an encoder, for a matcher that may be nil. kept, if not nil, spares reading a
// dialogue twice, and must be used with no other encoder.
func ReadReplies(ctx context.Context, support []episodes.Dialogue, e meaning.Encoder, m *Matcher, kept *sync.Map) (*Replies, error) {
	dialogues, err := utterancesOf(ctx, support, e, cmp.Or(kept, new(sync.Map)))
	r := repliesOf(dialogues)
	r.matcher, r.encoder = m, e
	return r, err
}

func repliesOf(dialogues [][]*utterance) *Replies {
	r, counted := &Replies{dialogues: dialogues}, new([termCount]uint16)
	for w := range wordings {
		clear(counted[:])
		for d, turns := range dialogues {
			for _, u := range turns {
				for _, term := range u.terms[w] {
					if counted[term] != uint16(d+1) && r.holders[w][term] < math.MaxUint8 {
						counted[term], r.holders[w][term] = uint16(d+1), r.holders[w][term]+1
					}
				}
			}
		}
	}
	for n := range min(len(r.rarity), len(dialogues)+1) {
		r.rarity[n] = 1 + float32(math.Log(float64(1+len(dialogues))/float64(1+n)))
	}
	return r
}

func (r *Replies) idf(wording int, t termHash) float32 { return r.rarity[r.holders[wording][t]] }

// Reply is a support turn as a dialogue's next one.
type Reply struct {
	Text           string
	Dialogue, Turn int     // its place in the support set
	Agreement      float64 // with the turn that is expected, from 0 to about 1
}

// UsualCoverage is that at which the replies are about as long as MetaLWOz's true ones.
const UsualCoverage = 0.45

const (
	replySharpness = 1.25  // of the chances, since training's support sets are smaller than most
	likelyReplies  = 400   // are heard
	filledFrom     = 0.005 // the chance from which one is filled in
	mostReplies    = 32    // are returned
)

// Propose returns the speaker's support turns that share most words with the one that is expected, the best first.
// The lower the coverage, the shorter they are.
func (r *Replies) Propose(ctx context.Context, history []episodes.Turn, speaker episodes.Speaker, coverage float64) (replies []Reply, err error) {
	read, err := utterancesOf(ctx, []episodes.Dialogue{{Turns: history[max(0, len(history)-4*comparedTurns):]}}, r.encoder, new(sync.Map))
	if err != nil {
		return nil, err
	}
	options, err := r.likeliest(read[0], speaker)
	if err != nil {
		return nil, err
	}
	var expected ngram.Expected
	var grams []*ngram.Grams
	q := quoter{Replies: r, history: read[0]}
	for _, o := range options {
		said, own := o.Text, &o.grams
		if o.chance > filledFrom {
			if said, err = q.fill(ctx, o); err != nil {
				return nil, err
			}
			own = new(ngram.GramsOf(said))
		}
		if expected.Add(own, o.chance); o.dialogue >= 0 { // the history's turns only show what words to expect
			replies, grams = append(replies, Reply{Text: said, Dialogue: o.dialogue, Turn: o.index}), append(grams, own)
		}
	}
	for i := range replies {
		replies[i].Agreement = expected.Agreement(grams[i], coverage)
	}
	slices.SortStableFunc(replies, func(a, b Reply) int { return cmp.Compare(b.Agreement, a.Agreement) })
	return replies[:min(len(replies), mostReplies)], nil
}

// likeliest returns the options for a history's next turn, with their chances.
func (r *Replies) likeliest(history []*utterance, speaker episodes.Speaker) (_ []option, err error) {
	var c choices
	if c.addPlace(r.gridOf(history, max(0, len(history)-comparedTurns)), len(history), speaker); len(c.options) == 0 {
		return nil, nil
	}
	learned := make([]float32, len(c.options))
	if r.matcher.scoresReplies() {
		if learned, err = r.matcher.score(replyScorer, c.row); err != nil {
			return nil, err
		}
	}
	for i, chance := range chancesOf(c.options, learned, replySharpness) {
		c.options[i].chance = chance
	}
	slices.SortFunc(c.options, func(a, b option) int { return cmp.Compare(b.chance, a.chance) })
	return c.options[:min(len(c.options), likelyReplies)], nil
}

func chancesOf(options []option, learned []float32, sharpness float64) []float64 {
	logits := make([]float64, len(options))
	for i, o := range options {
		logits[i] = sharpness * float64(o.prior+learned[i])
	}
	return loglinear.Softmax(logits)
}
