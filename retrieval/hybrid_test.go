package retrieval

import (
	"math/rand/v2"
	"slices"
	"testing"

	"metatrain/episodes"
	"metatrain/model"
)

func TestCandidates(t *testing.T) {
	greeting := episodes.Turn{Speaker: episodes.System, Text: "How can I help?"}
	var support []episodes.Dialogue
	for _, reply := range []string{"water my fern", "please water my fern", "water my fern today", "goodbye", " "} {
		support = append(support, episodes.Dialogue{Turns: []episodes.Turn{greeting, {Speaker: episodes.User, Text: reply}}})
	}
	m, err := model.New(model.Config{Layers: 1, Width: 8, Heads: 1, Context: 64, Vocabulary: 270}, support, model.Device{}, 1)
	if err != nil {
		t.Fatal(err)
	}
	index, err := NewIndex(t.Context(), m, support)
	if err != nil {
		t.Fatal(err)
	}
	history := []episodes.Turn{greeting}
	find := func(s Settings) []Candidate {
		s.Temperature, s.TopP, s.MaxTokens = 1, 1, 4
		candidates, err := index.Candidates(t.Context(), history, episodes.User, s, rand.New(rand.NewPCG(1, 1)))
		if err != nil {
			t.Fatal(err)
		}
		return candidates
	}

	// The untrained model's samples are noise, so the support reply that is most like the rest wins.
	all := find(Settings{Choice: byConsensus, Samples: 3, ByState: 5, ByWords: 5})
	retrieved := slices.DeleteFunc(slices.Clone(all), func(c Candidate) bool { return c.Source != Retrieved })
	if all[0].Text != "water my fern" && all[0].Text != "please water my fern" || len(retrieved) != 4 || len(all) < 6 {
		t.Errorf("by consensus: %+v", all)
	}

	two := find(Settings{Choice: byHead, Samples: 1, ByState: 1})
	scores, err := m.Rank(history, episodes.User, []string{two[0].Text, two[1].Text})
	if err != nil || len(two) != 2 || two[0].Source == two[1].Source || scores[0] < scores[1] {
		t.Errorf("by the head: %+v, which it scores %v (%v)", two, scores, err)
	}

	if only := find(Settings{Choice: byHead}); len(only) != 1 || only[0].Source != Generated {
		t.Errorf("with nothing sampled or retrieved: %+v, want the greedy reply", only)
	}
}
