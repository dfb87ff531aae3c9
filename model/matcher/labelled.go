package matcher

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/ops"
	"metatrain/model"
)

// Dialogues returns the support set's turns as they were read. They must not be changed.
func (s *Support) Dialogues() [][]*Turn { return s.dialogues }

// Meaning returns the encoder's own vector of what was said, or of its first piece if it is long.
func (t *Turn) Meaning() []float32 { return t.meanings[0] }

// LabelGradient sets the gradients to those of the loss on some dialogues' own acts and spans. Unlike
// the inner loop's, they reach the encoder's LoRA.
func (m *Matcher) LabelGradient(dialogues []episodes.Dialogue, seed uint64) (model.Loss, error) {
	all, err := m.allTurnsOf(withValuesSwapped(dialogues, rand.New(rand.NewPCG(seed, 0))))
	if err != nil {
		return model.Loss{}, err
	}
	l := lessonOf(all)
	withoutMeanings(l.readings)
	return m.LessonGradient(l, seed)
}

// withValuesSwapped gives about half of the values another of their slot's, so that a few dialogues show each in many places.
func withValuesSwapped(dialogues []episodes.Dialogue, rng *rand.Rand) (swapped []episodes.Dialogue) {
	values := map[string][]string{}
	for _, d := range dialogues {
		for _, t := range d.Turns {
			for _, s := range spansOf(t) {
				values[s.Slot] = append(values[s.Slot], t.Text[s.Start:s.End])
			}
		}
	}
	for _, d := range dialogues {
		swaps := map[string]string{}
		swap := func(s episodes.Span, value string) string {
			if swaps[value] == "" {
				swaps[value] = []string{value, values[s.Slot][rng.IntN(len(values[s.Slot]))]}[rng.IntN(2)]
			}
			return swaps[value]
		}
		d.Turns = slices.Clone(d.Turns)
		for i, t := range d.Turns {
			if len(d.Lookups) == 0 { // which would keep the old values
				d.Turns[i] = Reworded(t, swap)
			}
		}
		swapped = append(swapped, d)
	}
	return swapped
}

// Reworded returns a turn with other words in each of its spans.
func Reworded(t episodes.Turn, replace func(s episodes.Span, value string) string) episodes.Turn {
	if t.Notes == nil {
		return t
	}
	notes, words, at := *t.Notes, "", 0
	notes.Spans = slices.Clone(notes.Spans)
	for i, s := range notes.Spans {
		words, at = words+t.Text[at:s.Start], s.End
		notes.Spans[i].Start, words = len(words), words+replace(s, t.Text[s.Start:s.End])
		notes.Spans[i].End = len(words)
	}
	return episodes.Turn{Speaker: t.Speaker, Text: words + t.Text[at:], Notes: &notes}
}

func (m *Matcher) allTurnsOf(dialogues []episodes.Dialogue) (all [][]*Turn, err error) {
	all = make([][]*Turn, len(dialogues))
	for i := 0; i < len(all) && err == nil; i++ {
		all[i], err = m.turnsOf(dialogues[i])
	}
	return all, err
}

func (m *Matcher) beginStep(seed uint64) {
	m.params.ZeroGrad()
	m.arena.BeginBatch()
	m.in.seed = seed
}

// States is what the encoder makes of a dialogue's last turn, for a head of your own: a row for the turn's
// opening token, and then one for each word.
type States [][]float32

// States returns those of each dialogue.
func (m *Matcher) States(ctx context.Context, dialogues []episodes.Dialogue) ([]States, error) {
	all, err := m.allTurnsOf(dialogues)
	if err != nil || ctx.Err() != nil {
		return nil, cmp.Or(err, ctx.Err())
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.encode(withoutMeanings(readingsOf(all...))); err != nil {
		return nil, err
	}
	var states []States
	for _, turns := range all {
		states = append(states, slices.Collect(slices.Chunk(turns[len(turns)-1].states, m.network.frozen.Width)))
	}
	return states, nil
}

// HeadGradient sets the gradients of the encoder's LoRA to those of a loss of your own. That gets each
// dialogue's states, adds to their gradients, which start as zeros, and returns its value.
func (m *Matcher) HeadGradient(dialogues []episodes.Dialogue, seed uint64, loss func(states, gradients []States) float64) (total model.Loss, _ error) {
	all, err := m.allTurnsOf(dialogues)
	if err != nil {
		return total, err
	}
	lastTurns := func(values []float32) (states []States) {
		words := rows{values, m.network.frozen.Width}
		for _, turns := range all {
			var last []float32
			for _, t := range turns {
				last = words.take(1 + len(t.words))
			}
			states = append(states, slices.Collect(slices.Chunk(last, words.width)))
		}
		return states
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.beginStep(seed)
	m.in.ownLoss = func(x, dx []float32) { total = model.Loss{Mixed: loss(lastTurns(x), lastTurns(dx)), Weight: 1} }
	if err = m.encodeBelow(withoutMeanings(readingsOf(all...))); err == nil {
		_, err = m.run("train own head", func(p *pass) []*ops.Node {
			p.training = true
			states, _ := p.upper()
			return p.learnOwn(states)
		})
	}
	return total, err
}
