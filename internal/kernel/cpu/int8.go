package cpu

import (
	"math"
	"sync/atomic"
	"unsafe"

	"metatrain/internal/kernel"
)

// In an 8-bit product both operands are cut into blocks along k, each with a scale of its own, as in
// llama.cpp's Q8_0. A language model's activations have a few huge values, which with one scale a row
// would leave the rest no bits. Like pairs in bfloat16, four neighbours along k share a word.
const (
	blockValues = 64
	blockWords  = blockValues / 4
	// A block of a row of a is its words, its scale, and −128 times the sum of its values.
	rowBlock = blockWords + 2
	// A block of a panel of b is a row of words for each four k, then a row of scales.
	panelBlock = blockWords + 1
)

// int8Kernels are the inner loops of those products. A tile's k counts blocks.
type int8Kernels struct {
	name      string
	tileWidth int
	tile      func(*tile)
	quantize  func(dst, src []float32) // whole blocks
	// offset is 128 in each byte for an instruction that wants b unsigned, which a's sums make up for.
	offset uint32
	// row, if there is one, takes one row through up to tileRows panels that lie far apart. That is a decoding
	// step's product, which waits for memory, and a core reads several streams faster than one.
	row func(*tile)
}

// quantized is a right operand in 8 bits.
type quantized struct {
	panels
	slab *slab                     // which must outlive them
	next atomic.Pointer[quantized] // in the slab, which is the next in a network too
}

// Quantizes implements kernel.Quantizer.
func (d *Device) Quantizes() bool { return d.int8 != nil }

// Quantize implements kernel.Quantizer.
func (d *Device) Quantize(b kernel.Mat) kernel.Mat {
	width := d.int8.tileWidth
	stride := ceilDiv(b.Rows, blockValues) * panelBlock * width
	q := quantized{panels: panels{stride: stride}}
	q.data, q.slab = d.weights.allocate(ceilDiv(b.Cols, width) * stride)
	if last := q.slab.last.Swap(&q); last != nil {
		last.next.Store(&q)
	}
	result := kernel.Mat{Rows: b.Rows, Cols: b.Cols, Transposed: b.Transposed, Prepared: &q}
	if b.Buf != nil {
		d.SetColumns(result, 0, b)
	}
	return result
}

// SetColumns implements kernel.Quantizer.
func (d *Device) SetColumns(b kernel.Mat, first int, src kernel.Mat) {
	q, width, offset, whole := b.Prepared.(*quantized), d.int8.tileWidth, d.int8.offset, viewOf(src)
	d.spans(src.Cols, maxTileWidth, func(w *worker, lo, hi int) {
		const depth = 6 * blockValues
		for k := 0; k < b.Rows; k += depth {
			part := whole.block(k, lo, min(depth, b.Rows-k), hi-lo)
			columns := part.t()
			if columns.col != 1 {
				columns = view{w.scratch(0, maxTileWidth*depth), columns.rows, columns.cols, depth, 1}
				w.transposeBlock(columns.data, depth, part)
			}
			columns = w.quantizeRows(blocksIn(w.left.floats, columns.rows, columns.cols), columns)
			for j := range columns.rows {
				src, dst := words(columns.data[j*columns.row:]), words(q.column(k, first+lo+j, width))
				for block := range columns.cols {
					src, dst := src[block*rowBlock:][:rowBlock], dst[block*panelBlock*width:]
					for i, word := range src[:blockWords] {
						dst[i*width] = word ^ offset
					}
					dst[blockWords*width] = src[blockWords]
				}
			}
		}
	})
}

// column returns the memory from the first word of column j on, in the block that starts at row k.
func (q *quantized) column(k, j, width int) []float32 {
	return q.data[j/width*q.stride+k/blockValues*panelBlock*width+j%width:]
}

func words(x []float32) []uint32 { return unsafe.Slice((*uint32)(unsafe.Pointer(&x[0])), len(x)) }

// AddColumns implements kernel.Quantizer.
func (d *Device) AddColumns(dst, b kernel.Mat, cols []int32) {
	q, width, offset, out := b.Prepared.(*quantized), d.int8.tileWidth, d.int8.offset, viewOf(dst)
	size := tileRows
	if dst.Transposed { // a task should write whole cache lines
		size = maxTileWidth
	}
	d.spans(len(cols), size, func(_ *worker, lo, hi int) {
		for k := 0; k < b.Rows; k += blockValues {
			for i := lo; i < hi; i++ {
				block := q.column(k, int(cols[i]), width)
				packed, scale, row := words(block), block[blockWords*width], out.data[i*out.row+k*out.col:]
				var gathered [blockWords]uint32 // in a loop of their own, so that the cache misses overlap
				for n := range gathered {
					gathered[n] = packed[n*width] ^ offset
				}
				for n, value := range (*[blockValues]int8)(unsafe.Pointer(&gathered))[:min(blockValues, b.Rows-k)] {
					row[n*out.col] += scale * float32(value)
				}
			}
		}
	})
}

// blocksIn lays out that many rows in 8 bits, in memory from room. The view's columns are blocks.
func blocksIn(room func(n int) []float32, rows, cols int) view {
	blocks := ceilDiv(cols, blockValues)
	return view{room(rows * blocks * rowBlock), rows, blocks, blocks * rowBlock, rowBlock}
}

// quantizeRows sets q to the blocks of a view whose rows are contiguous, and returns it.
func (w *worker) quantizeRows(q, a view) view {
	whole := a.cols / blockValues
	for i := range a.rows {
		dst, src := q.data[i*q.row:], a.line(i)
		w.int8.quantize(dst, src[:whole*blockValues])
		if a.cols%blockValues != 0 {
			last := w.edge[:blockValues]
			clear(last[copy(last, src[whole*blockValues:]):])
			w.int8.quantize(dst[whole*rowBlock:], last)
		}
	}
	return q
}

// A task takes up to quantizedRows of a, whose blocks for quantizedDepth stay in the second-level cache
// while the panels of b pass by. Only that depth affects rounding.
const quantizedRows, quantizedDepth = 16 * tileRows, 48 * blockValues

// strip is the blocks of a from row i and column k on.
type strip struct {
	view
	i, k int
}

// FeedForward implements kernel.Quantizer. The hidden layer is never whole in 32 bits, so it stays in
// the cache, and the threads pass each other a quarter as many bytes.
func (d *Device) FeedForward(y, x, up, down kernel.Mat, upBias, downBias kernel.Buf) {
	room := d.partialSums(x.Rows * ceilDiv(up.Cols, blockValues) * rowBlock)
	defer d.sums.Put(room)
	hidden := blocksIn(func(int) []float32 { return *room }, x.Rows, up.Cols)
	expand := &product{a: viewOf(x), b: viewOf(up), quantized: up.Prepared.(*quantized), bias: upBias}
	d.shareQuantized(expand, func(w *worker, i, j, rows, cols int, then []float32) {
		const piece = 4 * blockValues
		for end := j + cols; j < end; j += piece {
			n, after := min(piece, end-j), then
			if j+n < end {
				after = nil
			}
			c := view{w.scratch(0, rows*n), rows, n, n, 1}
			expand.multiplyStrip(w, c, i, j, after)
			w.geluErf(c.data, c.data)
			w.quantizeRows(hidden.block(i, j/blockValues, rows, 0), c)
		}
	})
	contract := &product{c: viewOf(y), a: hidden, b: viewOf(down), quantized: down.Prepared.(*quantized), bias: downBias, addend: x.Buf}
	d.shareQuantized(contract, contract.multiplyBlock)
}

// shareQuantized gives each task a strip of rows and a run of panels. With few rows the time goes
// into reading b, so the runs are long, and each thread reads its own in one stream. A thread's last
// task is told where that stream goes on, in the next matrix.
func (d *Device) shareQuantized(p *product, run func(w *worker, i, j, rows, cols int, then []float32)) {
	const taskWork = 1 << 22    // in weights times tiles of rows: a third of a millisecond
	const mostAhead = 128 << 10 // floats: half of the second-level cache
	threads, rows, cols := len(d.workers), p.a.rows, p.b.cols
	strips, runs := ceilDiv(rows, quantizedRows), 1
	if strips >= threads { // each thread keeps its own rows
		strips = roundUp(strips, threads)
	} else {
		runs = roundUp(ceilDiv(ceilDiv(rows/strips, tileRows)*cols*p.b.rows, taskWork), threads)
	}
	height := roundUp(ceilDiv(rows, strips), tileRows)
	strips = ceilDiv(rows, height)
	width := roundUp(ceilDiv(cols, runs), blockValues)
	runs = ceilDiv(cols, width)
	d.eachApart(strips*runs, func(w *worker, task int) {
		var then []float32
		if next := p.quantized.next.Load(); next != nil && task+1 == (w.index+1)*strips*runs/threads {
			first := w.index * strips * runs / threads % runs
			then = next.data[ceilDiv(first*(len(next.data)/next.stride), runs)*next.stride:]
			w.ahead = then[:min(len(then), len(next.data)/runs, mostAhead)]
		}
		i, j := task/runs*height, task%runs*width
		run(w, i, j, min(height, rows-i), min(width, cols-j), then)
	})
}

func (p *product) multiplyBlock(w *worker, i, j, rows, cols int, then []float32) {
	p.multiplyStrip(w, p.c.block(i, j, rows, cols), i, j, then)
}

// multiplyStrip sets c to the block of the result that starts at (i, j).
func (p *product) multiplyStrip(w *worker, c view, i, j int, then []float32) {
	bias, addend := from(p.bias, j), from(p.addend, i*c.row+j)
	for k := 0; k < p.b.rows; k += quantizedDepth {
		depth := min(quantizedDepth, p.b.rows-k)
		if p.a.col == rowBlock { // in 8 bits already
			w.held.view = p.a.block(i, k/blockValues, c.rows, ceilDiv(depth, blockValues))
		} else if w.held.data == nil || w.held.i != i || w.held.k != k {
			w.held = strip{w.quantizeRows(blocksIn(w.left.floats, c.rows, depth), p.a.block(i, k, c.rows, depth)), i, k}
		}
		w.multiplyQuantized(c, w.held.view, panels{data: p.quantized.column(k, j, w.int8.tileWidth), stride: p.quantized.stride}, bias, addend, then)
		bias, addend = nil, c.data
	}
}

// multiplyQuantized is multiply in 8 bits. All the rows meet one panel, and meanwhile fetch the next,
// which after the last is then, if there is one.
func (w *worker) multiplyQuantized(c, a view, b panels, bias, addend, then []float32) {
	t, width := &w.args, w.int8.tileWidth
	t.aRow, t.k, t.sums = 4*a.row, a.cols, &w.sums.floats(tileRows * width)[0]
	tiles, j := ceilDiv(c.rows, tileRows), 0
	for c.rows == 1 && w.int8.row != nil && c.cols-j >= 2*width {
		panels := (c.cols - j) / width
		each := ceilDiv(panels, tileRows) // in a stream
		streams := view{c.data[j:], panels / each, each * width, each * width, 1}
		if t.a, t.bStep, t.biasRow = &a.data[0], 4*each*b.stride, 0; bias != nil {
			t.biasRow = 4 * streams.row
		}
		for panel := range each {
			t.b = &b.data[(j/width+panel)*b.stride]
			w.runTile(w.int8.row, width, &streams, 0, panel*width, streams.rows, from(bias, j), from(addend, j))
		}
		j += streams.rows * streams.cols
	}
	share := 4 * t.k * panelBlock * width / tiles
	t.aheadStep = share / (t.k * blockWords * width / 32)
	for ; j < c.cols; j += width {
		t.b = &b.data[j/width*b.stride]
		next := uintptr(unsafe.Pointer(t.b)) + uintptr(4*b.stride)
		if tiles == 1 { // it reads as fast as it can fetch
			next = uintptr(unsafe.Pointer(t.b)) + 4096
		} else if j+width >= c.cols && len(then) > 0 {
			next = uintptr(unsafe.Pointer(&then[0]))
		}
		for n := range tiles {
			i, end := n*c.rows/tiles, (n+1)*c.rows/tiles
			t.a, t.ahead = &a.data[i*a.row], next+uintptr(n*share)
			w.runTile(w.int8.tile, width, &c, i, j, end-i, bias, addend)
		}
	}
}

// portableInt8 is the fallback in plain Go, and says what the assembly computes.
var portableInt8 = int8Kernels{name: "go", tileWidth: portableWidth, tile: int8Portable, quantize: quantizePortable}

// leastTop keeps the scale of a block of zeros from being divided by.
const leastTop = 1e-20

func quantizePortable(dst, src []float32) {
	for ; len(src) > 0; dst, src = dst[rowBlock:], src[blockValues:] {
		top, sum := float32(leastTop), int32(0)
		for _, v := range src[:blockValues] {
			top = max(top, v, -v) // NaN wins, and so reaches the result
		}
		values, inverse := (*[blockValues]int8)(unsafe.Pointer(&dst[0])), 127/top
		for i := range values {
			values[i] = int8(math.RoundToEven(float64(src[i] * inverse)))
			sum += int32(values[i])
		}
		dst[blockWords], words(dst)[blockWords+1] = top/127, uint32(-128*sum)
	}
}

func int8Portable(t *tile) {
	type left struct {
		values [blockWords][4]int8
		scale  float32
		_      int32
	}
	type right struct {
		values [blockWords][portableWidth][4]int8
		scales [portableWidth]float32
	}
	panel := unsafe.Slice((*right)(unsafe.Pointer(t.b)), t.k)
	for i := range t.rows {
		sums, row := *portableRow(t.bias, 0), unsafe.Slice((*left)(unsafe.Add(unsafe.Pointer(t.a), i*t.aRow)), t.k)
		for block := range row {
			a, b, dots := &row[block], &panel[block], [portableWidth]int32{}
			for k := range a.values {
				x0, x1, x2, x3 := int32(a.values[k][0]), int32(a.values[k][1]), int32(a.values[k][2]), int32(a.values[k][3])
				for j := range dots {
					y := &b.values[k][j]
					dots[j] += x0*int32(y[0]) + x1*int32(y[1]) + x2*int32(y[2]) + x3*int32(y[3])
				}
			}
			for j, dot := range dots {
				sums[j] += float32(dot) * b.scales[j] * a.scale
			}
		}
		t.finishPortable(i, sums)
	}
}
