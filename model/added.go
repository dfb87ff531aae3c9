package model

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"metatrain/episodes"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
)

// initialiseAdded initialises what a pretrained model with that many tokens lacks, so that it chats and
// uses a memory before any training. The constants were chosen on MetaLWOz's validation dialogues.
func (m *Model) initialiseAdded(known int, rng *rand.Rand) error {
	n, dev, t := m.network, m.params.Device, m.tokenizer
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
		dev.Copy(rowOf(n.Tokens, k.id), rowOf(n.Tokens, t.Encode(k.like)[0]))
	}
	states, err := m.stateMoments()
	if err != nil {
		return err
	}
	for _, k := range marks {
		states.lift(dev, rowOf(n.Tokens, k.id), k.lift)
	}
	states.standardise(dev, n.key)
	states.draw(dev, rng, n.gateState.Weight, n.choice.Weight)
	fill(dev, rng, math.Log(14), 0, n.logSharpness)
	n.initialiseGate(dev, rng)
	n.initialiseLoRA(dev, rng)
	m.params.Changed()
	return nil
}

// initialiseGate starts the gate near sigmoid(4·(best cosine − 0.7) + bias), so that the memory counts
// for more the better it fits. The first hidden unit does that, shifted to where GELU is straight.
func (n *network) initialiseGate(dev kernel.Device, rng *rand.Rand) {
	const shift = 3
	bias := float32(-0.5)
	if n.config.Family == FamilyLlama { // whose prefix already tells it most of what the memory would
		bias = -3.5
	}
	fill(dev, rng, 0, 0.3, n.gateFit.Weight)
	fill(dev, rng, 0, 0.02, n.gateOut.Weight)
	set := func(row kernel.Buf, first float32) { dev.Upload(row[:1], []float32{first}) }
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

// moments describe each dimension of a model's final states. GPT-2's are far from zero, and a few
// dimensions are hundreds of times the size of the rest.
type moments struct{ mean, deviation []float64 }

func (m *Model) stateMoments() (moments, error) {
	var tree Tree
	speaker := episodes.System
	for _, text := range smallTalk {
		tree = append(tree, Segment{Speaker: speaker, Tokens: m.Tokens(episodes.Turn{Speaker: speaker, Text: text}), Weight: 1})
		speaker = speaker.Other()
	}
	l, width := m.layout(nil), m.Config().Width
	l.Config = Config{Context: l.Context}
	m.in.pack(l.runs([]Tree{tree}, math.MaxInt32)[0], l)
	out, err := m.run(remembering)
	if err != nil {
		return moments{}, err
	}
	states := out.states.Read(nil)
	s, column := moments{make([]float64, width), make([]float64, width)}, make([]float64, len(states)/width)
	for i := range width {
		for row := range column {
			column[row] = float64(states[row*width+i])
		}
		mean, deviation := stat.MeanStdDev(column, nil)
		s.mean[i], s.deviation[i] = mean, max(deviation, 0.01)
	}
	return s, nil
}

// lift adds about that much to the logit of the token with this embedding. The output layer has no
// bias, but a very short step along the mean state does the same.
func (s moments) lift(dev kernel.Device, embedding kernel.Buf, by float32) {
	values, square := make([]float32, len(embedding)), 0.0
	for i := range values {
		square += s.mean[i]*s.mean[i] + s.deviation[i]*s.deviation[i]
	}
	dev.Download(values, embedding)
	for i := range values {
		values[i] += by * float32(s.mean[i]/square)
	}
	dev.Upload(embedding, values)
}

// standardise makes h + key(h) equal (h − mean) / deviation. Between the states themselves, every
// cosine is near 1.
func (s moments) standardise(dev kernel.Device, key ops.Affine) {
	width := len(s.mean)
	weight, bias := make([]float32, width*width), make([]float32, width)
	for i, deviation := range s.deviation {
		weight[i*width+i], bias[i] = float32(1/deviation-1), float32(-s.mean[i]/deviation)
	}
	dev.Upload(key.Weight.Value.Buf, weight)
	dev.Upload(key.Bias.Value.Buf, bias)
}

// draw gives random weights to layers that read the states, the smaller the larger a dimension is.
func (s moments) draw(dev kernel.Device, rng *rand.Rand, weights ...*ops.Param) {
	for _, p := range weights {
		values := make([]float32, len(p.Value.Buf))
		for i := range values {
			row := i / p.Value.Cols
			values[i] = float32(0.01 * rng.NormFloat64() / math.Hypot(s.mean[row], s.deviation[row]))
		}
		dev.Upload(p.Value.Buf, values)
	}
}
