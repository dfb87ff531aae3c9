package model

import "math/rand/v2"

// distribution draws tokens in proportion to their weights.
type distribution struct {
	weights []float32
	total   float32
	best    int32
}

// set reports whether any token has a weight.
func (d *distribution) set(weights []float32) bool {
	var total, top float32
	best := 0
	for i, w := range weights {
		if total += w; w > top {
			best, top = i, w
		}
	}
	*d = distribution{weights, total, int32(best)}
	return total > 0
}

// sample draws from the nucleus: the fewest likeliest tokens that hold topP of the weight. It draws
// from all tokens and rejects those outside, which spares sorting the vocabulary.
func (d *distribution) sample(rng *rand.Rand, topP float32) int32 {
	for {
		token := d.find(rng.Float32() * d.total)
		if token == d.best || d.weights[token] > (1-topP)*d.total || d.above(d.weights[token]) < topP*d.total {
			return token
		}
	}
}

// find returns the token at which the running sum of weights passes mass.
func (d *distribution) find(mass float32) int32 {
	var sum float32
	for i, w := range d.weights {
		if sum += w; sum > mass {
			return int32(i)
		}
	}
	return d.best
}

// above returns the sum of the weights that are greater than weight.
func (d *distribution) above(weight float32) (sum float32) {
	for _, w := range d.weights {
		if w > weight {
			sum += w
		}
	}
	return sum
}
