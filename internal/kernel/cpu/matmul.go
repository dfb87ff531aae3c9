package cpu

import "metatrain/internal/kernel"

// A block of b stays in the second-level cache while the rows of a pass over it. Of all the
// choices in this file, only its depth affects rounding.
const blockDepth = 256

// blockWidth is larger with AVX-512, whose processors have the larger caches.
func (isa *instructions) blockWidth() int { return max(256, 8*isa.tileWidth) }

// stripRows of a transposed a are copied at a time: whole tiles, and whole cache lines.
const stripRows = 8 * tileRows

// MatMul implements kernel.Device.
func (d *Device) MatMul(c, a, b kernel.Mat, bias, addend kernel.Buf) {
	if len(c.Buf) == 0 || a.Cols == 0 {
		d.Plain.MatMul(c, a, b, bias, addend)
		return
	}
	height, width := d.divide(c.Rows, c.Cols, a.Cols)
	down := ceilDiv(c.Rows, height)
	prepared, _ := b.Prepared.(*panels)
	d.each(down*ceilDiv(c.Cols, width), func(w *worker, task int) {
		i, j := task%down*height, task/down*width
		out := viewOf(c).block(i, j, min(height, c.Rows-i), min(width, c.Cols-j))
		bias, addend := from(bias, j), from(addend, i*c.Cols+j)
		for k := 0; k < a.Cols; k += blockDepth {
			depth := min(blockDepth, a.Cols-k)
			var right panels
			if prepared != nil {
				right = panels{prepared.data[j/w.tileWidth*prepared.stride+k*w.tileWidth:], prepared.stride}
			} else {
				right = w.packScratch(0, viewOf(b).block(k, j, depth, out.cols))
			}
			if left := viewOf(a).block(i, k, out.rows, depth); a.Transposed {
				w.multiplyTransposed(out, left, right, bias, addend)
			} else {
				w.multiply(out, left, right, bias, addend)
			}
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
	across := ceilDiv(cols, d.isa.blockWidth())
	if rows < 32*tileRows { // too few rows to pay for packing b twice
		across = roundUp(across, threads)
	}
	width = roundUp(ceilDiv(cols, across), tileWidth)
	across, down := ceilDiv(cols, width), 1
	for across*down%threads != 0 && across*down < 8*threads {
		down++
	}
	return roundUp(ceilDiv(rows, down), lineFloats), width
}

// multiplyTransposed is multiply for an a whose columns are contiguous. Those lie far apart, often
// by a power of two, so read in place they would evict each other from the cache.
func (w *worker) multiplyTransposed(c, a view, b panels, bias, addend []float32) {
	strip := w.scratch(1, stripRows*a.cols)
	for lo := 0; lo < c.rows; lo += stripRows {
		rows := min(stripRows, c.rows-lo)
		w.copyBlock(strip, stripRows, a.block(lo, 0, rows, a.cols).t())
		w.multiply(c.block(lo, 0, rows, c.cols), view{strip, rows, a.cols, 1, stripRows}, b, bias, from(addend, lo*c.row))
	}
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
