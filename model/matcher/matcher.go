// Package matcher is the retrieval half of the hybrid: a meta-trained network that finds a dialogue's
// values, tells which fill the same slot, picks the support turn to say next, and fills it in.
//
// Begin with network.go. A dialogue's turns (turn.go) are encoded (encode.go) and tagged (tag.go). A [Support] is
// a support set whose values have then been clustered into slots (slots.go). It tracks another dialogue's [State],
// and proposes replies (propose.go, fill.go). gradient.go and loss.go train it. Applications want package agent.
package matcher

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"metatrain/internal/checkpoint"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
	"metatrain/model"
	"metatrain/model/internal/backbone"
)

// Matcher is a sentence encoder with the weights that are trained on top of it. Its methods are safe
// for concurrent use as long as nothing trains it.
type Matcher struct {
	encoder *model.Encoder
	rank    int
	params  *ops.Params
	network *network
	rates   map[string]float64

	mu       sync.Mutex
	arena    *ops.Arena
	in       batch
	programs map[string]*program
}

// declare returns a matcher whose own weights are zeros.
func declare(encoder *model.Encoder, rank int, replies bool) *Matcher {
	base := encoder.Backbone()
	d := &declarer{params: &ops.Params{Device: base.Params.Device}, encoder: base, rank: rank}
	network := declareNetwork(d, replies)
	d.params.Allocate()
	return &Matcher{encoder: encoder, rank: rank, params: d.params, network: network, arena: ops.NewArena(d.params.Device), programs: map[string]*program{}}
}

// declarer borrows the encoder's parameters, and declares the matcher's own.
type declarer struct {
	params  *ops.Params
	encoder backbone.Pretrained
	rank    int
}

func (d *declarer) Declare(name string, _ ops.Role, shape ...int) *ops.Param {
	if p := find(d.encoder.Params.List, func(p *ops.Param) bool { return p.Name == name }); p != nil {
		return d.params.Borrow(p)
	}
	p := d.params.Declare(name, shape...)
	p.Role = ops.Added // LoRA's matrices too, which here take the heads' rate
	return p
}

func (d *declarer) Rank(layer string) int {
	var block int
	if _, err := fmt.Sscanf(layer, "h.%d.", &block); err != nil || block < d.encoder.Layers-tunedBlocks {
		return 0
	}
	return d.rank
}

func (d *declarer) table(name string, rows, cols int) *ops.Param {
	return d.Declare(name, ops.Added, rows, cols)
}

func (d *declarer) linear(name string, in, out int) ops.Affine {
	return ops.Affine{Weight: d.table(name+".weight", in, out), Bias: d.Declare(name+".bias", ops.Added, out)}
}

// New returns an untrained matcher, with LoRA of that rank.
func New(encoder *model.Encoder, rank int, seed uint64) (_ *Matcher, err error) {
	defer kernel.Recover(&err)
	m := declare(encoder, rank, false)
	m.randomise(seed)
	return m, nil
}

// randomise gives the parameters that are not frozen their first values.
func (m *Matcher) randomise(seed uint64) {
	rng := rand.New(rand.NewPCG(seed, 0))
	for p := range m.params.Trainable() {
		values := make([]float32, len(p.Value.Buf))
		switch {
		case headOf(p.Name) == replyScorer && p.Value.Cols == 1: // which so begins with its priors alone
		case strings.HasSuffix(p.Name, ".weight") || strings.HasSuffix(p.Name, ".lora_a"):
			for i := range values {
				values[i] = float32(rng.NormFloat64() / math.Sqrt(float64(p.Value.Rows)))
			}
		case p == m.network.span.Bias || p == m.network.acts.Bias: // most spans are no value, and most acts absent
			values = slices.Repeat([]float32{-3}, len(values))
		}
		m.params.Device.Upload(p.Value.Buf, values)
	}
}

// WithReplyScorer returns the matcher with that head, which is untrained unless it had one.
func (m *Matcher) WithReplyScorer(seed uint64) (_ *Matcher, err error) {
	defer kernel.Recover(&err)
	if m.scoresReplies() {
		return m, nil
	}
	fresh := declare(m.encoder, m.rank, true)
	fresh.randomise(seed)
	fresh.params.Device.Copy(fresh.params.Values[:len(m.params.Values)], m.params.Values) // that head's come last
	return fresh, nil
}

func (m *Matcher) scoresReplies() bool { return m != nil && m.network.scorers[replyScorer] != nil }

// headOf returns the first part of a parameter's name.
func headOf(name string) string { return strings.Split(name, ".")[0] }

// Restore returns the matcher whose Weights were saved.
func Restore(encoder *model.Encoder, weights []checkpoint.Tensor) (_ *Matcher, err error) {
	defer kernel.Recover(&err)
	rank, replies := 0, false
	for _, t := range weights {
		if replies = replies || headOf(t.Name) == replyScorer; strings.HasSuffix(t.Name, ".lora_a") && len(t.Shape) == 2 && len(t.Data) > 0 {
			rank = t.Shape[1]
		}
	}
	m := declare(encoder, rank, replies)
	if err := m.params.Import(m.params.Values, "", weights); err != nil {
		return nil, err
	}
	return m, nil
}

// Weights returns the trained weights, without the encoder's.
func (m *Matcher) Weights() (weights []checkpoint.Tensor) {
	for _, p := range m.params.List {
		if !p.Borrowed() {
			weights = append(weights, checkpoint.Tensor{Name: p.Name, Shape: p.Shape, Data: p.Download(m.params.Device)})
		}
	}
	return weights
}

// Clone returns a copy that can be trained without changing m. frozen, if not nil, names the
// parameters that training is to leave alone, beside those that m does.
func (m *Matcher) Clone(frozen func(name string) bool) *Matcher {
	clone := declare(m.encoder, m.rank, m.scoresReplies())
	clone.params.Device.Copy(clone.params.Values, m.params.Values)
	for i, p := range clone.params.List {
		p.Frozen = m.params.List[i].Frozen || frozen != nil && frozen(p.Name)
	}
	clone.rates = m.rates
	return clone
}

// FreezeEncoder has training change the heads alone, which spares the backward pass through the encoder.
func (m *Matcher) FreezeEncoder() {
	for _, p := range m.params.List[:m.network.heads] {
		p.Frozen = true
	}
}

// Encoder returns the sentence encoder that the matcher is built on.
func (m *Matcher) Encoder() *model.Encoder { return m.encoder }

// Params returns the weights and their gradients, for an optimiser.
func (m *Matcher) Params() *ops.Params { return m.params }

// Rates returns, by a parameter's name, the factor on its rate in a learner's inner loop.
func (m *Matcher) Rates() map[string]float64 { return maps.Clone(m.rates) }

// SetRates replaces the factors.
func (m *Matcher) SetRates(rates map[string]float64) { m.rates = maps.Clone(rates) }

// program is a part of the network, compiled.
type program struct {
	graph   *ops.Graph
	outputs []*ops.Node
}

// run computes the current batch, and returns the outputs on the host. If define adds losses, it also adds their
// gradients to the parameters'. The graph is defined once for each name. The caller holds m.mu.
func (m *Matcher) run(name string, define func(*pass) (outputs []*ops.Node)) (outputs [][]float32, err error) {
	defer kernel.Recover(&err)
	if m.programs[name] == nil {
		var nodes []*ops.Node
		graph, err := ops.Build(m.arena, func(g *ops.Graph) *ops.Node {
			p := &pass{Graph: g, network: m.network, in: &m.in}
			nodes = define(p)
			for _, node := range nodes {
				node.Keep()
			}
			if p.losses == nil {
				return nil
			}
			return p.Total(p.losses...)
		})
		if err != nil {
			return nil, err
		}
		m.programs[name] = &program{graph, nodes}
	}
	if err := m.programs[name].graph.Run(); err != nil {
		return nil, err
	}
	for _, node := range m.programs[name].outputs {
		outputs = append(outputs, node.Read(nil))
	}
	return outputs, nil
}

// score returns what one of the scorers makes of some rows of features.
func (m *Matcher) score(scorer string, features []float32) ([]float32, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.in.features = features
	out, err := m.run(scorer, func(p *pass) []*ops.Node { return []*ops.Node{p.scores(scorer)} })
	return slices.Concat(out...), err
}

// learnScores adds the gradient of a loss on that. The caller holds m.mu.
func (m *Matcher) learnScores(scorer string, features []float32, loss func(x, dx []float32)) error {
	m.in.features, m.in.ownLoss = features, loss
	_, err := m.run("train "+scorer, func(p *pass) []*ops.Node { return p.learnOwn(p.scores(scorer)) })
	return err
}
