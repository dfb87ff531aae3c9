package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
	"metatrain/internal/tokenizer"
)

// Tuning says how a copy that is to be fine-tuned differs from its original.
type Tuning struct {
	Frozen func(name string) bool // the parameters to leave alone; may be nil
	// Adapting also leaves alone those whose rate is 0: see Model.Rates.
	Adapting bool
	LoRA     LoRA // if it has a rank, in place of the original's, which is merged
	// If the vocabulary fits Dialogues badly, it gains up to NewTokens tokens from them.
	Dialogues []episodes.Dialogue
	NewTokens int
	Seed      uint64
}

// ForTuning returns a copy to train. What LoRA freezes is not copied but shared with m, and must
// not change while the copy is in use.
func (m *Model) ForTuning(t Tuning) (*Model, error) {
	c := m.Config()
	if err := cmp.Or(t.LoRA.Validate("LoRA"), t.LoRA.check(c.Layers)); err != nil {
		return nil, err
	}
	fresh := t.LoRA.Rank > 0 && (t.LoRA.Rank != c.LoRA.Rank || !slices.Equal(t.LoRA.Targets, c.LoRA.Targets))
	if fresh {
		m, c.LoRA = m.Merged(), t.LoRA
	}
	vocabulary, spellings := m.extendedVocabulary(t.Dialogues, t.NewTokens)
	c.Vocabulary = vocabulary.Size()
	child := m.declare(c, vocabulary, c.LoRA.freezes)
	if err := checkRoom(child.params, true); err != nil {
		return nil, err
	}
	child.inherit(m)
	n := child.initialiser(t.Seed, 1)
	if fresh {
		n.lora()
		child.rates = m.Rates() // but for those that were learned for other matrices
		maps.DeleteFunc(child.rates, func(name string, _ float64) bool { return strings.Contains(name, ".lora_") })
	}
	for _, p := range child.params.List {
		rate, named := child.rates[p.Name]
		p.Frozen = p.Borrowed() || t.Frozen != nil && t.Frozen(p.Name) || t.Adapting && named && rate == 0
	}
	if len(spellings) > 0 {
		for _, table := range slices.Compact([]*ops.Param{n.Tokens, n.Output}) {
			n.embedNewTokens(table.Value, vocabulary, spellings)
			table.Frozen = false // new tokens are of no use until they are learned
		}
	}
	return child, nil
}

// ForTraining returns a copy of m to start a new training run from. Its shape, context and
// vocabulary are m's, and its other settings those of c. Any LoRA of m is merged.
func (m *Model) ForTraining(c Config, seed uint64) (*Model, error) {
	c, err := c.withShape(m.network.Config)
	if err != nil {
		return nil, err
	}
	m = m.Merged()
	child := m.declare(c, m.tokenizer, func(p *ops.Param) bool { return m.network.Tokens.Compact() && c.LoRA.freezes(p) })
	if err := checkRoom(child.params, true); err != nil {
		return nil, err
	}
	child.inherit(m)
	child.initialiser(seed, 0).lora()
	child.rates, child.learner = nil, nil // they were learned for the old weights
	return child, nil
}

// Clone returns a copy that can be trained without changing m.
func (m *Model) Clone() *Model { return m.declare(m.Config(), m.tokenizer, sharesNothing).inherit(m) }

// Merged returns a model with no LoRA that computes the same: m itself, or else a new one.
func (m *Model) Merged() *Model {
	c := m.Config()
	if c.LoRA.Rank == 0 {
		return m
	}
	c.LoRA = LoRA{}
	merged := m.declare(c, m.tokenizer, sharesNothing).inherit(m)
	into := merged.network.Projections()
	for i, p := range m.network.Projections() {
		if w := into[i].Weight.Value; p.Down.Weight != nil {
			m.params.Device.MatMul(w, p.Down.Weight.Value, p.Up.Weight.Value, nil, w.Buf)
		}
	}
	return merged
}

// declareOn returns a model whose parameters are declared and not yet allocated.
func declareOn(dev kernel.Device, c Config, t *tokenizer.Tokenizer, d declarer) *Model {
	d.params = &ops.Params{Device: dev}
	return &Model{tokenizer: t, format: newFormat(t, c), params: d.params, network: d.network(c), workspace: newWorkspace(dev, c)}
}

func sharesNothing(*ops.Param) bool { return false }

// declare is declareOn for a model that derives from m. The parameters that it shares with m take no
// memory, and cannot be trained.
func (m *Model) declare(c Config, t *tokenizer.Tokenizer, shares func(*ops.Param) bool) *Model {
	shared := m.byName()
	maps.DeleteFunc(shared, func(_ string, p *ops.Param) bool { return !shares(p) })
	child := declareOn(m.params.Device, c, t, declarer{shared: shared})
	if child.rates, child.learner = m.rates, m.learner; m.workspace != nil && len(m.caches) == c.Layers {
		child.workspace = m.workspace
	}
	return child
}

// inherit allocates a declared model's weights, and sets them to its parent's, or to zeros where that has none.
func (m *Model) inherit(parent *Model) *Model {
	m.params.Allocate()
	dev, theirs := m.params.Device, parent.byName()
	for _, p := range m.own() {
		switch from := theirs[p.Name]; { // a vocabulary may have grown
		case from == nil:
		case from.Compact():
			values := from.Download(dev)
			dev.Upload(p.Value.Buf[:len(values)], values)
		default:
			dev.Copy(p.Value.Buf[:len(from.Value.Buf)], from.Value.Buf)
		}
	}
	return m
}

func (m *Model) byName() map[string]*ops.Param {
	params := map[string]*ops.Param{}
	for _, p := range m.params.List {
		params[p.Name] = p
	}
	return params
}
