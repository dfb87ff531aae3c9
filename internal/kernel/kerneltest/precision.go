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
// Attention rounds along the way, and is held to the precision of bfloat16. In 8 bits, reach gives the
// magnitude that is rounded to 127 in a block.
func LowPrecision(t *testing.T, device, twin kernel.Device, reach func(block []float32) float32) {
	low, all := device.(kernel.Quantizer), map[string]func(*trial){}
	for _, s := range [][3]int{{1, 1, 1}, {0, 5, 3}, {8, 64, 128}, {11, 16, 70}, {9, 25, 33}, {16, 80, 67}, {4, 531, 9}, {50, 9, 701}, {965, 8, 9}, {2, 8, 3100}, {1, 430, 130}, {1, 200, 3100}} {
		if low.BF16() {
			all[fmt.Sprint("bf16/", s)] = func(t *trial) { products(t, s[0], s[1], s[2]) }
		}
		if low.Quantizes() {
			all[fmt.Sprint("int8/", s)] = func(t *trial) { quantizedProducts(t, s[0], s[1], s[2]) }
		}
	}
	if low.Quantizes() {
		all["int8/extremes"] = extremeProducts
	}
	check(t, all, device, rounding{reach: reach}, 2e-5)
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
		q.SetColumns(b, n/2, t.mat(n/3+1, k).T())
		t.MatMul(c, a, b, nil, c.Buf)
		t.MatMul(t.outMat(m, n), a, b, t.vec(n), t.vec(m*n))
		t.MatMul(t.outMat(m, n), kernel.NewMat(t.normal(m*k, 0), m, k), b, nil, nil)
		q.AddColumns(t.mat(m, k), b, t.indices(m, n))
		q.AddColumns(t.mat(k, m).T(), b, t.indices(m, n))
	}
}

// extremeProducts multiplies blocks by themselves and by their opposites, which gives the largest sums
// that there are. Row i has 1 in its first i + 1 places.
func extremeProducts(t *trial) {
	a := kernel.NewMat(t.normal(128*64, 0), 128, 64)
	for i := range 64 {
		for k := range i + 1 {
			a.Row(i)[k], a.Row(64 + i)[k] = 1, -1
		}
	}
	t.MatMul(t.outMat(128, 128), a, t.Device.(kernel.Quantizer).Quantize(a.T()), nil, nil)
}

// WideReach is the reach of a processor that sums in 32 bits: the largest magnitude.
func WideReach(block []float32) float32 { return max(slices.Max(block), -slices.Min(block), 1e-20) }

// NarrowReach is that of AVX2, which multiplies pairs of neighbours, and has one sum of 16 bits for the even
// pairs and one for the odd. A pair's magnitudes then add up to 128 at most, which leaves room for the other
// operand's offset. The values of one sum have a length under √2¹⁵, so by Cauchy and Schwarz that sum fits.
func NarrowReach(block []float32) (reach float32) {
	squares := slices.Repeat([]float32{1e-36}, 8) // in the order that a vector adds them
	for i, v := range block {
		squares[i%8] = float32(float64(v)*float64(v) + float64(squares[i%8]))
		reach = max(reach, float32(math.Abs(float64(v))+math.Abs(float64(block[i^1]))))
	}
	even, odd := (squares[0]+squares[4])+(squares[1]+squares[5]), (squares[2]+squares[6])+(squares[3]+squares[7])
	return max(reach, float32(math.Sqrt(float64(max(even, odd))))*(127.0/178)) // rounding adds up to √8
}

// rounding says what the lower precisions mean.
type rounding struct {
	kernel.Plain
	kernel.Quantizer // for FeedForward, which is held to a device's own products
	reach            func(block []float32) float32
}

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

func (r rounding) Quantize(b kernel.Mat) kernel.Mat {
	rounded := b
	rounded.Buf, rounded.Prepared = make([]float32, len(b.Buf)), true
	r.SetColumns(rounded, 0, b)
	return rounded
}

// SetColumns rounds each 64 values of a column to whole 127ths of their reach.
func (r rounding) SetColumns(b kernel.Mat, first int, src kernel.Mat) {
	row, col := b.Strides()
	srcRow, srcCol := src.Strides()
	for j := range src.Cols {
		for lo := 0; lo < b.Rows; lo += 64 {
			block, n := make([]float32, 64), min(64, b.Rows-lo)
			for k := range n {
				block[k] = src.Buf[(lo+k)*srcRow+j*srcCol]
			}
			top := r.reach(block)
			for k, v := range block[:n] {
				b.Buf[(lo+k)*row+(first+j)*col] = top / 127 * float32(math.RoundToEven(float64(v*(127/top))))
			}
		}
	}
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
