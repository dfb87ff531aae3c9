package cpu

import (
	"slices"

	"metatrain/internal/kernel"
)

// scoreBlock is some neighbouring queries and one chunk of the keys that they see. Each query goes
// through its past, its trunk and its chain in chunks that do not depend on the other queries, and
// adds up the results in that order. So any number of threads, in any batch, give the same bits.
type scoreBlock struct {
	tree    kernel.Tree
	queries kernel.Span  // rows of the forest
	past    *kernel.Past // the keys are this past's, or else the trunk's,
	chains  bool         // or each query's own chain
	keys    kernel.Span  // counted from the start of the past or the trunk
	turn    int          // the chunks that come before
}

// plan is one call of attention: a task for each block and each head of keys.
type plan struct {
	kernel.Attention
	first, size, group int
	scoreScale         float32

	blocks []scoreBlock
	chunks []int  // for each query, how many it sees
	merged []turn // [key head, query]: how many of those have been added
	masses []mass // [key head, query, head of the group]
}

// shortBlock is how many queries' rows fit the second-level cache, with their gradients.
const shortBlock = 64

// eachBlock plans a call with that many keys to a chunk, and runs it. The matrices are those that the
// tasks go through, with a row for each query.
func (d *Device) eachBlock(a kernel.Attention, chunk int, run func(*head), matrices ...kernel.Mat) {
	if len(a.Forest.Trees) == 0 {
		return
	}
	p, ok := d.plans.Get().(*plan)
	if !ok {
		p = new(plan)
	}
	p.Attention, p.first, p.size, p.group = a, a.First(), a.HeadSize(), a.Heads.Group()
	p.scoreScale = inverseRoot(float32(p.size))
	p.chunks, p.merged = zeroed(p.chunks, a.QKV.Rows), zeroed(p.merged, a.QKV.Rows*a.Heads.KeyValue)
	p.masses = zeroed(p.masses, len(a.LogSum))
	p.cut(chunk)
	if n, heads := len(p.blocks), a.Heads.KeyValue; n < 4*len(d.workers) || a.QKV.Rows > n*shortBlock || a.Past != nil {
		d.each(n*heads, func(w *worker, task int) { run(&head{p, w, &p.blocks[task/heads], task % heads}) })
	} else {
		// In many short texts the time goes into fetching each head's scattered lines. So a task takes
		// all the heads, and fetches their rows in one stream.
		d.each(n, func(w *worker, task int) {
			h := &head{p, w, &p.blocks[task], 0}
			for _, m := range matrices {
				lo := max(h.queries.Lo-h.tree.Unread, p.first)
				w.prefetch(m.Buf[(lo-p.first)*m.Cols:][:min(h.queries.Hi-lo, shortBlock)*m.Cols])
			}
			for ; h.index < heads; h.index++ {
				run(h)
			}
		})
	}
	p.Attention, p.blocks = kernel.Attention{}, zeroed(p.blocks, len(p.blocks))[:0] // so that the pool keeps no past alive
	d.plans.Put(p)
}

func zeroed[T any](room []T, n int) []T {
	room = slices.Grow(room[:0], n)[:n]
	clear(room)
	return room
}

// cut lists the blocks, each after those that it must follow. Neighbouring trees share a block
// for as long as their pasts are the same, which makes one product of it.
func (p *plan) cut(chunk int) {
	var shared []int // the last tree's blocks over its past
	for n, tree := range p.Forest.Trees {
		m := scoreBlock{tree: tree, queries: kernel.Span{Lo: max(tree.Start+tree.Unread, p.first), Hi: tree.End}}
		if m.queries.Len() <= 0 {
			continue
		}
		for i, past := range p.PastOf(n) {
			for lo := 0; lo < past.Rows; lo, m.turn = lo+chunk, m.turn+1 {
				m.past, m.keys = &p.Past[n][i], kernel.Span{Lo: lo, Hi: min(lo+chunk, past.Rows)}
				if m.turn >= len(shared) || !p.blocks[shared[m.turn]].join(m) {
					shared, p.blocks = append(shared[:m.turn], len(p.blocks)), append(p.blocks, m)
				}
			}
		}
		m.past, shared = nil, shared[:m.turn]
		for row := m.queries.Lo; row < m.queries.Hi; row++ {
			p.chunks[row-p.first] = m.turn + ceilDiv(int(p.Forest.Sees[row]), chunk)
			if row >= tree.Branches {
				p.chunks[row-p.first]++
			}
		}
		for lo, trunk := 0, tree.Branches-tree.Start; lo < trunk; lo, m.turn = lo+chunk, m.turn+1 {
			m.keys = kernel.Span{Lo: lo, Hi: min(lo+chunk, trunk)}
			p.blocks = append(p.blocks, m)
		}
		if m.chains, m.queries.Lo = true, max(m.queries.Lo, tree.Branches); m.queries.Len() > 0 {
			p.blocks = append(p.blocks, m)
		}
	}
}

// join takes in the queries of a block over a past, if they come next and meet the same keys.
func (m *scoreBlock) join(next scoreBlock) bool {
	if m.queries.Hi != next.queries.Lo || m.keys != next.keys || &m.past.Buf[0] != &next.past.Buf[0] {
		return false
	}
	m.queries.Hi = next.queries.Hi
	return true
}

// head is one task: a block, for one head of keys and its group of query heads. A row of its
// products is one of those heads of one query.
type head struct {
	*plan
	*worker
	*scoreBlock
	index int
}

// eachBlock calls run for the queries, that many at a time, with the most keys that any of them sees,
// and sets h.visible. It starts with the last, which in a trunk are the ones that every chunk meets.
func (h *head) eachBlock(size int, run func(rows kernel.Span, seen int)) {
	for hi := h.queries.Hi; hi > h.queries.Lo; hi -= size {
		rows, seen := kernel.Span{Lo: max(hi-size, h.queries.Lo), Hi: hi}, 0
		h.visible = h.visible[:0]
		for row := rows.Lo; row < rows.Hi; row++ {
			sees := h.keys.Len()
			if h.past == nil {
				sees = max(0, min(int(h.Forest.Sees[row]), h.keys.Hi)-h.keys.Lo)
			}
			for range h.group {
				h.visible = append(h.visible, sees)
			}
			seen = max(seen, sees)
		}
		if seen > 0 {
			run(rows, seen)
		}
	}
}

// fetch starts to bring a query's heads into the cache, if it is in the block. They lie too far
// apart for the processor to guess.
func (h *head) fetch(m *kernel.Mat, row int) {
	if row >= h.queries.Lo {
		h.prefetch(h.heads(m, row))
	}
}

// inTurn calls add once a query's earlier chunks have been added.
func (h *head) inTurn(row int, add func(first, last bool)) {
	query, before := row-h.first, h.turn
	if h.chains {
		before = h.chunks[query] - 1
	}
	merged, last := &h.merged[h.index*h.QKV.Rows+query], before == h.chunks[query]-1
	merged.await(before, h.failed)
	if add(before == 0, last); !last {
		merged.Add(1)
	}
}

// at returns the place in LogSum of the first of the group's heads of a query.
func (h *head) at(row int) int { return (row-h.first)*h.Heads.Query + h.index*h.group }

// heads returns the group's heads of a query, in m: QKV, Out, or the gradient of either.
func (h *head) heads(m *kernel.Mat, row int) []float32 {
	return m.Buf[(row-h.first)*m.Cols+h.index*h.group*h.size:][:h.group*h.size]
}

// keysAndValues views the head's keys and values in all rows of m, whose keys start at col.
func (h *head) keysAndValues(m kernel.Mat, col int) (keys, values view) {
	all := viewOf(m)
	return all.block(0, col+h.index*h.size, m.Rows, h.size), all.block(0, col+(h.Heads.KeyValue+h.index)*h.size, m.Rows, h.size)
}

// inTrunk is keysAndValues for the block's chunk of the trunk.
func (h *head) inTrunk(m kernel.Mat, col int) (keys, values view) {
	keys, values = h.keysAndValues(m, col)
	lo := h.tree.Start + h.keys.Lo
	return keys.block(lo, 0, h.keys.Len(), h.size), values.block(lo, 0, h.keys.Len(), h.size)
}
