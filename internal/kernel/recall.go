package kernel

import "math"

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

// recalled is one row's attention over the memory.
type recalled struct {
	weights      []float64
	best         int // the most similar key
	target, mean float64
}

func (r Recall) attend(row int) (result recalled, ok bool) {
	c, hidden := r.Scores.Row(row), r.Hidden[row]
	if hidden.Len() == len(c) {
		return result, false
	}
	result = recalled{weights: make([]float64, len(c)), best: -1}
	for i := range c {
		if hidden.Lo <= i && i < hidden.Hi {
			result.weights[i] = math.Inf(-1)
			continue
		}
		result.weights[i] = math.Exp(float64(r.LogSharpness[0])) * float64(c[i])
		if result.best < 0 || c[i] > c[result.best] {
			result.best = i
		}
	}
	softmax(result.weights)
	for i, a := range result.weights {
		result.mean += a * float64(c[i])
		if r.Tokens[i] == r.Targets[row] {
			result.target += a
		}
	}
	return result, true
}

// Recall implements Device.
func (Plain) Recall(r Recall) {
	for row := range r.Scores.Rows {
		c, out := r.Scores.Row(row), r.Out.Row(row)
		found, ok := r.attend(row)
		if !ok {
			clear(c)
			clear(out)
			continue
		}
		out[RecallTarget] = float32(found.target)
		out[RecallBest] = FitScale * (c[found.best] - FitCentre)
		out[RecallMean] = FitScale * float32(found.mean-FitCentre)
		for i, a := range found.weights {
			c[i] = float32(a)
		}
	}
}

// RecallGrad implements Device.
func (Plain) RecallGrad(r Recall, dOut Mat, dLogSharpness Buf) {
	sharpness := math.Exp(float64(r.LogSharpness[0]))
	for row := range r.Scores.Rows {
		c, d := r.Scores.Row(row), dOut.Row(row)
		found, ok := r.attend(row)
		if !ok {
			clear(c)
			continue
		}
		dTarget, dMean, dLog := float64(d[RecallTarget]), FitScale*float64(d[RecallMean]), 0.0
		for i, a := range found.weights {
			dWeight := dMean*(float64(c[i])-found.mean) - dTarget*found.target
			if r.Tokens[i] == r.Targets[row] {
				dWeight += dTarget
			}
			dLog += sharpness * a * dWeight * float64(c[i])
			c[i] = float32(a * (sharpness*dWeight + dMean))
		}
		c[found.best] += FitScale * d[RecallBest]
		dLogSharpness[0] += float32(dLog)
	}
}
