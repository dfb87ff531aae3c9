package cpu

import "metatrain/internal/kernel"

// The backward pass has smaller chunks, since it holds more of each, and taller blocks, since their
// rows are the depth of two of its products.
var (
	gradChunk     = 256
	gradBlockRows = 16 * tileRows
)

// AttentionGrad implements kernel.Device. It computes the weights again instead of keeping them. A
// task owns the gradients of its keys and values, and adds to its queries' in turn.
func (d *Device) AttentionGrad(a kernel.Attention, dQKV, dOut kernel.Mat) {
	d.eachMeeting(a, gradChunk, func(h *head) {
		if h.chains {
			h.backwardInChains(&dQKV, &dOut)
		} else {
			h.backward(&dQKV, &dOut)
		}
	})
}

func (h *head) backward(dQKV, dOut *kernel.Mat) {
	k, v := h.inTrunk(h.Keys())
	keys, keysT, valuesT := h.operand(slotKeys, k), h.operand(slotKeysT, k.t()), h.operand(slotValues, v.t())
	dKeys, dValues := h.room(slotDKeys, k.rows, h.size), h.room(slotDValues, k.rows, h.size)
	clear(dKeys.data)
	clear(dValues.data)
	accumulate := func(c, a, b view) { // c += aᵀ·b
		c.rows = a.cols
		h.multiply(h.padded(c), a.t(), h.operand(slotOperand, b), nil, c.data)
	}
	h.eachBlock(min(blockRows, ceilDiv(gradBlockRows, h.group)), func(rows kernel.Span, seen int) {
		queries, dy := h.gather(slotQueries, &h.QKV, rows), h.gather(slotDOut, dOut, rows)
		weights, dScores := h.times(slotScores, queries, keysT, seen), h.times(slotDScores, dy, valuesT, seen)
		for i := range weights.rows {
			row := rows.Lo + i/h.group
			h.differentiate(row, i%h.group, weights.line(i), dScores.line(i), h.sees(row), dOut)
		}
		accumulate(dValues, weights, dy)
		accumulate(dKeys, dScores, queries)
		partial := h.times(slotPartial, dScores, keys, h.size)
		for row := rows.Lo; row < rows.Hi; row++ {
			if h.sees(row) > 0 {
				h.addToQuery(row, partial.block((row-rows.Lo)*h.group, 0, h.group, h.size), dQKV)
			}
		}
	})
	k, v = h.inTrunk(*dQKV, h.Out.Cols)
	h.copyBlock(k.data, k.row, dKeys)
	h.copyBlock(v.data, v.row, dValues)
}

func (h *head) backwardInChains(dQKV, dOut *kernel.Mat) {
	keys, values := h.keysAndValues(h.Keys())
	dKeys, dValues := h.keysAndValues(*dQKV, h.Out.Cols)
	partial, kernels := view{h.scratch(slotPartial, h.group*h.size), h.group, h.size, h.size, 1}, h.rowKernels(h.size)
	for row := h.queries.Lo; row < h.queries.Hi; row++ {
		h.chain = h.Forest.Chain(h.chain[:0], h.tree, row)
		clear(partial.data)
		clear(dKeys.line(row)) // no earlier row has seen this one
		clear(dValues.line(row))
		for i := range h.group {
			query, dy := h.heads(&h.QKV, row)[i*h.size:][:h.size], h.heads(dOut, row)[i*h.size:][:h.size]
			weights, dScores := h.chainScores(slotScores, query, keys), h.chainScores(slotDScores, dy, values)
			h.differentiate(row, i, weights, dScores, len(weights), dOut)
			kernels.sumRows(dScores, partial.line(i), keys.data, h.chain, keys.row)
			kernels.addToRows(dScores, query, dKeys.data, h.chain, dKeys.row)
			kernels.addToRows(weights, dy, dValues.data, h.chain, dValues.row)
		}
		h.addToQuery(row, partial, dQKV)
	}
}

// differentiate turns the first n scores of a query's i-th head into weights, and the weights'
// gradient into the scores'. The rest of both become zeros.
func (h *head) differentiate(row, i int, scores, dWeights []float32, n int, dOut *kernel.Mat) {
	mean := h.dot(h.heads(dOut, row)[i*h.size:][:h.size], h.heads(&h.Out, row)[i*h.size:])
	h.weigh(scores, n, -h.LogSum[row*h.Heads.Query+h.index*h.group+i])
	whole := dWeights[:roundUp(n, lineFloats)]
	h.product(whole, scores[:len(whole)], whole, h.scoreScale, -h.scoreScale*mean)
	clear(dWeights[n:])
}

func (h *head) addToQuery(row int, partial view, dQKV *kernel.Mat) {
	merged, first, _ := h.await(row)
	for i := range h.group {
		if dQuery := h.heads(dQKV, row)[i*h.size:][:h.size]; first {
			copy(dQuery, partial.line(i))
		} else {
			h.axpby(dQuery, dQuery, partial.line(i), 1, 1)
		}
	}
	merged.Add(1)
}
