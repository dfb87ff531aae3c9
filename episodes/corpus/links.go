package corpus

import (
	"cmp"
	"slices"
	"strconv"
)

// splitThreads makes a dialogue of each thread that the messages of an unnamed list belong to.
func splitThreads(d *draft) []*draft {
	if d.ID != "" || d.rows || !slices.ContainsFunc(d.messages, func(m message) bool { return m.thread != d.messages[0].thread }) {
		return []*draft{d}
	}
	var threads []*draft
	byName := map[string]*draft{}
	for _, m := range d.messages {
		if byName[m.thread] == nil {
			byName[m.thread] = d.part(m.thread, m.line)
			threads = append(threads, byName[m.thread])
		}
		byName[m.thread].messages = append(byName[m.thread].messages, m)
	}
	return threads
}

// part returns an empty draft that is otherwise like d.
func (d *draft) part(id string, line int) *draft {
	part := *d
	part.ID, part.line, part.messages = id, line, nil
	return &part
}

// forest is the messages of a draft as their links join them, by index.
type forest struct {
	messages []message
	index    map[string]int
	roots    []int
	children [][]int
	height   []int // of each message: the most that follow it on one branch
}

// newForest returns nil if the messages have no links, or no ids of their own.
func newForest(messages []message) *forest {
	if !slices.ContainsFunc(messages, func(m message) bool { return m.parent != "" }) {
		return nil
	}
	f := &forest{messages: messages, index: map[string]int{}, children: make([][]int, len(messages)), height: make([]int, len(messages))}
	for i, m := range messages {
		if _, taken := f.index[m.id]; taken {
			return nil
		} else if m.id != "" {
			f.index[m.id] = i
		}
	}
	for i, m := range messages {
		if parent, ok := f.index[m.parent]; ok && parent != i {
			f.children[parent] = append(f.children[parent], i)
		} else {
			f.roots = append(f.roots, i)
		}
	}
	return f
}

// measure sets the heights. It returns a message that no root leads to, or -1.
func (f *forest) measure() (stranded int) {
	order, reached := slices.Clone(f.roots), make([]bool, len(f.messages))
	for i := 0; i < len(order); i++ {
		order, reached[order[i]] = append(order, f.children[order[i]]...), true
	}
	for _, i := range slices.Backward(order) {
		for _, child := range f.children[i] {
			f.height[i] = max(f.height[i], f.height[child]+1)
		}
	}
	return slices.Index(reached, false)
}

// tellsAll reports whether the links, rather than the order of a list, say what followed what. They
// do not where only some messages quote another, or where each answer merely names its question.
func (f *forest) tellsAll() bool {
	deep := false
	for _, root := range f.roots {
		if deep = deep || f.height[root] > 1; f.height[root] == 0 {
			return false
		}
	}
	for _, siblings := range f.children {
		for _, i := range siblings {
			if m := f.messages[i]; len(siblings) > 1 && (m.quotes || m.speaker != f.messages[siblings[0]].speaker) {
				return false
			}
		}
	}
	return deep || len(f.roots) == 1
}

// branch returns the messages from i down, taking the best-ranked reply each time, or else the one
// that goes on longest, or else the last.
func (f *forest) branch(i int) (path []message) {
	rank := func(i int) float64 {
		if n, err := strconv.ParseFloat(f.messages[i].rank, 64); err == nil {
			return n
		}
		return maxItems
	}
	for path = append(path, f.messages[i]); f.children[i] != nil; path = append(path, f.messages[i]) {
		i = slices.MinFunc(f.children[i], func(a, b int) int {
			return cmp.Or(cmp.Compare(rank(a), rank(b)), f.height[b]-f.height[a], b-a)
		})
	}
	return path
}

// upFrom returns the messages that lead to i, and i.
func (f *forest) upFrom(i int) []message {
	path := []message{f.messages[i]}
	for parent, ok := f.index[f.messages[i].parent]; ok && parent != i; parent, ok = f.index[f.messages[i].parent] {
		path, i = append(path, f.messages[parent]), parent
	}
	slices.Reverse(path)
	return path
}

// followLinks returns one branch of each tree in d, or nil if its messages are a plain list.
func (p *parser) followLinks(d *draft) (threads []*draft, err error) {
	f := newForest(d.messages)
	if f == nil && d.tree && slices.ContainsFunc(d.messages, func(m message) bool { return m.parent != "" }) {
		return nil, p.errorf(d.line, "two messages have one id, so the replies cannot be followed; give each its own")
	}
	if f == nil || !d.tree && p.options.OrderColumn != "" {
		return nil, nil
	}
	if stranded := f.measure(); stranded >= 0 {
		return nil, p.errorf(d.messages[stranded].line, "the replies above message %.40q name each other in a cycle; repair the links", d.messages[stranded].id)
	}
	current, isCurrent := f.index[d.current]
	switch {
	case !d.tree && (!f.tellsAll() || len(f.roots) > 1 && d.ID != ""):
		return nil, nil
	case isCurrent:
		threads = []*draft{d.part(d.ID, d.line)}
		threads[0].messages = f.upFrom(current)
	default:
		for _, root := range f.roots {
			thread := d.part(d.ID, d.messages[root].line)
			if len(f.roots) > 1 {
				thread.ID = d.messages[root].id
			}
			thread.messages, threads = f.branch(root), append(threads, thread)
		}
	}
	left := len(d.messages)
	for _, thread := range threads {
		left -= len(thread.messages)
	}
	if left > 0 {
		p.addWarning(warning{place(p.name, d.line), "left out a message on another branch of a tree of replies", left})
	}
	return threads, nil
}
