package kerneltest

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"metatrain/internal/kernel"
)

// LowPrecision holds a kernel.Quantizer's products to kernel.Plain's of operands that were rounded in
// the same way, as strictly as Suite does, and to the bit to those of a twin with other threads.
// Attention rounds along the way, and is held to the precision of bfloat16.
func LowPrecision(t *testing.T, device, twin kernel.Device) {
	low, all := device.(kernel.Quantizer), map[string]func(*trial){}
	for _, s := range [][3]int{{1, 1, 1}, {0, 5, 3}, {8, 64, 128}, {11, 16, 70}, {9, 25, 33}, {16, 80, 67}, {4, 531, 9}, {50, 9, 701}, {965, 8, 9}, {2, 8, 3100}} {
		if low.BF16() {
			all[fmt.Sprint("bf16/", s)] = func(t *trial) { products(t, s[0], s[1], s[2]) }
		}
		if low.Quantizes() {
			all[fmt.Sprint("int8/", s)] = func(t *trial) { quantizedProducts(t, s[0], s[1], s[2]) }
		}
	}
	check(t, all, device, rounding{}, 2e-5)
	identical(t, all, device, twin)
	if low.BF16() {
		all = cases()
		maps.DeleteFunc(all, func(name string, _ func(*trial)) bool { return !strings.HasPrefix(name, "attention/") })
		check(t, all, device, kernel.Plain{}, 0.02)
		identical(t, all, device, twin)
		AloneAsInABatch(t, device)
	}
}

func quantizedProducts(t *trial, m, n, k int) {
	q, a := t.Device.(kernel.Quantizer), t.mat(m, k)
	for i := 0; i < len(a.Buf); i += 150 {
		a.Buf[i] *= 100
	}
	for _, b := range []kernel.Mat{t.mat(k, n), t.mat(n, k).T()} {
		b, c := q.Quantize(b), t.mat(m, n)
		t.MatMul(c, a, b, nil, c.Buf)
		t.MatMul(t.outMat(m, n), a, b, t.vec(n), t.vec(m*n))
		t.MatMul(t.outMat(m, n), kernel.NewMat(t.normal(m*k, 0), m, k), b, nil, nil)
		q.AddColumns(t.mat(m, k), b, t.indices(m, n))
		q.AddColumns(t.mat(k, m).T(), b, t.indices(m, n))
	}
}

// rounding says what the lower precisions mean.
type rounding struct{ kernel.Plain }

func (rounding) BF16() bool      { return true }
func (rounding) Quantizes() bool { return true }

func (r rounding) MatMul(c, a, b kernel.Mat, bias, addend kernel.Buf) {
	if b.Prepared != nil {
		a = r.Quantize(a.T()).T()
	} else if min(b.Rows, b.Cols) >= 8 {
		a, b = toBF16(a), toBF16(b)
	}
	r.Plain.MatMul(c, a, b, bias, addend)
}

func toBF16(m kernel.Mat) kernel.Mat {
	m.Buf = slices.Clone(m.Buf)
	for i, v := range m.Buf {
		bits := math.Float32bits(v)
		m.Buf[i] = math.Float32frombits((bits + 0x7fff + bits>>16&1) &^ 0xffff)
	}
	return m
}

// Quantize rounds each 64 values of a column to whole 127ths of the largest among them.
func (rounding) Quantize(b kernel.Mat) kernel.Mat {
	b.Buf, b.Prepared = slices.Clone(b.Buf), true
	row, col := b.Strides()
	for j := range b.Cols {
		for lo := 0; lo < b.Rows; lo += 64 {
			block, n, top := b.Buf[lo*row+j*col:], min(64, b.Rows-lo), float32(1e-20)
			for k := range n {
				top = max(top, block[k*row], -block[k*row])
			}
			for k := range n {
				block[k*row] = top / 127 * float32(math.RoundToEven(float64(block[k*row]*(127/top))))
			}
		}
	}
	return b
}

func (rounding) AddColumns(dst, b kernel.Mat, cols []int32) {
	dstRow, dstCol := dst.Strides()
	row, col := b.Strides()
	for i, j := range cols {
		for k := range b.Rows {
			dst.Buf[i*dstRow+k*dstCol] += b.Buf[k*row+int(j)*col]
		}
	}
}
