package model

import (
	"errors"
	"slices"

	"metatrain/internal/kernel"
)

// Objective says how the losses are weighed.
type Objective struct {
	// LMShare is the share of the token loss that scores the language model alone, which keeps it
	// useful without a memory. The rest scores its mixture with the memory.
	LMShare      float32
	ChoiceWeight float32 // of the next-utterance loss
	// TokenBudget bounds the memory of a step. An episode with more tokens is run in parts, whose
	// gradients add up; each part is a memory of its own.
	TokenBudget int
	// With Parts above 1, only every Parts-th run from number Part on is computed. The gradients
	// and the losses of all the parts then add up to the whole batch's.
	Part, Parts int
	Anchor      *Anchor // may be nil
	// InContext lays an episode's dialogues end to end, in runs that fit the context. Each then has
	// those before it as its prefix, and only those as its memory.
	InContext bool
}

// Anchor makes a batch's gradient a smooth function of the weights, for taking differences of it.
// The gate reads the similarity of the memory's nearest key, so the gradient jumps wherever another
// key becomes the nearest. An Anchor notes those keys when it is first used, and then keeps to them.
type Anchor struct{ runs [][]int32 }

func (a *Anchor) nearest(run, runs int) *[]int32 {
	if a == nil {
		return nil
	}
	if a.runs == nil {
		a.runs = make([][]int32, runs)
	}
	return &a.runs[run]
}

// Loss holds the sums of a batch, in nats, so that batches add up.
type Loss struct {
	Mixed, LM, Weight float64 // Σ weight·−log p, Σ weight·−log p_LM and Σ weight, over tokens
	Choice            float64 // summed over choices
	Choices           int
	Tokens            int // computed, rivals and context included
}

// Means returns the mean losses: for a token with and without the memory, and for a choice.
func (l Loss) Means() (mixed, lm, choice float64) {
	weight := max(l.Weight, 1e-30)
	return l.Mixed / weight, l.LM / weight, l.Choice / float64(max(l.Choices, 1))
}

// Gradient sets the parameters' gradients to those of a batch's mean loss. In an episode, each
// dialogue is a query whose memory is all the others. The same seed gives the same dropout.
func (m *Model) Gradient(batch [][]Tree, o Objective, seed uint64) (Loss, error) {
	if o.TokenBudget < 1 {
		return Loss{}, errors.New("the objective has no token budget")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	var whole Loss
	var runs [][]window
	l := m.layout(nil)
	l.chained = o.InContext
	for _, episode := range batch {
		runs = append(runs, l.runs(episode, o.TokenBudget)...)
	}
	runs = slices.DeleteFunc(runs, func(run []window) bool { // of support alone
		before := whole
		for _, w := range run {
			whole.count(w.tree)
		}
		return whole == before
	})
	m.params.ZeroGrad()
	m.arena.BeginBatch()
	var loss Loss
	var weights []float32
	dev, tokens, choices := m.params.Device, &m.losses.tokens, &m.losses.choices
	tokens.used, choices.used = 0, 0
	for i, run := range runs {
		if o.Parts > 1 && i%o.Parts != o.Part {
			continue
		}
		b := &m.in
		b.pack(run, l)
		b.attendToEachOther()
		b.Seed, b.targets.LMShare, b.memory.Nearest = seed+uint64(i)<<32, o.LMShare, o.Anchor.nearest(i, len(runs))
		b.choices.Weight = o.ChoiceWeight / float32(max(whole.Choices, 1))
		for row := range b.targets.Weights {
			b.targets.Weights[row] /= float32(whole.Weight)
		}
		if first := m.network.Stack[0].AttentionNorm.Weight; loss.Tokens == 0 && !first.Borrowed() { // the gradients are still zero
			m.arena.Lend(first.Onward(m.params.Grads))
		}
		out, err := m.run(training)
		if err != nil {
			return Loss{}, err
		}
		tokens.add(dev, out.tokens.Mat().Buf)
		choices.add(dev, out.choices.Mat().Buf)
		weights, loss.Tokens = append(weights, b.targets.Weights...), loss.Tokens+len(b.Tokens)
	}
	terms := kernel.Read(dev, tokens.terms[:tokens.used])
	for i, weight := range weights {
		loss.Mixed += whole.Weight * float64(weight*terms[2*i])
		loss.LM += whole.Weight * float64(weight*terms[2*i+1])
		loss.Weight += whole.Weight * float64(weight)
	}
	for _, term := range kernel.Read(dev, choices.terms[:choices.used]) {
		loss.Choice, loss.Choices = loss.Choice+float64(term), loss.Choices+1
	}
	return loss, nil
}

func (l *Loss) count(t Tree) {
	for _, s := range t {
		l.Weight += float64(s.Weight) * float64(len(s.Tokens))
		if !s.continues {
			l.Weight -= float64(s.Weight)
		}
		l.Choices += min(1, len(s.Rivals))
	}
}

// tally gathers the losses of a batch's runs on the device, so that a GPU need not finish one run
// before it is given the next.
type tally struct {
	terms kernel.Buf
	used  int
}

func (t *tally) add(dev kernel.Device, terms kernel.Buf) {
	end := t.used + len(terms)
	if end > len(t.terms) {
		larger := dev.Alloc(2 * end)
		dev.Copy(larger[:t.used], t.terms[:t.used])
		t.terms = larger
	}
	dev.Copy(t.terms[t.used:end], terms)
	t.used = end
}
