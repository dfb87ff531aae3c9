package train

import (
	"errors"
	"iter"
	"math"
	"slices"

	"metatrain/internal/kernel"
	"metatrain/internal/ops"
)

// Vector has a number for each trainable weight: it is weights, a gradient or a direction. It
// lives on the model's device, until its episode ends. Using it after that fails the step.
type Vector struct {
	loop    *innerLoop
	buf     kernel.Buf
	episode int // the loop's count when it was made
}

var errStaleVector = errors.New("a Vector was used after its episode ended, when its memory went to another")

// live returns the vector's numbers.
func (v Vector) live() kernel.Buf {
	if v.episode != v.loop.episode {
		v.loop.err = errStaleVector
	}
	return v.buf
}

// Plus returns v + a·other.
func (v Vector) Plus(a float64, other Vector) Vector { return v.combine(1, a, other) }

// Times returns a·v.
func (v Vector) Times(a float64) Vector { return v.combine(a, 0, v) }

func (v Vector) combine(a, b float64, other Vector) Vector {
	result := v.loop.vector()
	v.loop.dev.Axpby(result.buf, float32(a), v.live(), float32(b), other.live())
	return result
}

// Dot returns the inner product.
func (v Vector) Dot(other Vector) float64 { return v.loop.dev.Dot(v.live(), other.live()) }

// Norm returns the length.
func (v Vector) Norm() float64 { return math.Sqrt(v.Dot(v)) }

// Dots yields each parameter's name and its share of the inner product.
func (v Vector) Dots(other Vector) iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		for _, p := range v.loop.own {
			if !yield(p.Name, v.loop.dev.Dot(p.In(v.live()), p.In(other.live()))) {
				return
			}
		}
	}
}

// innerLoop is where episodes are adapted to: one copy of the model, one optimiser and a stock of
// vectors, all used again and again. With LoRA they hold only what LoRA trains.
type innerLoop struct {
	meta, model Network
	dev         kernel.Device
	theirs, own []*ops.Param // the trainable parameters of the two, side by side
	optimizer   *optimizer
	stock       []kernel.Buf
	used        int
	episode     int   // counts the episodes that have ended
	err         error // of a vector, which has no way to return one
}

func newInnerLoop(meta Network) (*innerLoop, error) {
	m, err := cloneOf(meta)
	if err != nil {
		return nil, err
	}
	return &innerLoop{
		meta: meta, model: m, dev: m.Params().Device, optimizer: newOptimizer(m, rule{}),
		theirs: slices.Collect(meta.Params().Trainable()), own: slices.Collect(m.Params().Trainable()),
	}, nil
}

// begin takes all vectors back, and returns the meta-learned weights.
func (w *innerLoop) begin() Vector {
	w.used = 0
	return w.weightsOf(w.theirs)
}

func (w *innerLoop) owns(v Vector) error {
	if v.loop != w {
		return errors.New("the learner returned a Vector that is not from its episode")
	}
	return nil
}

// prepare readies the optimiser for a fresh inner loop.
func (w *innerLoop) prepare(a Adaptation) {
	r := a.rule(w.meta)
	if r.factors == nil {
		r.factors = map[string]float64{}
	}
	for _, p := range w.own {
		if a.freezes(p.Name) {
			r.factors[p.Name] = 0
		}
	}
	w.optimizer.rule, w.optimizer.steps = r, 0
	w.dev.Zero(w.optimizer.m)
	w.dev.Zero(w.optimizer.v)
}

func (w *innerLoop) vector() Vector {
	if w.used == len(w.stock) {
		w.stock = append(w.stock, w.dev.Alloc(len(w.model.Params().Values)))
	}
	w.used++
	return Vector{w, w.stock[w.used-1], w.episode}
}

func (w *innerLoop) copyOf(flat kernel.Buf) Vector {
	v := w.vector()
	w.dev.Copy(v.buf[:len(flat)], flat)
	return v
}

// weightsOf takes theirs or own.
func (w *innerLoop) weightsOf(params []*ops.Param) Vector {
	v := w.vector()
	for i, p := range params {
		w.dev.Copy(w.own[i].In(v.buf), p.Value.Buf)
	}
	return v
}

func (w *innerLoop) gradient() Vector { return w.copyOf(w.model.Params().Grads) }

func (w *innerLoop) load(weights Vector) {
	for _, p := range w.own {
		w.dev.Copy(p.Value.Buf, p.In(weights.live()))
	}
	w.model.Params().Changed()
}
