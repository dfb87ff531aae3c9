package model

import (
	"cmp"
	"slices"

	"metatrain/episodes"
)

// layout is how dialogues become the rows of runs.
type layout struct {
	Config
	*format
	memory *Memory
	after  *past // what every tree follows
	room   int   // positions for one dialogue's turns
	// chained lays a run's dialogues end to end in one trunk, so that each reads those before it.
	chained bool
}

// layout returns that of dialogues which follow a memory's prefix. The memory may be nil.
func (m *Model) layout(memory *Memory) layout {
	l := layout{Config: m.Config(), format: m.format, memory: cmp.Or(memory, new(Memory))}
	l.after = cmp.Or(l.memory.prefix, new(past))
	l.room = l.Context - l.after.length - len(l.header(true))
	return l
}

// header returns the tokens before a dialogue's turns, which are the first of their trunk or not.
func (l layout) header(first bool) []int32 {
	switch {
	case first && l.after.open:
		return nil
	case first && l.after.length == 0:
		return slices.Concat(l.begin, l.divider)
	}
	return l.divider
}

// window is a tree that fits the context, and the index of the dialogue that it is from.
type window struct {
	tree     Tree
	dialogue int
}

// runs cuts dialogues into windows, and shares those evenly among as few runs as keep to about
// budget rows each. A chain also keeps within the context.
func (l layout) runs(dialogues []Tree, budget int) (runs [][]window) {
	var all []window
	total := 0
	for i, d := range dialogues {
		for _, excerpt := range l.labelled(d).excerpts(l.History) {
			for _, tree := range excerpt.windows(l.room) {
				all, total = append(all, window{tree, i}), total+tree.rows()
			}
		}
	}
	if l.chained {
		budget = min(budget, l.room)
	}
	count, before, current, room := (total+budget-1)/budget, 0, -1, 0
	for _, w := range all {
		rows := w.tree.rows()
		if n := (before + rows/2) * count / total; n != current || l.chained && w.tree.trunk() > room {
			runs, current, room = append(runs, nil), n, l.room
		}
		runs[len(runs)-1], before, room = append(runs[len(runs)-1], w), before+rows, room-w.tree.trunk()-len(l.divider)
	}
	return runs
}

// prompt returns as much of a history as the model reads, and the start of the reply up to its mark,
// in at most room tokens.
func (l layout) prompt(history Tree, speaker episodes.Speaker, room int) (Tree, Segment) {
	reply := Segment{Speaker: speaker, label: l.labels[speakerIndex(speaker)], Tokens: []int32{l.marks[speakerIndex(speaker)]}}
	return l.labelled(history).recent(l.History).latest(max(room-reply.size(), 1)), reply
}
