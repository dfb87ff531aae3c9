package cpu

import "metatrain/internal/kernel"

// A block of b stays in the second-level cache while the rows of a pass over it. Of all the
// choices in this file, only its depth affects rounding.
const blockDepth = 256

// maxDepth bounds a block in pairs of bfloat16, where k is cut evenly, since a shallow block is slow.
const maxDepth = 320

// blockWidth is larger with AVX-512, whose processors have the larger caches. In bfloat16 it is as
// large as those allow, since a is rounded again for each block.
func (p *product) blockWidth(tileWidth int) int {
	const roundedBytes = 672 << 10
	if p.rounded {
		return min(roundedBytes/(2*p.depth)/tileWidth, 32) * tileWidth
	}
	return max(256, 8*tileWidth) * max(1, blockDepth/2/max(1, p.a.cols)) // a shallow product, as LoRA's, writes whole rows in order
}

// stripRows of a transposed a are copied at a time: whole tiles, and whole cache lines.
const stripRows = 8 * tileRows

// product is a call of MatMul.
type product struct {
	c, a, b      view
	prepared     *panels    // all of b, if it was
	quantized    *quantized // or in 8 bits
	bias, addend []float32
	rounded      bool
	depth        int // of a block
}

// MatMul implements kernel.Device.
func (d *Device) MatMul(c, a, b kernel.Mat, bias, addend kernel.Buf) {
	p := &product{c: viewOf(c), a: viewOf(a), b: viewOf(b), bias: bias, addend: addend, depth: blockDepth}
	p.prepared, _ = b.Prepared.(*panels)
	tall := 5 * stripRows // a thread's rows that pay for packing all of b
	if p.rounded = d.rounds(p.b); p.rounded {
		tall *= 2
		p.depth = roundUp(ceilDiv(a.Cols, ceilDiv(a.Cols, 2*maxDepth)), 2*lineFloats)
	}
	p.quantized, _ = b.Prepared.(*quantized)
	switch threads := len(d.workers); {
	case len(c.Buf) == 0 || a.Cols == 0:
		d.Plain.MatMul(c, a, b, bias, addend)
	case p.quantized != nil:
		d.shareQuantized(p, p.multiplyBlock)
	case threads > 1 && c.Rows >= tall*threads:
		d.shareRows(p)
	default:
		d.shareBlocks(p)
	}
}

// shareBlocks gives each task one block of the result, and one block of depth to add to it. So a
// slow core holds up no more than that.
func (d *Device) shareBlocks(p *product) {
	height, width := d.divide(p)
	down := ceilDiv(p.c.rows, height)
	blocks := make([]turn, down*ceilDiv(p.c.cols, width))
	d.each(len(blocks)*ceilDiv(p.a.cols, p.depth), func(w *worker, task int) {
		layer, block := task/len(blocks), task%len(blocks)
		i, j, k := block%down*height, block/down*width, layer*p.depth
		right := p.right(w, k, j, width)
		blocks[block].await(layer, w.failed)
		p.add(w, right, i, height, k, j, width)
		blocks[block].Add(1)
	})
}

// shareRows has the threads go through the blocks of b together, each taking the next strip of
// rows. That suits a tall product, where packing every block once a thread costs little, and it
// keeps a slow core from holding up a fast one.
func (d *Device) shareRows(p *product) {
	across := ceilDiv(p.c.cols, p.blockWidth(d.isa.tileWidth))
	width := roundUp(ceilDiv(p.c.cols, across), d.isa.tileWidth)
	strips, layers := ceilDiv(p.c.rows, stripRows), ceilDiv(p.a.cols, p.depth)
	finished := make([]turn, strips) // the blocks that each strip has been through
	packed := make([]struct {
		panels
		block int
	}, len(d.workers))
	d.each(ceilDiv(p.c.cols, width)*layers*strips, func(w *worker, task int) {
		block, strip := task/strips, task%strips
		k, j, mine := block%layers*p.depth, block/layers*width, &packed[w.index]
		if mine.data == nil || mine.block != block {
			mine.panels, mine.block = p.right(w, k, j, width), block
		}
		finished[strip].await(block, w.failed)
		p.add(w, mine.panels, strip*stripRows, stripRows, k, j, width)
		finished[strip].Add(1)
	})
}

// right returns the packed block of b that starts at (k, j).
func (p *product) right(w *worker, k, j, width int) panels {
	if p.prepared != nil {
		if p.rounded {
			k /= 2
		}
		return panels{p.prepared.data[j/w.tileWidth*p.prepared.stride+k*w.tileWidth:], p.prepared.stride, p.rounded}
	}
	return w.packScratch(0, p.b.block(k, j, min(p.depth, p.b.rows-k), min(width, p.b.cols-j)), p.rounded)
}

// add applies that block of b to the rows of the result that start at i.
func (p *product) add(w *worker, right panels, i, height, k, j, width int) {
	c := p.c.block(i, j, min(height, p.c.rows-i), min(width, p.c.cols-j))
	a := p.a.block(i, k, c.rows, min(p.depth, p.a.cols-k))
	bias, addend := from(p.bias, j), from(p.addend, i*c.row+j)
	if k > 0 {
		bias, addend = nil, c.data
	}
	if a.col == 1 || p.rounded {
		w.multiply(c, a, right, bias, addend)
	} else {
		w.multiplyTransposed(c, a, right, bias, addend)
	}
}

// divide chooses the blocks of a result that make one task each, so that the threads get equal shares.
func (d *Device) divide(p *product) (height, width int) {
	rows, cols, depth, layers := p.c.rows, p.c.cols, p.a.cols, ceilDiv(p.a.cols, p.depth)
	threads, tileWidth := len(d.workers), d.isa.tileWidth
	if rows*cols*depth < 1<<16 {
		threads = 1
	}
	across := ceilDiv(cols, p.blockWidth(tileWidth))
	if rows < 32*tileRows { // too few rows to pay for packing b twice
		across = roundUp(across, threads)
	}
	if threads > 1 && layers > 2 && rows >= 32*tileRows { // threads can then overtake each other
		across = max(across, min(2*threads, cols/256))
	}
	width = roundUp(ceilDiv(cols, across), tileWidth)
	across, down := ceilDiv(cols, width), 1
	for (across < threads || layers <= 2) && across*down%threads != 0 && across*down < 8*threads {
		down++
	}
	return roundUp(ceilDiv(rows, down), lineFloats), width
}

// multiplyTransposed is multiplyTiles for an a whose columns are contiguous. Those lie far apart, often
// by a power of two, so read in place they would evict each other from the cache.
func (w *worker) multiplyTransposed(c, a view, b panels, bias, addend []float32) {
	hands := w.scratch(1, stripRows/tileRows*handFloats)
	for lo := 0; lo < c.rows; lo += stripRows {
		strip := a.block(lo, 0, min(stripRows, c.rows-lo), a.cols).t()
		if strip.cols < stripRows {
			whole := w.scratch(2, stripRows*a.cols)
			w.copyBlock(whole, stripRows, strip)
			strip.data, strip.row = whole, stripRows
		}
		w.deal(hands, strip.data, strip.row, strip.rows)
		for i := 0; i < strip.cols; i += tileRows {
			rows := min(tileRows, strip.cols-i)
			hand := view{hands[i/tileRows*handFloats:], rows, a.cols, 1, tileRows}
			w.multiplyTiles(c.block(lo+i, 0, rows, c.cols), hand, b, bias, from(addend, (lo+i)*c.row), hand)
		}
	}
}

// Prepare implements kernel.Device.
func (d *Device) Prepare(b kernel.Mat) kernel.Mat {
	if len(b.Buf) == 0 {
		return b
	}
	width, rounded := d.isa.tileWidth, d.rounds(viewOf(b))
	p := d.isa.panelsOf(allocate(d.isa.packedSize(b.Rows, b.Cols, rounded)), b.Rows, rounded)
	d.spans(b.Cols, 2*maxTileWidth, func(w *worker, lo, hi int) {
		w.pack(panels{p.data[lo/width*p.stride:], p.stride, rounded}, viewOf(b).block(0, lo, b.Rows, hi-lo))
	})
	b.Prepared = &p
	return b
}
