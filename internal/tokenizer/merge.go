package tokenizer

// pair is two neighbouring ids in one word of memory, which maps hash fastest.
type pair uint64

func pairOf(left, right int32) pair { return pair(left)<<32 | pair(right) }

func (p pair) left() int32  { return int32(p >> 32) }
func (p pair) right() int32 { return int32(p) }

// merge says what a pair becomes. Lower ranks go first.
type merge struct{ rank, id int32 }

// none stands for a missing neighbour or token, and for the id of a symbol that was merged away.
const none = -1

// chain holds words as linked lists, so that a merge moves nothing.
type chain []symbol

type symbol struct{ id, prev, next int32 }

func (c chain) appendWord(ids []int32) chain {
	for i, id := range ids {
		at := int32(len(c))
		if c = append(c, symbol{id, none, none}); i > 0 {
			c[at-1].next, c[at].prev = at, at-1
		}
	}
	return c
}

// pairAt returns the pair that starts at a position, if one does.
func (c chain) pairAt(at int32) (pair, bool) {
	if at == none || c[at].id == none || c[at].next == none {
		return 0, false
	}
	return pairOf(c[at].id, c[c[at].next].id), true
}

// join replaces the pair that starts at a position by id.
func (c chain) join(at, id int32) {
	right := &c[c[at].next]
	c[at].id, c[at].next = id, right.next
	if right.next != none {
		c[right.next].prev = at
	}
	right.id = none
}

// appendMerged encodes one word of n bytes in O(n log n). It takes the merge of lowest
// rank, the leftmost among equals, until none is left.
func (t *Tokenizer) appendMerged(ids []int32, word string) []int32 {
	if id, ok := t.whole[word]; ok {
		return append(ids, id)
	}
	known := make([]int32, 0, 2*maxCachedWord)
	for i := range len(word) {
		if id := t.bytes[word[i]]; id != none {
			known = append(known, id)
		}
	}
	c := make(chain, 0, 2*maxCachedWord).appendWord(known)
	mergeAt := func(at int32) (merge, bool) {
		p, ok := c.pairAt(at)
		if !ok {
			return merge{}, false
		}
		m, ok := t.merges[p]
		return m, ok
	}
	todo := make(queue, 0, maxCachedWord)
	offer := func(at int32) {
		if m, ok := mergeAt(at); ok {
			todo = todo.push(entry{int64(m.rank), uint64(at)})
		}
	}
	for at := range c {
		offer(int32(at))
	}
	for len(todo) > 0 {
		var e entry
		e, todo = todo.pop()
		at := int32(e.value)
		if m, ok := mergeAt(at); ok && int64(m.rank) == e.priority { // else a neighbour went first
			c.join(at, m.id)
			offer(c[at].prev)
			offer(at)
		}
	}
	for _, s := range c {
		if s.id != none {
			ids = append(ids, s.id)
		}
	}
	return ids
}

// queue is a binary heap, lowest priority first and then lowest value.
// container/heap would allocate for every entry.
type queue []entry

type entry struct {
	priority int64
	value    uint64
}

func (e entry) before(o entry) bool {
	return e.priority < o.priority || e.priority == o.priority && e.value < o.value
}

func (q queue) push(e entry) queue {
	q = append(q, e)
	for i := len(q) - 1; i > 0 && q[i].before(q[(i-1)/2]); i = (i - 1) / 2 {
		q[i], q[(i-1)/2] = q[(i-1)/2], q[i]
	}
	return q
}

func (q queue) pop() (entry, queue) {
	top := q[0]
	q[0] = q[len(q)-1]
	q = q[:len(q)-1]
	for i, child := 0, 1; child < len(q); i, child = child, 2*child+1 {
		if child+1 < len(q) && q[child+1].before(q[child]) {
			child++
		}
		if !q[child].before(q[i]) {
			break
		}
		q[i], q[child] = q[child], q[i]
	}
	return top, q
}
