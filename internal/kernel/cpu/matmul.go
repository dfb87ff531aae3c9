package cpu

import "metatrain/internal/kernel"

// A block of b, blockDepth × blockWidth floats, stays in the second-level cache while the rows of
// a pass over it. A transposed a touches a new cache line at every step along k, so it takes half
// the depth. Of these choices only the depth affects rounding.
const (
	blockDepth = 256
	blockWidth = 256
)

// MatMul implements kernel.Device.
func (d *Device) MatMul(c, a, b kernel.Mat, bias, addend kernel.Buf) {
	if len(c.Buf) == 0 || a.Cols == 0 {
		d.Plain.MatMul(c, a, b, bias, addend)
		return
	}
	height, width := d.divide(c.Rows, c.Cols, a.Cols)
	down := ceilDiv(c.Rows, height)
	prepared, _ := b.Prepared.(*panels)
	step := blockDepth
	if a.Transposed {
		step /= 2
	}
	d.each(down*ceilDiv(c.Cols, width), func(w *worker, task int) {
		i, j := task%down*height, task/down*width
		out := viewOf(c).block(i, j, min(height, c.Rows-i), min(width, c.Cols-j))
		bias, addend := from(bias, j), from(addend, i*c.Cols+j)
		for k := 0; k < a.Cols; k += step {
			depth := min(step, a.Cols-k)
			var right panels
			if prepared != nil {
				right = panels{prepared.data[j/w.tileWidth*prepared.stride+k*w.tileWidth:], prepared.stride}
			} else {
				right = w.packScratch(0, viewOf(b).block(k, j, depth, out.cols))
			}
			w.multiply(out, viewOf(a).block(i, k, out.rows, depth), right, bias, addend)
			bias, addend = nil, out.data
		}
	})
}

// divide chooses the blocks of a result that make one task each, so that the threads get equal shares.
func (d *Device) divide(rows, cols, depth int) (height, width int) {
	threads, tileWidth := len(d.workers), d.isa.tileWidth
	if rows*cols*depth < 1<<16 {
		threads = 1
	}
	across := ceilDiv(cols, blockWidth)
	if rows < 32*tileRows { // too few rows to pay for packing b twice
		across = roundUp(across, threads)
	}
	width = roundUp(ceilDiv(cols, across), tileWidth)
	across, down := ceilDiv(cols, width), 1
	for across*down%threads != 0 && across*down < 8*threads {
		down++
	}
	return roundUp(ceilDiv(rows, down), tileRows), width
}

// Prepare implements kernel.Device.
func (d *Device) Prepare(b kernel.Mat) kernel.Mat {
	if len(b.Buf) == 0 {
		return b
	}
	width := d.isa.tileWidth
	p := &panels{allocate(b.Rows * roundUp(b.Cols, width)), b.Rows * width}
	d.spans(b.Cols, 2*maxTileWidth, func(w *worker, lo, hi int) {
		w.pack(p.data[lo/width*p.stride:], viewOf(b).block(0, lo, b.Rows, hi-lo))
	})
	b.Prepared = p
	return b
}
