// Package kerneltest is the one suite that holds every device to kernel.Plain.
package kerneltest

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"metatrain/internal/kernel"
)

const (
	guards     = 80 // floats on each side of every buffer, which no kernel may change
	guardValue = 12345
)

// Suite checks every kernel of a device against kernel.Plain, at odd sizes.
func Suite(t *testing.T, device kernel.Device) { SuiteWithin(t, device, 2e-5) }

// SuiteWithin is Suite with another tolerance, which is relative to the largest value in a buffer.
func SuiteWithin(t *testing.T, device kernel.Device, tolerance float64) {
	check(t, cases(), device, kernel.Plain{}, tolerance)
}

func check(t *testing.T, cases map[string]func(*trial), device, reference kernel.Device, tolerance float64) {
	for name, run := range cases {
		t.Run(name, func(t *testing.T) {
			want, got := perform(reference, run), perform(device, run)
			for n := range want {
				compare(t, n, got[n], want[n], tolerance)
			}
		})
	}
}

// Identical checks that two devices agree to the bit.
func Identical(t *testing.T, a, b kernel.Device) { identical(t, cases(), a, b) }

func identical(t *testing.T, all map[string]func(*trial), a, b kernel.Device) {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if !slices.EqualFunc(perform(a, all[name]), perform(b, all[name]), slices.Equal) {
			t.Errorf("%s: %s and %s differ", name, a.Name(), b.Name())
		}
	}
}

func compare(t *testing.T, n int, got, want []float32, tolerance float64) {
	t.Helper()
	size := 1e-3
	for _, v := range want[guards : len(want)-guards] {
		size = max(size, math.Abs(float64(v)))
	}
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*size) { // so that NaN fails
			t.Fatalf("buffer %d, element %d of %d: got %g, want %g", n, i-guards, len(want)-2*guards, got[i], want[i])
		}
	}
}

// trial hands a case seeded inputs on one device.
type trial struct {
	kernel.Device
	rng     *rand.Rand
	buffers []kernel.Buf
}

// perform runs a case, and returns every buffer that it asked for, guards included.
func perform(device kernel.Device, run func(*trial)) (results [][]float32) {
	t := &trial{Device: device, rng: rand.New(rand.NewPCG(1, 2))}
	run(t)
	for _, buf := range t.buffers {
		results = append(results, kernel.Read(device, buf))
	}
	return results
}

func (t *trial) filled(n int, value func() float64) kernel.Buf {
	host := slices.Repeat([]float32{guardValue}, n+2*guards)
	for i := range n {
		host[guards+i] = float32(value())
	}
	buf := t.Alloc(len(host))
	t.Upload(buf, host)
	t.buffers = append(t.buffers, buf)
	return buf[guards : guards+n : guards+n]
}

func (t *trial) normal(n int, deviation float64) kernel.Buf {
	return t.filled(n, func() float64 { return deviation * t.rng.NormFloat64() })
}

func (t *trial) vec(n int) kernel.Buf { return t.normal(n, 1) }

// out is for results: an element left unwritten, or read before it is written, stays NaN.
func (t *trial) out(n int) kernel.Buf { return t.filled(n, math.NaN) }

func (t *trial) mat(rows, cols int) kernel.Mat { return kernel.NewMat(t.vec(rows*cols), rows, cols) }

func (t *trial) outMat(rows, cols int) kernel.Mat { return kernel.NewMat(t.out(rows*cols), rows, cols) }

func (t *trial) indices(n, limit int) []int32 {
	indices := make([]int32, n)
	for i := range indices {
		indices[i] = t.rng.Int32N(int32(limit))
	}
	return indices
}
