package model

import "metatrain/internal/kernel"

// tally gathers the losses of a batch's runs on the device, so that a GPU need not finish one run
// before it is given the next.
type tally struct {
	dev   kernel.Device
	terms kernel.Buf
	used  int
	runs  []talliedRun
}

type talliedRun struct {
	weights         []float32
	choices, tokens int
}

func (t *tally) begin(dev kernel.Device) { t.dev, t.used, t.runs = dev, 0, nil }

func (t *tally) add(b *batch, out outputs) {
	for _, terms := range []kernel.Buf{out.tokens.Mat().Buf, out.choices.Mat().Buf} {
		end := t.used + len(terms)
		if end > len(t.terms) {
			larger := t.dev.Alloc(2 * end)
			t.dev.Copy(larger[:t.used], t.terms[:t.used])
			t.terms = larger
		}
		t.dev.Copy(t.terms[t.used:end], terms)
		t.used = end
	}
	t.runs = append(t.runs, talliedRun{b.targets.Weights, len(b.choices.Groups), len(b.Tokens)})
}

// sum adds up runs whose weights were divided by scale.
func (t *tally) sum(scale float64) (l Loss) {
	terms := make([]float32, t.used)
	t.dev.Download(terms, t.terms[:t.used])
	for _, run := range t.runs {
		for _, weight := range run.weights {
			l.Mixed += scale * float64(weight*terms[0])
			l.LM += scale * float64(weight*terms[1])
			l.Weight += scale * float64(weight)
			terms = terms[2:]
		}
		for _, term := range terms[:run.choices] {
			l.Choice += float64(term)
		}
		terms, l.Choices, l.Tokens = terms[run.choices:], l.Choices+run.choices, l.Tokens+run.tokens
	}
	return l
}
