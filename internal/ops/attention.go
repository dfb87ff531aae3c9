package ops

import "metatrain/internal/kernel"

// Cache keeps one layer's keys and values from run to run, for decoding.
type Cache struct{ buf kernel.Buf }

// extend writes the newest rows of a sequence that now has total rows, and returns all of them.
func (c *Cache) extend(dev kernel.Device, newest kernel.Mat, total int) kernel.Mat {
	size := total * newest.Cols
	old := size - len(newest.Buf)
	if size > len(c.buf) {
		larger := dev.Alloc(max(2*size, 512*newest.Cols))
		dev.Copy(larger[:old], c.buf[:old])
		c.buf = larger
	}
	dev.Copy(c.buf[old:size], newest.Buf)
	return kernel.NewMat(c.buf, total, newest.Cols)
}

// Attention is multi-head attention over a forest of token trees; qkv is [rows, 3·width]. With a
// cache, qkv holds only the forest's newest rows, and there is no gradient.
func (g *Graph) Attention(qkv *Node, heads int, forest *kernel.Forest, cache *Cache) *Node {
	var logSum kernel.Buf
	width := qkv.cols() / 3
	y := g.apply("attention", width, func(in []kernel.Mat) kernel.Mat {
		logSum = g.arena.take(in[0].Rows * heads)
		a := kernel.Attention{Forest: forest, Heads: heads, QKV: in[0], Out: g.matrix(in[0].Rows, width), LogSum: logSum}
		if cache != nil {
			a.QKV = cache.extend(g.dev, in[0], len(forest.Sees))
		}
		g.dev.Attention(a)
		return a.Out
	}, qkv)
	if cache != nil {
		return y
	}
	y.derive = func(dy *Node) []*Node {
		return []*Node{g.apply("attention'", qkv.cols(), func(in []kernel.Mat) kernel.Mat {
			dQKV := g.like(in[1])
			g.dev.AttentionGrad(kernel.Attention{Forest: forest, Heads: heads, QKV: in[1], Out: in[2], LogSum: logSum}, dQKV, in[0])
			return dQKV
		}, dy, qkv, y)}
	}
	return y
}
