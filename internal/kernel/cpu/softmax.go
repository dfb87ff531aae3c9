package cpu

import (
	"math"
	"slices"

	"metatrain/internal/kernel"
)

// TokenLoss implements kernel.Device.
func (d *Device) TokenLoss(l kernel.TokenLoss) {
	d.eachRow(l.Logits, func(w *worker, row int) {
		logits, target := l.Logits.Row(row), l.Targets[row]
		top := w.largest(logits)
		gap := top - logits[target]
		sum := w.exp(logits, logits, 1, -top)
		slope := float32(l.Finish(row, float64(gap)+math.Log(float64(sum))))
		if l.Grad {
			w.scale(logits, logits, slope/sum)
			logits[target] -= slope
		}
	})
}

// Predict implements kernel.Device.
func (d *Device) Predict(p kernel.Predict) {
	distinct, listed := []int32{}, make([]bool, p.Logits.Cols)
	for _, token := range p.Tokens {
		if !listed[token] {
			distinct, listed[token] = append(distinct, token), true
		}
	}
	d.eachRow(p.Logits, func(w *worker, row int) {
		logits, g := p.Logits.Row(row), float32(p.Share(row))
		top, mixture := w.largest(logits), w.scratch(0, len(logits))
		share := (1 - g) / w.exp(mixture, logits, 1, -top)
		// Most tokens are not in the memory, and their power needs no logarithm.
		w.exp(logits, logits, p.Power, p.Power*(ln(share)-top))
		if len(p.Tokens) == 0 {
			return
		}
		boost := g / share
		for i, weight := range p.Weights.Row(row) {
			mixture[p.Tokens[i]] += boost * weight
		}
		recalled := w.scratch(1, len(distinct))
		for i, token := range distinct {
			recalled[i] = share * mixture[token]
		}
		w.power(recalled, recalled, p.Power)
		for i, token := range distinct {
			logits[token] = recalled[i]
		}
	})
}

// attendMemory returns a row's attention weights, in scratch memory, with its largest similarity
// and the weight on its target. The row must see some key.
func (w *worker) attendMemory(r kernel.Recall, row int, sharpness float32) (weights []float32, best, target float32) {
	c, hidden := r.Scores.Row(row), r.Hidden[row]
	weights = w.scratch(0, len(c))
	before, after := c[:hidden.Lo], c[hidden.Hi:]
	best = max(w.largest(before), w.largest(after))
	clear(weights[hidden.Lo:hidden.Hi])
	sum := w.exp(weights[:hidden.Lo], before, sharpness, -sharpness*best) +
		w.exp(weights[hidden.Hi:], after, sharpness, -sharpness*best)
	w.scale(weights, weights, 1/sum)
	wanted := r.Targets[row]
	for i, token := range r.Tokens {
		if token == wanted {
			target += weights[i]
		}
	}
	return weights, best, target
}

// Recall implements kernel.Device.
func (d *Device) Recall(r kernel.Recall) {
	sharpness := float32(math.Exp(float64(r.LogSharpness[0])))
	d.eachRow(r.Scores, func(w *worker, row int) {
		c, out := r.Scores.Row(row), r.Out.Row(row)
		if r.Hidden[row].Len() == len(c) {
			clear(c)
			clear(out)
			return
		}
		weights, best, target := w.attendMemory(r, row, sharpness)
		out[kernel.RecallTarget] = target
		out[kernel.RecallBest] = kernel.FitScale * (best - kernel.FitCentre)
		out[kernel.RecallMean] = kernel.FitScale * (w.dot(weights, c) - kernel.FitCentre)
		copy(c, weights)
	})
}

// RecallGrad implements kernel.Device.
func (d *Device) RecallGrad(r kernel.Recall, dOut kernel.Mat, dLogSharpness kernel.Buf) {
	sharpness := float32(math.Exp(float64(r.LogSharpness[0])))
	d.sumOverRows(r.Scores.Rows, func(w *worker, dLog []float32, row int) {
		c, hidden, dy := r.Scores.Row(row), r.Hidden[row], dOut.Row(row)
		if hidden.Len() == len(c) {
			clear(c)
			return
		}
		weights, best, target := w.attendMemory(r, row, sharpness)
		nearest := slices.Index(c[:hidden.Lo], best)
		if nearest < 0 {
			nearest = hidden.Hi + slices.Index(c[hidden.Hi:], best)
		}
		dTarget, dMean := dy[kernel.RecallTarget], kernel.FitScale*dy[kernel.RecallMean]
		dLogits, wanted := w.scratch(1, len(c)), r.Targets[row]
		w.product(dLogits, weights, c, dMean, -dMean*w.dot(weights, c)-dTarget*target)
		for i, token := range r.Tokens {
			if token == wanted {
				dLogits[i] += dTarget * weights[i]
			}
		}
		dLog[0] += sharpness * w.dot(dLogits, c)
		w.axpby(c, dLogits, weights, sharpness, dMean)
		if nearest >= 0 { // a NaN equals nothing
			c[nearest] += kernel.FitScale * dy[kernel.RecallBest]
		}
	}, dLogSharpness)
}
