package model

import (
	"slices"

	"metatrain/episodes"
	"metatrain/internal/kernel"
)

// InPrefix returns the indices, in order, of the dialogues that a prefix of that many tokens holds.
// If not all fit, they are a spread: each next one has the most of the support set's common words
// that the others lack, for its length.
func (m *Model) InPrefix(support []episodes.Dialogue, tokens int) (chosen []int) {
	room := min(tokens, m.Config().Context*3/4) - len(m.format.begin)
	if room <= 0 {
		return nil
	}
	lengths, words := make([]int, len(support)), make([][]int32, len(support))
	worth := map[int32]float64{} // how many dialogues have a token, halved whenever a chosen one does
	for i, d := range support {
		tree := m.format.labelled(m.Tree(d.Turns))
		for _, s := range tree {
			words[i] = append(words[i], s.Tokens...)
		}
		lengths[i], words[i] = len(m.format.divider)+tree.trunk(), slices.Compact(slices.Sorted(slices.Values(words[i])))
		for _, token := range words[i] {
			worth[token]++
		}
	}
	for {
		best, most := -1, 0.0
		for i, length := range lengths {
			sum := 0.0
			for _, token := range words[i] {
				sum += worth[token]
			}
			if length <= room && sum/float64(length) > most {
				best, most = i, sum/float64(length)
			}
		}
		if best < 0 {
			slices.Sort(chosen)
			return chosen
		}
		for _, token := range words[best] {
			worth[token] /= 2
		}
		chosen, room, words[best] = append(chosen, best), room-lengths[best], nil
	}
}

// WithFacts returns the memory with a text, such as a system prompt, that the model reads after the
// prefix and before the dialogue at hand. Only the text is encoded, and it is cut to half the room
// that the prefix leaves.
func (m *Model) WithFacts(memory *Memory, text string) (_ *Memory, err error) {
	defer kernel.Recover(&err)
	if text == "" {
		return memory, nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	l := m.layout(memory)
	told, facts := *l.memory, Segment{Speaker: episodes.System, label: l.factsLabel}
	facts.Tokens = clip(m.Tokens(episodes.Turn{Speaker: episodes.System, Text: text}), max(l.room/2-len(facts.label), 2))
	told.prefix, err = m.extend(l, Tree{facts})
	return &told, err
}
