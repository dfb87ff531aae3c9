package autodiff

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestValues(t *testing.T) {
	x := New(2, 3, 1, 2, 3, 4, 5, 6)
	for name, c := range map[string]struct {
		got  *Tensor
		want []float64
	}{
		"product":       {x.MatMul(x.T()), []float64{14, 32, 32, 77}},
		"row and col":   {New(1, 3, 1, 2, 3).Sub(New(2, 1, 10, 20)), []float64{-9, -8, -7, -19, -18, -17}},
		"mean row":      {Stack(x, x.Rows(1, 2)).MeanRow(), []float64{3, 4, 5}},
		"distances":     {x.SquaredDistances(New(1, 3, 1, 2, 4)), []float64{1, 22}},
		"normalize":     {New(1, 2, 3, 4).Normalize(), []float64{0.6, 0.8}},
		"cross-entropy": {New(2, 2, 1000, 1000, 0, math.Log(3)).CrossEntropy([]int{0, 0}), []float64{math.Log(8) / 2}},
	} {
		if !slices.EqualFunc(c.got.Values(), c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
			t.Errorf("%s is %v (%v), want %v", name, c.got.Values(), c.got.Err(), c.want)
		}
	}
}

func TestGradientsEqualFiniteDifferences(t *testing.T) {
	loss := func(x, w *Tensor) *Tensor {
		h := x.MatMul(w).Tanh().Add(w.MeanRow()).Normalize()
		prototypes := Stack(h.Rows(0, 2).MeanRow(), h.Rows(2, 3))
		return h.SquaredDistances(prototypes).Mul(w.Mean().Exp()).CrossEntropy([]int{0, 1, 1}).Add(x.Mul(x).Log().Sum().Scale(0.1))
	}
	rng := rand.New(rand.NewPCG(1, 1))
	x, w := Normal(rng, 3, 4, 1), Normal(rng, 4, 5, 0.5)
	if err := loss(x, w).Backward(); err != nil {
		t.Fatal(err)
	}
	for _, leaf := range []*Tensor{x, w} {
		for i, was := range leaf.values {
			at := func(value float64) float64 { leaf.values[i] = value; return loss(x, w).values[0] }
			want := (at(was+1e-6) - at(was-1e-6)) / 2e-6
			if at(was); !(math.Abs(leaf.Gradient()[i]-want) < 1e-6) {
				t.Errorf("the gradient of value %d is %v, want %v", i, leaf.Gradient()[i], want)
			}
		}
	}
}

func TestAMistakeReachesBackward(t *testing.T) {
	x := New(2, 3, 1, 2, 3, 4, 5, 6)
	for want, loss := range map[string]*Tensor{
		"have no product":     x.MatMul(x).Normalize().CrossEntropy([]int{0}),
		"do not pair up":      Stack(x, x.Add(x.T())).Mean(),
		"no rows from 1":      x.SquaredDistances(x.Rows(1, 3)).Sum(),
		"do not fit":          x.CrossEntropy([]int{0, 3}),
		"do not stack":        Stack(x, x.T()),
		"must be one number":  x,
		"make no matrix of 2": New(2, 2, 1).Rows(1, 0).LogSoftmax(),
	} {
		if err := loss.Backward(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
