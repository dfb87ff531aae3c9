package cpu

import (
	"slices"

	"metatrain/internal/kernel"
)

// longestShort is the most rows of a text whose scores are worth holding whole.
const longestShort = 128

// attendShort computes the short trees whose rows all see each other, as a sentence encoder's do, and
// returns a forest of the others. There a head is so little work that the calls would outweigh it.
func (d *Device) attendShort(a kernel.Attention) *kernel.Forest {
	var short []kernel.Tree
	rest := &kernel.Forest{Sees: a.Forest.Sees, Prev: a.Forest.Prev}
	for _, t := range a.Forest.Trees {
		if n := t.End - t.Start; t.Branches == t.End && 1 < n && n <= longestShort && t.Unread < n && int(slices.Min(rest.Sees[t.Start:t.End])) == n {
			short = append(short, t)
		} else {
			rest.Trees = append(rest.Trees, t)
		}
	}
	heads := a.Heads.Query
	parts := min(heads, ceilDiv(len(d.workers), max(1, len(short))))
	d.eachApart(len(short)*parts, func(w *worker, task int) {
		w.attendAcross(&a, short[task/parts], kernel.Span{Lo: task % parts * heads / parts, Hi: (task%parts + 1) * heads / parts})
	})
	return rest
}

// attendAcross has a row of scores for each key, and a column for each query of each head. So every
// softmax runs down a column, and one vector loop serves them all.
func (w *worker) attendAcross(a *kernel.Attention, t kernel.Tree, heads kernel.Span) {
	size, keys, first := a.HeadSize(), t.End-t.Start, t.Start+t.Unread
	qkv, queries := viewOf(a.QKV), t.End-first
	lanes := roundUp(queries, min(lineFloats, w.tileWidth))
	scores := w.room(slotScores, keys+2, heads.Len()*lanes)
	for i := range heads.Len() {
		q := qkv.block(first, (heads.Lo+i)*size, queries, size)
		k := qkv.block(t.Start, a.Out.Cols+(heads.Lo+i)/a.Heads.Group()*size, keys, size)
		w.multiplyTiles(scores.block(0, i*lanes, keys, lanes), k, w.packScratch(slotQueries, q.t(), false), nil, nil, k)
	}
	tops, sums := scores.line(keys), scores.line(keys+1)
	copy(tops, scores.line(0))
	clear(sums)
	for key := range keys {
		w.larger(tops, tops, scores.line(key))
	}
	for key := range keys {
		row := scores.line(key)
		w.axpby(row, row, tops, 1, -1)
		w.exp(row, row, inverseRoot(float32(size)), 0)
		w.axpby(sums, sums, row, 1, 1)
	}
	for i, sum := range sums {
		sums[i] = 1 / sum
	}
	for key := range keys {
		w.product(scores.line(key), scores.line(key), sums, 1, 0)
	}
	for i := range heads.Len() {
		v := qkv.block(t.Start, a.Out.Cols+(a.Heads.KeyValue+(heads.Lo+i)/a.Heads.Group())*size, keys, size)
		weights := scores.block(0, i*lanes, keys, queries).t()
		w.multiplyTiles(viewOf(a.Out).block(first, (heads.Lo+i)*size, queries, size), weights, w.packScratch(slotValues, v, false), nil, nil, weights)
	}
}
