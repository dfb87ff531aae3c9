package ops

import (
	"math"
	"slices"

	"metatrain/internal/kernel"
)

// Rotate is RoPE (Su et al., 2021): in each head of the queries and keys, it turns the pair
// (i, i + size/2) by the row's position times frequencies[i].
func (g *Graph) Rotate(qkv *Node, heads Heads, frequencies []float32, positions *[]int32) *Node {
	r := g.rotation(frequencies, positions)
	turn := func(sign float32) func([]kernel.Mat) kernel.Mat {
		return func(in []kernel.Mat) kernel.Mat {
			y := g.like(in[0])
			g.dev.Rotate(y, in[0], r.table(g), heads.Query+heads.KeyValue, sign)
			return y
		}
	}
	y := g.apply("rotate", qkv.cols(), turn(1), qkv)
	y.derive = func(dy *Node) []*Node { return []*Node{g.apply("rotate'", qkv.cols(), turn(-1), dy)} }
	return y
}

// rotation holds the cosines and sines that all layers share in a run.
type rotation struct {
	frequencies []float32
	positions   *[]int32
	host        []float32
	turns       kernel.Mat // empty until the run needs it
}

func (g *Graph) rotation(frequencies []float32, positions *[]int32) *rotation {
	for _, r := range g.rotations {
		if r.positions == positions && slices.Equal(r.frequencies, frequencies) {
			return r
		}
	}
	r := &rotation{frequencies: frequencies, positions: positions}
	g.rotations = append(g.rotations, r)
	return r
}

func (r *rotation) table(g *Graph) kernel.Mat {
	if r.turns.Buf != nil {
		return r.turns
	}
	half := len(r.frequencies)
	r.turns = g.matrix(len(*r.positions), 2*half)
	r.host = slices.Grow(r.host[:0], len(r.turns.Buf))[:len(r.turns.Buf)]
	for row, position := range *r.positions {
		for i, frequency := range r.frequencies {
			sin, cos := math.Sincos(float64(float32(position) * frequency)) // rounded as transformers does
			r.host[2*half*row+i], r.host[2*half*row+half+i] = float32(cos), float32(sin)
		}
	}
	g.dev.Upload(r.turns.Buf, r.host)
	return r.turns
}
