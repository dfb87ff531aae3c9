package model

import (
	"cmp"
	"iter"
	"math"
	"math/rand/v2"

	"metatrain/episodes"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
	"metatrain/internal/tokenizer"
)

// New returns an untrained model, with a vocabulary learned from the dialogues.
func New(c Config, dialogues []episodes.Dialogue, device Device, seed uint64) (_ *Model, err error) {
	defer kernel.Recover(&err)
	dev, err := device.For(c).open()
	if err := cmp.Or(err, c.Validate()); err != nil {
		return nil, err
	}
	t, err := tokenizer.Train(texts(dialogues), c.Vocabulary)
	if err != nil {
		return nil, err
	}
	c.Vocabulary = t.Size()
	m := declareOn(dev, c, t, declarer{})
	if err := m.checkRoom(true); err != nil {
		return nil, err
	}
	m.params.Allocate()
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
	fill := func(mean, deviation float64, params ...*ops.Param) { fill(dev, rng, mean, deviation, params...) }
	const deviation = 0.02
	fill(0, deviation, n.Tokens, n.Positions, n.Speakers, n.choice.Weight, n.gateState.Weight, n.gateOut.Weight)
	if n.Output != n.Tokens {
		fill(0, deviation, n.Output)
	}
	for _, b := range n.Blocks {
		fill(1, 0, b.AttentionNorm.Weight, b.MLPNorm.Weight)
		fill(0, deviation, b.QKV.Weight, b.Expand.Weight)
		fill(0, deviation/math.Sqrt(float64(2*len(n.Blocks))), b.Mix.Weight, b.Contract.Weight)
	}
	fill(1, 0, n.FinalNorm.Weight)
	fill(0, 0.3, n.gateFit.Weight)
	fill(-1.4, 0, n.gateOut.Bias)
	fill(math.Log(14), 0, n.logSharpness)
	n.initialiseLoRA(dev, rng)
}

// fill draws the parameters, as far as the family has them, from a normal distribution.
func fill(dev kernel.Device, rng *rand.Rand, mean, deviation float64, params ...*ops.Param) {
	for _, p := range params {
		if p == nil {
			continue
		}
		values := make([]float32, len(p.Value.Buf))
		for i := range values {
			values[i] = float32(mean + deviation*rng.NormFloat64())
		}
		dev.Upload(p.Value.Buf, values)
	}
}
