package ops

import "metatrain/internal/kernel"

// hook returns an input with no effect. Gorgonia differentiates only the ops that are the first to
// read one of their inputs, and an op that has a hook always is.
func (g *Graph) hook() *Node {
	return g.use(&Param{Name: "hook", Value: kernel.Mat{Rows: 1, Cols: 1}, Frozen: true})
}

// Input returns rows that the host holds.
func (g *Graph) Input(cols int, values *[]float32) *Node {
	y := g.apply("input", cols, func([]kernel.Mat) kernel.Mat {
		y := g.matrix(len(*values)/cols, cols)
		g.dev.Upload(y.Buf, *values)
		return y
	}, g.hook())
	y.derive = func(*Node) []*Node { return nil }
	return y
}

// Pool returns the mean of each span of x's rows, which must not be empty. The means of each n
// spans stand side by side in one row.
func (g *Graph) Pool(x *Node, spans *[]kernel.Span, n int) *Node {
	var height int
	var from, to []int32
	// mean divides each row by its span's length. With a y of zeros, NormalizeGrad only scales.
	mean := func(sums kernel.Mat) kernel.Mat {
		shares := make([]float32, len(*spans))
		for i, s := range *spans {
			shares[i] = 1 / float32(s.Len())
		}
		means, zeros, scales := g.like(sums), g.zeros(sums.Rows, sums.Cols), g.arena.take(len(shares))
		g.dev.Upload(scales, shares)
		g.dev.NormalizeGrad(means, sums, zeros, scales)
		g.arena.give(zeros.Buf)
		return means
	}
	spread := func(height int, into []int32, src kernel.Mat, rows []int32) kernel.Mat {
		dst, picked := g.zeros(height, src.Cols), g.zeros(len(rows), src.Cols)
		g.dev.AddGathered(picked, src, rows)
		g.dev.AddScattered(dst, picked, into)
		g.arena.give(picked.Buf)
		return dst
	}
	y := g.apply("pool", n*x.cols, func(in []kernel.Mat) kernel.Mat {
		height, from, to = in[0].Rows, nil, nil
		for i, s := range *spans {
			for row := s.Lo; row < s.Hi; row++ {
				from, to = append(from, int32(row)), append(to, int32(i))
			}
		}
		sums := spread(len(*spans), to, in[0], from)
		defer g.arena.give(sums.Buf)
		return kernel.NewMat(mean(sums).Buf, sums.Rows/n, n*sums.Cols)
	}, x, g.hook())
	y.derive = func(dy *Node) []*Node {
		return []*Node{g.apply("pool'", x.cols, func(in []kernel.Mat) kernel.Mat {
			dSums := mean(kernel.NewMat(in[0].Buf, len(*spans), x.cols))
			defer g.arena.give(dSums.Buf)
			return spread(height, from, dSums, to)
		}, dy)}
	}
	return y
}

// Products returns a·bᵀ, each row of a with each row of b. Its width is known only when it runs, so
// only Add and HostLoss may read it.
func (g *Graph) Products(a, b *Node) *Node {
	product := func(a, b kernel.Mat) kernel.Mat {
		c := g.matrix(a.Rows, b.Cols)
		g.dev.MatMul(c, a, b, nil, nil)
		return c
	}
	y := g.apply("products", 1, func(in []kernel.Mat) kernel.Mat { return product(in[0], in[1].T()) }, a, b, g.hook())
	y.derive = func(dy *Node) []*Node {
		return []*Node{
			g.apply("products'", a.cols, func(in []kernel.Mat) kernel.Mat { return product(in[0], in[1]) }, dy, b),
			g.apply("products'", b.cols, func(in []kernel.Mat) kernel.Mat { return product(in[0].T(), in[1]) }, dy, a),
		}
	}
	return y
}

// Append returns x's rows, and then some that the host holds. It has no gradient.
func (g *Graph) Append(x *Node, values *[]float32) *Node {
	return g.apply("append", x.cols, func(in []kernel.Mat) kernel.Mat {
		y := g.matrix(in[0].Rows+len(*values)/x.cols, x.cols)
		g.dev.Copy(y.Buf[:len(in[0].Buf)], in[0].Buf)
		if len(*values) > 0 {
			g.dev.Upload(y.Buf[len(in[0].Buf):], *values)
		}
		return y
	}, x)
}
