package kerneltest

import (
	"math/rand/v2"
	"slices"
	"testing"

	"metatrain/internal/kernel"
)

// RandomForest returns trees with the given trunk lengths, each with half as many branch rows.
func RandomForest(rng *rand.Rand, trunks ...int) *kernel.Forest {
	f := new(kernel.Forest)
	for _, trunk := range trunks {
		tree := kernel.Tree{Start: len(f.Sees), Branches: len(f.Sees) + trunk, End: len(f.Sees) + trunk + trunk/2}
		for row := tree.Start; row < tree.End; row++ {
			sees, prev := int32(row-tree.Start+1), -1
			if row > tree.Branches && rng.IntN(4) > 0 {
				prev = max(tree.Branches, row-1-rng.IntN(2))
				sees = f.Sees[prev]
			} else if row >= tree.Branches {
				sees = 1 + rng.Int32N(int32(trunk))
			}
			f.Sees, f.Prev = append(f.Sees, sees), append(f.Prev, int32(prev))
		}
		f.Trees = append(f.Trees, tree)
	}
	return f
}

func (t *trial) attention(forest *kernel.Forest, heads kernel.Heads, size, queries int) kernel.Attention {
	return kernel.Attention{
		Forest: forest, Heads: heads, QKV: t.mat(queries, (heads.Query+2*heads.KeyValue)*size),
		Out: t.outMat(queries, heads.Query*size), LogSum: t.out(queries * heads.Query),
	}
}

func attention(t *trial, heads kernel.Heads, size int, trunks ...int) {
	forest := RandomForest(t.rng, trunks...)
	n, cached := len(forest.Sees), 2*heads.KeyValue*size
	a := t.attention(forest, heads, size, n)
	t.Attention(a)
	t.AttentionGrad(a, t.outMat(n, a.QKV.Cols), t.mat(n, a.Out.Cols))

	a = t.attention(forest, heads, size, 5) // as in decoding
	a.Cache = t.mat(n, cached)
	t.Attention(a)

	a = t.attention(forest, heads, size, n)
	shared := t.Seal(t.mat(67, cached), heads.KeyValue)
	for i := range trunks {
		a.Past = append(a.Past, []kernel.Past{shared, t.Seal(t.mat(i, cached), heads.KeyValue)})
	}
	t.Attention(a)
}

// chunks has a trunk longer than any device takes at once, and only its far end as queries. Their
// scores lie far apart, and are of whole numbers, which bfloat16 holds.
func chunks(t *trial) {
	whole := func(rows, cols int) kernel.Mat {
		return kernel.NewMat(t.filled(rows*cols, func() float64 { return float64(t.rng.IntN(17) - 8) }), rows, cols)
	}
	a := t.attention(RandomForest(t.rng, 600), kernel.Heads{Query: 2, KeyValue: 1}, 16, 330)
	a.QKV, a.Cache = whole(330, 64), whole(900, 32)
	t.Attention(a)
}

// bothWays is an encoder's attention: each row sees its whole trunk.
func bothWays(t *trial) {
	forest := new(kernel.Forest)
	for _, n := range []int{70, 1, 9} {
		start := len(forest.Sees)
		forest.Trees = append(forest.Trees, kernel.Tree{Start: start, Branches: start + n, End: start + n})
		forest.Sees = append(forest.Sees, slices.Repeat([]int32{int32(n)}, n)...)
		forest.Prev = append(forest.Prev, slices.Repeat([]int32{-1}, n)...)
	}
	a := t.attention(forest, kernel.Heads{Query: 2, KeyValue: 2}, 32, len(forest.Sees))
	t.Attention(a)
	t.AttentionGrad(a, t.outMat(a.QKV.Rows, a.QKV.Cols), t.mat(a.Out.Rows, a.Out.Cols))

	const unread = 23
	a = t.attention(&kernel.Forest{Trees: slices.Clone(forest.Trees), Sees: forest.Sees, Prev: forest.Prev}, a.Heads, 32, a.QKV.Rows)
	a.Forest.Trees[0].Unread = unread
	dOut := t.mat(a.Out.Rows, a.Out.Cols)
	t.Zero(dOut.Buf[:unread*dOut.Cols])
	t.Attention(a)
	t.AttentionGrad(a, t.outMat(a.QKV.Rows, a.QKV.Cols), dOut)
	t.Zero(a.Out.Buf[:unread*a.Out.Cols])
	t.Zero(a.LogSum[:unread*a.Heads.Query])

	a.Answers, a.Out, a.LogSum = true, t.outMat(a.Out.Rows, a.Out.Cols), t.Alloc(len(a.LogSum))
	t.Attention(a)
	t.Zero(a.Out.Buf[:unread*a.Out.Cols])
}

// step returns one step of decoding for several requests. Most share a long past, some have more, and
// their chains wind through the rows of earlier steps. One request is a trunk that has just come.
func (t *trial) step(heads kernel.Heads, size int) kernel.Attention {
	const earlier = 70
	forest, cached := &kernel.Forest{Sees: make([]int32, earlier)}, 2*heads.KeyValue*size
	for row := range int32(earlier) {
		forest.Prev = append(forest.Prev, max(-1, row-1-t.rng.Int32N(6)))
	}
	past := func(rows int) kernel.Past { return t.Seal(t.mat(rows, cached), heads.KeyValue) }
	prefix, history := past(531), past(33)
	pasts := [][]kernel.Past{{prefix, history}, {prefix, history}, {prefix, past(1)}, {prefix}, {history, prefix}, nil, {prefix}}
	for i, rows := range []int{1, 19, 2, 5, 3, 2, 1} {
		start := len(forest.Sees)
		tree := kernel.Tree{Start: start, Branches: start, End: start + rows}
		for n := range int32(rows) {
			sees, prev := int32(0), t.rng.Int32N(earlier+9)%(earlier+1)-1
			if i == 3 {
				tree.Branches, sees, prev = tree.End, n+1, -1
			}
			forest.Sees, forest.Prev = append(forest.Sees, sees), append(forest.Prev, prev)
		}
		forest.Trees = append(forest.Trees, tree)
	}
	a := t.attention(forest, heads, size, len(forest.Sees)-earlier)
	a.Cache, a.Past = t.mat(len(forest.Sees), cached), pasts
	return a
}

func decoding(t *trial, heads kernel.Heads, size int) { t.Attention(t.step(heads, size)) }

// AloneAsInABatch checks that each query of a step of decoding gets the same bits in a run of its own.
func AloneAsInABatch(t *testing.T, device kernel.Device) {
	trial := &trial{Device: device, rng: rand.New(rand.NewPCG(1, 2))}
	batch := trial.step(kernel.Heads{Query: 6, KeyValue: 2}, 32)
	device.Attention(batch)
	for n, tree := range batch.Forest.Trees {
		for row := tree.Start; row < tree.End; row++ {
			query, a := row-batch.First(), batch
			a.Forest = &kernel.Forest{
				Trees: []kernel.Tree{{Start: tree.Start, Branches: min(tree.Branches, row+1), End: row + 1}},
				Sees:  batch.Forest.Sees[:row+1], Prev: batch.Forest.Prev[:row+1],
			}
			a.QKV, a.Cache = batch.QKV.Slice(kernel.Span{Lo: query, Hi: query + 1}), batch.Cache.Slice(kernel.Span{Hi: row + 1})
			a.Past, a.Out, a.LogSum = batch.Past[n:n+1], trial.outMat(1, batch.Out.Cols), trial.out(a.Heads.Query)
			if device.Attention(a); !slices.Equal(kernel.Read(device, a.Out.Buf), kernel.Read(device, batch.Out.Row(query))) {
				t.Errorf("%s: row %d, of tree %d, differs when it is alone", device.Name(), row, n)
			}
		}
	}
}
