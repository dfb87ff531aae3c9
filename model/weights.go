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
	dev, _, err := device.For(c).open()
	if err := cmp.Or(err, c.Validate()); err != nil {
		return nil, err
	}
	t, err := tokenizer.Train(texts(dialogues), c.Vocabulary)
	if err != nil {
		return nil, err
	}
	c.Vocabulary = t.Size()
	m := declareOn(dev, c, t, declarer{})
	if err := checkRoom(m.params, true); err != nil {
		return nil, err
	}
	m.params.Allocate()
	m.initialiser(seed, 0).random()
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

// initialiser draws a model's first weights.
type initialiser struct {
	*network
	dev kernel.Device
	rng *rand.Rand
}

func (m *Model) initialiser(seed, stream uint64) initialiser {
	return initialiser{m.network, m.params.Device, rand.New(rand.NewPCG(seed, stream))}
}

// set gives each value of a buffer what follows from its index.
func (n initialiser) set(buf kernel.Buf, value func(i int) float64) {
	values := make([]float32, len(buf))
	for i := range values {
		values[i] = float32(value(i))
	}
	n.dev.Upload(buf, values)
}

// fill draws the parameters, as far as the family has them, from a normal distribution.
func (n initialiser) fill(mean, deviation float64, params ...*ops.Param) {
	for _, p := range params {
		if p != nil {
			n.set(p.Value.Buf, func(int) float64 { return mean + deviation*n.rng.NormFloat64() })
		}
	}
}

// random follows GPT-2. The memory starts as plain cosine attention that gets a fifth of the probability.
func (n initialiser) random() {
	const deviation = 0.02
	n.fill(0, deviation, n.Tokens, n.Positions, n.Speakers, n.choice.Weight, n.gateState.Weight, n.gateOut.Weight)
	if n.Untied {
		n.fill(0, deviation, n.Output)
	}
	for _, b := range n.Stack {
		n.fill(1, 0, b.AttentionNorm.Weight, b.MLPNorm.Weight)
		n.fill(0, deviation, b.QKV.Weight, b.Expand.Weight)
		n.fill(0, deviation/math.Sqrt(float64(2*n.Layers)), b.Mix.Weight, b.Contract.Weight)
	}
	n.fill(1, 0, n.Norm.Weight)
	n.fill(0, 0.3, n.gateFit.Weight)
	n.fill(-1.4, 0, n.gateOut.Bias)
	n.fill(math.Log(14), 0, n.logSharpness)
	n.lora()
}

// lora draws the first of each pair of thin matrices. The second is zero, so the model computes what
// it did without them.
func (n initialiser) lora() {
	for _, p := range n.Projections() {
		n.fill(0, 1/math.Sqrt(float64(p.Weight.Value.Rows)), p.Down.Weight)
	}
}

func rowOf(p *ops.Param, row int32) kernel.Buf {
	return p.Value.Buf[int(row)*p.Value.Cols:][:p.Value.Cols]
}
