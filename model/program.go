package model

import (
	"fmt"

	"metatrain/internal/ops"
	"metatrain/model/internal/backbone"
)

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
