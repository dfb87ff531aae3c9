package classify

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// signs are what the confidence is a logistic function of: 1, a guess's score, and its best rival's.
type signs [3]float64

// usual is the function where no example can be left out. A fit strays from it by about spread.
var usual, spread = signs{-2.7, 9, -3.5}, signs{1, 2, 2}

func (w signs) chance(x signs) float64 { return 1 / (1 + math.Exp(-w[0]*x[0]-w[1]*x[1]-w[2]*x[2])) }

// Confidence returns the chance that a guess is right, given its score and its best rival's, where
// one query in five is of no known class.
func (c *Classifier) Confidence(score, rival float64) float64 {
	return c.logistic.chance(signs{1, score, max(rival, 0)})
}

// trial is the best guess at an example that was left out.
type trial struct {
	signs
	right bool
}

const mostTrials = 320

// trials asks for examples without themselves, and for every fourth also without its whole class.
// A class's only example is not asked, since without it the class is unknown.
func (c *Classifier) trials() (trials []trial) {
	sizes := map[int]int{}
	for _, e := range c.examples {
		if !e.Hint {
			sizes[e.Class]++
		}
	}
	var askable []int
	for i, e := range c.examples {
		if !e.Hint && sizes[e.Class] > 1 {
			askable = append(askable, i)
		}
	}
	count := min(len(askable), mostTrials)
	for n := range count {
		asked := askable[n*len(askable)/count]
		e := c.examples[asked]
		try := func(usable func(int) bool) {
			if guesses := c.guesses(e.Vector, usable); len(guesses) > 1 {
				trials = append(trials, trial{signs{1, guesses[0].Score, max(guesses[1].Score, 0)}, guesses[0].Class == e.Class})
			}
		}
		if try(func(i int) bool { return i != asked }); n%4 == 0 {
			try(func(i int) bool { return c.examples[i].Class != e.Class })
		}
	}
	return trials
}

// calibrate is Platt scaling under a Gaussian prior. It bounds the curvature in place of computing it
// (Böhning and Lindsay, 1988), so that no step can overshoot.
func calibrate(trials []trial) signs {
	const steps = 200
	w, bound := usual, mat.NewSymDense(len(usual), nil)
	for i, deviation := range spread {
		bound.SetSym(i, i, 1/(deviation*deviation))
	}
	for _, t := range trials {
		bound.SymRankOne(bound, 0.25, mat.NewVecDense(len(w), t.signs[:]))
	}
	var inverse mat.Dense
	if inverse.Inverse(bound) != nil {
		return usual
	}
	for range steps {
		var gradient signs
		for i, deviation := range spread {
			gradient[i] = (usual[i] - w[i]) / (deviation * deviation)
		}
		for _, t := range trials {
			miss := -w.chance(t.signs)
			if t.right {
				miss++
			}
			for i, x := range t.signs {
				gradient[i] += miss * x
			}
		}
		for i := range w {
			w[i] += mat.Dot(inverse.RowView(i), mat.NewVecDense(len(w), gradient[:]))
		}
	}
	return w
}
