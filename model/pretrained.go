package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/hub"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
	"metatrain/model/internal/backbone"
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
		if c, err = c.fitted(shape); err == nil {
			declarer{params: params, compact: c.Family == FamilyLlama}.network(c)
		}
		return err
	}
	source, err = openPretrained(ctx, c.Init, device.For(c), observers, declare, func(files *hub.Model, dev kernel.Device) (err error) {
		m, err = load(ctx, c, files, dev, seed)
		return err
	})
	return m, source, err
}

// openPretrained finds or downloads a model's files, and calls load with them. Before any weights are
// downloaded, declare must accept their shape, and the parameters that it declares must fit in memory.
func openPretrained(ctx context.Context, name string, device Device, observers []func(Download),
	declare func(hub.Config, *ops.Params) error, load func(*hub.Model, kernel.Device) error,
) (_ Source, err error) {
	defer kernel.Recover(&err)
	dev, err := device.open()
	if err != nil {
		return Source{}, err
	}
	shape, err := hub.OpenConfig(ctx, name)
	if err != nil {
		return Source{}, err
	}
	promised := &ops.Params{Device: dev}
	if err := cmp.Or(declare(shape, promised), checkRoom(promised, false)); err != nil {
		return Source{}, fmt.Errorf("cannot load %s: %w", name, err)
	}
	files, err := hub.Open(ctx, name, func(file string, done, total int64) {
		for _, observe := range observers {
			observe(Download{file, done, total})
		}
	})
	if err != nil {
		return Source{}, err
	}
	// The hub may have moved on from the commit whose config.json alone was in the cache.
	if err = declare(files.Config, &ops.Params{Device: dev}); err == nil {
		err = load(files, dev)
	}
	if err != nil {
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

// fitted returns the configuration of a base model with that shape.
func (c Config) fitted(shape hub.Config) (Config, error) {
	if shape.Family != hub.GPT2 && shape.Family != FamilyLlama {
		return c, errors.New("it is an encoder, which cannot write replies: choose a model of the GPT-2 or the Llama family")
	}
	if shape.Family == FamilyLlama {
		c.LoRA = LoRA{}
	}
	shape.Context = min(cmp.Or(c.Context, maxContext), shape.Context)
	c = c.withShape(shape)
	return c, cmp.Or(c.Validate(), c.LoRA.check(c.Layers))
}

func load(ctx context.Context, c Config, files *hub.Model, dev kernel.Device, seed uint64) (*Model, error) {
	c.Vocabulary = files.Tokenizer.Size()
	// Shapes are checked before any memory is taken on the strength of them.
	weights, err := checkedWeights(files)
	if err := cmp.Or(c.Validate(), err); err != nil {
		return nil, err
	}
	m := declareOn(dev, c, files.Tokenizer, declarer{compact: c.Family == FamilyLlama})
	m.params.Allocate()
	if err := readTensors(ctx, m.params, m.network.backbone.Tensors(), weights, files.Known); err != nil {
		return nil, err
	}
	for speaker, row := range files.Config.Speakers { // of a GPT-2 that we exported
		values := make([]float32, c.Width)
		if err := weights[m.network.Tokens.Name].Read(values, row*c.Width); err != nil {
			return nil, err
		}
		dev.Upload(rowOf(m.network.Speakers, speakerIndex(episodes.Speaker(speaker))), values)
	}
	return m, m.initialiseAdded(files.Known, rand.New(rand.NewPCG(seed, 0)))
}

// readTensors fills a backbone from files that have that many tokens.
func readTensors(ctx context.Context, params *ops.Params, tensors []backbone.Tensor, weights hub.Weights, known int) error {
	loader := backbone.Loader{Device: params.Device, Tokens: known}
	for _, t := range tensors {
		if err := cmp.Or(ctx.Err(), loader.Load(t, weights[t.Name].Read)); err != nil {
			return err
		}
	}
	params.Changed()
	return nil
}

// checkedWeights returns the files' tensors if they are all that their config.json promises.
func checkedWeights(files *hub.Model) (hub.Weights, error) {
	weights, err := files.Weights()
	if err != nil {
		return nil, err
	}
	if files.Known > files.Config.Vocabulary {
		return nil, fmt.Errorf("its tokenizer has %d tokens, but the model only %d: save the two together", files.Known, files.Config.Vocabulary)
	}
	promised := backbone.NewDecoder(declarer{params: new(ops.Params)}, files.Config)
	tensors, tied := promised.Tensors(), promised.Weights().Output == promised.Weights().Tokens
	embeddings := tensors[0].Name
	output, hasOutput := weights[backbone.OutputLayer]
	if _, ok := weights[embeddings]; !ok && hasOutput && tied { // some writers keep only this one of the pair
		weights[embeddings], hasOutput = output, false
	}
	if err := checkTensors(weights, tensors); err != nil {
		return nil, err
	}
	if hasOutput && tied {
		return weights, checkTied(weights[embeddings], output, files.Known*files.Config.Width)
	}
	return weights, nil
}

func checkTensors(weights hub.Weights, tensors []backbone.Tensor) error {
	for _, want := range tensors {
		switch t, ok := weights[want.Name]; {
		case !ok:
			return fmt.Errorf("the tensor %s is missing", want.Name)
		case !slices.Equal(t.Shape, want.Shape()):
			return fmt.Errorf("the tensor %s has the shape %v, but config.json calls for %v", want.Name, t.Shape, want.Shape())
		}
	}
	return nil
}

// piece is how many weights are on their way from a file at a time.
const piece = 1 << 18

func checkTied(input, output hub.Tensor, count int) error {
	a, b := make([]float32, piece), make([]float32, piece)
	for at := 0; at < count; at += piece {
		n := min(piece, count-at)
		if err := cmp.Or(input.Read(a[:n], at), output.Read(b[:n], at)); err != nil {
			return err
		}
		if !slices.Equal(a[:n], b[:n]) {
			return fmt.Errorf("%s differs from the embeddings, and only tied embeddings are supported in this model: choose another", backbone.OutputLayer)
		}
	}
	return nil
}

func rowOf(p *ops.Param, row int32) kernel.Buf {
	return p.Value.Buf[int(row)*p.Value.Cols:][:p.Value.Cols]
}
