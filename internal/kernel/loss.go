package kernel

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// maxGate bounds the memory's share of a prediction, so that no token's probability can vanish.
const maxGate = 0.98

// memoryShare turns a gate's logit into the memory's share of a prediction.
func memoryShare(logit float32) float64 { return maxGate / (1 + math.Exp(-float64(logit))) }

// TokenLoss scores each row's target under the language model, p_LM = softmax(Logits), and under
// its mixture with the memory, p = (1−g)·p_LM + g·recalled.
//
// With Grad set it also differentiates Σ weight·((1−LMShare)·−log p + LMShare·−log p_LM), and
// replaces the logits with their gradient, so that they never have to be kept or computed again.
type TokenLoss struct {
	Logits   Mat       // [rows, vocabulary]; overwritten
	Targets  []int32   // [rows]
	Weights  []float32 // [rows]
	Recalls  []bool    // [rows]: whether the row saw any memory; g is 0 if not
	Gates    Buf       // [rows]: logits of g
	Recalled Mat       // [rows, RecallWidth]
	LMShare  float32
	Losses   Mat // [rows, 2]: −log p and −log p_LM

	Grad      bool
	DGates    Buf
	DRecalled Mat
}

// Finish does the scalar work for a row, given −log p_LM. It returns the derivative of the
// weighted loss with respect to that number.
func (l TokenLoss) Finish(row int, lmLoss float64) float64 {
	weight, mixed := float64(l.Weights[row]), 1-float64(l.LMShare)
	loss, lmPart, dGate, dRecalled := lmLoss, 1.0, 0.0, 0.0
	if l.Recalls[row] {
		g, lm, recalled := memoryShare(l.Gates[row]), math.Exp(-lmLoss), float64(l.Recalled.Row(row)[RecallTarget])
		p := (1-g)*lm + g*recalled
		loss, lmPart = -math.Log(p), (1-g)*lm/p
		dGate = weight * mixed * (lm - recalled) / p * g * (1 - g/maxGate)
		if recalled > 0 { // otherwise no key holds the target, and a huge slope would only meet zeros
			dRecalled = -weight * mixed * g / p
		}
	}
	l.Losses.Row(row)[0], l.Losses.Row(row)[1] = float32(loss), float32(lmLoss)
	if l.Grad {
		l.DGates[row] = float32(dGate)
		clear(l.DRecalled.Row(row))
		l.DRecalled.Row(row)[RecallTarget] = float32(dRecalled)
	}
	return weight * (mixed*lmPart + float64(l.LMShare))
}

// TokenLoss implements Device.
func (Plain) TokenLoss(l TokenLoss) {
	for row, target := range l.Targets {
		logits := l.Logits.Row(row)
		p := widen(logits)
		slope := l.Finish(row, softmax(p)-float64(logits[target]))
		if l.Grad {
			p[target]--
			for i := range logits {
				logits[i] = float32(slope * p[i])
			}
		}
	}
}

// ChoiceLoss implements Device.
func (Plain) ChoiceLoss(losses, dScores, scores Buf, groups []Span, weight float32) {
	for n, group := range groups {
		p := widen(scores[group.Lo:group.Hi])
		losses[n] = float32(softmax(p) - float64(scores[group.Lo]))
		p[0]--
		for i := range p {
			dScores[group.Lo+i] = weight * float32(p[i])
		}
	}
}

// Predict replaces each row of logits with p^Power, where p is TokenLoss's mixture over the whole
// vocabulary. A Power of 1/temperature gives unnormalised weights to sample from.
type Predict struct {
	Logits  Mat     // [rows, vocabulary]
	Gates   Buf     // [rows]
	Weights Mat     // [rows, keys]: attention over the memory, from Recall
	Tokens  []int32 // [keys]; empty without a memory
	Power   float32
}

// Share returns g for a row.
func (p Predict) Share(row int) float64 {
	if len(p.Tokens) == 0 {
		return 0
	}
	return memoryShare(p.Gates[row])
}

// Predict implements Device.
func (Plain) Predict(p Predict) {
	for row := range p.Logits.Rows {
		logits, g := p.Logits.Row(row), p.Share(row)
		mixture := widen(logits)
		softmax(mixture)
		floats.Scale(1-g, mixture)
		for i, token := range p.Tokens {
			mixture[token] += g * float64(p.Weights.Row(row)[i])
		}
		for i := range logits {
			logits[i] = float32(math.Pow(mixture[i], float64(p.Power)))
		}
	}
}

// softmax works in place, and returns the log of its denominator.
func softmax(x []float64) float64 {
	top, sum := slices.Max(x), 0.0
	for i := range x {
		x[i] = math.Exp(x[i] - top)
		sum += x[i]
	}
	for i := range x {
		x[i] /= sum
	}
	return top + math.Log(sum)
}

func widen(x Buf) []float64 {
	wide := make([]float64, len(x))
	for i, v := range x {
		wide[i] = float64(v)
	}
	return wide
}
