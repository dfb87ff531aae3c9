// Package autodiff is a small set of differentiable operations on matrices, for a learner to write a
// loss term with: see train.Step.AddLoss. It computes on the host in float64, which suits matrices
// with a row for each dialogue.
//
// An operation on shapes that do not fit gives a tensor that carries the error, and so does whatever
// is computed from that. Backward returns it.
package autodiff

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// Tensor is a matrix that remembers how it was computed. Its values must not be changed.
type Tensor struct {
	rows, cols int
	values     []float64
	gradient   []float64

	inputs []*Tensor
	back   func() // adds this tensor's gradient to its inputs'
	err    error
}

// New returns a matrix of those values, row by row.
func New(rows, cols int, values ...float64) *Tensor {
	if rows < 1 || cols < 1 || len(values) != rows*cols {
		return failed("%d values make no matrix of %d×%d", len(values), rows, cols)
	}
	return &Tensor{rows: rows, cols: cols, values: slices.Clone(values)}
}

// Normal returns a matrix of random values around 0.
func Normal(rng *rand.Rand, rows, cols int, deviation float64) *Tensor {
	values := make([]float64, max(0, rows*cols))
	for i := range values {
		values[i] = deviation * rng.NormFloat64()
	}
	return New(rows, cols, values...)
}

func failed(format string, args ...any) *Tensor { return &Tensor{err: fmt.Errorf(format, args...)} }

// Shape returns the numbers of rows and of columns.
func (t *Tensor) Shape() (rows, cols int) { return t.rows, t.cols }

// Values returns the values, row by row.
func (t *Tensor) Values() []float64 { return t.values }

// Gradient returns what the last Backward found, like Values. It is nil if the loss did not depend on t.
func (t *Tensor) Gradient() []float64 { return t.gradient }

// Err returns the first mistake in computing t.
func (t *Tensor) Err() error { return t.err }

// Backward finds the gradient of t, which must be one number, for every tensor that it was computed from.
func (t *Tensor) Backward() error {
	if t.err != nil {
		return t.err
	} else if len(t.values) != 1 {
		return fmt.Errorf("a loss must be one number, not %d×%d: end it with Sum or Mean", t.rows, t.cols)
	}
	var order []*Tensor
	seen := map[*Tensor]bool{}
	var visit func(*Tensor)
	visit = func(x *Tensor) {
		if seen[x] {
			return
		}
		seen[x], x.gradient = true, make([]float64, len(x.values))
		for _, input := range x.inputs {
			visit(input)
		}
		order = append(order, x)
	}
	visit(t)
	t.gradient[0] = 1
	for _, x := range slices.Backward(order) {
		if x.back != nil {
			x.back()
		}
	}
	return nil
}

// term is a part of one of a result's values, and its slope by up to two of the inputs' values.
type term struct {
	at    int // in the result
	value float64
	by    [2]slope
}

type slope struct {
	input *Tensor // nil for none
	at    int
	slope float64
}

// sumOf is every operation: a result whose values are sums of terms. It asks for them again on the way back.
func sumOf(rows, cols int, terms func(add func(term)), inputs ...*Tensor) *Tensor {
	for _, input := range inputs {
		if input.err != nil {
			return input
		}
	}
	y := &Tensor{rows: rows, cols: cols, values: make([]float64, rows*cols), inputs: inputs}
	terms(func(t term) { y.values[t.at] += t.value })
	y.back = func() {
		terms(func(t term) {
			for _, s := range t.by {
				if s.input != nil {
					s.input.gradient[s.at] += s.slope * y.gradient[t.at]
				}
			}
		})
	}
	return y
}

// copied is the term that puts t's value i, times a factor, at a place.
func (t *Tensor) copied(i, at int, factor float64) term {
	return term{at, factor * t.values[i], [2]slope{{t, i, factor}}}
}
