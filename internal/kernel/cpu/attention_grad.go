package cpu

import (
	"math"

	"metatrain/internal/kernel"
)

// The backward pass has smaller chunks, since it holds more of each, and taller blocks, since their
// rows are the depth of two of its products.
const (
	gradChunk     = 256
	gradBlockRows = 16 * tileRows
)

// AttentionGrad implements kernel.Device. It computes the weights again instead of keeping them. A
// task owns the gradients of its keys and values, and adds to its queries' in turn.
func (d *Device) AttentionGrad(a kernel.Attention, dQKV, dOut kernel.Mat) {
	means, size := d.partialSums(len(a.LogSum)), a.HeadSize()
	defer d.sums.Put(means)
	d.spans(len(a.LogSum), rowsPerTask(size), func(w *worker, lo, hi int) {
		for i := lo; i < hi; i++ {
			(*means)[i] = w.dot(dOut.Buf[i*size:][:size], a.Out.Buf[i*size:])
		}
	})
	d.eachBlock(a, gradChunk, func(h *head) {
		if b := (backward{h, &dQKV, &dOut, *means}); h.chains {
			b.inChains()
		} else {
			b.inBlocks()
		}
	}, a.QKV, dOut, dQKV)
}

// backward is a task of AttentionGrad.
type backward struct {
	*head
	dQKV, dOut *kernel.Mat
	means      []float32 // of the weights' gradient under the weights; laid out like LogSum
}

func (h backward) inBlocks() {
	k, v := h.inTrunk(h.Keys())
	keys, keysT, valuesT := h.operand(slotKeys, k), h.operand(slotKeysT, k.t()), h.operand(slotValues, v.t())
	dKeys, dValues := h.room(slotDKeys, k.rows, h.size), h.room(slotDValues, k.rows, h.size)
	clear(dKeys.data)
	clear(dValues.data)
	accumulate := func(c, a, b view) { // c += aᵀ·b
		c.rows = a.cols
		h.multiplyTiles(h.padded(c), a.t(), h.operand(slotOperand, b), nil, c.data, c)
	}
	h.eachBlock(min(blockRows, ceilDiv(gradBlockRows, h.group)), func(rows kernel.Span, seen int) {
		queries, dy := h.gather(slotQueries, &h.QKV, rows), h.gather(slotDOut, h.dOut, rows)
		weights, dScores := h.times(slotScores, queries, keysT, seen), h.times(slotDScores, dy, valuesT, seen)
		weightsDown, dScoresDown := h.differentiateBlock(rows, weights, dScores)
		accumulate(dValues, weightsDown, dy)
		accumulate(dKeys, dScoresDown, queries)
		partial := h.weighted(dScores, keys)
		for row := rows.Lo; row < rows.Hi; row++ {
			if at := (row - rows.Lo) * h.group; h.visible[at] > 0 {
				h.addToQuery(row, partial.data[at*partial.row:], partial.row)
			}
		}
	})
	for row := h.tree.Start + h.keys.Lo; row < h.tree.Start+min(h.keys.Hi, h.tree.Unread); row++ {
		clear(h.heads(h.dQKV, row))
	}
	k, v = h.inTrunk(*h.dQKV, h.Out.Cols)
	h.copyBlock(k.data, k.row, dKeys)
	h.copyBlock(v.data, v.row, dValues)
}

// differentiateBlock turns dWeights into the scores' gradient, as an operand in the device's precision.
// It returns the weights and that gradient as operands of products that sum down their columns.
func (h backward) differentiateBlock(rows kernel.Span, scores, dWeights view) (weights, dScores view) {
	p, i := &h.pair, 0
	p.stride, p.cols, p.scale = scores.row, scores.cols, h.scoreScale
	for row := rows.Lo; row < rows.Hi; row++ {
		h.fetch(h.dQKV, row)
		h.fetch(&h.QKV, row-rows.Len())
		h.fetch(h.dOut, row-rows.Len())
		for at := h.at(row); at < h.at(row)+h.group; at, i = at+1, i+1 {
			if !h.BF16() {
				h.differentiate(at, scores.line(i), dWeights.line(i), h.visible[i])
				continue
			}
			if i%2 == 0 {
				p.scores, p.dWeights, p.sees[1] = &scores.data[i*scores.row], &dWeights.data[i*dWeights.row], 0
			}
			p.sees[i%2], p.shift[i%2], p.offset[i%2] = h.visible[i], -math.Log2E*h.LogSum[at], -h.scoreScale*h.means[at]
			if i%2 == 1 || i == scores.rows-1 {
				h.bf16.differentiate(p)
			}
		}
	}
	if !h.BF16() {
		return scores, dWeights
	}
	weights = view{scores.data, pairs(scores.rows), scores.cols, 2 * scores.row, 1}
	dScores = weights
	dScores.data = scores.data[scores.row:]
	return weights, dScores
}

func (h backward) inChains() {
	keys, values := h.keysAndValues(h.Keys())
	dKeys, dValues := h.keysAndValues(*h.dQKV, h.Out.Cols)
	partial := h.scratch(slotPartial, h.group*h.size)
	for row := h.queries.Lo; row < h.queries.Hi; row++ {
		h.chain = h.Forest.Chain(h.chain[:0], h.tree, row)
		clear(partial)
		clear(dKeys.line(row)) // no earlier row has seen this one
		clear(dValues.line(row))
		for i := range h.group {
			query, dy := h.heads(&h.QKV, row)[i*h.size:][:h.size], h.heads(h.dOut, row)[i*h.size:][:h.size]
			weights, dScores := h.chainScores(slotScores, query, keys), h.chainScores(slotDScores, dy, values)
			h.differentiate(h.at(row)+i, weights, dScores, len(weights))
			h.addChain(partial[i*h.size:][:h.size], dScores, keys)
			for k, seen := range h.chain {
				h.axpby(dKeys.line(seen), dKeys.line(seen), query, 1, dScores[k])
				h.axpby(dValues.line(seen), dValues.line(seen), dy, 1, weights[k])
			}
		}
		h.addToQuery(row, partial, h.size)
	}
}

// differentiate turns the first n scores of the head that has that place in LogSum into weights, and
// the weights' gradient into the scores'. The rest of both become zeros.
func (h backward) differentiate(at int, scores, dWeights []float32, n int) {
	h.weigh(scores, n, -h.LogSum[at])
	whole := dWeights[:roundUp(n, lineFloats)]
	h.product(whole, scores[:len(whole)], whole, h.scoreScale, -h.scoreScale*h.means[at])
	clear(dWeights[n:])
}

func (h backward) addToQuery(row int, partial []float32, stride int) {
	dQueries := h.heads(h.dQKV, row)
	h.inTurn(row, func(first, _ bool) {
		for i := range h.group {
			if dQuery := dQueries[i*h.size:][:h.size]; first {
				copy(dQuery, partial[i*stride:])
			} else {
				h.axpby(dQuery, dQuery, partial[i*stride:], 1, 1)
			}
		}
	})
}
