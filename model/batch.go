package model

import (
	"slices"

	"metatrain/episodes"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
	"metatrain/model/internal/engine"
)

// batch is what the graph reads in one run.
type batch struct {
	// Kept lists first the rows of the pairs, side by side, then the last row of every turn and rival
	// in a choice.
	engine.Rows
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
	turn             int  // the index, on its side, of its turn's first pair
	context          bool // of a segment that is only read, in a model that copies
	opens            bool // the row is a speaker's mark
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
	for _, pairs := range b.pairs {
		for _, p := range pairs {
			b.keepPair(p)
		}
	}
	for _, ends := range choices {
		b.choices.Groups = append(b.choices.Groups, kernel.Span{Lo: len(b.Kept), Hi: len(b.Kept) + len(ends)})
		b.Kept = append(b.Kept, ends...)
	}
}

func (b *batch) keepPair(p pair) {
	at := int32(len(b.Kept))
	b.Kept, b.paired = append(b.Kept, p.row), append(b.paired, at)
	if p.weight > 0 {
		b.predicting = append(b.predicting, at)
		b.targets.Targets, b.targets.Weights = append(b.targets.Targets, p.target), append(b.targets.Weights, p.weight)
		b.memory.Targets = b.targets.Targets
	}
}

// fork is a segment that has rivals, and a pair whose row is its speaker's mark.
type fork struct {
	Segment
	mark pair
}

// addTree appends windows, the first of which has that number, as one trunk and then its branches.
// For each segment with rivals, it returns the last rows of the segment and of those.
func (b *batch) addTree(windows []window, number int) (choices [][]int32) {
	start := int32(b.Len())
	var forks []fork
	for i, w := range windows {
		for _, token := range b.layout.header(i == 0) {
			b.addToTrunk(token, episodes.System, start)
		}
		for _, s := range w.tree {
			mark := b.addSegment(s, start, pair{dialogue: w.dialogue, window: number + i})
			if len(s.Rivals) > 0 {
				forks = append(forks, fork{s, mark})
			}
		}
	}
	branches := b.Len()
	for _, f := range forks {
		ends := []int32{f.mark.row + int32(len(f.Tokens)) - 1}
		for _, rival := range f.Rivals {
			ends = append(ends, b.addBranch(f, rival, start))
		}
		choices = append(choices, ends)
	}
	b.EndTree(int(start), branches, b.layout.after.Prefix)
	return choices
}

// addToTrunk appends a token to the trunk that begins at the row start.
func (b *batch) addToTrunk(token int32, speaker episodes.Speaker, start int32) (row int32) {
	before := int32(b.Len()) - start
	return b.Add(token, int32(b.layout.after.Len())+before, speakerIndex(speaker), before+1, -1)
}

// addSegment appends a segment to the trunk, with pairs that are like p, and returns such a pair for its first row.
func (b *batch) addSegment(s Segment, start int32, p pair) (mark pair) {
	for _, token := range s.label {
		b.addToTrunk(token, s.Speaker, start)
	}
	pairs := &b.pairs[b.layout.side(s.Speaker)]
	p.row, p.weight, p.turn, p.context = int32(b.Len()), s.Weight, len(*pairs), s.Weight == 0 && !s.Support
	mark = p
	for i, token := range s.Tokens {
		row := b.addToTrunk(token, s.Speaker, start)
		if (!p.context || b.layout.Copy) && (i > 0 || s.continues) && row > start {
			p.row, p.target, p.opens = row-1, token, i == 1 && !s.continues
			*pairs = append(*pairs, p)
		}
	}
	return mark
}

// addBranch appends a rival of a segment in the trunk that begins at start, and returns its last row.
func (b *batch) addBranch(f fork, rival []int32, start int32) int32 {
	p, position, pairs := f.mark, b.Positions[f.mark.row], &b.pairs[b.layout.side(f.Speaker)]
	row := int32(-1)
	p.weight = 1
	for i, token := range clip(rival, min(b.layout.room/2, b.layout.Context-int(position)))[1:] {
		if f.scoresRivals {
			p.target, p.opens = token, i == 0
			*pairs = append(*pairs, p)
		}
		row = b.Add(token, position+1+int32(i), speakerIndex(f.Speaker), f.mark.row-start+1, row)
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
