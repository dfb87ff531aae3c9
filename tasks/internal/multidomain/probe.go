package multidomain

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"metatrain/internal/list"
)

// probe is a ridge regression from the matcher's states to labels. It turns hundreds of numbers into one input of
// a ranker for each label.
type probe struct {
	labels  []string   // sorted
	weights *mat.Dense // [width, labels]
}

// sample is a turn or a mention, as a probe sees it.
type sample struct {
	vector []float64
	labels []string  // that it has, if it is the support set's
	scores []float64 // by a probe's labels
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
	fitted := samples[:min(len(samples), mostSamples)]
	p := &probe{labels: list.Set(list.FlatMap(fitted, func(s *sample) []string { return s.labels }))}
	if len(p.labels) == 0 {
		return p
	}
	width := len(fitted[0].vector)
	x, y := mat.NewDense(len(fitted), width, nil), mat.NewDense(len(fitted), len(p.labels), nil)
	for i, s := range fitted {
		x.SetRow(i, s.vector)
		for _, label := range s.labels {
			y.Set(i, slices.Index(p.labels, label), 1)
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
	s.scores = make([]float64, len(p.labels))
	for i := 0; p.weights != nil && i < len(s.vector); i++ {
		floats.AddScaled(s.scores, s.vector[i], p.weights.RawRowView(i))
	}
	s.vector = nil
}

// score is near 2 if the sample has the label, and near 0 if not, so that it counts for more than a fact.
func (p *probe) score(s *sample, label string) float64 {
	if column, known := slices.BinarySearch(p.labels, label); known {
		return 2 * s.scores[column]
	}
	return 0
}
