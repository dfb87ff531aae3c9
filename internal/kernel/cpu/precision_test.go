package cpu

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"metatrain/internal/kernel"
	"metatrain/internal/kernel/kerneltest"
)

func lowDevice(isa *instructions, threads int, precision string) *Device {
	d := newDevice(isa, threads)
	d.SetPrecision(precision)
	return d
}

func randomMat(rows, cols int) kernel.Mat {
	m := kernel.NewMat(allocate(rows*cols), rows, cols)
	for i := range m.Buf {
		m.Buf[i] = rand.Float32() - 0.5
	}
	return m
}

func TestLowPrecision(t *testing.T) {
	for _, isa := range supported() {
		d, reach := lowDevice(isa, 2, "int8"), kerneltest.WideReach
		if d.int8.name == "avx2" {
			reach = kerneltest.NarrowReach
		}
		t.Run(d.Name(), func(t *testing.T) { kerneltest.LowPrecision(t, d, lowDevice(isa, 1, "int8"), reach) })
	}
}

func TestARowIsTheSameInAnyBatch(t *testing.T) {
	for _, isa := range supported() {
		d, a, b := lowDevice(isa, 3, "int8"), randomMat(101, 130), randomMat(130, 700)
		a.Buf[7*a.Cols+3] = float32(math.NaN())
		for _, b := range []kernel.Mat{d.Quantize(b), d.Prepare(b)} {
			all, one := randomMat(a.Rows, b.Cols), randomMat(1, b.Cols)
			d.MatMul(all, a, b, nil, nil)
			for i := range a.Rows {
				d.MatMul(one, a.Slice(kernel.Span{Lo: i, Hi: i + 1}), b, nil, nil)
				if same := slices.Equal(one.Buf, all.Row(i)); same == (i == 7) { // NaN equals nothing
					t.Fatalf("%s: row %d starts with %g alone and %g among others", d.Name(), i, one.Buf[0], all.Row(i)[0])
				}
			}
		}
	}
}

func TestFeedForwardEqualsItsParts(t *testing.T) {
	for _, isa := range supported() {
		for _, s := range [][3]int{{1, 70, 900}, {17, 64, 130}, {101, 24, 3100}} {
			d, x := lowDevice(isa, 2, "int8"), randomMat(s[0], s[1])
			up, down := d.Quantize(randomMat(s[1], s[2])), d.Quantize(randomMat(s[2], s[1]))
			upBias, downBias := randomMat(1, s[2]).Buf, randomMat(1, s[1]).Buf
			hidden, want := randomMat(s[0], s[2]), randomMat(s[0], s[1])
			d.MatMul(hidden, x, up, upBias, nil)
			d.GELUErf(hidden.Buf, hidden.Buf)
			d.MatMul(want, hidden, down, downBias, x.Buf)
			if d.FeedForward(x, x, up, down, upBias, downBias); !slices.Equal(x.Buf, want.Buf) {
				t.Errorf("%s: the results for %v differ", d.Name(), s)
			}
		}
	}
}

func TestAProcessorWithoutBF16SaysSo(t *testing.T) {
	if d := lowDevice(&portable, 1, "bf16"); d.BF16() || d.Quantizes() || !strings.Contains(d.Name(), "fp32 for want of bf16") {
		t.Errorf("got %s", d.Name())
	}
}

// BenchmarkFrozen times MiniLM's and SmolLM2-135M's products with weights that were prepared once. With few rows
// they take turns among more copies than a cache holds.
func BenchmarkFrozen(b *testing.B) {
	for _, precision := range []string{"bf16", "int8"} {
		for _, s := range [][3]int{{16, 384, 1536}, {512, 384, 1536}, {512, 1536, 384}, {1, 576, 3072}, {8, 576, 3072}, {32, 576, 3072}, {1536, 576, 960}, {1536, 576, 3072}, {1536, 1536, 576}, {512, 576, 49152}, {512, 49152, 576}} {
			b.Run(fmt.Sprintf("%s/%dx%dx%d", precision, s[0], s[1], s[2]), func(b *testing.B) {
				d := lowDevice(supported()[0], runtime.GOMAXPROCS(0), precision)
				x, w, y, prepare := randomMat(s[0], s[1]), randomMat(s[1], s[2]), randomMat(s[0], s[2]), d.Prepare
				if d.Quantizes() {
					prepare = d.Quantize
				}
				copies := []kernel.Mat{prepare(w)}
				for s[0] < 100 && len(copies) < 64 {
					copies = append(copies, prepare(w))
				}
				for i := 0; b.Loop(); i++ {
					d.MatMul(y, x, copies[i%len(copies)], nil, nil)
				}
				b.ReportMetric(2*float64(s[0]*s[1]*s[2])*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
			})
		}
	}
}
