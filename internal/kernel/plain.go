package kernel

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Plain is the reference Device: the shortest loops that say what each kernel means, on one
// thread, mostly in float64.
type Plain struct{}

var _ Device = Plain{}

// Name implements Device.
func (Plain) Name() string { return "plain Go reference" }

// SavesMemory implements Device.
func (Plain) SavesMemory() bool { return true }

// Alloc implements Device.
func (Plain) Alloc(n int) Buf { return make(Buf, n) }

// Upload implements Device.
func (Plain) Upload(dst Buf, src []float32) { copy(dst, src) }

// Download implements Device.
func (Plain) Download(dst []float32, src Buf) { copy(dst, src) }

// Zero implements Device.
func (Plain) Zero(x Buf) { clear(x) }

// Copy implements Device.
func (Plain) Copy(dst, src Buf) { copy(dst, src) }

// Axpby implements Device.
func (Plain) Axpby(dst Buf, a float32, x Buf, b float32, y Buf) {
	for i := range dst {
		dst[i] = a*x[i] + b*y[i]
	}
}

// Dot implements Device.
func (Plain) Dot(x, y Buf) float64 { return dot(x, y) }

// Adam implements Device.
func (Plain) Adam(w, grad, m, v Buf, s AdamStep) {
	for i := range w {
		g := s.GradScale * grad[i]
		m[i] = s.Beta1*m[i] + (1-s.Beta1)*g
		v[i] = s.Beta2*v[i] + (1-s.Beta2)*g*g
		w[i] = s.Keep*w[i] - s.Rate*m[i]/(float32(math.Sqrt(float64(s.VScale*v[i])))+s.Epsilon)
	}
}

// MatMul implements Device.
func (Plain) MatMul(c, a, b Mat, bias, addend Buf) {
	aRow, aCol := a.Strides()
	bRow, bCol := b.Strides()
	for i := range c.Rows {
		for j := range c.Cols {
			sum := 0.0
			for k := range a.Cols {
				sum += float64(a.Buf[i*aRow+k*aCol]) * float64(b.Buf[k*bRow+j*bCol])
			}
			if bias != nil {
				sum += float64(bias[j])
			}
			if addend != nil {
				sum += float64(addend[i*c.Cols+j])
			}
			c.Buf[i*c.Cols+j] = float32(sum)
		}
	}
}

// Prepare implements Device.
func (Plain) Prepare(b Mat) Mat { return b }

// Round implements Device.
func (Plain) Round(m Mat, _ func(int) Buf) Mat { return m }

// AddColumnSums implements Device.
func (Plain) AddColumnSums(dst Buf, x Mat) {
	for i := range x.Rows {
		axpy(dst, 1, x.Row(i))
	}
}

// AddGathered implements Device.
func (Plain) AddGathered(dst, src Mat, rows []int32) {
	for i, row := range rows {
		axpy(dst.Row(i), 1, src.Row(int(row)))
	}
}

// AddScattered implements Device.
func (Plain) AddScattered(dst, src Mat, rows []int32) {
	for i, row := range rows {
		axpy(dst.Row(int(row)), 1, src.Row(i))
	}
}

// CopyColumns implements Device.
func (Plain) CopyColumns(dst Mat, to int, src Mat, from, n int) {
	for i := range dst.Rows {
		copy(dst.Row(i)[to:to+n], src.Row(i)[from:])
	}
}

// LayerNorm implements Device.
func (Plain) LayerNorm(y, x Mat, gain, bias, stats Buf, epsilon float32) {
	for i := range x.Rows {
		row := widen(x.Row(i))
		mean, variance := stat.PopMeanVariance(row, nil)
		scale := 1 / math.Sqrt(variance+float64(epsilon))
		stats[2*i], stats[2*i+1] = float32(mean), float32(scale)
		for j, v := range row {
			y.Row(i)[j] = float32((v-mean)*scale)*gain[j] + bias[j]
		}
	}
}

// LayerNormGrad implements Device.
func (Plain) LayerNormGrad(dx, dy, x Mat, gain, stats, dGain, dBias Buf) {
	standard, dStandard := make(Buf, x.Cols), make(Buf, x.Cols)
	for i := range x.Rows {
		mean, scale, n := stats[2*i], stats[2*i+1], float64(x.Cols)
		for j, d := range dy.Row(i) {
			standard[j], dStandard[j] = (x.Row(i)[j]-mean)*scale, d*gain[j]
			dGain[j] += d * standard[j]
			dBias[j] += d
		}
		shift, tilt := float32(dot(dy.Row(i), gain)/n), float32(dot(dStandard, standard)/n)
		for j := range standard {
			dx.Row(i)[j] = scale * (dStandard[j] - shift - tilt*standard[j])
		}
	}
}

// RMSNorm implements Device.
func (Plain) RMSNorm(y, x Mat, gain, scales Buf, epsilon float32) {
	for i := range x.Rows {
		scales[i] = float32(1 / math.Sqrt(dot(x.Row(i), x.Row(i))/float64(x.Cols)+float64(epsilon)))
		for j, v := range x.Row(i) {
			y.Row(i)[j] = v * scales[i] * gain[j]
		}
	}
}

// RMSNormGrad implements Device.
func (Plain) RMSNormGrad(dx, dy, x Mat, gain, scales, dGain Buf) {
	scaled, dScaled := make(Buf, x.Cols), make(Buf, x.Cols)
	for i := range x.Rows {
		for j, d := range dy.Row(i) {
			scaled[j], dScaled[j] = x.Row(i)[j]*scales[i], d*gain[j]
			if dGain != nil {
				dGain[j] += d * scaled[j]
			}
		}
		tilt := float32(dot(dScaled, scaled) / float64(x.Cols))
		for j := range scaled {
			dx.Row(i)[j] = scales[i] * (dScaled[j] - tilt*scaled[j])
		}
	}
}

// GELU(x) = x·sigmoid(GELULinear·x + GELUCubic·x³), which equals the usual form with tanh.
const (
	GELULinear = 2 * math.Sqrt2 / math.SqrtPi
	GELUCubic  = 0.044715 * GELULinear
)

func sigmoid(x float64) float64     { return 1 / (1 + math.Exp(-x)) }
func geluSigmoid(x float64) float64 { return sigmoid(x * (GELULinear + GELUCubic*x*x)) }
func normalCDF(x float64) float64   { return math.Erfc(-x/math.Sqrt2) / 2 }

// GELU implements Device.
func (Plain) GELU(y, x Buf) {
	for i, v := range x {
		y[i] = v * float32(geluSigmoid(float64(v)))
	}
}

// GELUGrad implements Device.
func (Plain) GELUGrad(dx, dy, x Buf) {
	for i := range x {
		v := float64(x[i])
		s := geluSigmoid(v)
		dx[i] = dy[i] * float32(s+v*s*(1-s)*(GELULinear+3*GELUCubic*v*v))
	}
}

// GELUErf implements Device.
func (Plain) GELUErf(y, x Buf) {
	for i, v := range x {
		y[i] = v * float32(normalCDF(float64(v)))
	}
}

// GELUErfGrad implements Device.
func (Plain) GELUErfGrad(dx, dy, x Buf) {
	for i := range x {
		v := float64(x[i])
		dx[i] = dy[i] * float32(normalCDF(v)+v*math.Exp(-v*v/2)/(math.Sqrt2*math.SqrtPi))
	}
}

// SwiGLU implements Device.
func (Plain) SwiGLU(y, x Mat) {
	for i := range y.Rows {
		gate, up := x.Row(i)[:y.Cols], x.Row(i)[y.Cols:]
		for j, g := range gate {
			y.Row(i)[j] = g * float32(sigmoid(float64(g))) * up[j]
		}
	}
}

// SwiGLUGrad implements Device.
func (Plain) SwiGLUGrad(dx, dy, x Mat) {
	for i := range dy.Rows {
		gate, up := x.Row(i)[:dy.Cols], x.Row(i)[dy.Cols:]
		for j, d := range dy.Row(i) {
			g, s := gate[j], float32(sigmoid(float64(gate[j])))
			dx.Row(i)[j], dx.Row(i)[dy.Cols+j] = d*up[j]*(s+g*s*(1-s)), d*g*s
		}
	}
}

// Rotate implements Device.
func (Plain) Rotate(y, x, turns Mat, heads int, sign float32) {
	copy(y.Buf, x.Buf)
	size, half := turns.Cols, turns.Cols/2
	for i := range x.Rows {
		for head := range heads {
			v := y.Row(i)[head*size:]
			for j := range half {
				cos, sin := turns.Row(i)[j], sign*turns.Row(i)[half+j]
				v[j], v[half+j] = v[j]*cos-v[half+j]*sin, v[half+j]*cos+v[j]*sin
			}
		}
	}
}

// Dropout implements Device. An element's fate is a hash (SplitMix64) of the seed and its index,
// so no mask is stored.
func (Plain) Dropout(y, x Buf, rate float32, seed uint64) {
	threshold, scale := uint64(float64(rate)*(1<<32)), 1/(1-rate)
	for i, v := range x {
		h := seed + uint64(i+1)*0x9e3779b97f4a7c15
		h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
		h = (h ^ h>>27) * 0x94d049bb133111eb
		y[i] = v * scale
		if h>>32 < threshold {
			y[i] = 0
		}
	}
}

// Normalize implements Device.
func (p Plain) Normalize(y, x Mat, scales Buf) {
	for i := range x.Rows {
		scales[i] = float32(1 / math.Sqrt(dot(x.Row(i), x.Row(i))+NormalizeEpsilon))
		p.Axpby(y.Row(i), scales[i], x.Row(i), 0, x.Row(i))
	}
}

// NormalizeGrad implements Device.
func (p Plain) NormalizeGrad(dx, dy, y Mat, scales Buf) {
	for i := range y.Rows {
		p.Axpby(dx.Row(i), scales[i], dy.Row(i), -scales[i]*float32(dot(dy.Row(i), y.Row(i))), y.Row(i))
	}
}

func dot(x, y Buf) (sum float64) {
	for i := range x {
		sum += float64(x[i]) * float64(y[i])
	}
	return sum
}

func axpy(y Buf, a float64, x Buf) {
	for i := range y {
		y[i] += float32(a * float64(x[i]))
	}
}
