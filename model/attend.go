package model

import (
	"maps"
	"slices"

	"metatrain/internal/kernel"
	"metatrain/internal/ops"
)

// attendToEachOther makes the batch its own memory: a row sees its side's pairs in the other
// dialogues and, in a model that copies, those of its own dialogue's earlier turns. In a chain it
// sees no later dialogue's, since their states have read its answers.
func (b *batch) attendToEachOther() {
	if b.layout.NoMemory {
		b.attendToMemory()
		return
	}
	first := 0
	for _, pairs := range b.pairs {
		dialogues := spans(pairs, func(p pair) int { return p.dialogue })
		b.attend(pairs, ops.Group{Live: kernel.Span{Lo: first, Hi: first + len(pairs)}, Tokens: targets(pairs)}, func(p pair) kernel.Span {
			own := dialogues[p.dialogue]
			if b.layout.chained {
				own.Hi = len(pairs)
			}
			if b.layout.Copy {
				own.Lo = p.turn
			}
			return own
		})
		first += len(pairs)
	}
}

// attendToMemory has each row see its side of the layout's memory and, in a model that copies, the
// earlier turns of its own window.
func (b *batch) attendToMemory() {
	for side, pairs := range b.pairs {
		bank := joined(b.layout.memory.sides[side], b.layout.after.own)
		if !b.layout.Copy {
			b.attend(pairs, bank, func(pair) kernel.Span { return kernel.Span{} })
			continue
		}
		windows := spans(pairs, func(p pair) int { return p.window })
		for _, number := range slices.Sorted(maps.Keys(windows)) {
			own := windows[number]
			live := kernel.Span{Lo: own.Lo, Hi: pairs[own.Hi-1].turn} // no row sees the last turn
			g := joined(bank, ops.Group{Tokens: targets(pairs[live.Lo:live.Hi])})
			g.Live = live
			b.attend(pairs[own.Lo:own.Hi], g, func(p pair) kernel.Span {
				return kernel.Span{Lo: len(bank.Tokens) + p.turn - live.Lo, Hi: len(g.Tokens)}
			})
		}
	}
}

// attend gives a group's keys to those of the pairs that predict, but for some that are hidden from each.
func (b *batch) attend(pairs []pair, g ops.Group, hidden func(pair) kernel.Span) {
	g.Rows.Lo = len(b.memory.Hidden)
	for _, p := range pairs {
		if p.weight > 0 {
			b.memory.Hidden, b.targets.Recalls = append(b.memory.Hidden, hidden(p)), append(b.targets.Recalls, hidden(p).Len() < len(g.Tokens))
		}
	}
	if g.Rows.Hi = len(b.memory.Hidden); g.Rows.Len() > 0 {
		b.memory.Groups = append(b.memory.Groups, g)
	}
}

// joined returns the stored keys and the tokens of both groups.
func joined(a, b ops.Group) ops.Group {
	if len(b.Tokens) == 0 {
		return a
	}
	return ops.Group{Stored: slices.Concat(a.Stored, b.Stored), Tokens: slices.Concat(a.Tokens, b.Tokens)}
}

// spans returns where the pairs lie that have each key. Those are neighbours.
func spans(pairs []pair, key func(pair) int) map[int]kernel.Span {
	runs := map[int]kernel.Span{}
	for i, p := range pairs {
		runs[key(p)] = kernel.Span{Lo: i - runs[key(p)].Len(), Hi: i + 1}
	}
	return runs
}

func targets(pairs []pair) (tokens []int32) {
	for _, p := range pairs {
		tokens = append(tokens, p.target)
	}
	return tokens
}
