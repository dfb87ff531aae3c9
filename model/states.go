package model

import (
	"slices"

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
	return means, m.eachStateRun(trees, func(shares []stateShare) error {
		out, err := m.run(remembering)
		if err != nil {
			return err
		}
		states := out.states.Read(nil)
		for _, s := range shares {
			for i, x := range states[s.row*width:][:width] {
				means[s.tree][i] += s.share * x
			}
		}
		return nil
	})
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
	return m.eachStateRun(trees, func(shares []stateShare) error {
		m.in.stateGradient = make([]float32, len(m.in.Kept)*width)
		for _, s := range shares {
			for i, x := range gradient[s.tree] {
				m.in.stateGradient[s.row*width+i] = s.share * x
			}
		}
		_, err := m.run(trainingStates)
		return err
	})
}

// stateShare is a kept row's part in a tree's mean.
type stateShare struct {
	row, tree int
	share     float32
}

// eachStateRun packs the trees, without their rivals, and calls run for each batch that has a part in a mean.
func (m *Model) eachStateRun(trees []Tree, run func([]stateShare) error) error {
	bare := make([]Tree, len(trees))
	for i, tree := range trees {
		bare[i] = slices.Clone(tree)
		for j := range tree {
			bare[i][j].Rivals = nil
		}
	}
	l := m.layout(nil)
	runs, counts := l.runs(bare, inferenceBudget), make([]float32, len(trees))
	shares := make([][]stateShare, len(runs))
	for n, windows := range runs {
		m.in.pack(windows, l)
		for row, p := range slices.Concat(m.in.pairs[:]...) {
			if p.weight > 0 {
				shares[n] = append(shares[n], stateShare{row: row, tree: p.dialogue})
				counts[p.dialogue]++
			}
		}
	}
	for n, windows := range runs {
		for i, s := range shares[n] {
			shares[n][i].share = 1 / counts[s.tree]
		}
		if m.in.pack(windows, l); len(shares[n]) > 0 {
			if err := run(shares[n]); err != nil {
				return err
			}
		}
	}
	return nil
}
