package model

import (
	"slices"

	"metatrain/episodes"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
	"metatrain/model/internal/backbone"
)

// batch is what the graph reads in one run.
type batch struct {
	// Kept lists first the rows of the pairs, side by side, then the last row of every turn and rival
	// in a choice.
	backbone.Input
	pasts      []*past // that each tree follows
	paired     []int32 // 0, 1, 2, ...: the former, as indices into Kept
	predicting []int32 // those of them that have a weight
	targets    ops.Tokens
	memory     ops.Memory
	choices    ops.Choices

	stateGradient []float32 // [kept, width], for trainingStates

	layout layout
	pairs  [speakerCount][]pair // by side
}

// pair is a row and the token that follows it: an entry of the memory and, if it has a weight,
// a prediction to score.
type pair struct {
	row, target      int32
	weight           float32
	dialogue, window int
	rival            int  // of a branch, among its segment's
	turn             int  // the index, on its side, of its turn's first pair
	context          bool // of a segment that is only read, in a model that copies
}

// side returns the part of the memory that a speaker writes to and reads.
func (c Config) side(s episodes.Speaker) int32 {
	if c.Copy {
		return 0
	}
	return speakerIndex(s)
}

// pack replaces the batch with the windows. One of the attend methods must follow.
func (b *batch) pack(windows []window, l layout) {
	*b = batch{layout: l}
	var choices [][]int32
	if l.chained {
		choices = b.addTree(windows, 0)
	} else {
		for i := range windows {
			choices = append(choices, b.addTree(windows[i:i+1], i)...)
		}
	}
	for i, p := range b.keptPairs() {
		b.Kept, b.paired = append(b.Kept, p.row), append(b.paired, int32(i))
		if p.weight > 0 {
			b.predicting = append(b.predicting, int32(i))
			b.targets.Targets, b.targets.Weights = append(b.targets.Targets, p.target), append(b.targets.Weights, p.weight)
		}
	}
	b.memory.Targets = b.targets.Targets
	for _, ends := range choices {
		b.choices.Groups = append(b.choices.Groups, kernel.Span{Lo: len(b.Kept), Hi: len(b.Kept) + len(ends)})
		b.Kept = append(b.Kept, ends...)
	}
}

// keptPairs returns the pairs in the order of their states.
func (b *batch) keptPairs() []pair { return slices.Concat(b.pairs[:]...) }

// addTree appends windows, the first of which has that number, as one trunk and then its branches.
// For each segment with rivals, it returns the last rows of the segment and of those.
func (b *batch) addTree(windows []window, number int) (choices [][]int32) {
	type fork struct {
		Segment
		mark pair // whose row is the speaker's mark
	}
	var forks []fork
	l, start := &b.layout, b.Len()
	read := func(speaker episodes.Speaker, tokens ...int32) {
		for _, token := range tokens {
			before := b.Len() - start
			b.Add(token, int32(l.after.length)+before, speakerIndex(speaker), before+1, -1)
		}
	}
	for n, w := range windows {
		read(episodes.System, l.header(n == 0)...)
		for _, s := range w.tree {
			read(s.Speaker, s.label...)
			pairs := &b.pairs[l.side(s.Speaker)]
			p := pair{row: b.Len(), weight: s.Weight, dialogue: w.dialogue, window: number + n, turn: len(*pairs), context: s.Weight == 0 && !s.Support}
			if len(s.Rivals) > 0 {
				forks = append(forks, fork{s, p})
			}
			for i, token := range s.Tokens {
				if p.row, p.target = b.Len()-1, token; (!p.context || l.Copy) && (i > 0 || s.continues) && p.row >= start {
					*pairs = append(*pairs, p)
				}
				read(s.Speaker, token)
			}
		}
	}
	branches := b.Len()
	for _, f := range forks {
		ends := []int32{f.mark.row + int32(len(f.Tokens)) - 1}
		for f.mark.rival = range f.Rivals {
			ends = append(ends, b.addBranch(f.Segment, f.mark, start))
		}
		choices = append(choices, ends)
	}
	b.EndTree(start, branches)
	b.pasts = append(b.pasts, l.after)
	return choices
}

// addBranch appends a segment's rival after its mark, in the trunk that begins at start. It returns the last row.
func (b *batch) addBranch(s Segment, mark pair, start int32) int32 {
	p, row, position, pairs := mark, int32(-1), b.Positions[mark.row], &b.pairs[b.layout.side(s.Speaker)]
	for i, token := range clip(s.Rivals[mark.rival], min(b.layout.room/2, b.layout.Context-int(position)))[1:] {
		if p.target, p.weight = token, 1; s.scoresRivals {
			*pairs = append(*pairs, p)
		}
		row = b.Add(token, position+1+int32(i), speakerIndex(s.Speaker), mark.row-start+1, row)
		p.row = row
	}
	return row
}

// clip shortens a turn's tokens to at most n, keeping its end mark.
func clip(tokens []int32, n int) []int32 {
	if len(tokens) <= n {
		return tokens
	}
	return append(slices.Clone(tokens[:n-1]), tokens[len(tokens)-1])
}
