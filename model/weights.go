package model

import (
	"cmp"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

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

// initialiseAdded initialises what a pretrained model with that many tokens lacks, so that it chats and
// uses a memory before any training. The constants were chosen on MetaLWOz's validation dialogues.
func (m *Model) initialiseAdded(known int, seed uint64) error {
	n, t, width := m.initialiser(seed, 0), m.tokenizer, m.Config().Width
	// GPT-2 is to read a dialogue as lines that start with ">". The end mark takes over from the
	// newline, and a speaker's mark is never predicted.
	type mark struct {
		id   int32
		like string
		lift float32
	}
	marks := slices.DeleteFunc([]mark{{t.End(), "\n", 3}, {t.User(), ">", -20}, {t.System(), ">", -20}},
		func(k mark) bool { return int(k.id) < known })
	for _, k := range marks {
		n.dev.Copy(rowOf(n.Tokens, k.id), rowOf(n.Tokens, t.Encode(k.like)[0]))
	}
	mean, deviation, err := m.stateMoments()
	if err != nil {
		return err
	}
	square := 0.0
	for i := range width {
		square += mean[i]*mean[i] + deviation[i]*deviation[i]
	}
	for _, k := range marks { // The output layer has no bias, but a very short step along the mean state lifts a logit too.
		row := download(n.dev, rowOf(n.Tokens, k.id))
		n.set(rowOf(n.Tokens, k.id), func(i int) float64 { return float64(row[i] + k.lift*float32(mean[i]/square)) })
	}
	// Between the states themselves every cosine is near 1, so h + key(h) is to be (h − mean) / deviation.
	scales := make([]float32, width*width)
	for i := range width {
		scales[i*width+i] = float32(1/deviation[i] - 1)
	}
	n.dev.Upload(n.key.Weight.Value.Buf, scales)
	n.set(n.key.Bias.Value.Buf, func(i int) float64 { return -mean[i] / deviation[i] })
	for _, w := range []kernel.Mat{n.gateState.Weight.Value, n.choice.Weight.Value} { // the smaller, the larger a dimension is
		n.set(w.Buf, func(i int) float64 {
			return 0.01 * n.rng.NormFloat64() / math.Hypot(mean[i/w.Cols], deviation[i/w.Cols])
		})
	}
	n.fill(math.Log(14), 0, n.logSharpness)
	n.gate()
	n.lora()
	m.params.Changed()
	return nil
}

// gate starts the gate near sigmoid(4·(best cosine − 0.7) + bias), so that the memory counts
// for more the better it fits. The first hidden unit does that, shifted to where GELU is straight.
func (n initialiser) gate() {
	const shift = 3
	bias := float32(-0.5)
	if n.config.Family == FamilyLlama { // whose prefix already tells it most of what the memory would
		bias = -3.5
	}
	n.fill(0, 0.3, n.gateFit.Weight)
	n.fill(0, 0.02, n.gateOut.Weight)
	set := func(row kernel.Buf, first float32) { n.dev.Upload(row[:1], []float32{first}) }
	set(rowOf(n.gateFit.Weight, 0), 4.0/kernel.FitScale)
	set(rowOf(n.gateFit.Weight, 1), 0)
	set(n.gateState.Bias.Value.Buf, shift)
	set(n.gateOut.Weight.Value.Buf, 1)
	set(n.gateOut.Bias.Value.Buf, bias-shift)
}

// smallTalk is a dialogue about nothing much, on which a model's typical states are measured.
var smallTalk = []string{
	"Good morning! What can I do for you today?",
	"Hi, I have a question about something I signed up for last week.",
	"Of course. Could you tell me your name, please?",
	"It's Dana Whitlock, and my number is 4815.",
	"Thank you. I see two entries here, one for March 3rd and one for Friday at 10:30.",
	"ok can you change the second one? i won't be there",
	"Sorry, that isn't possible at the moment. Would you like me to look for something else?",
	"Yes please. How much would that cost?",
	"About $25, but the first month is free.",
	"Hmm, no thanks. Where do I find the instructions?",
	"They are on the back of the box, under the blue label.",
	"Great, that was all I needed. Bye!",
}

// stateMoments describes each dimension of a model's final states. GPT-2's are far from zero, and a few
// dimensions are hundreds of times the size of the rest.
func (m *Model) stateMoments() (means, deviations []float64, _ error) {
	var tree Tree
	for i, text := range smallTalk {
		speaker := []episodes.Speaker{episodes.System, episodes.User}[i%2]
		tree = append(tree, Segment{Speaker: speaker, Tokens: m.Tokens(episodes.Turn{Speaker: speaker, Text: text}), Weight: 1})
	}
	l, width := m.layout(nil), m.Config().Width
	l.Config = Config{Context: l.Context}
	m.in.pack(l.runs([]Tree{tree}, math.MaxInt32)[0], l)
	out, err := m.run(remembering)
	if err != nil {
		return nil, nil, err
	}
	states := out.states.Read(nil)
	column := make([]float64, len(states)/width)
	for i := range width {
		for row := range column {
			column[row] = float64(states[row*width+i])
		}
		mean, deviation := stat.MeanStdDev(column, nil)
		means, deviations = append(means, mean), append(deviations, max(deviation, 0.01))
	}
	return means, deviations, nil
}

func rowOf(p *ops.Param, row int32) kernel.Buf {
	return p.Value.Buf[int(row)*p.Value.Cols:][:p.Value.Cols]
}

func download(dev kernel.Device, buf kernel.Buf) []float32 {
	values := make([]float32, len(buf))
	dev.Download(values, buf)
	return values
}
