package model

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/checkpoint"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
	"metatrain/internal/tokenizer"
)

// New returns an untrained model, with a vocabulary learned from the dialogues.
func New(c Config, dialogues []episodes.Dialogue, device Device, seed uint64) (*Model, error) {
	dev, err := device.open()
	if err := cmp.Or(err, c.Validate()); err != nil {
		return nil, err
	}
	t, err := tokenizer.Train(texts(dialogues), c.Vocabulary)
	if err != nil {
		return nil, err
	}
	c.Vocabulary = t.Size()
	m := blank(c, t, dev, nil)
	m.network.initialise(dev, rand.New(rand.NewPCG(seed, 0)))
	return m, nil
}

func texts(dialogues []episodes.Dialogue) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, d := range dialogues {
			for _, turn := range d.Turns {
				if !yield(turn.Text) {
					return
				}
			}
		}
	}
}

// initialise follows GPT-2. The memory starts as plain cosine attention that gets a fifth of the
// probability.
func (n *network) initialise(dev kernel.Device, rng *rand.Rand) {
	fill := func(mean, deviation float64, params ...*ops.Param) {
		for _, p := range params {
			values := make([]float32, len(p.Value.Buf))
			for i := range values {
				values[i] = float32(mean + deviation*rng.NormFloat64())
			}
			dev.Upload(p.Value.Buf, values)
		}
	}
	const deviation = 0.02
	fill(0, deviation, n.tokens, n.positions, n.speakers, n.choice.Weight, n.gateState.Weight, n.gateOut.Weight)
	for _, b := range n.blocks {
		fill(1, 0, b.attentionNorm.Weight, b.mlpNorm.Weight)
		fill(0, deviation, b.qkv.Weight, b.expand.Weight)
		fill(0, deviation/math.Sqrt(float64(2*len(n.blocks))), b.mix.Weight, b.contract.Weight)
	}
	fill(1, 0, n.finalNorm.Weight)
	fill(0, 0.3, n.gateFit.Weight)
	fill(-1.4, 0, n.gateOut.Bias)
	fill(math.Log(14), 0, n.logSharpness)
}

// The model's files in a checkpoint.
const (
	tokenizerFile = "tokenizer.json"
	weightsFile   = "model.safetensors"
)

// Contents returns the model's share of a checkpoint: its vocabulary and weights.
func (m *Model) Contents() checkpoint.Contents {
	return checkpoint.Contents{
		Files:   map[string][]byte{tokenizerFile: m.tokenizer.JSON()},
		Tensors: map[string][]checkpoint.Tensor{weightsFile: m.Export("", m.params.Values)},
	}
}

// Restore returns the model of that shape whose Contents were saved.
func Restore(c Config, saved checkpoint.Contents, device Device) (*Model, error) {
	dev, err := device.open()
	if err := cmp.Or(err, c.Validate()); err != nil {
		return nil, err
	}
	t, err := tokenizer.Parse(saved.Files[tokenizerFile])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", tokenizerFile, err)
	}
	if t.Size() != c.Vocabulary {
		return nil, fmt.Errorf("%s has %d tokens, but the model has %d", tokenizerFile, t.Size(), c.Vocabulary)
	}
	// Shapes are checked before any memory is taken on the strength of them.
	declared := new(ops.Params)
	declare(declared, c)
	if _, err := match(declared, "", saved.Tensors[weightsFile]); err != nil {
		return nil, fmt.Errorf("%s: %w", weightsFile, err)
	}
	m := blank(c, t, dev, nil)
	return m, m.Import(m.params.Values, "", saved.Tensors[weightsFile])
}

// Export downloads a buffer that is laid out like the weights, such as an optimiser's moments, as
// one tensor a parameter, named by prefix and the parameter.
func (m *Model) Export(prefix string, flat kernel.Buf) (tensors []checkpoint.Tensor) {
	for _, p := range m.params.List {
		data := make([]float32, len(p.Value.Buf))
		m.params.Device.Download(data, p.In(flat))
		tensors = append(tensors, checkpoint.Tensor{Name: prefix + p.Name, Shape: p.Shape, Data: data})
	}
	return tensors
}

// Import is the reverse of Export.
func (m *Model) Import(flat kernel.Buf, prefix string, tensors []checkpoint.Tensor) error {
	data, err := match(m.params, prefix, tensors)
	for i := range data {
		m.params.Device.Upload(m.params.List[i].In(flat), data[i])
	}
	m.params.Changed()
	return err
}

// match finds the data of each parameter among tensors.
func match(params *ops.Params, prefix string, tensors []checkpoint.Tensor) (data [][]float32, err error) {
	for _, p := range params.List {
		i := slices.IndexFunc(tensors, func(t checkpoint.Tensor) bool { return t.Name == prefix+p.Name })
		if i < 0 {
			return nil, fmt.Errorf("the tensor %s%s is missing", prefix, p.Name)
		}
		if !slices.Equal(tensors[i].Shape, p.Shape) {
			return nil, fmt.Errorf("the tensor %s has the shape %v, but the model needs %v", tensors[i].Name, tensors[i].Shape, p.Shape)
		}
		data = append(data, tensors[i].Data)
	}
	return data, nil
}
