package cpu

import (
	"math"

	"metatrain/internal/kernel"
)

// Attention goes through the keys a chunk at a time, as FlashAttention does (Dao et al., 2022), and
// through the queries in blocks of about blockRows heads. Only the chunk affects rounding.
const (
	keyChunk  = 512
	blockRows = 8 * tileRows
)

// Scratch slots of an attention task, after those of the products.
const (
	slotKeysT = 3 + iota
	slotValues
	slotKeys
	slotQueries
	slotScores
	slotPartial
	slotOperand
	slotDScores
	slotDOut
	slotDKeys
	slotDValues
	scratchSlots
)

// mass is the denominator of a softmax, sum·2^exponent. The exponent is a whole number, so two masses
// add without an exponential.
type mass struct{ sum, exponent float32 }

// share returns m in units of 2^exponent, which is no less than its own, and the factor for that.
func (m mass) share(exponent float32) (sum, factor float32) {
	factor = math.Float32frombits(uint32(127+max(int64(m.exponent-exponent), -60)) << 23)
	return m.sum * factor, factor
}

// chunkFloats returns the size of a chunk of one head of a Past: its keys, then its values.
func (w *worker) chunkFloats(keys, size int) (ofKeys, all int) {
	ofKeys = w.packedSize(size, keys, w.BF16())
	return ofKeys, ofKeys + w.packedSize(keys, size, w.BF16())
}

// chunkOf returns where a chunk of one head lies in a Past.
func (w *worker) chunkOf(past *kernel.Past, heads, head, size int, rows kernel.Span) (keysT, values panels) {
	_, whole := w.chunkFloats(keyChunk, size)
	ofKeys, _ := w.chunkFloats(rows.Len(), size)
	data := past.Buf[head*(len(past.Buf)/heads)+rows.Lo/keyChunk*whole:]
	return w.panelsOf(data, size, w.BF16()), w.panelsOf(data[ofKeys:], rows.Len(), w.BF16())
}

// Seal implements kernel.Device. A past holds each head's chunks as right operands.
func (d *Device) Seal(keysValues kernel.Mat, heads int) kernel.Past {
	n, size := keysValues.Rows, keysValues.Cols/2/heads
	_, whole := d.workers[0].chunkFloats(keyChunk, size)
	_, rest := d.workers[0].chunkFloats(n%keyChunk, size)
	past := kernel.Past{Rows: n, Buf: allocate(heads * (n/keyChunk*whole + rest))}
	d.each(ceilDiv(n, keyChunk)*heads, func(w *worker, task int) {
		head, lo := task%heads, task/heads*keyChunk
		rows := kernel.Span{Lo: lo, Hi: min(lo+keyChunk, n)}
		keysT, values := w.chunkOf(&past, heads, head, size, rows)
		w.pack(keysT, viewOf(keysValues).block(lo, head*size, rows.Len(), size).t())
		w.pack(values, viewOf(keysValues).block(lo, (heads+head)*size, rows.Len(), size))
	})
	return past
}

// Attention implements kernel.Device.
func (d *Device) Attention(a kernel.Attention) {
	if a.Answers && a.Past == nil && a.Cache.Rows == 0 {
		a.Forest = d.attendShort(a)
	}
	d.eachBlock(a, keyChunk, (*head).forward, a.QKV, a.Out)
}

func (h *head) forward() {
	var keysT, values panels
	switch {
	case h.chains:
		h.forwardInChains()
		return
	case h.past != nil:
		keysT, values = h.chunkOf(h.past, h.Heads.KeyValue, h.index, h.size, h.keys)
	default:
		k, v := h.inTrunk(h.Keys())
		keysT, values = h.operand(slotKeysT, k.t()), h.operand(slotValues, v)
	}
	h.eachBlock(ceilDiv(blockRows, h.group), func(rows kernel.Span, seen int) {
		scores := h.times(slotScores, h.gather(slotQueries, &h.QKV, rows), keysT, seen)
		h.found = h.found[:0]
		for row := rows.Lo; row < rows.Hi; row++ {
			h.fetch(&h.Out, row)
			h.fetch(&h.QKV, row-rows.Len())
			for range h.group {
				h.found = append(h.found, h.softmax(scores.line(len(h.found)), h.visible[len(h.found)], values.rounded))
			}
		}
		partial := h.weighted(scores, values)
		for row := rows.Lo; row < rows.Hi; row++ {
			if at := (row - rows.Lo) * h.group; h.visible[at] > 0 {
				h.merge(row, partial.data[at*partial.row:], partial.row, h.found[at:])
			}
		}
	})
}

// softmax turns the first n of a row of scores into weights, which it may round into pairs.
func (h *head) softmax(scores []float32, n int, rounded bool) mass {
	if rounded {
		return h.bf16.weigh(scores, n, h.scoreScale*math.Log2E)
	}
	exponent := float32(math.Ceil(float64(h.largest(visible(scores, n)) * h.scoreScale * math.Log2E)))
	return mass{h.weigh(scores, n, -math.Ln2*exponent), exponent}
}

// weighted returns a·b for an a that is in b's precision already, and a b as wide as a head.
func (h *head) weighted(a view, b panels) view {
	if b.rounded {
		a.cols = pairs(a.cols)
	}
	c := h.room(slotPartial, a.rows, h.size)
	h.multiplyTiles(h.padded(c), a, b, nil, nil, a)
	return c
}

func (h *head) forwardInChains() {
	keys, values := h.keysAndValues(h.Keys())
	partial := view{h.scratch(slotPartial, h.group*h.size), h.group, h.size, h.size, 1}
	h.found = zeroed(h.found, h.group)
	for row := h.queries.Lo; row < h.queries.Hi; row++ {
		h.chain = h.Forest.Chain(h.chain[:0], h.tree, row)
		if row == h.queries.Lo && h.Answers { // since the last step, the weights have pushed these out of the cache
			for _, seen := range h.chain {
				h.prefetch(keys.line(seen))
				h.prefetch(values.line(seen))
			}
		}
		clear(partial.data)
		for i := range h.group {
			weights := h.chainScores(slotScores, h.heads(&h.QKV, row)[i*h.size:], keys)
			h.found[i] = h.softmax(weights, len(weights), false)
			h.addChain(partial.line(i), weights, values)
		}
		h.merge(row, partial.data, partial.row, h.found)
	}
}

// operand packs b into a scratch slot, in the device's precision.
func (h *head) operand(slot int, b view) panels { return h.packScratch(slot, b, h.BF16()) }

// gather copies the group's heads of some queries into the rows of a matrix.
func (h *head) gather(slot int, m *kernel.Mat, rows kernel.Span) view {
	width := h.group * h.size
	dst := h.scratch(slot, rows.Len()*width)
	h.copyBlock(dst, width, viewOf(*m).block(rows.Lo-h.first, h.index*width, rows.Len(), width))
	return view{dst, rows.Len() * h.group, h.size, h.size, 1}
}

// room returns a scratch matrix that has room for whole tiles, whole vectors and whole pairs of rows.
func (w *worker) room(slot, rows, cols int) view {
	stride := w.padded(view{cols: cols}).cols + lineFloats // rows a power of two apart would compete for cache sets
	return view{w.scratch(slot, roundUp(rows, 2)*stride), rows, cols, stride, 1}
}

// padded widens a matrix from room to whole tiles.
func (w *worker) padded(m view) view {
	m.cols = (m.cols + w.tileWidth - 1) &^ (w.tileWidth - 1) // a division here would show
	return m
}

// times returns the first columns of a·b, in a scratch slot.
func (h *head) times(slot int, a view, b panels, cols int) view {
	c := h.room(slot, a.rows, cols)
	h.multiply(h.padded(c), a, b, nil, nil)
	return c
}

// chainScores returns the products of a head with the rows of table that are in h.chain.
func (h *head) chainScores(slot int, x []float32, table view) []float32 {
	scores := h.room(slot, 1, len(h.chain)).line(0)
	for k, row := range h.chain {
		scores[k] = h.dot(x[:h.size], table.line(row))
	}
	return scores
}

// addChain adds those rows to dst, each times its weight.
func (h *head) addChain(dst, weights []float32, table view) {
	for k, row := range h.chain {
		h.axpby(dst, dst, table.line(row), 1, weights[k])
	}
}

// visible returns the first n of a row from room, padded with negligible scores to whole vectors,
// since a vector loop is slow on its remainder.
func visible(scores []float32, n int) []float32 {
	scores = scores[:roundUp(n, lineFloats)]
	for i := n; i < len(scores); i++ {
		scores[i] = -math.MaxFloat32
	}
	return scores
}

// weigh replaces the first n scores with their exponentials, after a shift, and the rest with zeros.
// It returns their sum.
func (h *head) weigh(scores []float32, n int, shift float32) float32 {
	seen := visible(scores, n)
	sum := h.exp(seen, seen, h.scoreScale, shift)
	clear(scores[n:])
	return sum
}

// merge takes a chunk's weighted values, and their masses, into a query's result.
func (h *head) merge(row int, partial []float32, stride int, found []mass) {
	query, outs := row-h.first, h.heads(&h.Out, row)
	masses := h.masses[(h.index*h.QKV.Rows+query)*h.group:][:h.group]
	h.inTurn(row, func(first, last bool) {
		for i, old := range masses {
			out, total := outs[i*h.size:][:h.size], found[i]
			if first {
				h.scale(out, partial[i*stride:], 1/total.sum)
			} else {
				if old.exponent > total.exponent {
					total.exponent = old.exponent
				}
				before, _ := old.share(total.exponent)
				added, factor := found[i].share(total.exponent)
				total.sum = before + added
				h.axpby(out, out, partial[i*stride:], before/total.sum, factor/total.sum)
			}
			if masses[i] = total; last && !h.Answers {
				h.LogSum[h.at(row)+i] = math.Ln2*total.exponent + ln(total.sum)
			}
		}
	})
}
