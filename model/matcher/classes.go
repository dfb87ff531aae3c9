package matcher

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"metatrain/internal/ops"
)

// Classes stand in for episodes. Under them the heads do not compare dialogues with each other, but put each
// value into one of the training set's slots, and each turn before or of the system's into one of its moves.
type Classes struct{ Slots, Moves classifier }

// TrainWith makes Gradient use those classes, and update them. They are no part of the matcher's weights.
func (m *Matcher) TrainWith(c *Classes) { m.in.classes = c }

// classifier is a softmax over cosines with a learned vector for each class (Qi, Brown and Lowe, 2018).
type classifier struct {
	Names   []string
	Vectors [][]float32
}

const (
	classSharpness = 16
	classRate      = 0.01
)

// classTerm has the right classes of each of a head's rows. A row with none is left out.
type classTerm struct {
	right   [][]string
	weights []float32
}

func (t *classTerm) add(weight float32, right ...string) {
	t.right, t.weights = append(t.right, right), append(t.weights, weight)
}

// loss sets the gradient of the rows, and moves the classes' vectors by plain descent. A new class starts as its first row.
func (c *classifier) loss(t classTerm, width int, x, dx []float32) (sum float64) {
	var count float32
	for i, right := range t.right {
		count += one(len(right) > 0)
		for _, name := range without(right, c.Names) {
			c.Names, c.Vectors = append(c.Names, name), append(c.Vectors, slices.Clone(x[i*width:][:width]))
		}
	}
	blas := blas32.Implementation()
	logits, targets := make([]float32, len(c.Names)), make([]float32, len(c.Names))
	for i, right := range t.right {
		if len(right) == 0 || t.weights[i] == 0 {
			continue
		}
		row, slopes := x[i*width:][:width], make([]float32, len(c.Names))
		for class, vector := range c.Vectors {
			logits[class], targets[class] = dot(row, vector), one(slices.Contains(right, c.Names[class]))
		}
		sum += choose(logits, slopes, targets, 1, classSharpness, t.weights[i]/count)
		for class, vector := range c.Vectors {
			blas.Saxpy(width, slopes[class], vector, 1, dx[i*width:], 1)
			blas.Saxpy(width, -classRate*count*slopes[class], row, 1, vector, 1)
			normalise(vector)
		}
	}
	return sum
}

// packClasses adds the classes of the rows that packTargets has laid out.
func (b *batch) packClasses(dialogues [][]*Turn, weights []float32) {
	for d, turns := range dialogues {
		for _, t := range turns {
			for _, m := range t.labelled() {
				if m.hi > m.lo { // as in packMentions
					b.slotClasses.add(weights[d], m.Key)
				}
			}
			b.askedClasses.add(0.3*weights[d], cmp.Or(t.labels, new(labels)).asks...)
		}
		for _, m := range movesOf(d, turns) {
			l := cmp.Or(m.labels, new(labels))
			b.moveClasses.add(weights[d]/3, fmt.Sprint(m.lead, m.Tool, slices.Sorted(slices.Values(slices.Concat(l.asks, l.tells)))))
		}
	}
}

// classLoss is readingLoss with classes in place of comparisons.
func (p pass) classLoss(states *ops.Node) *ops.Node {
	t, turns := &p.in.targets, p.turnHeads(states)
	classify := func(rows *ops.Node, width int, c *classifier, term *classTerm) *ops.Node {
		return p.HostLoss(rows, func(x, dx []float32) { t.classSum += c.loss(*term, width, x, dx) })
	}
	slots, moves := &p.in.classes.Slots, &p.in.classes.Moves
	return p.Total(
		p.HostLoss(p.spanLogits(states), t.spans.logistic(1, 0)),
		p.HostLoss(turns.acts, t.acts.logistic(1, 0)),
		classify(p.mentionVectors(states), slotWidth, slots, &t.slotClasses),
		classify(turns.asks, slotWidth, slots, &t.askedClasses),
		classify(p.Pool(turns.context, &p.in.before, 1), viewWidth, moves, &t.moveClasses),
		classify(p.Pool(turns.wants, &p.in.before, 1), viewWidth, moves, &t.moveClasses),
		classify(p.Pool(turns.reply, &p.in.replies, 1), viewWidth, moves, &t.moveClasses),
	)
}
