package cpu

import (
	"math"

	"metatrain/internal/kernel"
)

// queryBlock is the number of queries whose scores exist at once.
const queryBlock = 8 * tileRows

// Scratch slots of an attention task.
const (
	slotKeysT = iota
	slotValues
	slotKeys
	slotScores
	slotDScores
	slotBlock
	slotChain
	slotPast
)

// The parts of a row of QKV.
const (
	partQuery = iota
	partKey
	partValue
)

// head is one task: one head of one tree. Queries meet the trunk in matrix products, a block at a
// time, and the few rows of their own branch one by one.
type head struct {
	kernel.Attention
	*worker
	tree       kernel.Tree
	past       []kernel.Past
	index      int
	first      int // the first row that is a query
	size       int
	scoreScale float32
}

func (d *Device) eachHead(a kernel.Attention, run func(*head)) {
	scale := inverseRoot(float32(a.HeadSize()))
	d.each(len(a.Forest.Trees)*a.Heads.KeyValue, func(w *worker, task int) {
		tree, group := task/a.Heads.KeyValue, a.Heads.Group()
		for i := range group {
			run(&head{a, w, a.Forest.Trees[tree], a.PastOf(tree), task%a.Heads.KeyValue*group + i, a.First(), a.HeadSize(), scale})
		}
	})
}

// columns views this head's share of one part of m, for n rows starting at lo.
func (h *head) columns(m *kernel.Mat, part, lo, n int) view {
	m, col := h.locate(m, part)
	return viewOf(*m).block(lo, col, n, h.size)
}

func (h *head) locate(m *kernel.Mat, part int) (*kernel.Mat, int) {
	if part == partQuery {
		return m, h.index * h.size
	}
	col := ((part-partKey)*h.Heads.KeyValue + h.index/h.Heads.Group()) * h.size
	if h.Cache.Rows > 0 {
		return &h.Cache, col
	}
	return m, h.Out.Cols + col
}

// seen returns one part of the past's rows and the trunk's, end to end.
func (h *head) seen(part int) view {
	trunk, all := h.trunk(&h.QKV, part), h.scratch(slotPast, (h.pastRows()+h.tree.Branches-h.tree.Start)*h.size)[:0]
	for _, p := range h.past {
		for i := range p.Rows {
			all = append(all, p.Buf[((2*i+part-partKey)*h.Heads.KeyValue+h.index/h.Heads.Group())*h.size:][:h.size]...)
		}
	}
	for i := range trunk.rows {
		all = append(all, trunk.line(i)...)
	}
	return view{all, len(all) / h.size, h.size, h.size, 1}
}

func (h *head) pastRows() (n int) {
	for _, p := range h.past {
		n += p.Rows
	}
	return n
}

func (h *head) trunk(m *kernel.Mat, part int) view {
	return h.columns(m, part, h.tree.Start, h.tree.Branches-h.tree.Start)
}

func (h *head) vector(m *kernel.Mat, row, part int) []float32 {
	m, col := h.locate(m, part)
	return m.Buf[row*m.Cols+col:][:h.size]
}

// eachBlock calls run for blocks of n queries starting at lo, which see at most seen trunk rows.
func (h *head) eachBlock(run func(lo, n, seen int)) {
	for lo := max(h.tree.Start, h.first); lo < h.tree.End; lo += queryBlock {
		n, seen := min(queryBlock, h.tree.End-lo), int32(0)
		for _, sees := range h.Forest.Sees[lo : lo+n] {
			seen = max(seen, sees)
		}
		run(lo, n, h.pastRows()+int(seen))
	}
}

// scores returns the first seen columns of a·b, in a scratch slot.
func (h *head) scores(slot int, a view, b panels, seen int) view {
	padded := roundUp(seen, h.tileWidth)
	stride := padded + lineFloats // rows a power of two apart would compete for cache sets
	s := view{h.scratch(slot, a.rows*stride), a.rows, padded, stride, 1}
	h.multiply(s, a, b, nil, nil)
	s.cols = seen
	return s
}

// visible returns the first n of a row of scores, padded with negligible ones to whole vectors, since a vector
// loop is slow on its remainder. The rows that scores returns have room for that.
func visible(scores []float32, n int) []float32 {
	scores = scores[:roundUp(n, lineFloats)]
	for i := n; i < len(scores); i++ {
		scores[i] = -math.MaxFloat32
	}
	return scores
}

// branchScores sets h.chain to the branch rows that a row sees, and returns its scores for them.
func (h *head) branchScores(row int) []float32 {
	h.chain = h.Forest.Chain(h.chain[:0], h.tree, row)
	scores := h.scratch(slotChain, len(h.chain))
	for k, j := range h.chain {
		scores[k] = h.dot(h.vector(&h.QKV, row-h.first, partQuery), h.vector(&h.QKV, j, partKey))
	}
	return scores
}

func (h *head) axpy(y []float32, a float32, x []float32) { h.axpby(y, x, y, a, 1) }

// Attention implements kernel.Device.
func (d *Device) Attention(a kernel.Attention) { d.eachHead(a, (*head).forward) }

func (h *head) forward() {
	keysT := h.packScratch(slotKeysT, h.seen(partKey).t())
	values := h.packScratch(slotValues, h.seen(partValue))
	h.eachBlock(func(lo, n, seen int) {
		weights := h.scores(slotScores, h.columns(&h.QKV, partQuery, lo-h.first, n), keysT, seen)
		out := h.columns(&h.Out, 0, lo-h.first, n)
		var sums [queryBlock]float32
		for i := range n {
			sums[i] = h.weigh(lo+i, weights.line(i), out.line(i))
		}
		if seen > 0 {
			h.multiply(out, weights, values, nil, out.data)
		}
		for i := range n {
			h.scale(out.line(i), out.line(i), 1/sums[i])
		}
	})
}

// weigh turns a row's trunk scores into unnormalised weights, sets out to its branch's share of
// the result, and returns the sum of all its weights.
func (h *head) weigh(row int, scores, out []float32) float32 {
	sees := h.pastRows() + int(h.Forest.Sees[row])
	trunk, branch := visible(scores, sees), h.branchScores(row)
	clear(out)
	top := h.largest(trunk)
	for _, score := range branch {
		top = max(top, score)
	}
	top *= h.scoreScale
	sum := h.exp(trunk, trunk, h.scoreScale, -top)
	clear(scores[sees:])
	if len(branch) > 0 {
		sum += h.exp(branch, branch, h.scoreScale, -top)
	}
	for k, j := range h.chain {
		h.axpy(out, branch[k], h.vector(&h.QKV, j, partValue))
	}
	h.LogSum[(row-h.first)*h.Heads.Query+h.index] = top + ln(sum)
	return sum
}

// AttentionGrad implements kernel.Device. It computes the weights again instead of keeping them.
func (d *Device) AttentionGrad(a kernel.Attention, dQKV, dOut kernel.Mat) {
	d.eachHead(a, func(h *head) { h.backward(&dQKV, &dOut) })
}

func (h *head) backward(dQKV, dOut *kernel.Mat) {
	for row := h.tree.Start; row < h.tree.End; row++ {
		for part := range 3 {
			if part == partQuery || h.index%h.Heads.Group() == 0 {
				clear(h.vector(dQKV, row, part))
			}
		}
	}
	keys := h.packScratch(slotKeys, h.trunk(&h.QKV, partKey))
	keysT := h.packScratch(slotKeysT, h.trunk(&h.QKV, partKey).t())
	valuesT := h.packScratch(slotValues, h.trunk(&h.QKV, partValue).t())
	accumulate := func(c, a view, b panels) { h.multiply(c, a, b, nil, c.data) }
	h.eachBlock(func(lo, n, seen int) {
		queries, dy := h.columns(&h.QKV, partQuery, lo, n), h.columns(dOut, 0, lo, n)
		weights, dScores := h.scores(slotScores, queries, keysT, seen), h.scores(slotDScores, dy, valuesT, seen)
		for i := range n {
			h.differentiate(lo+i, weights.line(i), dScores.line(i), dy.line(i), dQKV)
		}
		accumulate(h.columns(dQKV, partQuery, lo, n), dScores, keys)
		accumulate(h.columns(dQKV, partKey, h.tree.Start, seen), dScores.t(), h.packScratch(slotBlock, queries))
		accumulate(h.columns(dQKV, partValue, h.tree.Start, seen), weights.t(), h.packScratch(slotBlock, dy))
	})
}

// differentiate turns a row's trunk scores into weights and the weights' gradient into the
// scores', and adds its branch's share to dQKV.
func (h *head) differentiate(row int, scores, dWeights, dy []float32, dQKV *kernel.Mat) {
	sees, logSum := int(h.Forest.Sees[row]), h.LogSum[row*h.Heads.Query+h.index]
	mean := h.dot(dy, h.vector(&h.Out, row, 0))
	trunk := visible(scores, sees)
	h.exp(trunk, trunk, h.scoreScale, -logSum)
	h.product(dWeights[:len(trunk)], trunk, dWeights[:len(trunk)], h.scoreScale, -h.scoreScale*mean)
	clear(scores[sees:])
	clear(dWeights[sees:])
	if row < h.tree.Branches {
		return
	}
	branch := h.branchScores(row)
	h.exp(branch, branch, h.scoreScale, -logSum)
	for k, j := range h.chain {
		dScore := h.scoreScale * branch[k] * (h.dot(dy, h.vector(&h.QKV, j, partValue)) - mean)
		h.axpy(h.vector(dQKV, row, partQuery), dScore, h.vector(&h.QKV, j, partKey))
		h.axpy(h.vector(dQKV, j, partKey), dScore, h.vector(&h.QKV, row, partQuery))
		h.axpy(h.vector(dQKV, j, partValue), branch[k], dy)
	}
}
