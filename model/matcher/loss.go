package matcher

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"metatrain/internal/kernel"
)

// targets are what the heads are to give for a batch.
type targets struct {
	before, replies                               []kernel.Span // [moves]: the turn before each of the system's, and that turn
	values, acts, sameSlot, asked, sameMove, next term
	slotClasses, askedClasses, moveClasses        classTerm
	scorer                                        scorerTerm
}

func (t *targets) readingLoss() float64 {
	return t.values.sum + t.acts.sum + t.sameSlot.sum + t.asked.sum + t.sameMove.sum + t.next.sum + t.slotClasses.sum + t.askedClasses.sum + t.moveClasses.sum
}

// term is one loss: a target and a weight for each of a head's outputs.
type term struct {
	targets, weights []float32
	sum              float64 // of the last run
}

func (t *term) add(target, weight float32) {
	t.targets, t.weights = append(t.targets, target), append(t.weights, weight)
}

func (t *term) scale(factor float32) {
	for i := range t.weights {
		t.weights[i] *= factor
	}
}

// balance has the positives' weights add up to one number, and the negatives' to another.
func (t *term) balance(positive, negative float32) {
	var sums [2]float32
	for i, w := range t.weights {
		sums[int(t.targets[i])] += w
	}
	for i := range t.weights {
		class := int(t.targets[i])
		t.weights[i] *= [2]float32{negative, positive}[class] / max(sums[class], 4)
	}
}

// logistic returns the binary cross-entropy of the logits scale·x + shift.
func (t *term) logistic(scale, shift float32) func(x, dx []float32) {
	return func(x, dx []float32) {
		for i, w := range t.weights {
			if w > 0 {
				loss, slope := logistic(scale*x[i]+shift, t.targets[i])
				t.sum, dx[i] = t.sum+float64(w)*loss, w*scale*slope
			}
		}
	}
}

func logistic(logit, target float32) (loss float64, slope float32) {
	z := float64(logit)
	return max(z, 0) - z*float64(target) + math.Log1p(math.Exp(-math.Abs(z))), sigmoid(logit) - target
}

// choice returns the loss of a square matrix whose rows each choose among its columns. It has a weight a row.
func (t *term) choice(scale float32) func(x, dx []float32) {
	return func(x, dx []float32) {
		n := len(t.weights)
		for row, w := range t.weights {
			t.sum += choose(x[row*n:][:n], dx[row*n:][:n], t.targets[row*n:][:n], 1, scale, w)
		}
	}
}

// choose returns −log of the chance that a softmax over every stride-th logit gives to the right ones,
// and sets its gradient. A target is 1 for a right one, 0 for a wrong one, and −1 for one that is left out.
func choose(x, dx, targets []float32, stride int, scale, weight float32) float64 {
	if !slices.Contains(targets, 1) {
		return 0
	}
	top := float32(math.Inf(-1))
	for i, target := range targets {
		if target >= 0 {
			top = max(top, x[i*stride])
		}
	}
	shares, all, good := make([]float64, len(targets)), 0.0, 0.0
	for i, target := range targets {
		if target >= 0 {
			shares[i] = math.Exp(float64(scale*(x[i*stride]-top))) + 1e-300
			all, good = all+shares[i], good+shares[i]*float64(target)
		}
	}
	for i, share := range shares {
		dx[i*stride] = weight * scale * float32(share/all-share*float64(targets[i])/good)
	}
	return float64(weight) * math.Log(all/good)
}

// packTargets sets the targets of the packed turns. A dialogue counts by its weight.
func (b *batch) packTargets(readings []reading) {
	b.targets = targets{}
	turns, moves, owners, scale := newTurns(readings), []move{}, map[*Mention]int{}, float32(0)
	mentions, first := b.packMentions(turns, (*Turn).labelled), 0
	for d, r := range readings {
		for _, m := range movesOf(d, r.turns) {
			at := first + m.at
			moves, b.before, b.replies = append(moves, m), append(b.before, kernel.Span{Lo: at - 1, Hi: at}), append(b.replies, kernel.Span{Lo: at, Hi: at + 1})
		}
		for i, t := range r.turns {
			b.addTagging(t, r.turns[i+1:], r.weight)
			for _, m := range t.labelled() {
				owners[m] = d
			}
			asks := t.labels.asks
			for _, m := range mentions {
				b.asked.add(one(slices.Contains(asks, m.Key)), r.weight*one(len(asks) > 0))
			}
			b.asked.add(0, 0)
			b.askedClasses.add(0.3*r.weight, asks...)
		}
		first, scale = first+len(r.turns), max(scale, r.weight)
	}
	for _, m := range mentions {
		weight := readings[owners[m]].weight
		for _, other := range mentions {
			b.sameSlot.add(one(m.Key == other.Key), weight*one(owners[m] != owners[other] && (m.role <= System || other.role <= System)))
		}
		b.sameSlot.add(0, 0)
		b.slotClasses.add(weight, m.Key)
	}
	for _, m := range moves {
		fits, weight, l := m.fits(moves), readings[m.dialogue].weight, m.labels
		b.next.targets, b.next.weights = append(b.next.targets, fits...), append(b.next.weights, weight/float32(len(moves)))
		for i, other := range moves {
			b.sameMove.add(one(m.fit(other) > wrong && other.fit(m) > wrong), weight*one(fits[i] >= 0))
		}
		b.moveClasses.add(weight/3, fmt.Sprint(m.lead, m.Tool, slices.Sorted(slices.Values(slices.Concat(l.asks, l.tells)))))
	}
	if len(moves) == 0 { // a kernel needs a row
		b.before, b.replies = []kernel.Span{{Hi: 1}}, []kernel.Span{{Hi: 1}}
	}
	b.values.scale(2 / float32(len(mentions)+10))
	b.acts.scale(2 / float32(len(turns)))
	b.sameSlot.balance(scale, 3*scale)
	b.asked.balance(0.3*scale, 0.9*scale)
	b.sameMove.balance(0.2*scale, 0.6*scale)
}

// addTagging sets the targets of a turn's spans and acts. A result's one act is whether it failed.
func (b *batch) addTagging(t *Turn, later []*Turn, weight float32) {
	for _, s := range t.spans() {
		isValue := slices.ContainsFunc(t.labelled(), func(m *Mention) bool { return m.lo == s.lo && m.hi == s.hi })
		b.values.add(one(isValue), weight*one(t.labels.given))
	}
	known := t.labels
	if t.Role == Result && len(later) > 0 {
		known = later[0].labels
	}
	for act := range actCount {
		if known.acts == nil || known.inferred || t.Role == Result && act != Failure {
			b.acts.add(0, 0)
		} else {
			b.acts.add(known.acts[act], weight)
		}
	}
}

// scorerTerm has the scorer choose among the support turns at some places, and tell whether it may.
type scorerTerm struct {
	choices []scorerChoice
	sum     float64
}

type scorerChoice struct {
	fits    []float32 // for each support turn, as in choose
	inScope []float32 // whether saying it is better than the fallback
	weight  float32
}

func (t *scorerTerm) add(truth move, others []move, weight float32) {
	c := scorerChoice{fits: truth.fits(others), weight: weight}
	for i, other := range others {
		open := truth.lead == Fact || truth.lead == Fallback || other.lead == Fact // where a wrong reply is worse than none
		c.inScope = append(c.inScope, one(!open || c.fits[i] == 1))
	}
	t.choices = append(t.choices, c)
}

// judgedForScope is how many of the best support turns have their scope trained, since only a winner's is read.
const judgedForScope = 3

func (t *scorerTerm) loss(x, dx []float32) {
	for _, c := range t.choices {
		t.sum += choose(x, dx, c.fits, 2, 1, c.weight)
		order := appendRows(nil, 0, len(c.fits))
		slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(x[2*b], x[2*a]) })
		for rank, i := range order[:min(len(order), judgedForScope)] {
			loss, slope := logistic(x[2*i+1], c.inScope[i])
			weight := c.weight / float32(int(1)<<(2*rank))
			t.sum, dx[2*i+1] = t.sum+float64(weight)*loss, weight*slope
		}
		x, dx = x[2*len(c.fits):], dx[2*len(c.fits):]
	}
}
