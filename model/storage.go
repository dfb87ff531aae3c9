package model

import (
	"encoding/json"
	"fmt"
	"slices"

	"metatrain/internal/checkpoint"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
	"metatrain/internal/tokenizer"
	"metatrain/model/internal/backbone"
)

// The model's files in a checkpoint.
const (
	tokenizerFile = "tokenizer.json"
	weightsFile   = "model.safetensors"
	ratesFile     = "rates.json"
	learnerFile   = "learner.json"
)

// Contents returns the model's share of a checkpoint: its vocabulary and weights.
func (m *Model) Contents() checkpoint.Contents { return m.ContentsBeyond(nil) }

// ContentsBeyond is Contents without the vocabulary and the transformer's weights that the model
// shares with base, which may be nil.
func (m *Model) ContentsBeyond(base *Model) checkpoint.Contents {
	c := checkpoint.Contents{Files: map[string][]byte{}, Tensors: map[string][]checkpoint.Tensor{}}
	if base == nil || base.tokenizer != m.tokenizer {
		c.Files[tokenizerFile] = m.tokenizer.JSON()
	}
	if len(m.rates) > 0 {
		c.Files[ratesFile], _ = json.MarshalIndent(m.rates, "", "  ") // fails only on NaN, which training refuses
	}
	if m.learner != nil {
		c.Files[learnerFile] = m.learner
	}
	for _, p := range m.params.List {
		if base == nil || !base.holds(p) || p.Role == ops.Added {
			c.Tensors[weightsFile] = append(c.Tensors[weightsFile], checkpoint.Tensor{Name: p.Name, Shape: p.Shape, Data: p.Download(m.params.Device)})
		}
	}
	return c
}

// SharesTransformer reports whether the blocks of m, LoRA aside, are the very memory of base's.
func (m *Model) SharesTransformer(base *Model) bool {
	return !slices.ContainsFunc(m.network.Projections(), func(p backbone.Projection) bool { return !base.holds(p.Weight) })
}

// holds reports whether p's values are the very memory of one of m's parameters.
func (m *Model) holds(p *ops.Param) bool {
	return slices.ContainsFunc(m.params.List, func(own *ops.Param) bool { return own.Owner() == p.Owner() })
}

// Restore returns the model of that shape whose Contents were saved.
func Restore(c Config, saved checkpoint.Contents, device Device) (*Model, error) {
	dev, _, err := device.For(c).open()
	if err != nil {
		return nil, err
	}
	return (&Model{params: &ops.Params{Device: dev}}).RestoreBeyond(c, saved)
}

// RestoreBeyond is the reverse of ContentsBeyond, whose base m was. The two models share m's memory.
func (m *Model) RestoreBeyond(c Config, saved checkpoint.Contents) (_ *Model, err error) {
	defer kernel.Recover(&err)
	if err := c.Validate(); err != nil {
		return nil, err
	}
	t, tensors := m.tokenizer, saved.Tensors[weightsFile]
	if file, ok := saved.Files[tokenizerFile]; ok || t == nil {
		if t, err = tokenizer.Parse(file); err != nil {
			return nil, fmt.Errorf("%s: %w", tokenizerFile, err)
		}
	}
	if t.Plain() && c.Family != FamilyLlama {
		return nil, fmt.Errorf("%s has no marks for the speakers, which the model needs", tokenizerFile)
	}
	if t.Size() != c.Vocabulary {
		return nil, fmt.Errorf("%s has %d tokens, but the model has %d", tokenizerFile, t.Size(), c.Vocabulary)
	}
	restored := m.declare(c, t, func(p *ops.Param) bool {
		return !slices.ContainsFunc(tensors, func(t checkpoint.Tensor) bool { return t.Name == p.Name })
	})
	own := restored.own()
	data, err := ops.Match(own, "", tensors) // before any memory is taken on the strength of the shapes
	if err != nil {
		return nil, fmt.Errorf("%s: %w", weightsFile, err)
	}
	if err := checkRoom(restored.params, false); err != nil {
		return nil, err
	}
	restored.params.Allocate()
	for i, p := range own {
		restored.params.Device.Upload(p.Value.Buf, data[i])
	}
	restored.rates, restored.learner = nil, saved.Files[learnerFile]
	if file, ok := saved.Files[ratesFile]; ok {
		if err := json.Unmarshal(file, &restored.rates); err != nil {
			return nil, fmt.Errorf("%s: %w", ratesFile, err)
		}
	}
	return restored, nil
}

func (m *Model) own() []*ops.Param {
	return slices.DeleteFunc(slices.Clone(m.params.List), (*ops.Param).Borrowed)
}
