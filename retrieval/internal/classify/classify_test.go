package classify

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func unit(v ...float32) []float32 {
	length := float32(math.Sqrt(cosine(v, v)))
	for i := range v {
		v[i] /= length
	}
	return v
}

func TestRepeatsDoNotOutvoteAndDifferencesCount(t *testing.T) {
	// Class 0 spreads along the second axis, and class 1 differs from it along the third.
	examples := []Example{{Vector: unit(1, 0.4, 0), Class: 0}, {Vector: unit(1, -0.4, 0), Class: 0}, {Vector: unit(1, 0.1, 0.1), Class: 0, Hint: true}}
	rival := slices.Repeat([]Example{{Vector: unit(1, 0, 0.35), Class: 1}}, 20)
	for _, known := range [][]Example{examples[:2], examples} {
		guesses := New(slices.Concat(known, rival)).Guesses(unit(1, 0.01, 0))
		if len(guesses) != 2 || guesses[0].Class != 0 || guesses[0].Nearest != 0 {
			t.Errorf("with %d examples of its class: %+v", len(known), guesses)
		}
	}
	if guesses := New(nil).Guesses(unit(1)); guesses != nil {
		t.Errorf("with no examples: %+v", guesses)
	}
}

func TestTheConfidenceIsFittedToTheExamples(t *testing.T) {
	const classes, width, each = 10, 40, 4
	rng := rand.New(rand.NewPCG(1, 1))
	draw := func(class int) []float32 { // so far apart that the usual function trusts nothing
		v := make([]float32, width)
		for i := range v {
			v[i] = float32(rng.NormFloat64()) * 0.2
		}
		v[class]++
		return unit(v...)
	}
	var examples []Example
	for i := range classes * each {
		examples = append(examples, Example{Vector: draw(i % classes), Class: i % classes})
	}
	c := New(examples)
	var right, fitted, unfitted, strays float64
	const queries = 200
	for i := range queries {
		class := i % classes
		if i%5 == 0 {
			class += classes
		}
		g := c.Guesses(draw(class))
		confidence := c.Confidence(g[0].Score, g[1].Score)
		fitted, unfitted = fitted+confidence/queries, unfitted+usual.chance(signs{1, g[0].Score, g[1].Score})/queries
		if g[0].Class == class {
			right += 1.0 / queries
		} else if class >= classes {
			strays += confidence / (queries / 5)
		}
	}
	if !(math.Abs(fitted-right) < min(0.1, math.Abs(unfitted-right))) || strays > fitted-0.15 {
		t.Errorf("%.2f are right, at a confidence of %.2f (%.2f unfitted), and %.2f for unknown classes", right, fitted, unfitted, strays)
	}
}

func TestCalibrationFindsTheTrueFunction(t *testing.T) {
	rng, truth := rand.New(rand.NewPCG(1, 1)), signs{-1, 5, -2}
	var trials []trial
	for range 3000 {
		x := signs{1, rng.Float64(), rng.Float64()}
		trials = append(trials, trial{x, rng.Float64() < truth.chance(x)})
	}
	for i, w := range calibrate(trials) {
		if !(math.Abs(w-truth[i]) < 0.5) {
			t.Errorf("weight %d is %.2f, want %v", i, w, truth[i])
		}
	}
}
