package ops

import "metatrain/internal/kernel"

// Memory says what each row attends to in Recall.
type Memory struct {
	Groups  []Group       // together they cover all rows
	Targets []int32       // [rows]
	Hidden  []kernel.Span // [rows]: the keys of its group that a row may not see

	// KeepWeights leaves a single group's attention weights in Weights, for Predict.
	KeepWeights bool
	Weights     kernel.Mat
}

// Group is a run of rows and the pairs of key and token that they attend to.
type Group struct {
	Rows   kernel.Span
	Tokens []int32
	Keys   kernel.Mat // [width, keys]; if empty, the rows are their own keys, as in training
}

// Scores and logits exist about chunkFloats at a time, so that memory stays linear. A chunk may
// always have chunkRows, which pays for packing the other operand of its products. Tests lower both.
var chunkFloats, chunkRows = 12 << 20, 768

// chunks cuts rows of that width into equal runs.
func chunks(rows kernel.Span, cols int) (runs []kernel.Span) {
	height := max(chunkFloats/max(cols, 1), chunkRows)
	n := (rows.Len() + height - 1) / height
	for i := range n {
		runs = append(runs, kernel.Span{Lo: rows.Lo + i*rows.Len()/n, Hi: rows.Lo + (i+1)*rows.Len()/n})
	}
	return runs
}

// Recall attends over a memory with the unit vectors f: see kernel.Recall for its three columns.
// Its gradient reaches the keys too, and needs every group to be its own keys.
func (g *Graph) Recall(f *Node, logSharpness *Param, memory *Memory) *Node {
	sharpness := g.use(logSharpness)
	// score returns the kernel's arguments for some of a group's rows.
	score := func(f kernel.Mat, group Group, rows kernel.Span, sharpness kernel.Buf) kernel.Recall {
		r := kernel.Recall{
			Scores: g.matrix(rows.Len(), len(group.Tokens)), Tokens: group.Tokens, LogSharpness: sharpness,
			Targets: memory.Targets[rows.Lo:rows.Hi], Hidden: memory.Hidden[rows.Lo:rows.Hi],
		}
		keys := group.Keys
		if keys.Buf == nil {
			keys = f.Slice(kernel.Span{Lo: group.Rows.Lo, Hi: group.Rows.Lo + len(group.Tokens)}).T()
		}
		g.dev.MatMul(r.Scores, f.Slice(rows), keys, nil, nil)
		return r
	}
	y := g.apply("recall", kernel.RecallWidth, func(in []kernel.Mat) kernel.Mat {
		y := g.matrix(in[0].Rows, kernel.RecallWidth)
		for _, group := range memory.Groups {
			runs := []kernel.Span{group.Rows}
			if !memory.KeepWeights {
				runs = chunks(group.Rows, len(group.Tokens))
			}
			for _, rows := range runs {
				r := score(in[0], group, rows, in[1].Buf)
				r.Out = y.Slice(rows)
				g.dev.Recall(r)
				if memory.Weights = r.Scores; !memory.KeepWeights {
					g.arena.give(r.Scores.Buf)
				}
			}
		}
		return y
	}, f, sharpness)
	y.derive = func(dy *Node) []*Node {
		return []*Node{g.apply("recall'", f.cols(), func(in []kernel.Mat) kernel.Mat {
			dy, f := in[0], in[1]
			df := g.zeros(f.Rows, f.Cols)
			for _, group := range memory.Groups {
				for _, rows := range chunks(group.Rows, len(group.Tokens)) {
					r := score(f, group, rows, in[2].Buf)
					g.dev.RecallGrad(r, dy.Slice(rows), logSharpness.Grad.Buf)
					dQueries, dKeys := df.Slice(rows), df.Slice(group.Rows)
					g.dev.MatMul(dQueries, r.Scores, f.Slice(group.Rows), nil, dQueries.Buf)
					g.dev.MatMul(dKeys, r.Scores.T(), f.Slice(rows), nil, dKeys.Buf)
					g.arena.give(r.Scores.Buf)
				}
			}
			return df
		}, dy, f, sharpness)}
	}
	return y
}

// Predict returns p^power for every token after each row of h: see kernel.Predict. The memory must
// keep its weights, and the gates must come from its Recall.
func (g *Graph) Predict(h, gates *Node, table *Param, memory *Memory, power *float32) *Node {
	return g.apply("predict", table.Value.Rows, func(in []kernel.Mat) kernel.Mat {
		p := g.matrix(in[0].Rows, in[2].Rows)
		g.dev.MatMul(p, in[0], g.operand(table, in[2].T()), nil, nil)
		g.dev.Predict(kernel.Predict{Logits: p, Gates: in[1].Buf, Weights: memory.Weights, Tokens: memory.Groups[0].Tokens, Power: *power})
		return p
	}, h, gates, g.use(table))
}
