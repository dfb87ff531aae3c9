package model

import (
	"slices"

	"metatrain/internal/kernel"
	"metatrain/internal/ops"
)

// attendToEachOther makes the batch its own memory: a row sees its side's pairs in the other
// dialogues and, in a model that copies, those of its own dialogue's earlier turns. In a chain it
// sees no later dialogue's, since their states have read its answers.
func (b *batch) attendToEachOther() {
	if b.layout.NoMemory {
		b.attendTo(nil)
		return
	}
	first := 0
	for _, pairs := range b.pairs {
		before := len(b.memory.Hidden)
		for _, own := range spans(pairs, func(p pair) int { return p.dialogue }) {
			hidden := own
			if b.layout.chained {
				hidden.Hi = len(pairs)
			}
			for _, p := range pairs[own.Lo:own.Hi] {
				if b.layout.Copy {
					hidden.Lo = p.turn
				}
				b.hide(p, hidden, len(pairs))
			}
		}
		b.group(before, ops.Group{Live: kernel.Span{Lo: first, Hi: first + len(pairs)}, Tokens: targets(pairs)})
		first += len(pairs)
	}
}

// attendTo has each row see its side of a support memory and, in a model that copies, the earlier
// turns of its own window.
func (b *batch) attendTo(memory *Memory) {
	for side, pairs := range b.pairs {
		bank := memory.side(int32(side)).and(b.layout.after.own[side])
		stored := len(bank.tokens)
		if !b.layout.Copy {
			before := len(b.memory.Hidden)
			for _, p := range pairs {
				b.hide(p, kernel.Span{}, stored)
			}
			b.group(before, bank.group())
			continue
		}
		for _, own := range spans(pairs, func(p pair) int { return p.window }) {
			before := len(b.memory.Hidden)
			live := kernel.Span{Lo: own.Lo, Hi: pairs[own.Hi-1].turn} // no row sees the last turn
			for _, p := range pairs[own.Lo:own.Hi] {
				b.hide(p, kernel.Span{Lo: stored + p.turn - live.Lo, Hi: stored + live.Len()}, stored+live.Len())
			}
			b.group(before, ops.Group{
				Stored: bank.keys, Live: live, Tokens: slices.Concat(bank.tokens, targets(pairs[live.Lo:live.Hi])),
			})
		}
	}
}

// hide keeps some of that many keys from a pair's row, if it predicts.
func (b *batch) hide(p pair, hidden kernel.Span, keys int) {
	if p.weight > 0 {
		b.memory.Hidden, b.targets.Recalls = append(b.memory.Hidden, hidden), append(b.targets.Recalls, hidden.Len() < keys)
	}
}

// group gives keys to the predicting rows from first to the newest.
func (b *batch) group(first int, g ops.Group) {
	if g.Rows = (kernel.Span{Lo: first, Hi: len(b.memory.Hidden)}); g.Rows.Len() > 0 {
		b.memory.Groups = append(b.memory.Groups, g)
	}
}

// spans cuts pairs into runs that have the same key.
func spans(pairs []pair, key func(pair) int) (runs []kernel.Span) {
	for i, p := range pairs {
		if i == 0 || key(p) != key(pairs[i-1]) {
			runs = append(runs, kernel.Span{Lo: i})
		}
		runs[len(runs)-1].Hi = i + 1
	}
	return runs
}

func targets(pairs []pair) []int32 {
	tokens := make([]int32, len(pairs))
	for i, p := range pairs {
		tokens[i] = p.target
	}
	return tokens
}
