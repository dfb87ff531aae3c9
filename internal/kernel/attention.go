package kernel

import (
	"math"
	"slices"
)

// Forest says which rows may attend to which. Rows form trees that lie end to end: a trunk, then
// its branches. A row sees a prefix of its trunk, which may reach past itself. A branch row also
// sees its chain: itself, and the earlier rows that Prev leads through, which with a cache may be any.
type Forest struct {
	Trees []Tree  // they need cover only the queries
	Sees  []int32 // for each row, how many trunk rows it sees; 0 only in a branch, or after a Past
	Prev  []int32 // for each row of a chain, the row before it, or -1
}

// Tree locates one tree: its trunk is the rows [Start, Branches), its branches [Branches, End).
type Tree struct {
	Start, Branches, End int
	// Unread counts the first rows of the trunk that are there only to be seen. Nothing reads their
	// results, whose gradient is zero, so a device need not compute them.
	Unread int
}

// Chain appends a row's chain, itself first, to dst. A trunk row has none.
func (f *Forest) Chain(dst []int, t Tree, row int) []int {
	if row < t.Branches {
		return dst
	}
	for ; row >= 0; row = int(f.Prev[row]) {
		dst = append(dst, row)
	}
	return dst
}

// Heads counts attention heads. Each Query/KeyValue neighbouring query heads are a group, which
// shares one head of keys and values (Ainslie et al., 2023).
type Heads struct{ Query, KeyValue int }

// Group returns the number of query heads in a group.
func (h Heads) Group() int { return h.Query / h.KeyValue }

// Size returns the width of one head, given that of queries, keys and values side by side.
func (h Heads) Size(cols int) int { return cols / (h.Query + 2*h.KeyValue) }

// Past is a block of one layer's keys and values, from Device.Seal. It never changes, so any number
// of trees, runs and goroutines may share it.
type Past struct {
	Rows int
	Buf  Buf // laid out as the device likes
}

// Attention is multi-head attention over a Forest, whose last QKV.Rows rows are the queries. A
// query's result depends on what it sees alone, not on the other queries.
type Attention struct {
	Forest *Forest
	Heads  Heads
	QKV    Mat      // [queries, ·]: queries, keys and values side by side
	Cache  Mat      // [rows, ·]: keys and values of all rows, the queries' too; needed only if there are earlier ones
	Past   [][]Past // nil, or for each tree the blocks that all its rows see too
	Out    Mat      // [queries, query heads · head size]
	LogSum Buf      // [queries, query heads]: the log of each softmax's denominator
	// Answers says that no gradient follows, so that a device need not set LogSum.
	Answers bool
}

// First returns the first row that is a query.
func (a Attention) First() int { return len(a.Forest.Sees) - a.QKV.Rows }

// HeadSize returns the width of one head.
func (a Attention) HeadSize() int { return a.Out.Cols / a.Heads.Query }

// Keys returns the matrix that holds all rows' keys, and their first column. The values follow them.
func (a Attention) Keys() (m Mat, col int) {
	if a.Cache.Rows > 0 {
		return a.Cache, 0
	}
	return a.QKV, a.Out.Cols
}

// PastOf returns the blocks that a tree sees.
func (a Attention) PastOf(tree int) []Past {
	if a.Past == nil {
		return nil
	}
	return a.Past[tree]
}

// head returns one head of a row of heads.
func (a Attention) head(row Buf, n int) Buf { return row[n*a.HeadSize():][:a.HeadSize()] }

// key and value take a row of keys and values, and return what a query head reads of it.
func (a Attention) key(row Buf, head int) Buf { return a.head(row, head/a.Heads.Group()) }
func (a Attention) value(row Buf, head int) Buf {
	return a.head(row, a.Heads.KeyValue+head/a.Heads.Group())
}

// eachQuery calls visit with each head of each query, the rows of the forest that it sees, the keys
// and values of those and then of its past, and its weight on each.
func (a Attention) eachQuery(visit func(query, head int, rows []int, seen []Buf, weights []float64, logSum float64)) {
	scale := 1 / math.Sqrt(float64(a.HeadSize()))
	keys, col := a.Keys()
	for n, t := range a.Forest.Trees {
		for row := max(t.Start, a.First()); row < t.End; row++ {
			query, rows, seen := row-a.First(), a.Forest.Chain(nil, t, row), []Buf{}
			for j := range int(a.Forest.Sees[row]) {
				rows = append(rows, t.Start+j)
			}
			for _, j := range rows {
				seen = append(seen, keys.Row(j)[col:])
			}
			for _, past := range a.PastOf(n) {
				seen = slices.AppendSeq(seen, slices.Chunk(past.Buf, keys.Cols-col))
			}
			for head := range a.Heads.Query {
				weights := make([]float64, len(seen))
				for k := range seen {
					weights[k] = scale * dot(a.head(a.QKV.Row(query), head), a.key(seen[k], head))
				}
				visit(query, head, rows, seen, weights, softmax(weights))
			}
		}
	}
}

// Seal implements Device.
func (Plain) Seal(keysValues Mat, _ int) Past {
	return Past{keysValues.Rows, slices.Clone(keysValues.Buf)}
}

// Attention implements Device.
func (Plain) Attention(a Attention) {
	clear(a.Out.Buf)
	a.eachQuery(func(query, head int, _ []int, seen []Buf, weights []float64, logSum float64) {
		a.LogSum[query*a.Heads.Query+head] = float32(logSum)
		for k := range seen {
			axpy(a.head(a.Out.Row(query), head), weights[k], a.value(seen[k], head))
		}
	})
}

// AttentionGrad implements Device.
func (Plain) AttentionGrad(a Attention, dQKV, dOut Mat) {
	clear(dQKV.Buf)
	scale := 1 / math.Sqrt(float64(a.HeadSize()))
	a.eachQuery(func(query, head int, rows []int, seen []Buf, weights []float64, _ float64) {
		dy := a.head(dOut.Row(query), head)
		mean := dot(dy, a.head(a.Out.Row(query), head))
		for k, j := range rows {
			dScore := scale * weights[k] * (dot(dy, a.value(seen[k], head)) - mean)
			dSeen := dQKV.Row(j)[a.Out.Cols:]
			axpy(a.head(dQKV.Row(query), head), dScore, a.key(seen[k], head))
			axpy(a.key(dSeen, head), dScore, a.head(a.QKV.Row(query), head))
			axpy(a.value(dSeen, head), weights[k], dy)
		}
	})
}
