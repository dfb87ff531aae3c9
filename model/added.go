package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"metatrain/episodes"
	"metatrain/internal/kernel"
)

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
		row := kernel.Read(n.dev, rowOf(n.Tokens, k.id))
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
