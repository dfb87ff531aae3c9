package backbone

import (
	"metatrain/internal/hub"
	"metatrain/internal/ops"
)

// gpt2 is GPT-2 (Radford et al., 2019), with an embedding for each speaker.
type gpt2 struct {
	weights Weights
	heads   ops.Heads
}

// Speakers is the number of sides in a dialogue.
const Speakers = 2

func newGPT2(d Declarer, c hub.Config) *gpt2 {
	width := c.Width
	norm := func(name string) ops.Affine {
		return ops.Affine{Weight: d.Declare(name+".weight", ops.Minor, width), Bias: d.Declare(name+".bias", ops.Minor, width)}
	}
	w := Weights{
		Tokens:    d.Declare("wte.weight", ops.Table, c.Vocabulary, width),
		Positions: d.Declare("wpe.weight", ops.Minor, c.Context, width),
		Speakers:  d.Declare("speakers.weight", ops.Added, Speakers, width),
	}
	for i := range c.Layers {
		h := blockName(i)
		w.Blocks = append(w.Blocks, Block{
			AttentionNorm: norm(h + "ln_1"),
			QKV:           opening(declareProjection(d, h+qkvName, width, 3*width, true)),
			Mix:           declareProjection(d, h+mixName, width, width, true),
			MLPNorm:       norm(h + "ln_2"),
			Expand:        opening(declareProjection(d, h+expandName, width, 4*width, true)),
			Contract:      declareProjection(d, h+contractName, 4*width, width, true),
		})
	}
	w.FinalNorm, w.Output = norm("ln_f"), w.Tokens
	return &gpt2{w, ops.Heads{Query: c.Heads, KeyValue: c.Heads}}
}

func (n *gpt2) Weights() *Weights { return &n.weights }

func (n *gpt2) States(p Pass) *ops.Node {
	w := n.weights
	x := p.drop(p.Embed( // [rows, width]
		ops.Lookup{Table: w.Tokens, Rows: &p.In.Tokens},
		ops.Lookup{Table: w.Positions, Rows: &p.In.Positions},
		ops.Lookup{Table: w.Speakers, Rows: &p.In.Speakers},
	))
	for i, b := range w.Blocks {
		last := i == len(w.Blocks)-1
		residual := p.narrow(x, last)
		qkv := p.project(p.LayerNorm(x, b.AttentionNorm), b.QKV, nil) // [rows, 3·width]
		x = p.addBranch(residual, p.narrow(p.attend(qkv, n.heads, i), last), b.Mix)
		hidden := p.GELU(p.project(p.LayerNorm(x, b.MLPNorm), b.Expand, nil)) // [rows, 4·width]
		x = p.addBranch(x, hidden, b.Contract)
	}
	return p.LayerNorm(x, w.FinalNorm) // [kept, width]
}

func (n *gpt2) Tensors() []Tensor {
	w := n.weights
	tensors := []Tensor{whole(w.Tokens.Name, w.Tokens), whole(w.Positions.Name, w.Positions)}
	add := func(layers ...ops.Affine) {
		for _, l := range layers {
			tensors = append(tensors, whole(l.Weight.Name, l.Weight), whole(l.Bias.Name, l.Bias))
		}
	}
	for _, b := range w.Blocks {
		add(b.AttentionNorm, b.QKV.Affine, b.Mix.Affine, b.MLPNorm, b.Expand.Affine, b.Contract.Affine)
	}
	add(w.FinalNorm)
	return tensors
}
