package cpu

import (
	"unsafe"

	"metatrain/internal/kernel"
)

// The inner kernel keeps a tile of the result in registers while it runs along k.
const (
	tileRows     = 6
	maxTileWidth = 64
)

// tile holds the inner kernel's arguments: c = a·b + bias + addend. Strides are in bytes.
type tile struct {
	rows        int      // at most tileRows
	c, addend   *float32 // addend may be nil
	cRow        int
	a           *float32
	aRow, aStep int
	b           *float32 // a panel: k rows of tileWidth floats
	k           int
	bias        *float32
	ahead       uintptr  // the kernel prefetches k floats from here
	sums        *float32 // room for a tile, in 8 bits

	aheadStep      int // in 8 bits, for each two cache lines of b
	bStep, biasRow int // from one panel to the next, for int8Kernels.row
}

var noBias [maxTileWidth]float32

// view is a strided matrix.
type view struct {
	data       []float32
	rows, cols int
	row, col   int // strides; one of them is 1
}

func viewOf(m kernel.Mat) view {
	row, col := m.Strides()
	return view{m.Buf, m.Rows, m.Cols, row, col}
}

func (v view) t() view { return view{v.data, v.cols, v.rows, v.col, v.row} }

func (v view) block(i, j, rows, cols int) view {
	return view{v.data[i*v.row+j*v.col:], rows, cols, v.row, v.col}
}

// line returns row i of a view whose rows are contiguous.
func (v view) line(i int) []float32 { return v.data[i*v.row:][:v.cols] }

// panels is a right operand cut into strips of tileWidth columns, each stored row by row and
// padded with zeros, so that the inner kernel reads it in one stream.
type panels struct {
	data    []float32
	stride  int  // floats from one panel to the next
	rounded bool // to bfloat16, with a row for each two of the operand
}

// panelsOf lays out the panels of an operand with that many rows.
func (isa *instructions) panelsOf(data []float32, rows int, rounded bool) panels {
	if rounded {
		rows = pairs(rows)
	}
	return panels{data, rows * isa.tileWidth, rounded}
}

func (isa *instructions) packedSize(rows, cols int, rounded bool) int {
	return ceilDiv(cols, isa.tileWidth) * isa.panelsOf(nil, rows, rounded).stride
}

// packScratch packs b into a scratch slot.
func (w *worker) packScratch(slot int, b view, rounded bool) panels {
	p := w.panelsOf(w.scratch(slot, w.packedSize(b.rows, b.cols, rounded)), b.rows, rounded)
	w.pack(p, b)
	return p
}

func (w *worker) pack(p panels, b view) {
	const together = 8 // rows, so that b is read nearly in order
	width := w.tileWidth
	if b.cols%width != 0 {
		clear(p.data[b.cols/width*p.stride:][:p.stride])
	}
	if b.col != 1 {
		for j := 0; j < b.cols; j += width {
			columns := b.block(0, j, b.rows, min(width, b.cols-j)).t()
			if p.rounded {
				columns = w.roundRows(columns)
			}
			w.transposeBlock(p.data[j/width*p.stride:], width, columns)
		}
		return
	}
	for k := 0; k < b.rows; k += together {
		for j := 0; j < b.cols; j += width {
			dst, part := p.data[j/width*p.stride:], b.block(k, j, min(together, b.rows-k), min(width, b.cols-j))
			if p.rounded {
				w.bf16.pairRows(dst[k/2*width:], width, part.data, part.row, part.rows, part.cols)
			} else {
				w.copyBlock(dst[k*width:], width, part)
			}
		}
	}
}

// transposeBlock copies the transpose of a view whose rows are contiguous.
func (w *worker) transposeBlock(dst []float32, dstRow int, src view) {
	for i := 0; i < src.rows; i += transposeRows {
		i := max(0, min(i, src.rows-transposeRows)) // the last strip may overlap the one before
		strip, rows, done := dst[i:], src.data[i*src.row:], 0
		if i+transposeRows <= src.rows {
			done = src.cols &^ 3
			w.transpose(strip, dstRow, rows, src.row, done)
		}
		for j := done; j < src.cols; j++ {
			for n := range min(transposeRows, src.rows-i) {
				strip[j*dstRow+n] = rows[n*src.row+j]
			}
		}
	}
}

// copyBlock copies a view whose rows are contiguous.
func (w *worker) copyBlock(dst []float32, dstRow int, src view) {
	if src.cols%lineFloats == 0 {
		w.copyLines(dst, dstRow, src.data, src.row, src.rows, src.cols)
	} else {
		copyPortable(dst, dstRow, src.data, src.row, src.rows, src.cols)
	}
}

// multiply sets c = a·b + bias + addend on this thread, where the addend has c's strides. It
// takes as much of b as the shapes of c and a call for.
func (w *worker) multiply(c, a view, b panels, bias, addend []float32) {
	if b.rounded {
		w.multiplyRounded(c, a, b, bias, addend)
	} else {
		w.multiplyTiles(c, a, b, bias, addend, a)
	}
}

// multiplyTiles is multiply for an a in b's precision. It was made from source, whose next rows it fetches.
func (w *worker) multiplyTiles(c, a view, b panels, bias, addend []float32, source view) {
	t, width, whole, narrow := &w.args, w.tileWidth, w.tile, w.narrow
	if b.rounded {
		whole, narrow = w.bf16.tile, w.bf16.narrow
	}
	t.aRow, t.aStep, t.k = 4*a.row, 4*a.col, a.cols
	for i := 0; i < c.rows; i += tileRows {
		rows := min(tileRows, c.rows-i)
		t.a = &a.data[i*a.row]
		next := uintptr(unsafe.Pointer(&source.data[i*source.row])) + uintptr(4*tileRows*source.row)
		for j, panel := 0, 0; j < c.cols; j, panel = j+width, panel+1 {
			t.b, t.ahead = &b.data[panel*b.stride], next+uintptr(panel%tileRows*4*source.row)
			if narrow == nil || c.cols-j > width-lineFloats {
				w.runTile(whole, width, &c, i, j, rows, bias, addend)
				continue
			}
			for at := 0; j+at < c.cols; at += lineFloats { // few columns, as LoRA has
				t.b = &b.data[panel*b.stride+at]
				w.runTile(narrow, lineFloats, &c, i, j+at, rows, bias, addend)
			}
		}
	}
}

// runTile has a kernel of that width compute the tile at (i, j), whose operands are in w.args.
func (w *worker) runTile(inner func(*tile), width int, c *view, i, j, rows int, bias, addend []float32) {
	t, at := &w.args, i*c.row+j
	if t.rows = rows; j+width > c.cols {
		w.runEdge(inner, c.block(i, j, rows, c.cols-j), from(bias, j), from(addend, at))
		return
	}
	t.c, t.cRow, t.bias, t.addend = &c.data[at], 4*c.row, &noBias[0], nil
	if bias != nil {
		t.bias = &bias[j]
	}
	if addend != nil {
		t.addend = &addend[at]
	}
	inner(t)
}

// runEdge computes a tile that is narrower than the kernel's, by way of a full one.
func (w *worker) runEdge(inner func(*tile), c view, bias, addend []float32) {
	t := &w.args
	t.c, t.cRow, t.bias, t.addend = &w.edge[0], 4*maxTileWidth, &noBias[0], nil
	inner(t)
	for i := range c.rows {
		sums := w.edge[i*maxTileWidth:][:c.cols]
		if bias != nil {
			w.axpby(sums, sums, bias, 1, 1)
		}
		if addend != nil {
			w.axpby(sums, sums, addend[i*c.row:], 1, 1)
		}
		copy(c.line(i), sums)
	}
}

// from slices an optional operand.
func from(x []float32, offset int) []float32 {
	if x == nil {
		return nil
	}
	return x[offset:]
}
