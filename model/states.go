package model

import (
	"iter"

	"metatrain/internal/kernel"
)

// MeanStates returns a row for each tree: the mean of the final states that predict its weighted turns,
// without dropout. A tree that has none gets zeros.
func (m *Model) MeanStates(trees []Tree) (means [][]float32, err error) {
	defer kernel.Recover(&err)
	m.mu.Lock()
	defer m.mu.Unlock()
	width := m.Config().Width
	for range trees {
		means = append(means, make([]float32, width))
	}
	for pairs := range m.packAveraged(trees) {
		out, err := m.run(remembering)
		if err != nil {
			return nil, err
		}
		states := out.states.Read(nil)
		for row, p := range pairs {
			addScaled(means[p.dialogue], p.weight, states[row*width:][:width])
		}
	}
	return means, nil
}

// AddStateGradient adds to the parameters' gradients those of a loss, given its gradient by each row of
// MeanStates. It runs the trees again, so that a loss over many needs no more memory than one run
// (Gao et al., 2021, arXiv 2101.06983). Gradient, or Params.ZeroGrad, must come first.
func (m *Model) AddStateGradient(trees []Tree, gradient [][]float32) (err error) {
	defer kernel.Recover(&err)
	m.mu.Lock()
	defer m.mu.Unlock()
	width := m.Config().Width
	m.arena.BeginBatch()
	for pairs := range m.packAveraged(trees) {
		m.in.stateGradient = make([]float32, len(m.in.Kept)*width)
		for row, p := range pairs {
			addScaled(m.in.stateGradient[row*width:], p.weight, gradient[p.dialogue])
		}
		if _, err := m.run(trainingStates); err != nil {
			return err
		}
	}
	return nil
}

// packAveraged packs the trees without their rivals, and yields the pairs of each batch that predicts.
// Their weights are their shares in their tree's mean.
func (m *Model) packAveraged(trees []Tree) iter.Seq[[]pair] {
	l, bare := m.layout(nil), make([]Tree, len(trees))
	for i, tree := range trees {
		predictions := 0
		for _, s := range tree {
			if s.Weight > 0 {
				predictions += len(s.Tokens) - 1
			}
		}
		for _, s := range tree {
			if s.Rivals = nil; s.Weight > 0 {
				s.Weight = 1 / float32(predictions)
			}
			bare[i] = append(bare[i], s)
		}
	}
	return func(yield func([]pair) bool) {
		for _, run := range l.runs(bare, inferenceBudget) {
			if m.in.pack(run, l); len(m.in.predicting) > 0 && !yield(m.in.keptPairs()) {
				return
			}
		}
	}
}
