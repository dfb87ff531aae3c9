package model

import (
	"math"

	"metatrain/episodes"
)

// Surprise returns the total −log2 p of the tokens that have a weight in the trees, under the
// model mixed with the memory, and the number of those tokens.
func (m *Model) Surprise(trees []Tree, memory *Memory) (bits float64, tokens int, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, run := range passes(trees, m.Config().Context, inferenceBudget) {
		out, err := m.score(run, memory)
		if err != nil {
			return 0, 0, err
		}
		terms := out.tokens.Read(nil)
		for row := range len(terms) / 2 {
			bits += float64(terms[2*row]) / math.Ln2
		}
		tokens += len(terms) / 2
	}
	return bits, tokens, nil
}

// Rank returns the next-utterance head's score for each reply that speaker might make to history.
// A higher one fits better.
func (m *Model) Rank(history []episodes.Turn, speaker episodes.Speaker, replies []string) ([]float64, error) {
	if len(replies) == 0 {
		return nil, nil
	}
	last := Segment{Speaker: speaker, Tokens: m.Tokens(episodes.Turn{Speaker: speaker})}
	for _, reply := range replies {
		last.Rivals = append(last.Rivals, m.Tokens(episodes.Turn{Speaker: speaker, Text: reply}))
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	tree := append(m.Tree(history), last)
	out, err := m.score([]window{{tree: tree.windows(m.Config().Context)[0]}}, nil)
	if err != nil {
		return nil, err
	}
	var scores []float64
	for _, score := range out.scores.Read(nil)[1:] { // the first is the empty reply that the others rival
		scores = append(scores, float64(score))
	}
	return scores, nil
}

func (m *Model) score(run []window, memory *Memory) (outputs, error) {
	m.in.pack(run, m.Config().Context)
	for _, speaker := range []episodes.Speaker{episodes.User, episodes.System} {
		m.in.attendTo(memory.bank(speaker), len(m.in.predictions[speakerIndex(speaker)]))
	}
	return m.run(scoring)
}
