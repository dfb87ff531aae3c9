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
	for _, run := range m.layout(m.start(memory)).runs(trees, inferenceBudget) {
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

// Surprises is Surprise for each of the replies that speaker might make to history. They are
// branches of one tree, so the history is computed once. A reply is cut at half the context.
func (m *Model) Surprises(history []episodes.Turn, speaker episodes.Speaker, replies []string, memory *Memory) (bits []float64, tokens []int, err error) {
	defer kernel.Recover(&err)
	m.mu.Lock()
	defer m.mu.Unlock()
	for some := range slices.Chunk(replies, 128) {
		out, err := m.score(m.fork(history, speaker, some, memory, true), memory)
		if err != nil {
			return nil, nil, err
		}
		terms := out.tokens.Read(nil)
		for _, p := range m.in.pairs[m.Config().side(speaker)] {
			if p.weight == 0 {
				continue
			}
			if p.opens {
				bits, tokens = append(bits, 0), append(tokens, 0)
			}
			bits[len(bits)-1] += float64(terms[0]) / math.Ln2
			tokens[len(tokens)-1]++
			terms = terms[2:]
		}
	}
	return bits, tokens, nil
}

// Rank returns the next-utterance head's score for each reply that speaker might make to history.
// A higher one fits better.
func (m *Model) Rank(history []episodes.Turn, speaker episodes.Speaker, replies []string) (_ []float64, err error) {
	defer kernel.Recover(&err)
	if len(replies) == 0 {
		return nil, nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	out, err := m.score(m.fork(history, speaker, replies, nil, false), nil)
	if err != nil {
		return nil, err
	}
	var scores []float64
	for _, score := range out.scores.Read(nil)[len(m.in.paired)+1:] { // past the empty reply that the others rival
		scores = append(scores, float64(score))
	}
	return scores, nil
}

// fork returns a run of one tree, whose branches are the replies.
func (m *Model) fork(history []episodes.Turn, speaker episodes.Speaker, replies []string, memory *Memory, scored bool) []window {
	last := Segment{Speaker: speaker, Tokens: m.Tokens(episodes.Turn{Speaker: speaker}), scoresRivals: scored}
	for _, reply := range replies {
		last.Rivals = append(last.Rivals, m.Tokens(episodes.Turn{Speaker: speaker, Text: reply}))
	}
	return m.layout(m.start(memory)).runs([]Tree{append(m.Tree(history), last)}, math.MaxInt32)[0]
}

// score runs windows after the memory's prefix. The turns that open a lone window and are only read
// are a history, which other calls are likely to need too.
func (m *Model) score(run []window, memory *Memory) (_ outputs, err error) {
	l := m.layout(m.start(memory))
	if len(run) == 1 {
		tree := run[0].tree
		first := slices.IndexFunc(tree, Segment.scored)
		for first > 0 && tree[first].continues { // its first token is predicted from the row before
			first--
		}
		if l.after, err = m.extend(l, tree[:first]); err != nil {
			return outputs{}, err
		}
		run = []window{{tree: tree[first:]}}
	}
	m.in.pack(run, l)
	m.in.attendTo(memory)
	return m.run(scoring)
}
