package train

import (
	"errors"
	"math"
	"slices"

	"metatrain/internal/kernel"
	"metatrain/internal/limits"
	"metatrain/model"
)

// maml (Finn, Abbeel and Levine, 2017) differentiates through the inner loop. Going back over a step
// θ' = θ − u(g(θ)) turns the gradient v into v − H·(∂u/∂g)·v, where H is the support loss's Hessian.
//
// Gorgonia's second derivatives are wrong, so H·d is a difference of gradients, one more pass an
// inner step: (g(θ + εd) − g(θ)) / ε. That needs fp32, since bf16's rounding would swamp it.
type maml struct {
	Nudge float64 `yaml:"nudge"` // the root mean square of εd
}

func (l *maml) Validate() error { return limits.Within("train.options.nudge", l.Nudge, 1e-8, 1) }

func (*maml) check(t *Trainer) error {
	if t.inner.Optimizer == byMuon {
		return errors.New("maml cannot differentiate muon: set train.inner.optimizer to sgd or adam")
	}
	if dev, ok := t.model.Params().Device.(interface{ BF16() bool }); ok && dev.BF16() {
		return errors.New("maml takes differences of gradients, which bf16 would lose: use the precision fp32")
	}
	return nil
}

func (l *maml) Learn(s *Step) error {
	return s.Average(func(e *Episode) (Vector, error) {
		trail, adapted, err := e.trace()
		if err != nil {
			return Vector{}, err
		}
		v, err := e.QueryGradient(adapted)
		if err != nil {
			return Vector{}, err
		}
		for _, step := range slices.Backward(trail) {
			bend, err := e.curvature(step, step.sensitivity(v), l.Nudge)
			if err != nil {
				return Vector{}, err
			}
			v = v.Plus(-1, bend)
		}
		return v, nil
	})
}

// innerStep is what it takes to differentiate one step of the inner loop.
type innerStep struct {
	Report
	weights, gradient Vector // from before the step
	squares           Vector // Adam's second moment after it
	anchor            *model.Anchor
}

// trace adapts to the support set, and returns each step as well as the result.
func (e *Episode) trace() (trail []innerStep, adapted Vector, err error) {
	w, before := e.loop, e.Start
	e.objective.Anchor = new(model.Anchor)
	adapted, err = e.adapt(e.Support, func(r Report) {
		trail = append(trail, innerStep{r, before, w.gradient(), w.copyOf(w.optimizer.v), e.objective.Anchor})
		before, e.objective.Anchor = w.weightsOf(w.own), new(model.Anchor)
	})
	e.objective.Anchor = nil
	return trail, adapted, err
}

// curvature returns H·d, where H is the Hessian of the support set's loss before a step. It takes
// the gradient again a little way along d, with the same dropout.
func (e *Episode) curvature(s innerStep, d Vector, nudge float64) (Vector, error) {
	length := d.Norm()
	if length == 0 {
		return d, nil
	}
	epsilon := nudge * math.Sqrt(float64(len(d.buf))) / length
	e.objective.Anchor = s.anchor
	nudged, err := e.Gradient(s.weights.Plus(epsilon, d), e.Support)
	e.objective.Anchor = nil
	return nudged.combine(1/epsilon, -1/epsilon, s.gradient), err
}

// sensitivity returns (∂u/∂g)·v, where u is what the step took off the weights.
func (s innerStep) sensitivity(v Vector) Vector {
	w := v.loop
	d := v.Times(s.Rate)
	for _, p := range w.own {
		part := p.In(d.buf)
		w.dev.Axpby(part, float32(w.optimizer.factor(p)), part, 0, part)
		if w.optimizer.kind == bySGD {
			continue
		}
		values := kernel.Read(w.dev, part)
		s.throughAdam(w.optimizer, values, kernel.Read(w.dev, p.In(s.gradient.buf)), kernel.Read(w.dev, p.In(s.squares.buf)))
		w.dev.Upload(part, values)
	}
	return d
}

// throughAdam multiplies values by the derivative of g/√v, where v holds g² too. It takes clipping,
// and this gradient's part in later steps' v, as constant. The true derivative is unbounded where v
// is 0, which is the usual source of NaN, so the divisor gets a floor of a tenth of its usual size.
func (s innerStep) throughAdam(o *optimizer, values, gradient, squares []float32) {
	scale, bias, mean := float64(o.gradScale(s.GradNorm)), 1-math.Pow(o.beta2, float64(s.Step)), 0.0
	for _, v := range squares {
		mean += float64(v) / float64(len(squares))
	}
	for i := range values {
		g, v := scale*float64(gradient[i]), float64(squares[i])
		older := max(0, 1-(1-o.beta2)*g*g/(v+1e-30)) // the share of v that earlier steps gave
		if s.Step == 1 || v == 0 {
			older = 0
		}
		values[i] *= float32(scale * older / (math.Sqrt(max(v, mean/100)/bias) + 1e-8))
	}
}
