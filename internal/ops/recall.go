package ops

import (
	"slices"

	"metatrain/internal/kernel"
)

// Memory says what each row attends to in Recall.
type Memory struct {
	Groups  []Group       // together they cover all rows
	Targets []int32       // [rows]
	Hidden  []kernel.Span // [rows]: the keys of its group that a row may not see

	// KeepWeights leaves each group's attention weights in its Weights, for Predict.
	KeepWeights bool

	// Nearest, if set, holds each row's most similar key. The gradient fills it in if it is empty,
	// and otherwise flows through those keys, whichever are the most similar now.
	Nearest *[]int32
}

// Group is a run of rows and the pairs of key and token that they attend to.
type Group struct {
	Rows   kernel.Span
	Stored []kernel.Mat // keys from earlier runs, each [width, keys]
	Live   kernel.Span  // then these rows of the graph's own keys
	Tokens []int32      // one for each of all those

	Weights kernel.Mat // see Memory.KeepWeights
	Power   float32    // to which Predict raises the rows' probabilities
}

// Scores and logits exist about chunkFloats at a time, so that memory stays linear. A chunk may
// always have chunkRows, which pays for packing the other operand of its products, or a quarter as
// many where that is packed already. Tests lower both.
var chunkFloats, chunkRows = 4 << 20, 512

// chunks cuts rows of that width into equal runs, which may always be that high.
func (g *Graph) chunks(rows kernel.Span, cols, height int) (runs []kernel.Span) {
	height = max(chunkFloats/max(cols, 1), height)
	if !g.dev.SavesMemory() {
		height *= 8
	}
	n := (rows.Len() + height - 1) / height
	for i := range n {
		runs = append(runs, kernel.Span{Lo: rows.Lo + i*rows.Len()/n, Hi: rows.Lo + (i+1)*rows.Len()/n})
	}
	return runs
}

// Recall has the queries attend over a memory: see kernel.Recall for its three columns. Queries
// and keys are unit vectors. The gradient reaches both, and needs groups with no stored keys.
func (g *Graph) Recall(queries, keys *Node, logSharpness *Param, memory *Memory) *Node {
	sharpness := g.use(logSharpness)
	// score returns the kernel's arguments for some of a group's rows.
	score := func(in []kernel.Mat, group Group, rows kernel.Span) kernel.Recall {
		return kernel.Recall{
			Scores: g.products(in[0].Slice(rows), append(slices.Clip(group.Stored), in[1].Slice(group.Live).T())),
			Tokens: group.Tokens, Targets: memory.Targets[rows.Lo:rows.Hi], Hidden: memory.Hidden[rows.Lo:rows.Hi],
			LogSharpness: in[2].Buf,
		}
	}
	y := g.rowwise("recall", kernel.RecallWidth, func(y kernel.Mat, in []kernel.Mat) {
		for i, group := range memory.Groups {
			runs := []kernel.Span{group.Rows}
			if !memory.KeepWeights {
				runs = g.chunks(group.Rows, len(group.Tokens), chunkRows)
			}
			for _, rows := range runs {
				r := score(in, group, rows)
				r.Out = y.Slice(rows)
				g.dev.Recall(r)
				if memory.Groups[i].Weights = r.Scores; !memory.KeepWeights {
					g.arena.give(r.Scores.Buf)
				}
			}
		}
	}, queries, keys, sharpness)
	y.derive = func(dy *Node) []*Node {
		var dKeys kernel.Mat
		dQueries := g.rowwise("recall'", queries.cols, func(dQueries kernel.Mat, in []kernel.Mat) {
			queries, keys, dy := in[0], in[1], in[3]
			dKeys = g.zeros(keys.Rows, keys.Cols)
			for _, group := range memory.Groups {
				for _, rows := range g.chunks(group.Rows, len(group.Tokens), chunkRows) {
					r, dLive := score(in, group, rows), dKeys.Slice(group.Live)
					g.recallGrad(r, dy.Slice(rows), g.gradient(logSharpness), memory.Nearest, rows)
					g.dev.MatMul(dQueries.Slice(rows), r.Scores, keys.Slice(group.Live), nil, nil)
					g.dev.MatMul(dLive, r.Scores.T(), queries.Slice(rows), nil, dLive.Buf)
					g.arena.give(r.Scores.Buf)
				}
			}
		}, queries, keys, sharpness, dy)
		return []*Node{dQueries, g.found(dQueries, keys, &dKeys)}
	}
	return y
}

// recallGrad is the device's RecallGrad for some rows, held to the nearest keys if there are any.
func (g *Graph) recallGrad(r kernel.Recall, dOut kernel.Mat, dLogSharpness kernel.Buf, nearest *[]int32, rows kernel.Span) {
	if nearest == nil || r.Scores.Cols == 0 {
		g.dev.RecallGrad(r, dOut, dLogSharpness)
		return
	}
	if len(*nearest) < rows.Hi {
		*nearest = append(*nearest, g.mostSimilar(r)...)
	}
	dBest, rest := g.matrix(dOut.Rows, 1), g.like(dOut)
	g.dev.CopyColumns(dBest, 0, dOut, kernel.RecallBest, 1)
	g.dev.Axpby(dBest.Buf, kernel.FitScale, dBest.Buf, 0, dBest.Buf)
	g.dev.Copy(rest.Buf, dOut.Buf)
	g.dev.CopyColumns(rest, kernel.RecallBest, g.zeros(dOut.Rows, 1), 0, 1)
	g.dev.RecallGrad(r, rest, dLogSharpness)
	g.dev.AddScattered(kernel.NewMat(r.Scores.Buf, len(r.Scores.Buf), 1), dBest, (*nearest)[rows.Lo:rows.Hi])
}

// mostSimilar returns, for each row, the index in the scores' buffer of the highest that it may see.
func (g *Graph) mostSimilar(r kernel.Recall) []int32 {
	best, row := make([]int32, r.Scores.Rows), make([]float32, r.Scores.Cols)
	for i, hidden := range r.Hidden {
		g.dev.Download(row, r.Scores.Row(i))
		at, top := 0, float32(-2)
		for key, c := range row {
			if c > top && (key < hidden.Lo || key >= hidden.Hi) {
				at, top = key, c
			}
		}
		best[i] = int32(i*len(row) + at)
	}
	return best
}

// products returns x times each of the blocks, side by side.
func (g *Graph) products(x kernel.Mat, blocks []kernel.Mat) kernel.Mat {
	cols := 0
	for _, b := range blocks {
		cols += b.Cols
	}
	all, at := g.matrix(x.Rows, cols), 0
	for _, b := range blocks {
		switch b.Cols {
		case 0:
		case cols:
			g.dev.MatMul(all, x, b, nil, nil)
		default:
			part := g.matrix(x.Rows, b.Cols)
			g.dev.MatMul(part, x, b, nil, nil)
			g.dev.CopyColumns(all, at, part, 0, b.Cols)
			g.arena.give(part.Buf)
		}
		at += b.Cols
	}
	return all
}

// Predict returns p^Power for every token after each row of h: see kernel.Predict. The memory must
// keep its weights, and the gates must come from its Recall.
func (g *Graph) Predict(h, gates *Node, table *Param, memory *Memory) *Node {
	return g.apply("predict", table.Value.Rows, func(in []kernel.Mat) kernel.Mat {
		p := g.matrix(in[0].Rows, in[2].Rows)
		g.dev.MatMul(p, in[0], g.operand(table, in[2].T()), nil, nil)
		for _, group := range memory.Groups {
			g.dev.Predict(kernel.Predict{
				Logits: p.Slice(group.Rows), Gates: in[1].Slice(group.Rows).Buf, Weights: group.Weights, Tokens: group.Tokens, Power: group.Power,
			})
		}
		return p
	}, h, gates, g.use(table))
}
