package model

import (
	"slices"

	"metatrain/internal/kernel"
	"metatrain/internal/ops"
	"metatrain/model/internal/backbone"
)

// network is a backbone with a next-utterance head and a gated support memory.
type network struct {
	config   Config
	backbone backbone.Decoder
	*backbone.Weights

	choice                           ops.Affine
	key, gateState, gateFit, gateOut ops.Affine
	logSharpness                     *ops.Param
}

const gateWidth = 64

// declarer provides a network's parameters: its own, or else those of the model that it derives from.
type declarer struct {
	params  *ops.Params
	lora    LoRA
	shared  map[string]*ops.Param
	compact bool // the large matrices will never be trained
}

func (d declarer) Rank(layer string) int {
	if d.lora.covers(layer) {
		return d.lora.Rank
	}
	return 0
}

func (d declarer) Declare(name string, role ops.Role, shape ...int) (p *ops.Param) {
	large := role == ops.Table || role == ops.Projection
	switch from := d.shared[name]; {
	case from != nil && slices.Equal(from.Shape, shape):
		p = d.params.Borrow(from)
	case d.compact && large:
		p = d.params.Compact(name, shape...)
	default:
		p = d.params.Declare(name, shape...)
	}
	p.Role, p.Large = role, large
	p.Frozen = p.Frozen || d.lora.freezes(p)
	return p
}

func (d declarer) network(c Config) *network {
	d.lora = c.LoRA
	weight := func(name string, in, out int) ops.Affine {
		return ops.Affine{Weight: d.Declare(name+".weight", ops.Added, in, out)}
	}
	linear := func(name string, in, out int) ops.Affine {
		layer := weight(name, in, out)
		layer.Bias = d.Declare(name+".bias", ops.Added, out)
		return layer
	}
	n := &network{config: c, backbone: backbone.NewDecoder(d, c.shape())}
	n.Weights = n.backbone.Weights()
	n.choice = weight("choice", c.Width, 1)
	n.key = linear("memory.key", c.Width, c.Width)
	n.gateState = linear("memory.gate.state", c.Width, gateWidth)
	n.gateFit = weight("memory.gate.fit", 2, gateWidth)
	n.gateOut = linear("memory.gate.out", gateWidth, 1)
	n.logSharpness = d.Declare("memory.log_sharpness", ops.Added, 1)
	return n
}

// pass adds the network to one graph, reading one batch.
type pass struct {
	backbone.Pass
	*network
	in *batch
}

// states returns the final states of the rows that the batch keeps.
func (p pass) states() *ops.Node { return p.backbone.States(p.Pass) }

// keys maps states to the unit vectors that the memory compares: f(h) = normalise(h + W·h + b).
func (p pass) keys(h *ops.Node) *ops.Node { return p.Normalize(p.Linear(h, p.key, h)) }

// consulted is what the rows that predict a token have from the memory.
type consulted struct {
	h, gates, recalled *ops.Node // [predicting, width], [predicting, 1] and [predicting, 3]
}

// consult reads the memory. The gate weighs it by the state and by how well the memory fits.
func (p pass) consult(states *ops.Node) (c consulted) {
	c.h = p.Gather(states, &p.in.predicting)
	keys := p.keys(states) // [pairs, width]
	c.recalled = p.Recall(p.Gather(keys, &p.in.predicting), keys, p.logSharpness, &p.in.memory)
	fit := p.Linear(p.Columns(c.recalled, kernel.RecallBest, 2), p.gateFit, nil) // [predicting, gateWidth]
	c.gates = p.Linear(p.GELU(p.Linear(c.h, p.gateState, fit)), p.gateOut, nil)
	return c
}

// losses adds both heads: the next token under the output layer and the memory, and the next
// utterance among its rivals.
func (p pass) losses() (out outputs) {
	states := p.states()
	c := p.consult(p.Gather(states, &p.in.paired))
	out.tokens = p.TokenLoss(c.h, c.gates, c.recalled, p.Output, &p.in.targets)
	out.scores = p.Linear(states, p.choice, nil).Keep() // [kept, 1]
	out.choices = p.ChoiceLoss(out.scores, &p.in.choices)
	return out
}

// predictions adds the sampling weights of the token after each predicting row.
func (p pass) predictions() outputs {
	c := p.consult(p.states())
	return outputs{weights: p.Predict(c.h, c.gates, p.Output, &p.in.memory).Keep()}
}
