package model

import (
	"fmt"

	"metatrain/internal/kernel"
	"metatrain/internal/ops"
)

// network is GPT-2 with speaker embeddings, a next-utterance head and a gated support memory.
// Parameters that GPT-2 has keep its names and shapes.
type network struct {
	config                      Config
	tokens, positions, speakers *ops.Param
	blocks                      []block
	finalNorm, choice           ops.Affine

	key, gateState, gateFit, gateOut ops.Affine
	logSharpness                     *ops.Param
}

type block struct {
	attentionNorm, mlpNorm     ops.Affine
	qkv, mix, expand, contract projection
}

// projection is a linear layer, to which LoRA may add the product of two thin matrices.
type projection struct {
	ops.Affine
	down, up ops.Affine // [in, rank] and [rank, out], if any
}

const gateWidth = 64

// declarer provides a network's parameters, as ops.Params does.
type declarer interface {
	Declare(name string, shape ...int) *ops.Param
}

func declare(ps declarer, c Config) *network {
	w := c.Width
	linear := func(name string, in, out int) ops.Affine {
		return ops.Affine{Weight: ps.Declare(name+".weight", in, out), Bias: ps.Declare(name+".bias", out)}
	}
	project := func(name string, in, out int) projection {
		p := projection{Affine: linear(name, in, out)}
		p.Opens = out > w
		if c.LoRA.covers(name) {
			p.down.Weight, p.up.Weight = ps.Declare(name+".lora_a", in, c.LoRA.Rank), ps.Declare(name+".lora_b", c.LoRA.Rank, out)
		}
		return p
	}
	norm := func(name string) ops.Affine {
		return ops.Affine{Weight: ps.Declare(name+".weight", w), Bias: ps.Declare(name+".bias", w)}
	}
	n := &network{
		config:    c,
		tokens:    ps.Declare("wte.weight", c.Vocabulary, w),
		positions: ps.Declare("wpe.weight", c.Context, w),
		speakers:  ps.Declare("speakers.weight", speakerCount, w),
	}
	for i := range c.Layers {
		h := fmt.Sprintf("h.%d.", i)
		n.blocks = append(n.blocks, block{
			attentionNorm: norm(h + "ln_1"), qkv: project(h+"attn.c_attn", w, 3*w), mix: project(h+"attn.c_proj", w, w),
			mlpNorm: norm(h + "ln_2"), expand: project(h+"mlp.c_fc", w, 4*w), contract: project(h+"mlp.c_proj", 4*w, w),
		})
	}
	n.finalNorm = norm("ln_f")
	n.choice = ops.Affine{Weight: ps.Declare("choice.weight", w, 1)}
	n.key = linear("memory.key", w, w)
	n.gateState = linear("memory.gate.state", w, gateWidth)
	n.gateFit = ops.Affine{Weight: ps.Declare("memory.gate.fit.weight", 2, gateWidth)}
	n.gateOut = linear("memory.gate.out", gateWidth, 1)
	n.logSharpness = ps.Declare("memory.log_sharpness", 1)
	return n
}

// pass adds the network to one graph, reading one batch.
type pass struct {
	*ops.Graph
	*network
	in      *batch
	dropout float32     // 0 outside training
	caches  []ops.Cache // one a layer when decoding
}

// states is the transformer. It returns the final states of the rows that the batch keeps.
func (p pass) states() *ops.Node {
	x := p.drop(p.Embed( // [rows, width]
		ops.Lookup{Table: p.tokens, Rows: &p.in.tokens},
		ops.Lookup{Table: p.positions, Rows: &p.in.positions},
		ops.Lookup{Table: p.speakers, Rows: &p.in.speakers},
	))
	for i, b := range p.blocks {
		// After the last attention, rows no longer affect each other, so only the kept ones go on.
		keep := func(x *ops.Node) *ops.Node { return x }
		if i == len(p.blocks)-1 {
			keep = func(x *ops.Node) *ops.Node { return p.Gather(x, &p.in.kept) }
		}
		residual := keep(x)
		qkv := p.project(p.LayerNorm(x, b.attentionNorm), b.qkv, nil)                                                   // [rows, 3·width]
		heard := p.Attention(qkv, ops.Heads{Query: p.config.Heads, KeyValue: p.config.Heads}, &p.in.forest, p.cache(i)) // [rows, width]
		x = p.addBranch(residual, keep(heard), b.mix)
		hidden := p.GELU(p.project(p.LayerNorm(x, b.mlpNorm), b.expand, nil)) // [rows, 4·width]
		x = p.addBranch(x, hidden, b.contract)
	}
	return p.LayerNorm(x, p.finalNorm) // [kept, width]
}

// keys maps states to the unit vectors that the memory compares: f(h) = normalise(h + W·h + b).
func (p pass) keys(h *ops.Node) *ops.Node { return p.Normalize(p.Linear(h, p.key, h)) }

// consulted is what the rows that predict a token have from the memory.
type consulted struct {
	h, gates, recalled *ops.Node // [predicting, width], [predicting, 1] and [predicting, 3]
	keys               *ops.Node // [pairs, width]
}

// consult reads the memory. The gate weighs it by the state and by how well the memory fits.
func (p pass) consult(states *ops.Node) (c consulted) {
	c.h = p.Gather(states, &p.in.predicting)
	c.keys = p.keys(states)
	c.recalled = p.Recall(p.Gather(c.keys, &p.in.predicting), c.keys, p.logSharpness, &p.in.memory)
	fit := p.Linear(p.Columns(c.recalled, kernel.RecallBest, 2), p.gateFit, nil) // [predicting, gateWidth]
	c.gates = p.Linear(p.GELU(p.Linear(c.h, p.gateState, fit)), p.gateOut, nil)
	return c
}

// losses adds both heads: the next token under the tied embeddings and the memory, and the next
// utterance among its rivals.
func (p pass) losses() (out outputs) {
	states := p.states()
	c := p.consult(p.Gather(states, &p.in.paired))
	out.tokens = p.TokenLoss(c.h, c.gates, c.recalled, p.tokens, &p.in.targets)
	out.scores = p.Linear(states, p.choice, nil).Keep() // [kept, 1]
	out.choices = p.ChoiceLoss(out.scores, &p.in.choices)
	return out
}

// predictions adds the sampling weights of the token after each predicting row.
func (p pass) predictions() outputs {
	c := p.consult(p.states())
	return outputs{keys: c.keys.Keep(), weights: p.Predict(c.h, c.gates, p.tokens, &p.in.memory, &p.in.power).Keep()}
}

// project returns layer(x) + residual, which may be nil.
func (p pass) project(x *ops.Node, layer projection, residual *ops.Node) *ops.Node {
	if layer.down.Weight != nil {
		residual = p.Linear(p.Linear(x, layer.down, nil), layer.up, residual)
	}
	return p.Linear(x, layer.Affine, residual)
}

// addBranch returns residual + dropout(layer(x)), in one op where there is no dropout.
func (p pass) addBranch(residual, x *ops.Node, layer projection) *ops.Node {
	if p.dropout == 0 {
		return p.project(x, layer, residual)
	}
	return p.Add(residual, p.drop(p.project(x, layer, nil)))
}

func (p pass) drop(x *ops.Node) *ops.Node {
	if p.dropout == 0 {
		return x
	}
	return p.Dropout(x, p.dropout, &p.in.seed)
}

func (p pass) cache(layer int) *ops.Cache {
	if p.caches == nil {
		return nil
	}
	return &p.caches[layer]
}
