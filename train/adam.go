package train

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"metatrain/internal/kernel"
	"metatrain/model"
)

// ErrDiverged is returned, wrapped, when a loss or a gradient is no longer a finite number.
var ErrDiverged = errors.New("the loss is NaN or infinite")

// adam is AdamW (Loshchilov and Hutter, 2019) after clipping the gradient's norm. Only matrices decay.
type adam struct {
	model                     *model.Model
	beta1, beta2, decay, clip float64 // a clip of 0 is none
	m, v                      kernel.Buf
	steps                     int
}

func newAdam(m *model.Model, beta1, beta2, decay, clip float64) *adam {
	dev, size := m.Params().Device, len(m.Params().Values)
	return &adam{model: m, beta1: beta1, beta2: beta2, decay: decay, clip: clip, m: dev.Alloc(size), v: dev.Alloc(size)}
}

// Report describes one optimiser step. Its losses are means, in nats, from before the update.
type Report struct {
	Step       int     // counted from 1
	Loss       float64 // of a token, with the memory
	LMLoss     float64 // of a token, without it
	ChoiceLoss float64 // of the next-utterance head
	GradNorm   float64 // before clipping
	Rate       float64
	Tokens     int
	Duration   time.Duration
}

// descend takes one step on a batch of episodes. If it fails, the weights are as they were.
func (a *adam) descend(batch [][]model.Tree, loss Loss, rate float64, rng *rand.Rand) (Report, error) {
	started := time.Now()
	sums, err := a.model.Gradient(batch, loss.objective(), rng.Uint64())
	if err != nil {
		return Report{}, err
	}
	r := Report{Step: a.steps + 1, GradNorm: a.gradientNorm(), Rate: rate, Tokens: sums.Tokens}
	r.Loss, r.LMLoss, r.ChoiceLoss = sums.Means()
	if !finite(r.Loss + r.LMLoss + r.ChoiceLoss + r.GradNorm) {
		return Report{}, fmt.Errorf("%w at step %d", ErrDiverged, r.Step)
	}
	a.update(rate, r.GradNorm)
	r.Duration = time.Since(started)
	return r, nil
}

func (a *adam) gradientNorm() float64 {
	params, sum := a.model.Params(), 0.0
	for _, p := range params.List {
		if !p.Frozen {
			sum += params.Device.Dot(p.Grad.Buf, p.Grad.Buf)
		}
	}
	return math.Sqrt(sum)
}

func (a *adam) update(rate, gradNorm float64) {
	a.steps++
	step := kernel.AdamStep{
		GradScale: 1, Beta1: float32(a.beta1), Beta2: float32(a.beta2), Epsilon: 1e-8,
		Rate:   float32(rate / (1 - math.Pow(a.beta1, float64(a.steps)))),
		VScale: float32(1 / (1 - math.Pow(a.beta2, float64(a.steps)))),
	}
	if a.clip > 0 {
		step.GradScale = float32(min(1, a.clip/(gradNorm+1e-6)))
	}
	params := a.model.Params()
	for _, p := range params.List {
		if step.Keep = 1; len(p.Shape) == 2 {
			step.Keep = float32(1 - rate*a.decay)
		}
		if !p.Frozen {
			params.Device.Adam(p.Value.Buf, p.Grad.Buf, p.In(a.m), p.In(a.v), step)
		}
	}
	params.Changed()
}

func overflowed(m *model.Model) bool {
	return !finite(m.Params().Device.Dot(m.Params().Values, m.Params().Values))
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
