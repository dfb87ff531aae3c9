package backbone

import (
	"fmt"

	"metatrain/internal/hub"
	"metatrain/internal/ops"
	"metatrain/internal/tokenizer"
)

// BERT is an encoder (Devlin et al., 2019): each norm follows its sum, and a token sees its whole
// text, as far as Input.Forest lets it. Input.Speakers are its token types.
type BERT struct {
	hub.Config
	Tokens           *ops.Param
	positions, types *ops.Param
	firstNorm        ops.Affine
	blocks           []Block
}

// Pretrained is an encoder as it was loaded, for another network to share its weights.
type Pretrained struct {
	*BERT
	Params    *ops.Params
	Tokenizer *tokenizer.Sentence
}

// NewBERT declares the parameters of an encoder of that shape.
func NewBERT(d Declarer, c hub.Config) *BERT {
	w := c.Width
	norm := func(name string) ops.Affine {
		return ops.Affine{Weight: d.Declare(name+".weight", ops.Minor, w), Bias: d.Declare(name+".bias", ops.Minor, w), Epsilon: c.Epsilon}
	}
	n := &BERT{
		Config:    c,
		Tokens:    d.Declare("wte.weight", ops.Table, c.Vocabulary, w),
		positions: d.Declare("wpe.weight", ops.Minor, c.Context, w),
		types:     d.Declare("types.weight", ops.Minor, 2, w),
		firstNorm: norm("ln_0"),
	}
	for i := range c.Layers {
		h := blockName(i)
		n.blocks = append(n.blocks, Block{
			QKV:           declareProjection(d, h+qkvName, w, 3*w, true),
			Mix:           declareProjection(d, h+mixName, w, w, true),
			AttentionNorm: norm(h + "ln_1"),
			Expand:        declareProjection(d, h+expandName, w, c.Hidden, true),
			Contract:      declareProjection(d, h+contractName, c.Hidden, w, true),
			MLPNorm:       norm(h + "ln_2"),
		})
	}
	return n
}

// States adds the transformer to a graph, and returns the final states of all rows.
func (n *BERT) States(p Pass) *ops.Node { return n.Blocks(p, n.Embed(p), 0, n.Layers, nil) }

// Embed returns what the first block reads, [rows, width].
func (n *BERT) Embed(p Pass) *ops.Node {
	return p.LayerNorm(p.Embed(
		ops.Lookup{Table: n.Tokens, Rows: &p.In.Tokens},
		ops.Lookup{Table: n.positions, Rows: &p.In.Positions},
		ops.Lookup{Table: n.types, Rows: &p.In.Speakers},
	), n.firstNorm)
}

// Blocks passes x through the blocks [from, to). If attend is not nil, it takes the place of the
// attention over Input.Forest. Only then may a gradient flow through blocks that are in 8 bits.
func (n *BERT) Blocks(p Pass, x *ops.Node, from, to int, attend func(qkv *ops.Node, heads ops.Heads, block int) *ops.Node) *ops.Node {
	fused := attend == nil && n.Tokens.Quantized()
	if attend == nil {
		attend = p.attend
	}
	for i, b := range n.blocks[from:to] {
		attended := attend(p.project(x, b.QKV, nil), ops.Heads{Query: n.Heads, KeyValue: n.Heads}, from+i)
		x = p.LayerNorm(p.addBranch(x, attended, b.Mix), b.AttentionNorm)
		if fused && b.Expand.Down.Weight == nil {
			x = p.FeedForward(x, b.Expand.Affine, b.Contract.Affine)
		} else {
			x = p.addBranch(x, p.GELUErf(p.project(x, b.Expand, nil)), b.Contract) // by way of [rows, hidden]
		}
		x = p.LayerNorm(x, b.MLPNorm)
	}
	return x
}

// Tensors lists the parameters as transformers stores them.
func (n *BERT) Tensors() []Tensor {
	tensors := []Tensor{
		whole("embeddings.word_embeddings.weight", n.Tokens),
		whole("embeddings.position_embeddings.weight", n.positions),
		whole("embeddings.token_type_embeddings.weight", n.types),
	}
	norm := func(prefix string, layer ops.Affine) {
		tensors = append(tensors, whole(prefix+"LayerNorm.weight", layer.Weight), whole(prefix+"LayerNorm.bias", layer.Bias))
	}
	norm("embeddings.", n.firstNorm)
	for i, b := range n.blocks {
		layer, w := fmt.Sprintf("encoder.layer.%d.", i), n.Width
		tensors = appendLinear(tensors, b.QKV.Affine, layer+"attention.self.", part{"query", w}, part{"key", w}, part{"value", w})
		tensors = appendLinear(tensors, b.Mix.Affine, layer+"attention.output.", part{"dense", w})
		tensors = appendLinear(tensors, b.Expand.Affine, layer+"intermediate.", part{"dense", n.Hidden})
		tensors = appendLinear(tensors, b.Contract.Affine, layer+"output.", part{"dense", w})
		norm(layer+"attention.output.", b.AttentionNorm)
		norm(layer+"output.", b.MLPNorm)
	}
	return tensors
}
