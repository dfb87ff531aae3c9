package ops

import "metatrain/internal/kernel"

// Heads counts attention heads. A row of qkv holds the queries' heads, then the keys', then the values'.
type Heads = kernel.Heads

// Cache keeps one layer's keys and values from run to run, for decoding.
type Cache struct {
	// Past is nil, or has for each tree of the next run the blocks that all its rows see.
	Past [][]kernel.Past
	// Transient says that the next run has no earlier rows, and that its own are not to be kept.
	Transient bool

	buf         kernel.Buf
	cols, heads int
}

// extend writes the keys and values of the newest rows of the forest, and returns those of all rows.
func (c *Cache) extend(dev kernel.Device, a kernel.Attention) kernel.Mat {
	c.cols, c.heads = a.QKV.Cols-a.Out.Cols, a.Heads.KeyValue
	rows := len(a.Forest.Sees)
	if old := a.First() * c.cols; rows*c.cols > len(c.buf) {
		larger := dev.Alloc(max(rows+rows/4, 256) * c.cols)
		dev.Copy(larger[:old], c.buf[:old])
		c.buf = larger
	}
	all := kernel.NewMat(c.buf, rows, c.cols)
	dev.CopyColumns(all.Slice(kernel.Span{Lo: a.First(), Hi: rows}), 0, a.QKV, a.Out.Cols, c.cols)
	return all
}

// Keep drops all rows but those, which become the first, in their order.
func (c *Cache) Keep(dev kernel.Device, rows []int32) {
	old := kernel.NewMat(c.buf, len(c.buf)/c.cols, c.cols)
	c.buf = dev.Alloc(len(c.buf))
	dev.AddGathered(kernel.NewMat(c.buf, len(rows), c.cols), old, rows)
}

// Seal copies some cached rows into a block that later runs can have as their Past.
func (c *Cache) Seal(dev kernel.Device, rows kernel.Span) kernel.Past {
	if rows.Len() == 0 {
		return kernel.Past{}
	}
	return dev.Seal(kernel.NewMat(c.buf, rows.Hi, c.cols).Slice(rows), c.heads)
}

// Attention is multi-head attention over a forest of token trees. With a cache, qkv holds only the
// forest's newest rows, and there is no gradient.
func (g *Graph) Attention(qkv *Node, heads Heads, forest *kernel.Forest, cache *Cache) *Node {
	var logSum kernel.Buf
	y := g.rowwise("attention", heads.Query*heads.Size(qkv.cols), func(y kernel.Mat, in []kernel.Mat) {
		logSum = g.arena.take(y.Rows * heads.Query)
		a := kernel.Attention{Forest: forest, Heads: heads, QKV: in[0], Out: y, LogSum: logSum, Answers: !g.train}
		if cache != nil {
			if a.Past = cache.Past; !cache.Transient {
				a.Cache = cache.extend(g.dev, a)
			}
		}
		g.dev.Attention(a)
	}, qkv)
	if cache != nil {
		return y
	}
	return y.backward(func(dQKV kernel.Mat, in []kernel.Mat) {
		g.dev.AttentionGrad(kernel.Attention{Forest: forest, Heads: heads, QKV: in[1], Out: in[2], LogSum: logSum}, dQKV, in[0])
	}, qkv, y)
}
