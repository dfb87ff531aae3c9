package cpu

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"metatrain/internal/kernel"
	"metatrain/internal/kernel/kerneltest"
)

func TestKernels(t *testing.T) {
	for _, isa := range supported() {
		t.Run(isa.name, func(t *testing.T) { kerneltest.Suite(t, newDevice(isa, 2)) })
	}
}

func TestThreadsDoNotChangeResults(t *testing.T) {
	kerneltest.Identical(t, newDevice(supported()[0], 1), newDevice(supported()[0], 5))
}

func TestNaNReachesTheLoss(t *testing.T) {
	for _, isa := range supported() {
		for _, at := range []int{3, 39} { // in a whole vector, and in the remainder
			l := kernel.TokenLoss{
				Logits: kernel.NewMat(make(kernel.Buf, 40), 1, 40), Targets: []int32{0}, Weights: []float32{1},
				Recalls: []bool{false}, Losses: kernel.NewMat(make(kernel.Buf, 2), 1, 2),
			}
			l.Logits.Buf[at] = float32(math.NaN())
			newDevice(isa, 1).TokenLoss(l)
			if loss := float64(l.Losses.Buf[0]); !math.IsNaN(loss) {
				t.Errorf("%s: a NaN logit at %d gave the loss %g", isa.name, at, loss)
			}
		}
	}
}

func TestChoosingInstructions(t *testing.T) {
	t.Setenv("METATRAIN_KERNELS", "go")
	if d, err := New(1); err != nil || d.isa != &portable {
		t.Errorf("got %v, %v, want the portable kernels", d, err)
	}
	t.Setenv("METATRAIN_KERNELS", "mmx")
	if _, err := New(1); err == nil || !strings.Contains(err.Error(), "runs only") {
		t.Errorf("got %v, want a list of what runs", err)
	}
}

// BenchmarkMatMul times a large square product, then the three products of each of the preset
// small's layers: forward, the input's gradient, and the weights'.
func BenchmarkMatMul(b *testing.B) {
	d, err := New(0)
	if err != nil {
		b.Fatal(err)
	}
	random := func(rows, cols int) kernel.Mat {
		m := kernel.NewMat(d.Alloc(rows*cols), rows, cols)
		for i := range m.Buf {
			m.Buf[i] = rand.Float32()
		}
		return m
	}
	for _, s := range [][3]int{{2048, 2048, 2048}, {1300, 256, 256}, {1300, 256, 768}, {1300, 256, 1024}, {1300, 1024, 256}, {1000, 256, 8192}} {
		x, w, y := random(s[0], s[1]), random(s[1], s[2]), random(s[0], s[2])
		x2, w2, y2 := random(s[0], s[1]), random(s[1], s[2]), random(s[0], s[2])
		for i, run := range []func(){
			func() { d.MatMul(y2, x, w, nil, nil) },
			func() { d.MatMul(x2, y, w.T(), nil, nil) },
			func() { d.MatMul(w2, x.T(), y, nil, w2.Buf) },
		} {
			b.Run(fmt.Sprintf("%dx%dx%d/%s", s[0], s[1], s[2], []string{"y", "dx", "dw"}[i]), func(b *testing.B) {
				for b.Loop() {
					run()
				}
				b.ReportMetric(2*float64(s[0]*s[1]*s[2])*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
			})
		}
	}
}
