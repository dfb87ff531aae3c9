package train

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"metatrain/internal/kernel"
	"metatrain/internal/limits"
	"metatrain/internal/ops"
	"metatrain/model"
)

// ErrDiverged is returned, wrapped, when a loss or a gradient is no longer a finite number.
var ErrDiverged = errors.New("the loss is NaN or infinite")

// The optimisers, of either loop. No name means adam.
const (
	byAdam = "adam" // AdamW (Loshchilov and Hutter, 2019)
	bySGD  = "sgd"
	byMuon = "muon" // for the blocks' matrices, and AdamW for the rest
)

func checkOptimizer(key, name string) error {
	return limits.OneOf(key, cmp.Or(name, byAdam), byAdam, bySGD, byMuon)
}

// rule is an optimiser's settings. Only matrices decay.
type rule struct {
	kind                      string
	beta1, beta2, decay, clip float64            // a clip of 0 is none
	factors                   map[string]float64 // on the rate, by parameter; one that is not named has 1
}

// optimizer moves a model's weights against their gradients, after clipping those.
type optimizer struct {
	rule
	params  *ops.Params
	m, v    kernel.Buf
	scratch kernel.Buf // of Muon
	steps   int
}

func newOptimizer(m Network, r rule) *optimizer {
	dev, size := m.Params().Device, len(m.Params().Values)
	return &optimizer{rule: r, params: m.Params(), m: dev.Alloc(size), v: dev.Alloc(size)}
}

// loraFactor speeds up the second of LoRA's matrices, which starts at zero (Hayou et al., 2024), so
// that the rate of a whole model suits LoRA too.
const loraFactor = 16

func (o *optimizer) factor(p *ops.Param) float64 {
	factor, named := o.factors[p.Name]
	if !named {
		factor = 1
	}
	if p.Role == ops.LoRAUp {
		factor *= loraFactor
	}
	return factor
}

// descend takes a step along the gradient whose loss that is. If it fails, the weights are as they were.
func (o *optimizer) descend(loss model.Loss, rate float64) (Report, error) {
	r := Report{Step: o.steps + 1, GradNorm: o.gradientNorm(), Rate: rate, Tokens: loss.Tokens}
	r.Loss, r.LMLoss, r.ChoiceLoss = loss.Means()
	if !finite(r.Loss, r.LMLoss, r.ChoiceLoss, r.GradNorm) {
		return Report{}, fmt.Errorf("%w at step %d", ErrDiverged, r.Step)
	}
	o.steps++
	for _, p := range o.params.Joined(o.alike) {
		if o.factor(p) > 0 {
			o.update(p, rate*o.factor(p), o.gradScale(r.GradNorm))
		}
	}
	o.params.Stepped()
	return r, nil
}

// alike reports whether two parameters have the same update, element by element.
func (o *optimizer) alike(a, b *ops.Param) bool {
	orthogonal := o.kind == byMuon && (a.Role == ops.Projection || b.Role == ops.Projection)
	return !orthogonal && o.factor(a) == o.factor(b) && (o.decay == 0 || len(a.Shape) == len(b.Shape))
}

func (o *optimizer) gradientNorm() (sum float64) {
	for _, p := range o.params.Joined(func(a, b *ops.Param) bool { return o.factor(a) > 0 == (o.factor(b) > 0) }) {
		if o.factor(p) > 0 {
			sum += o.params.Device.Dot(p.Grad.Buf, p.Grad.Buf)
		}
	}
	return math.Sqrt(sum)
}

func (o *optimizer) gradScale(norm float64) float32 {
	if o.clip == 0 {
		return 1
	}
	return float32(min(1, o.clip/(norm+1e-6)))
}

func (o *optimizer) update(p *ops.Param, rate float64, gradScale float32) {
	dev, keep := o.params.Device, float32(1)
	if len(p.Shape) == 2 {
		keep = float32(1 - rate*o.decay)
	}
	switch {
	case o.kind == bySGD:
		dev.Axpby(p.Value.Buf, keep, p.Value.Buf, -float32(rate)*gradScale, p.Grad.Buf)
	case o.kind == byMuon && p.Role == ops.Projection:
		o.muon(p, gradScale, keep, rate)
	default:
		dev.Adam(p.Value.Buf, p.Grad.Buf, p.In(o.m), p.In(o.v), kernel.AdamStep{
			GradScale: gradScale, Beta1: float32(o.beta1), Beta2: float32(o.beta2), Keep: keep, Epsilon: 1e-8,
			Rate:   float32(rate / (1 - math.Pow(o.beta1, float64(o.steps)))),
			VScale: float32(1 / (1 - math.Pow(o.beta2, float64(o.steps)))),
		})
	}
}

// ramp is a rate's share at a step, counted from 0. It rises linearly through the warm-up, and then
// falls linearly to 0 just after the last step.
func ramp(step, warmup, steps int) float64 {
	if warmup = min(warmup, steps/2); step < warmup {
		return float64(step+1) / float64(warmup)
	}
	return float64(steps-step) / float64(steps-warmup)
}

func overflowed(m Network) bool {
	return !finite(m.Params().Device.Dot(m.Params().Values, m.Params().Values))
}

func finite[T float32 | float64](values ...T) bool {
	return !slices.ContainsFunc(values, func(x T) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) })
}
