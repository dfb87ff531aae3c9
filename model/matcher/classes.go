package matcher

import "slices"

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

const classSharpness, classRate = 16, 0.01

// classTerm has the right classes of each of a head's rows. A row with none is left out.
type classTerm struct {
	right   [][]string
	weights []float32
	sum     float64
}

func (t *classTerm) add(weight float32, right ...string) {
	t.right, t.weights = append(t.right, right), append(t.weights, weight)
}

// loss returns one that also moves the classes' vectors, by plain descent. A new class starts as its first row.
func (c *classifier) loss(t *classTerm, width int) func(x, dx []float32) {
	return func(x, dx []float32) {
		var count float32
		for i, right := range t.right {
			count += one(len(right) > 0)
			for _, name := range without(right, c.Names) {
				c.Names, c.Vectors = append(c.Names, name), append(c.Vectors, slices.Clone(x[i*width:][:width]))
			}
		}
		logits, targets := make([]float32, len(c.Names)), make([]float32, len(c.Names))
		for i, right := range t.right {
			if len(right) == 0 || t.weights[i] == 0 {
				continue
			}
			row, slopes := x[i*width:][:width], make([]float32, len(c.Names))
			for class, vector := range c.Vectors {
				logits[class], targets[class] = dot(row, vector), one(slices.Contains(right, c.Names[class]))
			}
			t.sum += choose(logits, slopes, targets, 1, classSharpness, t.weights[i]/count)
			for class, vector := range c.Vectors {
				addTo(dx[i*width:], slopes[class], vector)
				addTo(vector, -classRate*count*slopes[class], row)
				normalise(vector)
			}
		}
	}
}
