// Package model is the hybrid generative-retrieval transformer, as a Gorgonia graph over packed
// trees of tokens. transformer.go is the whole network.
//
// Applications want package agent. This one is for code that trains or inspects a model. Here and
// in packages train and agent, a function whose signature has a type from internal/ joins the
// packages of this module, and may change with that type.
package model

import (
	"sync"

	"metatrain/internal/kernel"
	"metatrain/internal/ops"
	"metatrain/internal/tokenizer"
)

// Model is a network's weights with its vocabulary. Its methods are safe for concurrent use as
// long as nothing trains it.
type Model struct {
	tokenizer *tokenizer.Tokenizer
	params    *ops.Params
	network   *network
	programs  [programCount]*program
	*workspace
}

// workspace is the memory that a run needs beyond weights. A model shares it with its clones, and
// they take turns.
type workspace struct {
	mu      sync.Mutex
	arena   *ops.Arena
	in      batch
	caches  []ops.Cache
	weights []float32 // downloaded for sampling
}

// blank returns a model whose weights are all zero.
func blank(c Config, t *tokenizer.Tokenizer, dev kernel.Device, w *workspace) *Model {
	if w == nil {
		w = &workspace{arena: ops.NewArena(dev), caches: make([]ops.Cache, c.Layers)}
	}
	m := &Model{tokenizer: t, params: &ops.Params{Device: dev}, workspace: w}
	m.network = declare(m.params, c)
	m.params.Allocate()
	return m
}

// Clone returns a copy that can be trained without changing m.
func (m *Model) Clone() *Model {
	clone := blank(m.Config(), m.tokenizer, m.params.Device, m.workspace)
	m.params.Device.Copy(clone.params.Values, m.params.Values)
	return clone
}

// Config returns the model's shape.
func (m *Model) Config() Config { return m.network.config }

// Params returns the weights and their gradients, for an optimiser.
func (m *Model) Params() *ops.Params { return m.params }

// purpose names one of the graphs that the network is compiled into.
type purpose int

const (
	training purpose = iota
	scoring
	remembering
	decoding
	programCount
)

// outputs are the kept nodes of a graph, as far as it has them.
type outputs struct {
	tokens  *ops.Node // [predicting, 2]: −log p and −log p_LM
	scores  *ops.Node // [kept, 1]: the next-utterance head
	choices *ops.Node // [choices, 1]: its losses
	rows    *ops.Node // keys when remembering, sampling weights when decoding
}

type program struct {
	graph *ops.Graph
	outputs
}

// run computes the current batch, compiling the graph on first use. The caller holds m.mu.
func (m *Model) run(why purpose) (outputs, error) {
	if m.programs[why] == nil {
		p, err := m.compile(why)
		if err != nil {
			return outputs{}, err
		}
		m.programs[why] = p
	}
	return m.programs[why].outputs, m.programs[why].graph.Run()
}

func (m *Model) compile(why purpose) (*program, error) {
	var out outputs
	graph, err := ops.Build(m.arena, func(g *ops.Graph) *ops.Node {
		p := pass{Graph: g, network: m.network, in: &m.in}
		switch why {
		case training:
			p.dropout = m.Config().Dropout
			out = p.losses()
			return g.Total(out.tokens, out.choices)
		case scoring:
			out = p.losses()
		case remembering:
			out.rows = p.keys(p.states()).Keep()
		case decoding:
			p.caches = m.caches
			out.rows = p.predictions().Keep()
		}
		return nil
	})
	return &program{graph, out}, err
}
