package kernel

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Recall attends over a memory of (key, token) pairs. With c a row's similarities to the keys and
// a = softmax(sharpness·c), it gives the probability that a puts on the row's target token, and
// two measures of how well the memory fits. A row that may see no key gets zeros.
type Recall struct {
	Scores       Mat     // [rows, keys]: c
	Tokens       []int32 // [keys]
	Targets      []int32 // [rows]
	Hidden       []Span  // [rows]: the keys that each row may not see
	LogSharpness Buf     // [1]
	Out          Mat     // [rows, RecallWidth]
}

// The columns of Recall.Out.
const (
	RecallTarget = iota // Σ a_i [token_i = target]
	RecallBest          // FitScale · (max c − FitCentre)
	RecallMean          // FitScale · (a·c − FitCentre)
	RecallWidth
)

// Cosines of useful neighbours lie near FitCentre; FitScale spreads them to about unit range.
const (
	FitCentre = 0.7
	FitScale  = 8
)

// attend returns a row's attention weights, its most similar key, the weight on its target, and its
// mean similarity. The row must see some key.
func (r Recall) attend(row int) (weights []float64, best int, target, mean float64) {
	c, hidden := r.Scores.Row(row), r.Hidden[row]
	weights = widen(c)
	for i := range c {
		if weights[i] *= math.Exp(float64(r.LogSharpness[0])); hidden.Lo <= i && i < hidden.Hi {
			weights[i] = math.Inf(-1)
		}
	}
	best = floats.MaxIdx(weights)
	softmax(weights)
	for i, a := range weights {
		if r.Tokens[i] == r.Targets[row] {
			target += a
		}
	}
	return weights, best, target, floats.Dot(weights, widen(c))
}

// Recall implements Device.
func (Plain) Recall(r Recall) {
	for row := range r.Scores.Rows {
		c, out := r.Scores.Row(row), r.Out.Row(row)
		if r.Hidden[row].Len() == len(c) {
			clear(c)
			clear(out)
			continue
		}
		weights, best, target, mean := r.attend(row)
		out[RecallTarget] = float32(target)
		out[RecallBest] = FitScale * (c[best] - FitCentre)
		out[RecallMean] = FitScale * float32(mean-FitCentre)
		for i, a := range weights {
			c[i] = float32(a)
		}
	}
}

// RecallGrad implements Device.
func (Plain) RecallGrad(r Recall, dOut Mat, dLogSharpness Buf) {
	sharpness := math.Exp(float64(r.LogSharpness[0]))
	for row := range r.Scores.Rows {
		c, d := r.Scores.Row(row), dOut.Row(row)
		if r.Hidden[row].Len() == len(c) {
			clear(c)
			continue
		}
		weights, best, target, mean := r.attend(row)
		dTarget, dMean, dLog := float64(d[RecallTarget]), FitScale*float64(d[RecallMean]), 0.0
		for i, a := range weights {
			dWeight := dMean*(float64(c[i])-mean) - dTarget*target
			if r.Tokens[i] == r.Targets[row] {
				dWeight += dTarget
			}
			dLog += sharpness * a * dWeight * float64(c[i])
			c[i] = float32(a * (sharpness*dWeight + dMean))
		}
		c[best] += FitScale * d[RecallBest]
		dLogSharpness[0] += float32(dLog)
	}
}
