// Package backbone is the transformers, one file a family: its parameters, its layers as a graph, and
// its tensors' names on the hub. It knows tokens, and nothing of dialogues.
//
// The decoders all use GPT-2's names for their parameters, so a setting such as adapt.frozen means
// the same for each.
package backbone

import (
	"fmt"

	"metatrain/internal/hub"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
)

// Decoder is a transformer that predicts the next token.
type Decoder interface {
	Weights() *Weights
	// States adds the transformer to a graph, and returns the final states of the rows that are kept.
	States(p Pass) *ops.Node
	// Tensors lists the parameters as transformers stores them, the embeddings first.
	Tensors() []Tensor
}

// Declarer provides a network's parameters.
type Declarer interface {
	Declare(name string, role ops.Role, shape ...int) *ops.Param
	// Rank is that of the LoRA beside a layer, or 0.
	Rank(layer string) int
}

// NewDecoder declares the parameters of a decoder of that family and shape.
func NewDecoder(d Declarer, shape hub.Config) Decoder {
	if shape.Family == hub.Llama {
		return newLlama(d, shape)
	}
	return newGPT2(d, shape)
}

// Weights are a decoder's parameters.
type Weights struct {
	Tokens, Output      *ops.Param // [vocabulary, width]; one and the same where they are tied
	Positions, Speakers *ops.Param // nil in a family that does not embed them
	Blocks              []Block
	FinalNorm           ops.Affine
}

// Block is one layer of a decoder.
type Block struct {
	AttentionNorm, MLPNorm     ops.Affine
	QKV, Mix, Expand, Contract Projection
}

// Projection is a linear layer, to which LoRA may add the product of two thin matrices.
type Projection struct {
	ops.Affine
	Down, Up ops.Affine // [in, rank] and [rank, out], if any
}

// Projections returns the layers that LoRA can cover.
func (w *Weights) Projections() (all []Projection) {
	for _, b := range w.Blocks {
		all = append(all, b.QKV, b.Mix, b.Expand, b.Contract)
	}
	return all
}

// The names of a block's projections, after its own.
const (
	qkvName      = "attn.c_attn"
	mixName      = "attn.c_proj"
	expandName   = "mlp.c_fc"
	contractName = "mlp.c_proj"
)

func blockName(i int) string { return fmt.Sprintf("h.%d.", i) }

// ProjectionNames returns the names of the projections in that many blocks.
func ProjectionNames(blocks int) (names []string) {
	for i := range blocks {
		h := blockName(i)
		names = append(names, h+qkvName, h+mixName, h+expandName, h+contractName)
	}
	return names
}

func declareProjection(d Declarer, name string, in, out int, biased bool) (p Projection) {
	p.Weight = d.Declare(name+".weight", ops.Projection, in, out)
	if biased {
		p.Bias = d.Declare(name+".bias", ops.Minor, out)
	}
	if rank := d.Rank(name); rank > 0 {
		p.Down.Weight, p.Up.Weight = d.Declare(name+".lora_a", ops.LoRADown, in, rank), d.Declare(name+".lora_b", ops.LoRAUp, rank, out)
	}
	return p
}

// opening marks the first layer of a residual branch.
func opening(p Projection) Projection {
	p.Opens = true
	return p
}

// Input is what a transformer reads in one run: trees of tokens packed end to end, with no padding.
type Input struct {
	Tokens, Positions, Speakers []int32 // one a row
	Forest                      kernel.Forest
	Kept                        []int32 // the rows whose final states are needed
	Seed                        uint64  // of dropout
}

// Pass is one graph under construction.
type Pass struct {
	*ops.Graph
	In       *Input
	DropRate float32     // 0 outside training
	Caches   []ops.Cache // one a layer, outside training
}

// project returns layer(x) + residual, which may be nil.
func (p Pass) project(x *ops.Node, layer Projection, residual *ops.Node) *ops.Node {
	if layer.Down.Weight != nil {
		residual = p.Linear(p.Linear(x, layer.Down, nil), layer.Up, residual)
	}
	return p.Linear(x, layer.Affine, residual)
}

// addBranch returns residual + dropout(layer(x)), in one op where there is no dropout.
func (p Pass) addBranch(residual, x *ops.Node, layer Projection) *ops.Node {
	if p.DropRate == 0 {
		return p.project(x, layer, residual)
	}
	return p.Add(residual, p.drop(p.project(x, layer, nil)))
}

func (p Pass) drop(x *ops.Node) *ops.Node {
	if p.DropRate == 0 {
		return x
	}
	return p.Dropout(x, p.DropRate, &p.In.Seed)
}

func (p Pass) attend(qkv *ops.Node, heads ops.Heads, layer int) *ops.Node {
	if p.Caches == nil {
		return p.Attention(qkv, heads, &p.In.Forest, nil)
	}
	return p.Attention(qkv, heads, &p.In.Forest, &p.Caches[layer])
}

// narrow returns the rows of x that go on. After the last attention, rows no longer affect each
// other, so only the kept ones do.
func (p Pass) narrow(x *ops.Node, last bool) *ops.Node {
	if last {
		return p.Gather(x, &p.In.Kept)
	}
	return x
}
