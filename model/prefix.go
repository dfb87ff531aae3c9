package model

import (
	"maps"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/kernel"
)

// Reading says how a model draws on a support set, beside any fine-tuning.
type Reading struct {
	// Prefix is how many tokens of support dialogues the model reads before the dialogue at hand.
	// It is cut to three quarters of the context.
	Prefix   int
	NoMemory bool // keep them out of the memory
}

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
		tree, distinct := m.format.labelled(m.Tree(d.Turns)), map[int32]bool{}
		for _, s := range tree {
			for _, token := range s.Tokens {
				distinct[token] = true
			}
		}
		lengths[i], words[i] = len(m.format.divider)+tree.trunk(), slices.Sorted(maps.Keys(distinct))
		for _, token := range words[i] {
			worth[token]++
		}
	}
	for {
		best, most := -1, 0.0
		for i, length := range lengths {
			if length > room {
				continue
			}
			sum := 0.0
			for _, token := range words[i] {
				sum += worth[token]
			}
			if sum/float64(length) > most {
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

// encodePrefix reads dialogues end to end. It also returns their pairs, if they have weights.
func (m *Model) encodePrefix(dialogues []Tree) (*past, []*encoding, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	l, windows, encoded := m.layout(nil), []window{}, []*encoding{}
	for i, tree := range dialogues {
		windows, encoded = append(windows, window{l.labelled(tree), i}), append(encoded, newEncoding(tree, l.Config))
	}
	l.chained = true
	m.in.pack(windows, l)
	out, err := m.run(prefilling)
	if err != nil {
		return nil, nil, err
	}
	m.readPairs(out, encoded)
	return &past{Prefix: m.caches.Seal(m.params.Device, &m.in.Rows)}, encoded, nil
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
	var told Memory
	if memory != nil {
		told = *memory
	}
	l := m.layout(m.start(memory))
	facts := Segment{Speaker: episodes.System, label: l.factsLabel}
	facts.Tokens = clip(m.Tokens(episodes.Turn{Speaker: episodes.System, Text: text}), max(l.room/2-len(facts.label), 2))
	told.prefix, err = m.extend(l, Tree{facts})
	return &told, err
}
