// Package model is the hybrid generative-retrieval transformer, as a Gorgonia graph over packed
// trees of tokens. internal/backbone has the transformers, and network.go the
// memory and the heads that are added to it.
//
// Applications want package agent. This one is for code that trains or inspects a model.
package model

import (
	"maps"
	"sync"

	"metatrain/internal/kernel"
	"metatrain/internal/ops"
	"metatrain/internal/tokenizer"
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
