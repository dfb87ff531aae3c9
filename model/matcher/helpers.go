package matcher

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"
)

// rows deals out a matrix from its top.
type rows struct {
	values []float32
	width  int
}

func (r *rows) take(n int) (taken []float32) {
	taken, r.values = r.values[:n*r.width:n*r.width], r.values[n*r.width:]
	return taken
}

// dot is 0 if either vector is missing.
func dot(a, b []float32) float32 {
	return blas32.Implementation().Sdot(min(len(a), len(b)), a, 1, b, 1)
}

// addTo adds a multiple of v to sum.
func addTo(sum []float32, factor float32, v []float32) {
	blas32.Implementation().Saxpy(len(v), factor, v, 1, sum, 1)
}

// normalise scales a vector to length 1, and returns its squared length.
func normalise(v []float32) float32 {
	square := dot(v, v)
	blas32.Implementation().Sscal(len(v), 1/float32(math.Sqrt(float64(square)+1e-12)), v, 1)
	return square
}

func sigmoid(x float32) float32 { return 1 / (1 + float32(math.Exp(float64(-x)))) }

func one(is bool) float32 {
	if is {
		return 1
	}
	return 0
}

func abs(x float32) float32 { return max(x, -x) }

// find returns the first that matches, or nil.
func find[T any](all []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(all, matches); i >= 0 {
		return all[i]
	}
	return nil
}

// where returns a new slice of those that match.
func where[T any](all []T, matches func(T) bool) (some []T) {
	for _, x := range all {
		if matches(x) {
			some = append(some, x)
		}
	}
	return some
}

// commonest returns the first value to reach the highest count, or the zero value if there are none.
func commonest[T comparable](values []T) (best T) {
	counts := map[T]int{}
	for _, v := range values {
		if counts[v]++; counts[v] > counts[best] {
			best = v
		}
	}
	return best
}
