package cpu

// A product in bfloat16 is one in float32 of half the depth, whose elements are pairs: two neighbours
// along k, rounded and sharing 32 bits. So it has the same panels, blocks and threads.

// bf16Kernels are the inner loops of a processor that multiplies such pairs. Both roundings pad what
// they write with zeros, to whole pairs and whole cache lines.
type bf16Kernels struct {
	tile, narrow func(*tile)
	// pairRows makes one row of dst from two of src, and pairCols one column from two.
	pairRows, pairCols func(dst []float32, dstRow int, src []float32, srcRow, rows, cols int)

	// weigh is head.softmax for a row from room. Its scale includes log₂ e.
	weigh func(scores []float32, n int, scale float32) mass
	// differentiate is backward.differentiate for two rows.
	differentiate func(*rowPair)
}

// rowPair is two neighbouring rows of scores, and of their weights' gradient. The latter each become the
// pairs of their scores' gradient. The first row of scores becomes pairs of both rows' weights, and the
// second pairs of both rows' gradients.
type rowPair struct {
	scores, dWeights *float32
	stride, cols     int
	sees             [2]int
	shift, offset    [2]float32 // weight = 2^(scale·log₂ e·score + shift); dScore = weight·(scale·dWeight + offset)
	scale            float32
}

// rounds reports whether products with b are in bfloat16. That does not depend on the other operand,
// so a row has the same result in any batch. The heads' few columns would gain nothing.
func (p *precision) rounds(b view) bool { return p.BF16() && min(b.rows, b.cols) >= 8 }

func pairs(n int) int { return (n + 1) / 2 }

// roundRows returns the pairs of a view whose rows are contiguous, in scratch memory.
func (w *worker) roundRows(a view) view {
	stride := roundUp(pairs(a.cols), lineFloats) | lineFloats // an odd number of lines, to spread over the cache
	rounded := view{w.left.floats(a.rows * stride), a.rows, pairs(a.cols), stride, 1}
	w.bf16.pairCols(rounded.data, stride, a.data, a.row, a.rows, a.cols)
	return rounded
}

// multiplyRounded is multiply for panels that are rounded. It rounds a tile's worth of a at a time,
// while the tile before fetches it.
func (w *worker) multiplyRounded(c, a view, b panels, bias, addend []float32) {
	if a.col != 1 {
		for i := 0; i < c.rows; i += stripRows {
			rows, depth := min(stripRows, c.rows-i), pairs(a.cols)
			strip := view{w.left.floats(depth * stripRows), rows, depth, 1, stripRows}
			w.bf16.pairRows(strip.data, stripRows, a.data[i:], a.col, a.cols, rows)
			if part := c.block(i, 0, rows, c.cols); depth > dealtDepth && depth <= maxDepth {
				w.multiplyTransposed(part, strip, b, bias, from(addend, i*c.row))
			} else {
				w.multiplyTiles(part, strip, b, bias, from(addend, i*c.row), strip)
			}
		}
		return
	}
	for i := 0; i < c.rows; i += tileRows {
		rows := a.block(i, 0, min(tileRows, c.rows-i), a.cols)
		w.multiplyTiles(c.block(i, 0, rows.rows, c.cols), w.roundRows(rows), b, bias, from(addend, i*c.row), rows)
	}
}

// A strip of up to dealtDepth fits the first-level cache as it is.
const dealtDepth = 64
