package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"metatrain/internal/hub"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
)

// Download says how far the download of one of a pretrained model's files is.
type Download struct {
	File        string
	Done, Total int64 // bytes; Total is -1 if it is unknown
}

// Source says where a pretrained model came from.
type Source struct {
	Name     string // owner/model@commit, or an absolute path, by which the same files are found again
	Digest   string // a SHA-256 of them
	Licences []string
}

// Base returns the model of the GPT-2 or the Llama family that c.Init names: a folder that
// transformers saved, or a model on the Hugging Face hub as owner/model or owner/model@revision, which
// is downloaded unless it is in the cache. The files decide the family and the shape, and bound the
// context; the other settings are those of c. The logits of the files' tokens are the original's.
// The same files and seed give the same weights, but for the device's rounding.
//
// One of the Llama family has no LoRA, and holds its large matrices only in the precision that it
// computes in. Model.ForTraining makes a copy to train.
func Base(ctx context.Context, c Config, device Device, seed uint64, observers ...func(Download)) (m *Model, source Source, err error) {
	if c.Init == "" {
		return nil, source, errors.New("model.init is empty: name a pretrained model, such as HuggingFaceTB/SmolLM2-135M")
	}
	declare := func(shape hub.Config, params *ops.Params) (err error) {
		switch shape.Family {
		case FamilyBERT:
			return errors.New("it is an encoder, which cannot write replies: choose a model of the GPT-2 or the Llama family")
		case FamilyLlama:
			c.LoRA = LoRA{}
		}
		shape.Context = min(cmp.Or(c.Context, maxContext), shape.Context)
		if c, err = c.withShape(shape); err == nil {
			declarer{params: params, compact: c.Family == FamilyLlama}.network(c)
		}
		return err
	}
	source, err = openPretrained(ctx, c.Init, device.For(c), observers, declare, func(files *hub.Model, dev kernel.Device) error {
		c.Vocabulary = files.Tokenizer.Size()
		if err := c.Validate(); err != nil {
			return err
		}
		m = declareOn(dev, c, files.Tokenizer, declarer{compact: c.Family == FamilyLlama})
		if err := m.network.Load(ctx, m.params, files); err != nil {
			return err
		}
		return m.initialiseAdded(files.Known, seed)
	})
	if err != nil {
		return nil, source, err
	}
	return m, source, nil
}

// openPretrained finds or downloads a model's files, and calls load with them. Before any weights are
// downloaded, declare must accept their shape, and the parameters that it declares must fit in memory.
func openPretrained(ctx context.Context, name string, device Device, observers []func(Download),
	declare func(hub.Config, *ops.Params) error, load func(*hub.Model, kernel.Device) error,
) (_ Source, err error) {
	defer kernel.Recover(&err)
	dev, _, err := device.open()
	if err != nil {
		return Source{}, err
	}
	report := func(file string, done, total int64) {
		for _, observe := range observers {
			observe(Download{file, done, total})
		}
	}
	files, err := hub.Open(ctx, name, report, func(shape hub.Config) error {
		promised := &ops.Params{Device: dev}
		return cmp.Or(declare(shape, promised), checkRoom(promised, false))
	})
	if err != nil {
		return Source{}, err
	} else if err := load(files, dev); err != nil {
		return Source{}, fmt.Errorf("cannot load %s: %w", name, err)
	}
	return Source{files.Name, files.Digest, files.Licences}, nil
}

// FamilyOf returns the Config.Family of a pretrained model, without downloading its weights.
func FamilyOf(ctx context.Context, name string) (string, error) {
	shape, err := hub.OpenConfig(ctx, name)
	if shape.Family == hub.GPT2 {
		return "", err
	}
	return shape.Family, err
}
