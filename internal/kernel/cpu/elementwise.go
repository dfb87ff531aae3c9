package cpu

import (
	"math"

	"metatrain/internal/kernel"
)

// taskSize is the number of floats that is worth handing to another thread.
const taskSize = 1 << 14

// rowsPerTask returns how many rows of that width make a task.
func rowsPerTask(cols int) int { return ceilDiv(taskSize, max(cols, 1)) }

// eachRow calls run for every row of x.
func (d *Device) eachRow(x kernel.Mat, run func(w *worker, row int)) {
	d.spans(x.Rows, rowsPerTask(x.Cols), func(w *worker, lo, hi int) {
		for row := lo; row < hi; row++ {
			run(w, row)
		}
	})
}

// sumOverRows lets add accumulate each row into its task's own sums, then adds those to totals in
// order, so that the result does not depend on which thread took which task.
func (d *Device) sumOverRows(rows int, add func(w *worker, sums []float32, row int), totals ...kernel.Buf) {
	const tasks = 16
	width := 0
	for _, total := range totals {
		width += len(total)
	}
	size, stride := max(1, ceilDiv(rows, tasks)), roundUp(width, lineFloats)
	partial := d.partialSums(tasks * stride)
	defer d.sums.Put(partial)
	d.spans(rows, size, func(w *worker, lo, hi int) {
		sums := (*partial)[lo/size*stride:][:width]
		clear(sums)
		for row := lo; row < hi; row++ {
			add(w, sums, row)
		}
	})
	for task := range ceilDiv(rows, size) {
		sums := (*partial)[task*stride:]
		for _, total := range totals {
			d.isa.axpby(total, total, sums[:len(total)], 1, 1)
			sums = sums[len(total):]
		}
	}
}

func (d *Device) partialSums(n int) *[]float32 {
	if p, ok := d.sums.Get().(*[]float32); ok && len(*p) >= n {
		return p
	}
	p := allocate(n)
	return &p
}

// Zero implements kernel.Device.
func (d *Device) Zero(x kernel.Buf) {
	d.spans(len(x), 4*taskSize, func(_ *worker, lo, hi int) { clear(x[lo:hi]) })
}

// Copy implements kernel.Device.
func (d *Device) Copy(dst, src kernel.Buf) {
	d.spans(len(dst), 4*taskSize, func(_ *worker, lo, hi int) { copy(dst[lo:hi], src[lo:hi]) })
}

// Axpby implements kernel.Device.
func (d *Device) Axpby(dst kernel.Buf, a float32, x kernel.Buf, b float32, y kernel.Buf) {
	d.spans(len(dst), taskSize, func(w *worker, lo, hi int) { w.axpby(dst[lo:hi], x[lo:hi], y[lo:hi], a, b) })
}

// Dot implements kernel.Device.
func (d *Device) Dot(x, y kernel.Buf) (sum float64) {
	parts := make([]float32, ceilDiv(len(x), taskSize))
	d.spans(len(x), taskSize, func(w *worker, lo, hi int) { parts[lo/taskSize] = w.dot(x[lo:hi], y[lo:hi]) })
	for _, part := range parts {
		sum += float64(part)
	}
	return sum
}

// Adam implements kernel.Device.
func (d *Device) Adam(weights, grad, m, v kernel.Buf, s kernel.AdamStep) {
	d.spans(len(weights), taskSize, func(w *worker, lo, hi int) {
		w.adam(weights[lo:hi], grad[lo:hi], m[lo:hi], v[lo:hi],
			s.GradScale, s.Beta1, s.Beta2, s.Keep, s.Rate, s.VScale, s.Epsilon)
	})
}

// AddColumnSums implements kernel.Device.
func (d *Device) AddColumnSums(dst kernel.Buf, x kernel.Mat) {
	d.sumOverRows(x.Rows, func(w *worker, sums []float32, row int) { w.axpby(sums, sums, x.Row(row), 1, 1) }, dst)
}

// AddGathered implements kernel.Device.
func (d *Device) AddGathered(dst, src kernel.Mat, rows []int32) {
	d.eachRow(dst, func(w *worker, i int) { w.axpby(dst.Row(i), dst.Row(i), src.Row(int(rows[i])), 1, 1) })
}

// AddScattered implements kernel.Device. Each task owns some rows of dst.
func (d *Device) AddScattered(dst, src kernel.Mat, rows []int32) {
	tasks := len(d.workers)
	d.each(tasks, func(w *worker, task int) {
		for i, row := range rows {
			if int(row)%tasks == task {
				w.axpby(dst.Row(int(row)), dst.Row(int(row)), src.Row(i), 1, 1)
			}
		}
	})
}

// LayerNorm implements kernel.Device.
func (d *Device) LayerNorm(y, x kernel.Mat, gain, bias, stats kernel.Buf, epsilon float32) {
	n := float32(x.Cols)
	d.eachRow(x, func(w *worker, i int) {
		mean := w.sum(x.Row(i)) / n
		scale := inverseRoot(w.spread(x.Row(i), mean)/n + epsilon)
		stats[2*i], stats[2*i+1] = mean, scale
		w.norm(y.Row(i), x.Row(i), gain, bias, mean, scale)
	})
}

// LayerNormGrad implements kernel.Device.
func (d *Device) LayerNormGrad(dx, dy, x kernel.Mat, gain, stats, dGain, dBias kernel.Buf) {
	n := float32(x.Cols)
	d.sumOverRows(x.Rows, func(w *worker, sums []float32, i int) {
		mean, scale := stats[2*i], stats[2*i+1]
		tilt := w.normSums(sums[:x.Cols], sums[x.Cols:], dy.Row(i), x.Row(i), gain, mean, scale) / n
		w.normGrad(dx.Row(i), dy.Row(i), x.Row(i), gain, mean, scale, w.dot(dy.Row(i), gain)/n, tilt)
	}, dGain, dBias)
}

// RMSNorm implements kernel.Device.
func (d *Device) RMSNorm(y, x kernel.Mat, gain, scales kernel.Buf, epsilon float32) {
	d.eachRow(x, func(w *worker, i int) {
		scales[i] = inverseRoot(w.dot(x.Row(i), x.Row(i))/float32(x.Cols) + epsilon)
		w.product(y.Row(i), x.Row(i), gain, scales[i], 0)
	})
}

// RMSNormGrad implements kernel.Device.
func (d *Device) RMSNormGrad(dx, dy, x kernel.Mat, gain, scales, dGain kernel.Buf) {
	if dGain == nil {
		dGain = make(kernel.Buf, x.Cols) // the sums cost nothing beside reading the rows
	}
	d.sumOverRows(x.Rows, func(w *worker, sums []float32, i int) {
		noBias := w.scratch(0, x.Cols) // whose gradient nothing reads
		tilt := w.normSums(sums[:x.Cols], noBias, dy.Row(i), x.Row(i), gain, 0, scales[i]) / float32(x.Cols)
		w.normGrad(dx.Row(i), dy.Row(i), x.Row(i), gain, 0, scales[i], 0, tilt)
	}, dGain)
}

// SwiGLU implements kernel.Device.
func (d *Device) SwiGLU(y, x kernel.Mat) {
	d.eachRow(x, func(w *worker, i int) { w.swiglu(y.Row(i), x.Row(i), x.Row(i)[y.Cols:]) })
}

// SwiGLUGrad implements kernel.Device.
func (d *Device) SwiGLUGrad(dx, dy, x kernel.Mat) {
	n := dy.Cols
	d.eachRow(x, func(w *worker, i int) { w.swigluGrad(dx.Row(i)[:n], dx.Row(i)[n:], dy.Row(i), x.Row(i), x.Row(i)[n:]) })
}

// Rotate implements kernel.Device.
func (d *Device) Rotate(y, x, turns kernel.Mat, heads int, sign float32) {
	size, half := turns.Cols, turns.Cols/2
	d.eachRow(x, func(w *worker, i int) {
		dst, src, cos, sin := y.Row(i), x.Row(i), turns.Row(i), turns.Row(i)[half:]
		for at := 0; at < heads*size; at += size {
			w.rotate(dst[at:at+half], dst[at+half:], src[at:], src[at+half:], cos, sin, sign)
		}
		copy(dst[heads*size:], src[heads*size:])
	})
}

// GELU implements kernel.Device.
func (d *Device) GELU(y, x kernel.Buf) {
	d.spans(len(x), taskSize/2, func(w *worker, lo, hi int) { w.gelu(y[lo:hi], x[lo:hi]) })
}

// GELUGrad implements kernel.Device.
func (d *Device) GELUGrad(dx, dy, x kernel.Buf) {
	d.spans(len(x), taskSize, func(w *worker, lo, hi int) { w.geluGrad(dx[lo:hi], dy[lo:hi], x[lo:hi]) })
}

// GELUErf implements kernel.Device.
func (d *Device) GELUErf(y, x kernel.Buf) {
	d.spans(len(x), taskSize/2, func(w *worker, lo, hi int) { w.geluErf(y[lo:hi], x[lo:hi]) })
}

// GELUErfGrad implements kernel.Device.
func (d *Device) GELUErfGrad(dx, dy, x kernel.Buf) {
	d.spans(len(x), taskSize/2, func(w *worker, lo, hi int) { w.geluErfGrad(dx[lo:hi], dy[lo:hi], x[lo:hi]) })
}

// Normalize implements kernel.Device.
func (d *Device) Normalize(y, x kernel.Mat, scales kernel.Buf) {
	d.eachRow(x, func(w *worker, i int) {
		scales[i] = inverseRoot(w.dot(x.Row(i), x.Row(i)) + kernel.NormalizeEpsilon)
		w.scale(y.Row(i), x.Row(i), scales[i])
	})
}

// NormalizeGrad implements kernel.Device.
func (d *Device) NormalizeGrad(dx, dy, y kernel.Mat, scales kernel.Buf) {
	d.eachRow(y, func(w *worker, i int) {
		w.axpby(dx.Row(i), dy.Row(i), y.Row(i), scales[i], -scales[i]*w.dot(dy.Row(i), y.Row(i)))
	})
}

func inverseRoot(x float32) float32 { return float32(1 / math.Sqrt(float64(x))) }
func ln(x float32) float32          { return float32(math.Log(float64(x))) }
