package backbone

import (
	"metatrain/internal/hub"
	"metatrain/internal/ops"
	"metatrain/internal/tokenizer"
)

// BERT is an encoder (Devlin et al., 2019): each norm follows its sum, and a token sees its whole
// text, as far as Input.Forest lets it. Input.Speakers are its token types.
type BERT struct{ *Transformer }

// Pretrained is an encoder as it was loaded, for another network to share its weights.
type Pretrained struct {
	*BERT
	Params    *ops.Params
	Tokenizer *tokenizer.Sentence
}

// NewBERT declares the parameters of an encoder of that shape.
func NewBERT(d Declarer, c hub.Config) *BERT {
	b := builder{Declarer: d, Transformer: &Transformer{Config: c}}
	b.Tokens, b.Positions, b.Speakers = b.table("wte", ops.Table, c.Vocabulary), b.table("wpe", ops.Minor, c.Context), b.table("types", ops.Minor, 2)
	b.Norm, b.Stack = b.norm("ln_0"), b.blocks()
	return &BERT{b.Transformer}
}

// States adds the transformer to a graph, and returns the final states of all rows.
func (n *BERT) States(p Pass) *ops.Node { return n.Blocks(p, n.Embed(p), 0, n.Layers, nil) }

// Embed returns what the first block reads, [rows, width].
func (n *BERT) Embed(p Pass) *ops.Node { return p.LayerNorm(n.embed(p), n.Norm) }

// Blocks passes x through the blocks [from, to). If attend is not nil, it takes the place of the
// attention over Input.Forest. Only then may a gradient flow through blocks that are in 8 bits.
func (n *BERT) Blocks(p Pass, x *ops.Node, from, to int, attend func(qkv *ops.Node, heads ops.Heads, block int) *ops.Node) *ops.Node {
	fused := attend == nil && n.Tokens.Quantized()
	if attend == nil {
		attend = p.attend
	}
	for i, b := range n.Stack[from:to] {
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
