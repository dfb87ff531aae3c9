// Package model is the hybrid generative-retrieval transformer, as a Gorgonia graph over packed
// trees of tokens. internal/backbone has the transformers, and network.go the
// memory and the heads that are added to it.
//
// Applications want package agent. This one is for code that trains or inspects a model.
package model

import (
	"fmt"
	"maps"
	"sync"

	"metatrain/internal/kernel"
	"metatrain/internal/ops"
	"metatrain/internal/tokenizer"
	"metatrain/model/internal/backbone"
)

// Model is a network's weights with its vocabulary. Its methods are safe for concurrent use as
// long as nothing trains it.
type Model struct {
	tokenizer *tokenizer.Tokenizer
	format    *format
	params    *ops.Params
	network   *network
	compiled  *compiled
	known     encodings
	rates     map[string]float64
	learner   []byte
	*workspace
}

// workspace is the memory that a run needs beyond weights. A model shares it with its clones, and
// they take turns.
type workspace struct {
	mu      sync.Mutex
	arena   *ops.Arena
	shapes  map[string]*compiled
	in      batch
	caches  []ops.Cache // each layer's keys and values
	decoder decoder
	losses  struct{ tokens, choices tally }
}

func newWorkspace(dev kernel.Device, c Config) *workspace {
	return &workspace{arena: ops.NewArena(dev), caches: make([]ops.Cache, c.Layers), decoder: decoder{caches: make([]ops.Cache, c.Layers)}}
}

// Config returns the model's shape.
func (m *Model) Config() Config { return m.network.config }

// Params returns the weights and their gradients, for an optimiser.
func (m *Model) Params() *ops.Params { return m.params }

// Rates returns, by a parameter's name, the factor on its rate in adaptation. One that is not named has 1.
func (m *Model) Rates() map[string]float64 { return maps.Clone(m.rates) }

// SetRates replaces the factors. They are saved with the model.
func (m *Model) SetRates(rates map[string]float64) { m.rates = maps.Clone(rates) }

// Learner returns what the learner that trained the model keeps with it, as JSON, or nil.
func (m *Model) Learner() []byte { return m.learner }

// SetLearner replaces that. It is saved with the model.
func (m *Model) SetLearner(record []byte) { m.learner = record }

// purpose names one of the graphs that the network is compiled into.
type purpose int

const (
	training purpose = iota
	scoring
	remembering
	prefilling // remembering, with the keys and values kept for a past
	decoding
	trainingStates // the backward pass of a loss on the states
	programCount
)

// program is a graph, and its kept nodes as far as it has them.
type program struct {
	graph   *ops.Graph
	tokens  *ops.Node // [predicting, 2]: −log p and −log p_LM
	scores  *ops.Node // [kept, 1]: the next-utterance head
	choices *ops.Node // [choices, 1]: its losses
	states  *ops.Node // [kept, width]
	keys    *ops.Node // [kept, width]
	weights *ops.Node // [predicting, vocabulary], to sample from
}

// compiled holds the graphs of one shape of network. Building one takes longer than a GPU needs to
// adapt a model, so all the models of that shape in a workspace share them.
type compiled struct {
	standIns ops.Params
	network  *network
	programs [programCount]*program
}

// keptShapes bounds a workspace's graphs, since each vocabulary that grows has a shape of its own.
const keptShapes = 8

func (w *workspace) compiledFor(c Config) *compiled {
	shape := fmt.Sprint(c)
	if w.shapes[shape] == nil {
		if w.shapes == nil || len(w.shapes) == keptShapes {
			w.shapes = map[string]*compiled{}
		}
		fresh := new(compiled)
		fresh.network, w.shapes[shape] = declarer{params: &fresh.standIns}.network(c), fresh
	}
	return w.shapes[shape]
}

// run computes the current batch, compiling the graph on first use. The caller holds m.mu.
func (m *Model) run(why purpose) (_ *program, err error) {
	if m.compiled == nil {
		m.compiled = m.compiledFor(m.Config())
	}
	c, caches := m.compiled, m.caches
	switch why {
	case training, trainingStates:
		caches = nil
	case decoding: // which keeps its own, since other runs come between its steps
		caches = m.decoder.caches
	}
	if c.programs[why] == nil {
		out := new(program)
		out.graph, err = ops.Build(m.arena, func(g *ops.Graph) *ops.Node {
			return pass{backbone.Pass{Graph: g, In: &m.in.Input, Caches: caches}, c.network, &m.in}.build(why, out)
		})
		if err != nil {
			return nil, err
		}
		c.programs[why] = out
	}
	for i := range caches {
		caches[i].Transient = why != prefilling && why != decoding
		for _, p := range m.in.pasts {
			caches[i].Past = append(caches[i].Past, p.layers[i])
		}
		defer func() { caches[i].Past = nil }()
	}
	defer c.standIns.StandFor(m.params)()
	return c.programs[why], c.programs[why].graph.Run()
}
