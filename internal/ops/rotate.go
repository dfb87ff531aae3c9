package ops

import (
	"math"
	"slices"

	"metatrain/internal/kernel"
)

// Rotate is RoPE (Su et al., 2021): in each head of the queries and keys, it turns the pair
// (i, i + size/2) by the row's position times frequencies[i]. Calls with the same positions must have
// the same frequencies, since they share the cosines and sines.
func (g *Graph) Rotate(qkv *Node, heads Heads, frequencies []float32, positions *[]int32) *Node {
	turn := func(sign float32) func(kernel.Mat, []kernel.Mat) {
		return func(y kernel.Mat, in []kernel.Mat) {
			if g.turns[positions].Buf == nil {
				g.turns[positions] = g.cosinesAndSines(frequencies, *positions)
			}
			g.dev.Rotate(y, in[0], g.turns[positions], heads.Query+heads.KeyValue, sign)
		}
	}
	return g.rowwise("rotate", qkv.cols, turn(1), qkv).backward(turn(-1))
}

func (g *Graph) cosinesAndSines(frequencies []float32, positions []int32) kernel.Mat {
	half := len(frequencies)
	turns := g.matrix(len(positions), 2*half)
	g.host = slices.Grow(g.host[:0], len(turns.Buf))[:len(turns.Buf)]
	for row, position := range positions {
		for i, frequency := range frequencies {
			sin, cos := math.Sincos(float64(float32(position) * frequency)) // rounded as transformers does
			g.host[2*half*row+i], g.host[2*half*row+half+i] = float32(cos), float32(sin)
		}
	}
	g.dev.Upload(turns.Buf, g.host)
	return turns
}
