package ops

import (
	"cmp"

	"metatrain/internal/kernel"
)

// Lookup is an embedding table and the rows to take from it.
type Lookup struct {
	Table *Param
	Rows  *[]int32
}

// Embed sums lookups of equal length and width.
func (g *Graph) Embed(lookups ...Lookup) *Node { return g.Gather(nil, nil, lookups...) }

// Gather returns the given rows of x, with the lookups added to them. Without an x it is Embed.
func (g *Graph) Gather(x *Node, rows *[]int32, lookups ...Lookup) *Node {
	var inputs []*Node
	if x == nil {
		rows = lookups[0].Rows
	} else {
		inputs = append(inputs, x)
	}
	for _, l := range lookups {
		inputs = append(inputs, g.use(l.Table))
	}
	height, cols := 0, inputs[0].cols
	y := g.apply("gather", cols, func(in []kernel.Mat) kernel.Mat {
		y := g.zeros(len(*rows), in[0].Cols)
		if x != nil {
			height = in[0].Rows
			g.dev.AddGathered(y, in[0], *rows)
		}
		for _, l := range lookups {
			g.addRows(y, l.Table, *l.Rows)
		}
		return y
	}, inputs...)
	y.derive = func(dy *Node) []*Node {
		return []*Node{g.apply("gather'", cols, func(in []kernel.Mat) (dx kernel.Mat) {
			for _, l := range lookups {
				if !l.Table.Frozen {
					g.dev.AddScattered(l.Table.Grad, in[0], *l.Rows)
				}
			}
			if x != nil {
				dx = g.zeros(height, cols)
				g.dev.AddScattered(dx, in[0], *rows)
			}
			return dx
		}, dy)}
	}
	return y
}

// Affine is a weight and a bias: a matrix [in, out] for Linear, a gain for LayerNorm.
type Affine struct {
	Weight, Bias *Param
	Epsilon      float32 // LayerNorm's; 0 means GPT-2's
	// Opens marks the first linear layer of a residual branch. The backward pass is done with its
	// result before it comes to any earlier layer, whose gradient can hold that until then: see Arena.Lend.
	Opens bool
}

// Linear returns x·W + b + residual. The bias and the residual may be nil.
func (g *Graph) Linear(x *Node, layer Affine, residual *Node) *Node {
	weight := g.use(layer.Weight)
	inputs := []*Node{x}
	if residual != nil {
		inputs = append(inputs, residual)
	}
	inputs = append(inputs, weight)
	if layer.Bias != nil {
		inputs = append(inputs, g.use(layer.Bias))
	}
	var roundedX kernel.Buf
	y := g.apply("linear", weight.cols, func(in []kernel.Mat) kernel.Mat {
		var y kernel.Mat
		var bias, addend kernel.Buf
		if layer.Bias != nil {
			bias = layer.Bias.Value.Buf
		}
		switch rows, cols := in[0].Rows, weight.value.Cols; {
		case residual != nil:
			y, addend = g.over(residual), in[1].Buf
		case layer.Opens:
			y = kernel.NewMat(g.arena.takeBefore(layer.Weight.Grad.Buf, rows*cols), rows, cols)
		default:
			y = g.matrix(rows, cols)
		}
		x := g.shared(in[0])
		roundedX = x.Rounded
		g.dev.MatMul(y, x, g.operand(layer.Weight, weight.value), bias, addend)
		return y
	}, inputs...)
	y.derive = func(dy *Node) []*Node {
		dx := g.apply("linear'", x.cols, func(in []kernel.Mat) (dx kernel.Mat) {
			dy, kept, w := g.shared(in[0]), in[1], in[2]
			kept.Rounded = roundedX
			if layer.Bias != nil && !layer.Bias.Frozen {
				g.dev.AddColumnSums(layer.Bias.Grad.Buf, dy)
			}
			g.addProduct(layer.Weight, kept.T(), dy)
			if x.trains {
				dx = g.matrix(dy.Rows, w.Rows)
				g.dev.MatMul(dx, dy, g.operand(layer.Weight, w.T()), nil, nil)
			}
			g.arena.give(dy.Rounded)
			g.arena.give(roundedX)
			return dx
		}, dy, x.again(weight, dy), weight)
		return []*Node{dx, dy}
	}
	return y
}

// FeedForward returns x + Linear(GELUErf(Linear(x, up)), down), for weights that are Quantized. It has no gradient.
func (g *Graph) FeedForward(x *Node, up, down Affine) *Node {
	return g.apply("feed forward", x.cols, func(in []kernel.Mat) kernel.Mat {
		y, first, second := g.over(x), g.operand(up.Weight, up.Weight.Value), g.operand(down.Weight, down.Weight.Value)
		g.dev.(kernel.Quantizer).FeedForward(y, in[0], first, second, up.Bias.Value.Buf, down.Bias.Value.Buf)
		return y
	}, x)
}

// addProduct adds a·b to a parameter's gradient.
func (g *Graph) addProduct(p *Param, a, b kernel.Mat) {
	if !p.Frozen {
		g.dev.MatMul(p.Grad, a, b, nil, p.Grad.Buf)
	}
}

// gradient returns where a kernel that cannot skip it is to add a small parameter's gradient.
func (g *Graph) gradient(p *Param) kernel.Buf {
	if p.Frozen {
		return g.zeros(p.Value.Rows, p.Value.Cols).Buf
	}
	return p.Grad.Buf
}

// LayerNorm standardises each row, then scales and shifts it.
func (g *Graph) LayerNorm(x *Node, layer Affine) *Node {
	var stats kernel.Buf
	gain := g.use(layer.Weight)
	y := g.rowwise("layer norm", x.cols, func(y kernel.Mat, in []kernel.Mat) {
		stats = g.arena.take(2 * y.Rows)
		g.dev.LayerNorm(y, in[0], in[1].Buf, in[2].Buf, stats, cmp.Or(layer.Epsilon, kernel.LayerNormEpsilon))
	}, x, gain, g.use(layer.Bias))
	y.cheap = true
	return y.backward(func(dx kernel.Mat, in []kernel.Mat) {
		g.dev.LayerNormGrad(dx, in[0], in[1], in[2].Buf, stats, g.gradient(layer.Weight), g.gradient(layer.Bias))
	}, x, gain)
}

// RMSNorm scales each row to a mean square of 1, then by the gain.
func (g *Graph) RMSNorm(x *Node, gain *Param, epsilon float32) *Node {
	var scales kernel.Buf
	gains := g.use(gain)
	y := g.rowwise("rms norm", x.cols, func(y kernel.Mat, in []kernel.Mat) {
		scales = g.arena.take(y.Rows)
		g.dev.RMSNorm(y, in[0], in[1].Buf, scales, epsilon)
	}, x, gains)
	y.cheap = true
	return y.backward(func(dx kernel.Mat, in []kernel.Mat) {
		dGain := gain.Grad.Buf
		if gain.Frozen {
			dGain = nil
		}
		g.dev.RMSNormGrad(dx, in[0], in[1], in[2].Buf, scales, dGain)
	}, x, gains)
}

// GELU is GPT-2's activation, the tanh approximation.
func (g *Graph) GELU(x *Node) *Node { return g.elementwise("gelu", x, g.dev.GELU, g.dev.GELUGrad) }

// GELUErf is BERT's activation, x·Φ(x).
func (g *Graph) GELUErf(x *Node) *Node {
	return g.elementwise("gelu erf", x, g.dev.GELUErf, g.dev.GELUErfGrad)
}

func (g *Graph) elementwise(name string, x *Node, forward func(y, x kernel.Buf), backward func(dx, dy, x kernel.Buf)) *Node {
	y := g.rowwise(name, x.cols, func(y kernel.Mat, in []kernel.Mat) { forward(y.Buf, in[0].Buf) }, x)
	y.cheap = true
	return y.backward(func(dx kernel.Mat, in []kernel.Mat) { backward(dx.Buf, in[0].Buf, in[1].Buf) }, x)
}

// SwiGLU is Llama's activation, silu(gate)·up, where x is [rows, 2·hidden]: gate, then up.
func (g *Graph) SwiGLU(x *Node) *Node {
	y := g.rowwise("swiglu", x.cols/2, func(y kernel.Mat, in []kernel.Mat) { g.dev.SwiGLU(y, in[0]) }, x)
	y.cheap = true
	return y.backward(func(dx kernel.Mat, in []kernel.Mat) { g.dev.SwiGLUGrad(dx, in[0], in[1]) }, x)
}

// Normalize scales each row to length 1.
func (g *Graph) Normalize(x *Node) *Node {
	var scales kernel.Buf
	y := g.rowwise("normalize", x.cols, func(y kernel.Mat, in []kernel.Mat) {
		scales = g.arena.take(y.Rows)
		g.dev.Normalize(y, in[0], scales)
	}, x)
	return y.backward(func(dx kernel.Mat, in []kernel.Mat) { g.dev.NormalizeGrad(dx, in[0], in[1], scales) }, y)
}

// Add returns a + b.
func (g *Graph) Add(a, b *Node) *Node {
	y := g.apply("add", a.cols, func(in []kernel.Mat) kernel.Mat {
		y := g.over(a)
		g.dev.Axpby(y.Buf, 1, in[0].Buf, 1, in[1].Buf)
		return y
	}, a, b)
	y.derive = func(dy *Node) []*Node { return []*Node{dy, dy} }
	return y
}

// Dropout zeroes a share of x. The same seed drops the same elements again.
func (g *Graph) Dropout(x *Node, rate float32, seed *uint64) *Node {
	salt := uint64(len(g.nodes)) * 0xd1342543de82ef95
	drop := func(y kernel.Mat, in []kernel.Mat) { g.dev.Dropout(y.Buf, in[0].Buf, rate, *seed+salt) }
	return g.rowwise("dropout", x.cols, drop, x).backward(drop)
}

// Columns returns n columns of x, starting at from.
func (g *Graph) Columns(x *Node, from, n int) *Node {
	y := g.rowwise("columns", n, func(y kernel.Mat, in []kernel.Mat) { g.dev.CopyColumns(y, 0, in[0], from, n) }, x)
	return y.backward(func(dx kernel.Mat, in []kernel.Mat) {
		g.dev.Zero(dx.Buf)
		g.dev.CopyColumns(dx, from, in[0], 0, n)
	})
}
