package model

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSamplingKeepsToTheNucleus(t *testing.T) {
	var d distribution
	d.set([]float32{0.5, 10, 0, 4, 1.5, 4.001}) // the likeliest three hold 90%
	rng, counts := rand.New(rand.NewPCG(1, 1)), make([]float64, 6)
	const draws = 20000
	for range draws {
		counts[d.sample(rng, 0.85)] += 18.0 / draws
	}
	for token, want := range []float64{0, 10, 0, 4, 0, 4} {
		if math.Abs(counts[token]-want) > 0.05*want {
			t.Errorf("token %d came with the weight %.2f, want %g", token, counts[token], want)
		}
	}
}
