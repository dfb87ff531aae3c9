package corpus

import (
	"cmp"
	"slices"
	"strconv"

	"metatrain/internal/list"
)

// splitThreads makes a dialogue of each thread that the messages of an unnamed list belong to.
func splitThreads(d *draft) []*draft {
	if d.ID != "" || d.rows || !slices.ContainsFunc(d.messages, func(m message) bool { return m.thread != d.messages[0].thread }) {
		return []*draft{d}
	}
	var threads groups
	for _, m := range d.messages {
		thread := threads.of(m.thread, m.line, d)
		thread.messages = append(thread.messages, m)
	}
	return threads.drafts
}

// node is a message in a tree of replies.
type node struct {
	*message
	above   *node
	replies []*node // the last first
	height  int     // the most messages on one branch from here down; 0 if no root leads here
}

// followLinks returns one branch of each tree in d, or nil if its messages are a plain list.
func (p *parser) followLinks(d *draft) (branches []*draft) {
	if !d.tree && p.options.OrderColumn != "" || !slices.ContainsFunc(d.messages, func(m message) bool { return m.parent != "" }) {
		return nil
	}
	nodes, byID := make([]*node, len(d.messages)), map[string]*node{}
	for i, m := range d.messages {
		nodes[i] = &node{message: &d.messages[i]}
		if byID[m.id] != nil {
			if d.tree {
				p.fail(d.line, "two messages have one id, so the replies cannot be followed; give each its own")
			}
			return nil
		} else if m.id != "" {
			byID[m.id] = nodes[i]
		}
	}
	for _, n := range slices.Backward(nodes) {
		if above := byID[n.parent]; above != nil && above != n {
			n.above, above.replies = above, append(above.replies, n)
		}
	}
	roots := list.Where(nodes, func(n *node) bool { return n.above == nil })
	height := measure(roots)
	switch stranded := slices.IndexFunc(nodes, func(n *node) bool { return n.height == 0 }); {
	case stranded >= 0:
		p.fail(nodes[stranded].line, "the replies above message %.40q name each other in a cycle; repair the links", nodes[stranded].id)
		return nil
	case !d.tree && (slices.ContainsFunc(nodes, (*node).looselyLinked) || len(roots) > 1 && (height <= 2 || d.ID != "")):
		return nil // Only some messages quote another, or each answer merely names its question.
	case byID[d.current] != nil:
		branches = append(branches, byID[d.current].branch(d, d.ID, d.line))
	case len(roots) == 1:
		branches = append(branches, roots[0].bestLeaf().branch(d, d.ID, roots[0].line))
	default:
		branches = list.Map(roots, func(root *node) *draft { return root.bestLeaf().branch(d, root.id, root.line) })
	}
	left := len(d.messages)
	for _, branch := range branches {
		left -= len(branch.messages)
	}
	if left > 0 {
		p.addWarning(warning{p.name, d.line, "left out a message on another branch of a tree of replies", left})
	}
	return branches
}

// measure sets the heights of some nodes and of all below them, and returns the greatest.
func measure(nodes []*node) (height int) {
	for _, n := range nodes {
		n.height = 1 + measure(n.replies)
		height = max(height, n.height)
	}
	return height
}

// looselyLinked reports whether a message stands alone, or beside a reply to which it is no alternative.
func (n *node) looselyLinked() bool {
	if n.above == nil {
		return n.replies == nil
	}
	return len(n.above.replies) > 1 && (n.quotes || n.speaker != n.above.replies[0].speaker)
}

// bestLeaf goes down by the best-ranked reply each time, or else the one that goes on longest, or else the last.
func (n *node) bestLeaf() *node {
	rank := func(n *node) float64 {
		if rank, err := strconv.ParseFloat(n.rank, 64); err == nil {
			return rank
		}
		return maxItems
	}
	for n.replies != nil {
		n = slices.MinFunc(n.replies, func(a, b *node) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), b.height-a.height) })
	}
	return n
}

// branch returns the part of d that leads to n.
func (n *node) branch(d *draft, id string, line int) *draft {
	for d = d.part(id, line); n != nil; n = n.above {
		d.messages = append(d.messages, *n.message)
	}
	slices.Reverse(d.messages)
	return d
}
