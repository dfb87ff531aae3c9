package model

import (
	"slices"

	"metatrain/internal/kernel"
	"metatrain/internal/ops"
	"metatrain/model/internal/backbone"
)

// network is a backbone with a next-utterance head and a gated support memory.
type network struct {
	config Config
	backbone.Decoder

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
	n := &network{config: c, Decoder: backbone.NewDecoder(d, c.shape())}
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

// keys maps states to the unit vectors that the memory compares: f(h) = normalise(h + W·h + b).
func (p pass) keys(h *ops.Node) *ops.Node { return p.Normalize(p.Linear(h, p.key, h)) }

// consult reads the memory for the rows that predict a token. The gate weighs it by the state and by
// how well the memory fits. The results are [predicting, width], [predicting, 1] and [predicting, 3].
func (p pass) consult(states *ops.Node) (h, gates, recalled *ops.Node) {
	h = p.Gather(states, &p.in.predicting)
	keys := p.keys(states) // [pairs, width]
	recalled = p.Recall(p.Gather(keys, &p.in.predicting), keys, p.logSharpness, &p.in.memory)
	fit := p.Linear(p.Columns(recalled, kernel.RecallBest, 2), p.gateFit, nil) // [predicting, gateWidth]
	return h, p.Linear(p.GELU(p.Linear(h, p.gateState, fit)), p.gateOut, nil), recalled
}

// build adds what a purpose needs to the graph, and returns the loss to differentiate, if it has one.
func (p pass) build(why purpose, out *program) *ops.Node {
	if why == training {
		p.DropRate = p.config.Dropout
	}
	states := p.States(p.Pass) // [kept, width]
	switch why {
	case remembering, prefilling:
		out.states, out.keys = states.Keep(), p.keys(states).Keep()
	case decoding:
		h, gates, _ := p.consult(states)
		out.weights = p.Predict(h, gates, p.Output, &p.in.memory).Keep()
	case scoring, training: // the next token under the output layer and the memory, and the next utterance among its rivals
		h, gates, recalled := p.consult(p.Gather(states, &p.in.paired))
		out.tokens = p.TokenLoss(h, gates, recalled, p.Output, &p.in.targets)
		out.scores = p.Linear(states, p.choice, nil).Keep()
		if out.choices = p.ChoiceLoss(out.scores, &p.in.choices); why == training {
			return p.Total(out.tokens, out.choices)
		}
	case trainingStates:
		return p.Total(p.HostLoss(states, func(_, dx []float32) { copy(dx, p.in.stateGradient) }))
	}
	return nil
}
