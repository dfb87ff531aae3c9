// Package matcher is the retrieval half of the hybrid: a meta-trained network that finds a dialogue's
// values, tells which fill the same slot, picks the support turn to say next, and fills it in.
//
// network.go has the network and loss.go its losses. A [Support] is a support set as the network reads
// it, and proposes replies. Applications want package agent.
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
)

// Matcher is a sentence encoder with the weights that are trained on top of it. Its methods are safe
// for concurrent use as long as nothing trains it.
type Matcher struct {
	encoder *model.Encoder
	rank    int
	params  *ops.Params
	heads   int // the first of params.List that is a head's
	network *network
	rates   map[string]float64

	mu       sync.Mutex
	arena    *ops.Arena
	in       batch
	programs [programCount]program
}

// tunedBlocks is how many of the encoder's top blocks have LoRA.
const tunedBlocks = 4

// declarer borrows the encoder's parameters, and declares the matcher's own.
type declarer struct {
	params    *ops.Params
	encoder   []*ops.Param
	rank, low int
	heads     int // the first of params.List that is a head's
}

func (d *declarer) Declare(name string, _ ops.Role, shape ...int) *ops.Param {
	if i := slices.IndexFunc(d.encoder, func(p *ops.Param) bool { return p.Name == name }); i >= 0 {
		return d.params.Borrow(d.encoder[i])
	}
	p := d.params.Declare(name, shape...)
	p.Role = ops.Added // LoRA's matrices too, which here take the heads' rate
	return p
}

func (d *declarer) Rank(layer string) int {
	var block int
	if _, err := fmt.Sscanf(layer, "h.%d.", &block); err != nil || block < d.low {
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

func numbered(name string, n int) string { return fmt.Sprintf("%s.%d", name, n) }

// declare returns a matcher whose own weights are zeros.
func declare(encoder *model.Encoder, rank int, replies bool) *Matcher {
	base := encoder.Backbone()
	d := &declarer{params: &ops.Params{Device: base.Params.Device}, encoder: base.Params.List, rank: rank, low: max(0, base.Layers-tunedBlocks)}
	m := &Matcher{encoder: encoder, rank: rank, params: d.params, network: declareNetwork(d, base.BERT), arena: ops.NewArena(d.params.Device)}
	if m.heads = d.heads; replies {
		m.network.replies = declareReplyScorer(d)
	}
	m.params.Allocate()
	return m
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

// Restore returns the matcher whose Weights were saved.
func Restore(encoder *model.Encoder, weights []checkpoint.Tensor) (_ *Matcher, err error) {
	defer kernel.Recover(&err)
	rank := 0
	for _, t := range weights {
		if strings.HasSuffix(t.Name, ".lora_a") && len(t.Shape) == 2 && len(t.Data) > 0 {
			rank = t.Shape[1]
		}
	}
	m := declare(encoder, rank, slices.ContainsFunc(weights, func(t checkpoint.Tensor) bool { return strings.HasPrefix(t.Name, replyHead) }))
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
	clone := declare(m.encoder, m.rank, m.network.replies != nil)
	clone.params.Device.Copy(clone.params.Values, m.params.Values)
	for i, p := range clone.params.List {
		p.Frozen = m.params.List[i].Frozen || frozen != nil && frozen(p.Name)
	}
	clone.rates = m.rates
	return clone
}

// FreezeEncoder has training change the heads alone, which spares the backward pass through the encoder.
func (m *Matcher) FreezeEncoder() {
	for _, p := range m.params.List[:m.heads] {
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

// purpose names one of the graphs that the network is compiled into.
type purpose int

const (
	encodingBelow purpose = iota
	encodingAbove
	tagging
	embeddingMentions
	scoring
	scoringReplies
	trainingAll
	trainingClasses
	trainingHeads
	trainingScorer
	trainingPolicy
	trainingOwnHead
	trainingReplies
	programCount
)

type program struct {
	graph   *ops.Graph
	outputs []*ops.Node
}

func (p pass) define(why purpose) (outputs []*ops.Node, loss *ops.Node) {
	switch p.training = why >= trainingAll; why {
	case encodingBelow:
		below, meanings, senses := p.lower()
		outputs = []*ops.Node{below, meanings, senses}
	case encodingAbove:
		states, qkvs := p.upper()
		outputs = []*ops.Node{states}
		for _, qkv := range qkvs {
			outputs = append(outputs, p.Gather(qkv, &p.in.lastRows))
		}
	case tagging:
		states := p.cached()
		t := p.turnHeads(states)
		outputs = []*ops.Node{p.spanLogits(states), t.acts, t.asks, t.context, t.wants, t.reply}
	case embeddingMentions:
		outputs = []*ops.Node{p.mentionVectors(p.cached())}
	case scoring:
		outputs = []*ops.Node{p.scores()}
	case scoringReplies:
		outputs = []*ops.Node{p.replyScores()}
	case trainingReplies:
		loss = p.Total(p.HostLoss(p.replyScores(), func(x, dx []float32) { p.in.ownLoss(x, dx) }))
	case trainingAll:
		states, _ := p.upper()
		outputs, loss = []*ops.Node{states}, p.readingLoss(states)
	case trainingClasses:
		states, _ := p.upper()
		outputs, loss = []*ops.Node{states}, p.classLoss(states)
	case trainingOwnHead:
		states, _ := p.upper()
		loss = p.Total(p.HostLoss(states, func(x, dx []float32) { p.in.ownLoss(x, dx) }))
	case trainingHeads:
		loss = p.readingLoss(p.cached())
	case trainingScorer:
		loss = p.Total(p.HostLoss(p.scores(), p.in.scorer.loss))
	case trainingPolicy:
		loss = p.Total(p.HostLoss(p.scores(), func(x, dx []float32) { p.in.ownLoss(x, dx) }))
	}
	return outputs, loss
}

// run computes the current batch, and returns the graph's outputs on the host. The caller holds m.mu.
func (m *Matcher) run(why purpose) (outputs [][]float32, err error) {
	defer kernel.Recover(&err)
	p := &m.programs[why]
	if p.graph == nil {
		p.graph, err = ops.Build(m.arena, func(g *ops.Graph) (loss *ops.Node) {
			p.outputs, loss = pass{Graph: g, network: m.network, in: &m.in}.define(why)
			for _, node := range p.outputs {
				node.Keep()
			}
			return loss
		})
		if err != nil {
			return nil, err
		}
	}
	if err := p.graph.Run(); err != nil {
		return nil, err
	}
	for _, node := range p.outputs {
		outputs = append(outputs, node.Read(nil))
	}
	return outputs, nil
}
