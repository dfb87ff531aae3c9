package model

import (
	"math"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/kernel"
)

// Surprise returns the total −log2 p of the tokens that have a weight in the trees, under the
// model mixed with the memory, and the number of those tokens.
func (m *Model) Surprise(trees []Tree, memory *Memory) (bits float64, tokens int, err error) {
	defer kernel.Recover(&err)
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, run := range m.layout(memory).runs(trees, inferenceBudget) {
		out, err := m.score(run, memory)
		if err != nil {
			return 0, 0, err
		}
		for term := range slices.Chunk(out.tokens.Read(nil), 2) {
			bits, tokens = bits+float64(term[0])/math.Ln2, tokens+1
		}
	}
	return bits, tokens, nil
}

// Surprises is Surprise for each of the replies that speaker might make to history. They are
// branches of one tree, so the history is computed once. A reply is cut at half the context.
func (m *Model) Surprises(history []episodes.Turn, speaker episodes.Speaker, replies []string, memory *Memory) (bits []float64, tokens []int, err error) {
	defer kernel.Recover(&err)
	m.mu.Lock()
	defer m.mu.Unlock()
	const atOnce = 128
	bits, tokens = make([]float64, len(replies)), make([]int, len(replies))
	for first := 0; first < len(replies); first += atOnce {
		out, err := m.fork(history, speaker, replies[first:min(first+atOnce, len(replies))], memory, true)
		if err != nil {
			return nil, nil, err
		}
		terms, pairs := out.tokens.Read(nil), m.in.keptPairs()
		for i, at := range m.in.predicting {
			bits[first+pairs[at].rival] += float64(terms[2*i]) / math.Ln2
			tokens[first+pairs[at].rival]++
		}
	}
	return bits, tokens, nil
}

// Rank returns the next-utterance head's score for each reply that speaker might make to history.
// A higher one fits better.
func (m *Model) Rank(history []episodes.Turn, speaker episodes.Speaker, replies []string) (scores []float64, err error) {
	defer kernel.Recover(&err)
	if len(replies) == 0 {
		return nil, nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	out, err := m.fork(history, speaker, replies, nil, false)
	if err != nil {
		return nil, err
	}
	for _, score := range out.scores.Read(nil)[len(m.in.paired)+1:] { // past the empty reply that the others rival
		scores = append(scores, float64(score))
	}
	return scores, nil
}

// fork scores one tree, whose branches are the replies.
func (m *Model) fork(history []episodes.Turn, speaker episodes.Speaker, replies []string, memory *Memory, scored bool) (*program, error) {
	last := Segment{Speaker: speaker, Tokens: m.Tokens(episodes.Turn{Speaker: speaker}), scoresRivals: scored}
	for _, reply := range replies {
		last.Rivals = append(last.Rivals, m.Tokens(episodes.Turn{Speaker: speaker, Text: reply}))
	}
	return m.score(m.layout(memory).runs([]Tree{append(m.Tree(history), last)}, math.MaxInt32)[0], memory)
}

// score runs windows after the memory's prefix. The turns that open a lone window and are only read
// are a history, which other calls are likely to need too.
func (m *Model) score(run []window, memory *Memory) (_ *program, err error) {
	l := m.layout(memory)
	if len(run) == 1 {
		tree := run[0].tree
		first := slices.IndexFunc(tree, Segment.scored)
		for first > 0 && tree[first].continues { // its first token is predicted from the row before
			first--
		}
		if l.after, err = m.extend(l, tree[:first]); err != nil {
			return nil, err
		}
		run = []window{{tree: tree[first:]}}
	}
	m.in.pack(run, l)
	m.in.attendToMemory()
	return m.run(scoring)
}
