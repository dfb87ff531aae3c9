// Package classify tells a unit vector's class from a few examples of each, with a calibrated confidence.
//
// It is kernel ridge regression on the classes' indicators (Rifkin and Klautau, 2004), solved for each
// query among its nearest examples (Bottou and Vapnik, 1992). Unlike a vote of neighbours, it counts
// examples that repeat each other once, and heeds the directions in which the nearby classes differ.
// Unlike a fitted head it holds no weights, so an example can be added or removed at once.
package classify

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/mat"
)

const (
	neighbours = 96
	sharpness  = 2.5 // the kernel is exp(sharpness·(cosine − 1))
	ridge      = 0.05
)

// Example is a vector of a class.
type Example struct {
	Vector []float32
	Class  int
	// Hint marks one that is unlike a query, such as the class's own description. It is learned
	// from, but never asked.
	Hint bool
}

// Classifier never changes, and is safe for concurrent use.
type Classifier struct {
	examples []Example
	logistic signs
}

// New returns a classifier whose confidence is fitted by leaving examples out.
func New(examples []Example) *Classifier {
	c := &Classifier{examples: examples}
	c.logistic = calibrate(c.trials())
	return c
}

// Guess is a class that a query may have.
type Guess struct {
	Class   int
	Score   float64 // about 1 at one of its examples, and about 0 far from all
	Nearest int     // its example that is most like the query, and no hint if that can be helped
}

// Guesses returns the classes of the query's neighbours, the likeliest first.
func (c *Classifier) Guesses(query []float32) []Guess {
	return c.guesses(query, func(int) bool { return true })
}

func (c *Classifier) guesses(query []float32, usable func(example int) bool) (guesses []Guess) {
	var near []int
	cosines := make([]float64, len(c.examples))
	for i, e := range c.examples {
		if usable(i) {
			near, cosines[i] = append(near, i), cosine(query, e.Vector)
		}
	}
	slices.SortFunc(near, func(a, b int) int { return cmp.Or(cmp.Compare(cosines[b], cosines[a]), a-b) })
	if near = near[:min(len(near), neighbours)]; len(near) == 0 {
		return nil
	}
	kernel := func(cosine float64) float64 { return math.Exp(sharpness * (cosine - 1)) }
	gram, weights := mat.NewSymDense(len(near), nil), mat.NewVecDense(len(near), nil)
	for i, a := range near {
		weights.SetVec(i, kernel(cosines[a]))
		gram.SetSym(i, i, 1+ridge)
		for j, b := range near[:i] {
			gram.SetSym(j, i, kernel(cosine(c.examples[a].Vector, c.examples[b].Vector)))
		}
	}
	var factors mat.Cholesky
	if !factors.Factorize(gram) || factors.SolveVecTo(weights, weights) != nil { // the vectors are not of length 1
		return nil
	}
	for i, a := range near {
		e := c.examples[a]
		at := slices.IndexFunc(guesses, func(g Guess) bool { return g.Class == e.Class })
		if at < 0 {
			at, guesses = len(guesses), append(guesses, Guess{Class: e.Class, Nearest: a})
		}
		if guesses[at].Score += weights.AtVec(i); c.examples[guesses[at].Nearest].Hint {
			guesses[at].Nearest = a
		}
	}
	slices.SortStableFunc(guesses, func(a, b Guess) int { return cmp.Compare(b.Score, a.Score) })
	return guesses
}

func cosine(a, b []float32) float64 {
	n := min(len(a), len(b))
	return float64(blas32.Implementation().Sdot(n, a, 1, b, 1))
}
