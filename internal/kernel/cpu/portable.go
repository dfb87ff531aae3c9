package cpu

import (
	"math"
	"unsafe"

	"metatrain/internal/kernel"
)

// instructions are the inner loops that each instruction set provides. The elementwise ones run
// over the length of their first slice and check no bounds; a destination may be a source too.
type instructions struct {
	name      string
	tileWidth int
	tile      func(*tile)
	narrow    func(*tile) // where a tile is wider than lineFloats, computes only that many columns
	transpose func(dst []float32, dstRow int, src []float32, srcRow, cols int)
	copyLines func(dst []float32, dstRow int, src []float32, srcRow, rows, cols int)
	deal      func(dst, src []float32, srcRow, rows int)
	prefetch  func(x []float32)

	axpby       func(dst, x, y []float32, a, b float32)
	scale       func(dst, x []float32, a float32)
	larger      func(dst, x, y []float32)
	sum         func(x []float32) float32
	dot         func(x, y []float32) float32
	largest     func(x []float32) float32
	spread      func(x []float32, mean float32) float32
	exp         func(dst, x []float32, a, b float32) float32
	power       func(dst, x []float32, a float32)
	product     func(dst, x, y []float32, a, b float32)
	gelu        func(dst, x []float32)
	geluGrad    func(dst, dy, x []float32)
	geluErf     func(dst, x []float32)
	geluErfGrad func(dst, dy, x []float32)
	swiglu      func(dst, gate, up []float32)
	swigluGrad  func(dGate, dUp, dy, gate, up []float32)
	rotate      func(dstX, dstY, x, y, cos, sin []float32, sign float32)
	norm        func(dst, x, gain, bias []float32, mean, scale float32)
	normSums    func(dGain, dBias, dy, x, gain []float32, mean, scale float32) float32
	normGrad    func(dst, dy, x, gain []float32, mean, scale, shift, tilt float32)
	adam        func(w, grad, m, v []float32, gradScale, beta1, beta2, keep, rate, vScale, epsilon float32)
}

// portable is the fallback in plain Go, and says what the assembly computes.
var portable = instructions{
	name:      "go",
	tileWidth: portableWidth,
	tile:      tilePortable,
	transpose: transposePortable,
	copyLines: copyPortable,
	deal:      dealPortable,
	prefetch:  func([]float32) {},

	axpby: func(dst, x, y []float32, a, b float32) { kernel.Plain{}.Axpby(dst, a, x, b, y) },
	scale: func(dst, x []float32, a float32) {
		for i := range dst {
			dst[i] = a * x[i]
		}
	},
	larger: func(dst, x, y []float32) {
		for i := range dst {
			dst[i] = max(x[i], y[i])
		}
	},
	sum: func(x []float32) (sum float32) {
		for _, v := range x {
			sum += v
		}
		return sum
	},
	dot: func(x, y []float32) float32 { return float32(kernel.Plain{}.Dot(x, y)) },
	largest: func(x []float32) float32 {
		top := float32(math.Inf(-1))
		for _, v := range x {
			if v > top {
				top = v
			}
		}
		return top
	},
	spread: func(x []float32, mean float32) (sum float32) {
		for _, v := range x {
			sum += (v - mean) * (v - mean)
		}
		return sum
	},
	exp: func(dst, x []float32, a, b float32) float32 {
		sum := 0.0
		for i := range dst {
			e := math.Exp(float64(max(a*x[i]+b, -46)))
			dst[i], sum = float32(e), sum+e
		}
		return float32(sum)
	},
	power: func(dst, x []float32, a float32) {
		for i := range dst {
			dst[i] = float32(math.Exp(float64(a) * math.Log(float64(x[i]))))
		}
	},
	product: func(dst, x, y []float32, a, b float32) {
		for i := range dst {
			dst[i] = x[i] * (a*y[i] + b)
		}
	},
	gelu:        func(dst, x []float32) { kernel.Plain{}.GELU(dst, x) },
	geluGrad:    func(dst, dy, x []float32) { kernel.Plain{}.GELUGrad(dst, dy, x) },
	geluErf:     func(dst, x []float32) { kernel.Plain{}.GELUErf(dst, x) },
	geluErfGrad: func(dst, dy, x []float32) { kernel.Plain{}.GELUErfGrad(dst, dy, x) },
	swiglu: func(dst, gate, up []float32) {
		for i := range dst {
			dst[i] = gate[i] * sigmoid(gate[i]) * up[i]
		}
	},
	swigluGrad: func(dGate, dUp, dy, gate, up []float32) {
		for i := range dGate {
			g, s := gate[i], sigmoid(gate[i])
			dGate[i], dUp[i] = dy[i]*up[i]*(s+g*s*(1-s)), dy[i]*g*s
		}
	},
	rotate: func(dstX, dstY, x, y, cos, sin []float32, sign float32) {
		for i := range dstX {
			dstX[i], dstY[i] = x[i]*cos[i]-y[i]*sign*sin[i], y[i]*cos[i]+x[i]*sign*sin[i]
		}
	},
	norm: func(dst, x, gain, bias []float32, mean, scale float32) {
		for i := range dst {
			dst[i] = (x[i]-mean)*scale*gain[i] + bias[i]
		}
	},
	normSums: func(dGain, dBias, dy, x, gain []float32, mean, scale float32) (sum float32) {
		for i := range dGain {
			d := dy[i] * (x[i] - mean) * scale
			dGain[i] += d
			dBias[i] += dy[i]
			sum += d * gain[i]
		}
		return sum
	},
	normGrad: func(dst, dy, x, gain []float32, mean, scale, shift, tilt float32) {
		for i := range dst {
			dst[i] = scale * (dy[i]*gain[i] - shift - tilt*(x[i]-mean)*scale)
		}
	},
	adam: func(w, grad, m, v []float32, gradScale, beta1, beta2, keep, rate, vScale, epsilon float32) {
		kernel.Plain{}.Adam(w, grad, m, v, kernel.AdamStep{
			GradScale: gradScale, Beta1: beta1, Beta2: beta2, Keep: keep, Rate: rate, VScale: vScale, Epsilon: epsilon,
		})
	},
}

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }

const portableWidth = 8

func portableRow(p *float32, bytes int) *[portableWidth]float32 {
	return (*[portableWidth]float32)(unsafe.Add(unsafe.Pointer(p), bytes))
}

func tilePortable(t *tile) {
	for i := range t.rows {
		s := portableRow(t.bias, 0)
		s0, s1, s2, s3, s4, s5, s6, s7 := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7] // in registers
		for k := range t.k {
			a, b := *(*float32)(unsafe.Add(unsafe.Pointer(t.a), i*t.aRow+k*t.aStep)), portableRow(t.b, 4*portableWidth*k)
			s0, s1, s2, s3 = s0+a*b[0], s1+a*b[1], s2+a*b[2], s3+a*b[3]
			s4, s5, s6, s7 = s4+a*b[4], s5+a*b[5], s6+a*b[6], s7+a*b[7]
		}
		t.finishPortable(i, [portableWidth]float32{s0, s1, s2, s3, s4, s5, s6, s7})
	}
}

// finishPortable stores the sums of row i, with the addend.
func (t *tile) finishPortable(i int, sums [portableWidth]float32) {
	if t.addend != nil {
		for j, v := range portableRow(t.addend, i*t.cRow) {
			sums[j] += v
		}
	}
	*portableRow(t.c, i*t.cRow) = sums
}

// transposeRows is the height of the strip that transpose takes; its width is a multiple of 4.
const transposeRows = 8

func transposePortable(dst []float32, dstRow int, src []float32, srcRow, cols int) {
	for j := range cols {
		for i := range transposeRows {
			dst[j*dstRow+i] = src[i*srcRow+j]
		}
	}
}

// lineFloats is the size of a cache line. copyLines takes at least one row, of whole lines.
const lineFloats = 16

func copyPortable(dst []float32, dstRow int, src []float32, srcRow, rows, cols int) {
	for i := range rows {
		copy(dst[i*dstRow:][:cols], src[i*srcRow:])
	}
}

// handFloats is the room for one tile's share of a strip. The spare line takes what the assembly
// writes past the end, and keeps the hands in different sets of the cache.
const handFloats = maxDepth*tileRows + lineFloats

// dealPortable shares out each row of stripRows floats among the hands of dst, tileRows to each.
func dealPortable(dst, src []float32, srcRow, rows int) {
	for k := range rows {
		for hand := range stripRows / tileRows {
			copy(dst[hand*handFloats+k*tileRows:][:tileRows], src[k*srcRow+hand*tileRows:])
		}
	}
}
