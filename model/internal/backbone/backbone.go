// Package backbone is the transformers of the GPT-2, Llama and BERT families: their parameters, their
// layers as a graph, and their tensors on the hub. It knows tokens, and nothing of dialogues.
//
// All use GPT-2's names for their parameters, so a setting such as adapt.frozen means the same for each.
package backbone

import (
	"fmt"

	"metatrain/internal/hub"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
)

// Transformer is a network's parameters.
type Transformer struct {
	hub.Config
	Tokens, Output      *ops.Param // [vocabulary, width]; one and the same where they are tied
	Positions, Speakers *ops.Param // nil in a family that does not embed them
	Stack               []Block
	Norm                ops.Affine // after a decoder's blocks, and before BERT's

	Tensors []Tensor // the parameters as transformers stores them, the embeddings first
}

// Block is one layer of a transformer.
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
func (t *Transformer) Projections() (all []Projection) {
	for _, b := range t.Stack {
		all = append(all, b.QKV, b.Mix, b.Expand, b.Contract)
	}
	return all
}

// ProjectionNames returns the names of those in that many blocks.
func ProjectionNames(blocks int) (names []string) {
	for i := range blocks {
		h := fmt.Sprintf("h.%d.", i)
		names = append(names, h+"attn.c_attn", h+"attn.c_proj", h+"mlp.c_fc", h+"mlp.c_proj")
	}
	return names
}

// Declarer provides a network's parameters.
type Declarer interface {
	Declare(name string, role ops.Role, shape ...int) *ops.Param
	// Rank is that of the LoRA beside a layer, or 0.
	Rank(layer string) int
}

// hubNames are transformers' names for our layers, where they differ. We join layers that read the
// same input, so that they are one product.
var hubNames = map[string]map[string][]string{
	hub.GPT2: {"h": {"h"}},
	hub.Llama: {
		"wte": {"embed_tokens"}, "h": {"layers"}, "ln_f": {"norm"}, "ln_1": {"input_layernorm"}, "ln_2": {"post_attention_layernorm"},
		"attn.c_attn": {"self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"}, "attn.c_proj": {"self_attn.o_proj"},
		"mlp.c_fc": {"mlp.gate_proj", "mlp.up_proj"}, "mlp.c_proj": {"mlp.down_proj"},
	},
	hub.BERT: {
		"wte": {"embeddings.word_embeddings"}, "wpe": {"embeddings.position_embeddings"}, "types": {"embeddings.token_type_embeddings"},
		"h": {"encoder.layer"}, "ln_0": {"embeddings.LayerNorm"}, "ln_1": {"attention.output.LayerNorm"}, "ln_2": {"output.LayerNorm"},
		"attn.c_attn": {"attention.self.query", "attention.self.key", "attention.self.value"}, "attn.c_proj": {"attention.output.dense"},
		"mlp.c_fc": {"intermediate.dense"}, "mlp.c_proj": {"output.dense"},
	},
}

// builder declares a transformer's parameters, and lists their tensors.
type builder struct {
	Declarer
	*Transformer
	ours, theirs string // the prefixes of the block at hand
}

// param declares a matrix, or with no rows a vector. Its columns are those of its parts, side by side.
func (b builder) param(layer, kind string, role ops.Role, rows int, parts ...int) *ops.Param {
	edges := []int{0}
	for i, columns := range parts {
		edges = append(edges, edges[i]+columns)
	}
	shape, names := []int{rows, edges[len(parts)]}, hubNames[b.Family][layer]
	if names == nil {
		names, edges = []string{layer}, []int{0, shape[1]}
	}
	if rows == 0 {
		shape = shape[1:]
	}
	p := b.Declare(b.ours+layer+kind, role, shape...)
	for i, name := range names {
		columns := kernel.Span{Lo: edges[i], Hi: edges[i+1]}
		b.Tensors = append(b.Tensors, Tensor{b.theirs + name + kind, p, columns, role == ops.Projection && b.Family != hub.GPT2})
	}
	return p
}

func (b builder) table(name string, role ops.Role, rows int) *ops.Param {
	return b.param(name, ".weight", role, rows, b.Width)
}

func (b builder) norm(name string) ops.Affine {
	norm := ops.Affine{Weight: b.table(name, ops.Minor, 0), Epsilon: b.Epsilon}
	if b.Family != hub.Llama {
		norm.Bias = b.param(name, ".bias", ops.Minor, 0, b.Width)
	}
	return norm
}

func (b builder) projection(name string, in int, outputs ...int) (p Projection) {
	p.Weight = b.param(name, ".weight", ops.Projection, in, outputs...)
	if b.Family != hub.Llama || b.Biases && name == "attn.c_attn" {
		p.Bias = b.param(name, ".bias", ops.Minor, 0, outputs...)
	}
	if name, rank := b.ours+name, b.Rank(b.ours+name); rank > 0 {
		p.Down.Weight, p.Up.Weight = b.Declare(name+".lora_a", ops.LoRADown, in, rank), b.Declare(name+".lora_b", ops.LoRAUp, rank, p.Weight.Value.Cols)
	}
	return p
}

func (b builder) blocks() (blocks []Block) {
	queries, keys, hidden := b.Heads*b.HeadSize, b.KeyValueHeads*b.HeadSize, []int{b.Hidden}
	if b.Family == hub.Llama { // which has a gate beside those
		hidden = append(hidden, b.Hidden)
	}
	for i := range b.Layers {
		b.ours, b.theirs = fmt.Sprintf("h.%d.", i), fmt.Sprintf("%s.%d.", hubNames[b.Family]["h"][0], i)
		block := Block{
			AttentionNorm: b.norm("ln_1"),
			QKV:           b.projection("attn.c_attn", b.Width, queries, keys, keys),
			Mix:           b.projection("attn.c_proj", queries, b.Width),
			MLPNorm:       b.norm("ln_2"),
			Expand:        b.projection("mlp.c_fc", b.Width, hidden...),
			Contract:      b.projection("mlp.c_proj", b.Hidden, b.Width),
		}
		block.QKV.Opens, block.Expand.Opens = b.Family != hub.BERT, b.Family != hub.BERT
		blocks = append(blocks, block)
	}
	return blocks
}

// Input is what a transformer reads in one run: trees of tokens packed end to end, with no padding.
type Input struct {
	Tokens, Positions, Speakers []int32 // one a row
	Forest                      kernel.Forest
	Kept                        []int32 // the rows whose final states are needed
	Seed                        uint64  // of dropout
}

// Len returns the number of rows in the forest, those of earlier runs included.
func (in *Input) Len() int32 { return int32(len(in.Forest.Sees)) }

// Add appends a token that sees that many rows of its trunk and follows the branch row prev, or -1.
// It returns the token's row in the forest.
func (in *Input) Add(token, position, speaker, sees, prev int32) int32 {
	in.Tokens, in.Positions, in.Speakers = append(in.Tokens, token), append(in.Positions, position), append(in.Speakers, speaker)
	in.Forest.Sees, in.Forest.Prev = append(in.Forest.Sees, sees), append(in.Forest.Prev, prev)
	return in.Len() - 1
}

// EndTree makes a tree of the rows from start on, of which those from branches on are not its trunk.
func (in *Input) EndTree(start, branches int32) {
	in.Forest.Trees = append(in.Forest.Trees, kernel.Tree{Start: int(start), Branches: int(branches), End: int(in.Len())})
}

// Pass is one graph under construction.
type Pass struct {
	*ops.Graph
	In       *Input
	DropRate float32     // 0 outside training
	Caches   []ops.Cache // one a layer, outside training
}

// embed returns the sum of the embeddings that a family has, [rows, width].
func (t *Transformer) embed(p Pass) *ops.Node {
	tokens := ops.Lookup{Table: t.Tokens, Rows: &p.In.Tokens}
	if t.Positions == nil {
		return p.Embed(tokens)
	}
	return p.Embed(tokens, ops.Lookup{Table: t.Positions, Rows: &p.In.Positions}, ops.Lookup{Table: t.Speakers, Rows: &p.In.Speakers})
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
	return p.Add(residual, p.Dropout(p.project(x, layer, nil), p.DropRate, &p.In.Seed))
}

func (p Pass) attend(qkv *ops.Node, heads ops.Heads, layer int) *ops.Node {
	if p.Caches == nil {
		return p.Attention(qkv, heads, &p.In.Forest, nil)
	}
	return p.Attention(qkv, heads, &p.In.Forest, &p.Caches[layer])
}
