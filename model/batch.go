package model

import (
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
)

// batch is what the graph reads in one run: trees packed end to end, with no padding.
type batch struct {
	tokens, positions, speakers []int32 // one a row
	forest                      kernel.Forest

	// kept lists the rows whose final states are needed: first those that predict a token, the
	// user's before the system's, then the last row of every turn and rival in a choice.
	kept       []int32
	predicting []int32 // 0, 1, 2, ...: the former, as indices into kept
	targets    ops.Tokens
	memory     ops.Memory
	choices    ops.Choices

	seed  uint64  // of dropout
	power float32 // 1/temperature, in decoding

	predictions [speakerCount][]prediction
}

// prediction is a row and the token that follows it.
type prediction struct {
	row, target int32
	weight      float32
	dialogue    int
	opens       bool // the row is a speaker's mark
}

// window is a tree that fits the context, and the index of the dialogue that it is from.
type window struct {
	tree     Tree
	dialogue int
}

// passes cuts dialogues into windows, and shares those evenly among as few runs as keep to about
// budget rows each.
func passes(dialogues []Tree, context, budget int) (runs [][]window) {
	var all []window
	total := 0
	for i, d := range dialogues {
		for _, tree := range d.windows(context) {
			all, total = append(all, window{tree, i}), total+tree.rows()
		}
	}
	count, before, current := (total+budget-1)/budget, 0, -1
	for _, w := range all {
		if n := (before + w.tree.rows()/2) * count / total; n != current {
			runs, current = append(runs, nil), n
		}
		runs[len(runs)-1], before = append(runs[len(runs)-1], w), before+w.tree.rows()
	}
	return runs
}

// addRow appends a token that sees that many trunk rows and follows the branch row prev, or -1.
// It returns the token's row in the forest.
func (b *batch) addRow(token, position, speaker, sees, prev int32) int32 {
	b.tokens, b.positions, b.speakers = append(b.tokens, token), append(b.positions, position), append(b.speakers, speaker)
	b.forest.Sees, b.forest.Prev = append(b.forest.Sees, sees), append(b.forest.Prev, prev)
	return int32(len(b.forest.Sees) - 1)
}

// pack replaces the batch with the windows. One of the attend methods must follow.
func (b *batch) pack(windows []window, context int) {
	*b = batch{}
	var choices [][]int32
	for _, w := range windows {
		choices = append(choices, b.addTree(w, context)...)
	}
	for _, predictions := range b.predictions {
		for _, p := range predictions {
			b.predicting, b.kept = append(b.predicting, int32(len(b.kept))), append(b.kept, p.row)
			b.targets.Targets, b.targets.Weights = append(b.targets.Targets, p.target), append(b.targets.Weights, p.weight)
		}
	}
	b.memory.Targets = b.targets.Targets
	for _, ends := range choices {
		b.choices.Groups = append(b.choices.Groups, kernel.Span{Lo: len(b.kept), Hi: len(b.kept) + len(ends)})
		b.kept = append(b.kept, ends...)
	}
}

// addTree appends a trunk and then its branches. For each segment with rivals, it returns the last
// rows of the segment and of those.
func (b *batch) addTree(w window, context int) (choices [][]int32) {
	start := int32(len(b.tokens))
	for _, s := range w.tree {
		speaker := speakerIndex(s.Speaker)
		for i, token := range s.Tokens {
			position := int32(len(b.tokens)) - start
			row := b.addRow(token, position, speaker, position+1, -1)
			if s.Weight > 0 && (i > 0 || s.continues) {
				b.predictions[speaker] = append(b.predictions[speaker],
					prediction{row: row - 1, target: token, weight: s.Weight, dialogue: w.dialogue, opens: i == 1 && !s.continues})
			}
		}
	}
	tree, mark := kernel.Tree{Start: int(start), Branches: len(b.tokens)}, int32(0)
	for _, s := range w.tree {
		ends := []int32{start + mark + int32(len(s.Tokens)) - 1}
		for _, rival := range s.Rivals {
			row := int32(-1)
			for i, token := range clip(rival, min(context/2, context-int(mark)))[1:] {
				row = b.addRow(token, mark+1+int32(i), speakerIndex(s.Speaker), mark+1, row)
			}
			ends = append(ends, row)
		}
		if len(ends) > 1 {
			choices = append(choices, ends)
		}
		mark += int32(len(s.Tokens))
	}
	tree.End = len(b.tokens)
	b.forest.Trees = append(b.forest.Trees, tree)
	return choices
}

// attendToEachOther makes the batch its own memory: a row sees the same speaker's rows in the
// other dialogues.
func (b *batch) attendToEachOther() {
	for _, predictions := range b.predictions {
		rows := b.nextRows(len(predictions))
		b.memory.Groups = append(b.memory.Groups, ops.Group{Rows: rows, Tokens: b.targets.Targets[rows.Lo:rows.Hi]})
		for own := (kernel.Span{}); own.Hi < len(predictions); own.Lo = own.Hi {
			for own.Hi < len(predictions) && predictions[own.Hi].dialogue == predictions[own.Lo].dialogue {
				own.Hi++
			}
			b.hide(own.Len(), own, len(predictions))
		}
	}
}

// attendTo has the next n rows attend to all of a bank.
func (b *batch) attendTo(bank *bank, n int) {
	b.memory.Groups = append(b.memory.Groups, ops.Group{Rows: b.nextRows(n), Tokens: bank.tokens, Keys: bank.keys})
	b.hide(n, kernel.Span{}, len(bank.tokens))
}

func (b *batch) nextRows(n int) kernel.Span {
	return kernel.Span{Lo: len(b.memory.Hidden), Hi: len(b.memory.Hidden) + n}
}

// hide keeps some of the keys from the next n rows.
func (b *batch) hide(n int, hidden kernel.Span, keys int) {
	for range n {
		b.memory.Hidden, b.targets.Recalls = append(b.memory.Hidden, hidden), append(b.targets.Recalls, hidden.Len() < keys)
	}
}
