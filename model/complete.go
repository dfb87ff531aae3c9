package model

import (
	"context"
	"errors"
	"slices"

	"metatrain/episodes"
)

// Grammar says whether text can begin a valid reply, and whether it is one already. The text may
// end inside a character.
type Grammar func(text string) (prefix, whole bool)

// Complete returns the greedy reply among those that the grammar allows, of at most half the context.
func (m *Model) Complete(ctx context.Context, history []episodes.Turn, speaker episodes.Speaker, memory *Memory, g Grammar) (string, error) {
	context := m.layout(memory.past()).room
	// The history gives way to the reply only as far as is likely to be needed.
	room := min(context/2, max(context/4, 2*memory.replies(speaker).longest, context-1-m.format.labelled(m.Tree(history)).rows()))
	var text, valid string
	found := false
	_, err := m.Generate(ctx, Request{
		History: history, Speaker: speaker, Memory: memory, Temperature: 1, MaxTokens: room, mayBeEmpty: true,
		Mask: func(before []int32, weights []float32) {
			token := m.format.likeliest(weights, text, len(before) == 0, g)
			if clear(weights); token >= 0 && token != m.format.end {
				text += m.format.spell(token, len(before) == 0)
				weights[token] = 1
			} else {
				weights[m.format.end] = 1
			}
			if _, whole := g(text); whole {
				valid, found = text, true
			}
		},
	})
	if err == nil && !found {
		err = errors.New("the grammar allows no reply that fits in half the model's context")
	}
	return valid, err
}

// likeliest returns the token of most weight that the grammar lets follow text, or -1.
func (f *format) likeliest(weights []float32, text string, first bool, g Grammar) int32 {
	allowed := func(token int32) bool {
		if token == f.end {
			_, whole := g(text)
			return whole
		}
		if f.ends(token) || slices.Contains(f.barred, token) {
			return false
		}
		prefix, whole := g(text + f.spell(token, first))
		return prefix || whole
	}
	if top := int32(slices.Index(weights, slices.Max(weights))); top >= 0 && allowed(top) {
		return top
	}
	best := int32(-1)
	for token, weight := range weights {
		if (best < 0 || weight > weights[best]) && allowed(int32(token)) {
			best = int32(token)
		}
	}
	return best
}
