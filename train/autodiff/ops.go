package autodiff

import (
	"math"
	"slices"
)

// Map applies a function to each value. f returns its result and its derivative.
func (t *Tensor) Map(f func(x float64) (y, derivative float64)) *Tensor {
	return sumOf(t.rows, t.cols, func(add func(term)) {
		for i, x := range t.values {
			y, derivative := f(x)
			add(term{i, y, [2]slope{{t, i, derivative}}})
		}
	}, t)
}

// Scale returns a·t.
func (t *Tensor) Scale(a float64) *Tensor {
	return t.Map(func(x float64) (float64, float64) { return a * x, a })
}

// Exp returns e to the power of each value.
func (t *Tensor) Exp() *Tensor {
	return t.Map(func(x float64) (float64, float64) { return math.Exp(x), math.Exp(x) })
}

// Log returns each value's natural logarithm.
func (t *Tensor) Log() *Tensor {
	return t.Map(func(x float64) (float64, float64) { return math.Log(x), 1 / x })
}

// Tanh returns each value's hyperbolic tangent.
func (t *Tensor) Tanh() *Tensor {
	return t.Map(func(x float64) (float64, float64) { return math.Tanh(x), 1 - math.Pow(math.Tanh(x), 2) })
}

// Add returns t + u. Here and in Sub and Mul, a single row or column is repeated to fit the other's.
func (t *Tensor) Add(u *Tensor) *Tensor {
	return t.pairwise(u, func(a, b float64) (y, byA, byB float64) { return a + b, 1, 1 })
}

// Sub returns t − u.
func (t *Tensor) Sub(u *Tensor) *Tensor { return t.Add(u.Scale(-1)) }

// Mul multiplies value by value.
func (t *Tensor) Mul(u *Tensor) *Tensor {
	return t.pairwise(u, func(a, b float64) (y, byA, byB float64) { return a * b, b, a })
}

func (t *Tensor) pairwise(u *Tensor, f func(a, b float64) (y, byA, byB float64)) *Tensor {
	if min(t.rows, u.rows) > 1 && t.rows != u.rows || min(t.cols, u.cols) > 1 && t.cols != u.cols {
		return failed("%d×%d and %d×%d do not pair up value by value", t.rows, t.cols, u.rows, u.cols)
	}
	rows, cols := max(t.rows, u.rows), max(t.cols, u.cols)
	return sumOf(rows, cols, func(add func(term)) {
		for at := range rows * cols {
			i, j := at/cols%t.rows*t.cols+at%t.cols, at/cols%u.rows*u.cols+at%u.cols
			y, byA, byB := f(t.values[i], u.values[j])
			add(term{at, y, [2]slope{{t, i, byA}, {u, j, byB}}})
		}
	}, t, u)
}

// MatMul returns the matrix product t·u.
func (t *Tensor) MatMul(u *Tensor) *Tensor {
	if t.err == nil && u.err == nil && t.cols != u.rows {
		return failed("%d×%d and %d×%d have no product", t.rows, t.cols, u.rows, u.cols)
	}
	return sumOf(t.rows, u.cols, func(add func(term)) {
		for i, a := range t.values {
			for col := range u.cols {
				j := i%t.cols*u.cols + col
				add(term{i/t.cols*u.cols + col, a * u.values[j], [2]slope{{t, i, u.values[j]}, {u, j, a}}})
			}
		}
	}, t, u)
}

// moved returns a matrix to which each of t's values, times a factor, is added at some place.
func (t *Tensor) moved(rows, cols int, factor float64, place func(row, col int) int) *Tensor {
	return sumOf(rows, cols, func(add func(term)) {
		for i := range t.values {
			add(t.copied(i, place(i/t.cols, i%t.cols), factor))
		}
	}, t)
}

// T returns the transpose.
func (t *Tensor) T() *Tensor {
	return t.moved(t.cols, t.rows, 1, func(row, col int) int { return col*t.rows + row })
}

// Sum returns the sum of all values.
func (t *Tensor) Sum() *Tensor { return t.moved(1, 1, 1, func(int, int) int { return 0 }) }

// Mean returns the mean of all values.
func (t *Tensor) Mean() *Tensor { return t.Sum().Scale(1 / float64(len(t.values))) }

// MeanRow returns the mean of the rows, [1, cols].
func (t *Tensor) MeanRow() *Tensor {
	return t.moved(1, t.cols, 1/float64(t.rows), func(_, col int) int { return col })
}

// RowSums returns each row's sum, [rows, 1].
func (t *Tensor) RowSums() *Tensor {
	return t.moved(t.rows, 1, 1, func(row, _ int) int { return row })
}

// Rows returns the rows from one index and up to another.
func (t *Tensor) Rows(from, to int) *Tensor {
	if t.err == nil && (from < 0 || to <= from || to > t.rows) {
		return failed("%d×%d has no rows from %d up to %d", t.rows, t.cols, from, to)
	}
	return sumOf(to-from, t.cols, func(add func(term)) {
		for at := range (to - from) * t.cols {
			add(t.copied(from*t.cols+at, at, 1))
		}
	}, t)
}

// Stack sets matrices one below the other.
func Stack(ts ...*Tensor) *Tensor {
	if len(ts) == 0 {
		return failed("there is nothing to stack")
	}
	rows := 0
	for _, t := range ts {
		if t.err != nil {
			return t
		} else if rows += t.rows; t.cols != ts[0].cols {
			return failed("rows of %d and of %d values do not stack", ts[0].cols, t.cols)
		}
	}
	ts = slices.Clone(ts)
	return sumOf(rows, ts[0].cols, func(add func(term)) {
		at := 0
		for _, t := range ts {
			for i := range t.values {
				add(t.copied(i, at+i, 1))
			}
			at += len(t.values)
		}
	}, ts...)
}

// Normalize gives each row the length 1.
func (t *Tensor) Normalize() *Tensor {
	return t.Mul(t.Mul(t).RowSums().Map(func(x float64) (float64, float64) {
		return math.Pow(x+1e-12, -0.5), -0.5 * math.Pow(x+1e-12, -1.5)
	}))
}

// SquaredDistances returns those between each row of t and each of u, [t's rows, u's rows].
func (t *Tensor) SquaredDistances(u *Tensor) *Tensor {
	return t.Mul(t).RowSums().Add(u.Mul(u).RowSums().T()).Sub(t.MatMul(u.T()).Scale(2))
}

// LogSoftmax turns each row of scores into the logarithms of probabilities.
func (t *Tensor) LogSoftmax() *Tensor {
	if t.err != nil {
		return t
	}
	var highest []float64 // a constant that keeps Exp from overflowing, and changes nothing else
	for row := range slices.Chunk(t.values, t.cols) {
		highest = append(highest, slices.Max(row))
	}
	shifted := t.Sub(New(t.rows, 1, highest...))
	return shifted.Sub(shifted.Exp().RowSums().Log())
}

// CrossEntropy returns the mean over rows of scores of −log the probability of each row's class.
func (t *Tensor) CrossEntropy(classes []int) *Tensor {
	if t.err == nil && (len(classes) != t.rows || slices.Min(classes) < 0 || slices.Max(classes) >= t.cols) {
		return failed("%d×%d scores do not fit the classes %v", t.rows, t.cols, classes)
	}
	logs, classes := t.LogSoftmax(), slices.Clone(classes)
	return sumOf(1, 1, func(add func(term)) {
		for row, class := range classes {
			add(logs.copied(row*t.cols+class, 0, -1/float64(t.rows)))
		}
	}, logs)
}
