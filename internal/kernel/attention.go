package kernel

import "math"

// Forest says which rows may attend to which. Rows form trees that lie end to end: a trunk, then
// its branches. A row sees a prefix of its trunk; a branch row also sees itself and its ancestors
// in the branch.
type Forest struct {
	Trees []Tree
	Sees  []int32 // for each row, how many trunk rows it sees; at least 1
	Prev  []int32 // for each branch row, the branch row before it, or -1
}

// Tree locates one tree: its trunk is the rows [Start, Branches), its branches [Branches, End).
type Tree struct{ Start, Branches, End int }

// Chain appends the branch rows that row sees, itself first, to dst.
func (f *Forest) Chain(dst []int, t Tree, row int) []int {
	for ; row >= t.Branches; row = int(f.Prev[row]) {
		dst = append(dst, row)
	}
	return dst
}

// Attention is multi-head attention over a Forest. Only the last Out.Rows rows are queries, so the
// rows before them serve as a key-value cache.
type Attention struct {
	Forest *Forest
	Heads  int
	QKV    Mat // [rows, 3·width]: queries, keys and values side by side
	Out    Mat // [queries, width]
	LogSum Buf // [queries, heads]: the log of each softmax's denominator
}

// First returns the first row that is a query.
func (a Attention) First() int { return a.QKV.Rows - a.Out.Rows }

// HeadSize returns the width of one head.
func (a Attention) HeadSize() int { return a.Out.Cols / a.Heads }

// The parts of a row of QKV.
const (
	Query = iota
	Key
	Value
)

// Head returns one head's share of one part of a row of m, which is shaped like QKV or like Out.
func (a Attention) Head(m Mat, row, part, head int) Buf {
	size := a.HeadSize()
	return m.Buf[row*m.Cols+part*a.Out.Cols+head*size:][:size]
}

// eachQuery calls visit with every query, the rows that it sees, and its weight on each of them.
func (a Attention) eachQuery(visit func(row, head int, seen []int, weights []float64, logSum float64)) {
	scale := 1 / math.Sqrt(float64(a.HeadSize()))
	for _, t := range a.Forest.Trees {
		for row := max(t.Start, a.First()); row < t.End; row++ {
			seen := a.Forest.Chain(nil, t, row)
			for j := range int(a.Forest.Sees[row]) {
				seen = append(seen, t.Start+j)
			}
			for head := range a.Heads {
				weights := make([]float64, len(seen))
				for k, j := range seen {
					weights[k] = scale * dot(a.Head(a.QKV, row, Query, head), a.Head(a.QKV, j, Key, head))
				}
				visit(row, head, seen, weights, softmax(weights))
			}
		}
	}
}

// Attention implements Device.
func (Plain) Attention(a Attention) {
	clear(a.Out.Buf)
	a.eachQuery(func(row, head int, seen []int, weights []float64, logSum float64) {
		query := row - a.First()
		a.LogSum[query*a.Heads+head] = float32(logSum)
		for k, j := range seen {
			axpy(a.Head(a.Out, query, 0, head), weights[k], a.Head(a.QKV, j, Value, head))
		}
	})
}

// AttentionGrad implements Device.
func (Plain) AttentionGrad(a Attention, dQKV, dOut Mat) {
	clear(dQKV.Buf)
	scale := 1 / math.Sqrt(float64(a.HeadSize()))
	a.eachQuery(func(row, head int, seen []int, weights []float64, _ float64) {
		dy := a.Head(dOut, row, 0, head)
		mean := dot(dy, a.Head(a.Out, row, 0, head))
		for k, j := range seen {
			dScore := scale * weights[k] * (dot(dy, a.Head(a.QKV, j, Value, head)) - mean)
			axpy(a.Head(dQKV, row, Query, head), dScore, a.Head(a.QKV, j, Key, head))
			axpy(a.Head(dQKV, j, Key, head), dScore, a.Head(a.QKV, row, Query, head))
			axpy(a.Head(dQKV, j, Value, head), weights[k], dy)
		}
	})
}
