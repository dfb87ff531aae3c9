package multidomain

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// probe is a ridge regression from the matcher's states to labels. It turns hundreds of numbers into one input of
// a ranker for each label.
type probe struct {
	columns map[string]int // by label
	weights *mat.Dense     // [width, labels]
}

// sample is a turn or a mention, as a probe sees it.
type sample struct {
	vector []float64
	labels []string  // that it has, if it is the support set's
	scores []float64 // by a probe's columns
}

// pooled returns the direction of the mean of some states, and a 1 for the bias.
func pooled(states [][]float32) []float64 {
	sum := make([]float64, len(states[0]))
	for _, state := range states {
		for i, x := range state {
			sum[i] += float64(x)
		}
	}
	floats.Scale(1/math.Max(floats.Norm(sum, 2), 1e-9), sum)
	return append(sum, 1)
}

const (
	mostSamples = 3000 // that a probe is fitted to
	ridge       = 0.3
)

// fitProbe also scores each sample as if it had been left out, so that a ranker learns how far to trust the
// probe on new ones.
func fitProbe(samples []*sample) *probe {
	p, fitted := &probe{columns: map[string]int{}}, samples[:min(len(samples), mostSamples)]
	for _, s := range fitted {
		for _, label := range s.labels {
			if _, known := p.columns[label]; !known {
				p.columns[label] = len(p.columns)
			}
		}
	}
	if len(p.columns) == 0 {
		return p
	}
	width := len(fitted[0].vector)
	x, y := mat.NewDense(len(fitted), width, nil), mat.NewDense(len(fitted), len(p.columns), nil)
	for i, s := range fitted {
		x.SetRow(i, s.vector)
		for _, label := range s.labels {
			y.Set(i, p.columns[label], 1)
		}
	}
	var gram, inverse, solved mat.Dense // solved is X (XᵀX + λI)⁻¹, [samples, width]
	gram.Mul(x.T(), x)
	for i := range width {
		gram.Set(i, i, gram.At(i, i)+ridge)
	}
	_ = inverse.Inverse(&gram) // The ridge keeps it well conditioned.
	solved.Mul(x, &inverse)
	p.weights = new(mat.Dense)
	p.weights.Mul(solved.T(), y)
	for i, s := range samples {
		if p.apply(s); i < len(fitted) {
			leverage := floats.Dot(x.RawRowView(i), solved.RawRowView(i))
			floats.AddScaled(s.scores, -leverage, y.RawRowView(i))
			floats.Scale(1/(1-leverage), s.scores)
		}
	}
	return p
}

// apply gives a sample its scores in place of its vector.
func (p *probe) apply(s *sample) {
	s.scores = make([]float64, len(p.columns))
	for i := 0; p.weights != nil && i < len(s.vector); i++ {
		floats.AddScaled(s.scores, s.vector[i], p.weights.RawRowView(i))
	}
	s.vector = nil
}

// score is near 2 if the sample has the label, and near 0 if not, so that it counts for more than a fact.
func (p *probe) score(s *sample, label string) float64 {
	if column, known := p.columns[label]; known {
		return 2 * s.scores[column]
	}
	return 0
}
