package matcher

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/checkpoint"
	"metatrain/internal/snapshot"
)

// stored is all that has been computed for a support set. It is a cache, whose layout follows the types'.
type stored struct {
	heads   []checkpoint.Tensor // as the inner loop left them
	support *Support
}

// Store returns, in pieces, what [Matcher.Load] needs. The key stands for all that went into the support set but its dialogues.
func (s *Support) Store(key []byte) [][]byte {
	heads := where(s.matcher.Weights(), func(t checkpoint.Tensor) bool { return Adapts(t.Name) })
	return snapshot.Encode(key, &stored{heads, s})
}

// Load returns a support set that was adapted from this matcher, and stored under the same key.
func (m *Matcher) Load(key, data []byte) (*Support, error) {
	all, err := snapshot.Decode[stored](key, data)
	if err != nil {
		return nil, err
	}
	tuned := m.Clone(func(name string) bool { return !Adapts(name) })
	if err := tuned.params.Import(tuned.params.Values, "", all.heads); err != nil {
		return nil, err
	}
	all.support.matcher, all.support.tracker = tuned, newTracker()
	return all.support, nil
}

// digest stands for some turns.
type digest = [sha256.Size]byte

func digestsOf(dialogues []episodes.Dialogue) []digest {
	all := make([]digest, len(dialogues))
	for i, d := range dialogues {
		content, _ := json.Marshal([]any{d.Turns, d.Lookups})
		if all[i] = sha256.Sum256(content); content == nil { // a result is no JSON
			all[i] = digest{}
		}
	}
	return all
}

// Update returns the support set with other dialogues, of which it encodes only the new ones. The heads stay as they are.
// So it returns nil where the inner loop should run again: if the set is small, or most of it is new.
func (s *Support) Update(ctx context.Context, dialogues []episodes.Dialogue) (*Support, error) {
	known := map[digest][]*Turn{}
	for d, turns := range s.dialogues {
		known[s.digests[d]] = turns
	}
	delete(known, digest{})
	digests := digestsOf(dialogues)
	fresh := len(where(digests, func(d digest) bool { return known[d] == nil }))
	if fresh == 0 && slices.Equal(digests, s.digests) {
		return s, nil
	} else if len(dialogues) <= LessonSize || 2*fresh > len(dialogues) {
		return nil, nil
	}
	return s.matcher.readAll(ctx, dialogues, known, nil)
}

// A correction finds the slots of up to so many dialogues afresh, which takes a moment. A larger set keeps
// its slots, and what each turn asks for, so that only the new dialogues are compared with them.
const reclustered = 256

// unslotted returns copies of turns that have been read, for another support set to give slots to.
func unslotted(turns []*Turn, keep bool) (copies []*Turn) {
	for _, t := range turns {
		c := *t
		c.tagged = slices.Clone(t.tagged)
		if c.Mentions, c.template, c.kept = c.tagged, "", nil; keep {
			c.kept = t.asked
		}
		for i, m := range c.Mentions {
			c.Mentions[i] = new(*m)
			if c.Mentions[i].Slot, c.Mentions[i].kept = -1, 0; keep {
				c.Mentions[i].kept = m.Slot + 1
			}
		}
		copies = append(copies, &c)
	}
	return copies
}

// renumbering returns the present number of each slot from before a correction, going by the values that were said.
func renumbering(slots []*slot) map[int]int {
	numbers := map[int]int{}
	for n, s := range slots {
		for _, m := range s.mentions {
			if _, known := numbers[m.kept-1]; m.kept > 0 && (!known || m.role <= System) {
				numbers[m.kept-1] = n
			}
		}
	}
	return numbers
}

// renumbered returns the slots under their present numbers, or nil if one has gone.
func (s slotSet) renumbered(numbers map[int]int) (present slotSet) {
	for _, slot := range s {
		n, known := numbers[slot]
		if !known {
			return nil
		}
		present = present.with(n)
	}
	return present
}
