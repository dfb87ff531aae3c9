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
	history := []episodes.Turn{greeting}
	find := func(s Settings) []Candidate {
		s.Temperature, s.TopP, s.MaxTokens = 1, 1, 4
		choice, err := indexWith(t, m, support, episodes.User, s).Answer(t.Context(), Request{History: history, Speaker: episodes.User}, s, rand.New(rand.NewPCG(1, 1)))
		if err != nil {
			t.Fatal(err)
		}
		return choice.Candidates
	}

	// The untrained model's samples are noise, so the support reply that is most like the rest wins.
	all := find(Settings{Choice: byConsensus, Samples: 3, ByState: 5, Precedents: 5})
	retrieved := slices.DeleteFunc(slices.Clone(all), func(c Candidate) bool { return c.Source != Retrieved })
	if all[0].Text != "water my fern" && all[0].Text != "please water my fern" || len(retrieved) != 4 || len(all) < 6 {
		t.Errorf("by consensus: %+v", all)
	}

	two := find(Settings{Choice: byHead, Samples: 1})
	scores, err := m.Rank(history, episodes.User, []string{two[0].Text, two[1].Text})
	if err != nil || len(two) != 2 || two[0].Source == two[1].Source || scores[0] < scores[1] {
		t.Errorf("by the head: %+v, which it scores %v (%v)", two, scores, err)
	}

	support = nil
	if only := find(Settings{Choice: byHead}); len(only) != 1 || only[0].Source != Generated {
		t.Errorf("with nothing sampled or retrieved: %+v, want the greedy reply", only)
	}
}

func TestACloseEnoughPrecedentOutvotesTheRest(t *testing.T) {
	var support []episodes.Dialogue
	for _, pair := range [][2]string{
		{"When do you open?", "At nine, on weekdays."}, {"Is there parking?", "Sorry, we have none."},
		{"Is there a lift?", "Sorry, we have none."}, {"Is there a cafe?", "Sorry, we have none."},
	} {
		support = append(support, episodes.Dialogue{Turns: []episodes.Turn{{Speaker: episodes.User, Text: pair[0]}, {Speaker: episodes.System, Text: pair[1]}}})
	}
	m, err := model.New(model.Config{Layers: 1, Width: 8, Heads: 1, Context: 64, Vocabulary: 270}, support, model.Device{}, 1)
	if err != nil {
		t.Fatal(err)
	}
	index := indexWith(t, m, support, episodes.System, Settings{Precedents: 1})
	choose := func(question string, precedents int) Reply {
		s := Settings{Choice: byConsensus, Samples: 8, Temperature: 1, TopP: 1, MaxTokens: 4, ByState: 4, Precedents: precedents}
		choice, err := index.Answer(t.Context(), Request{History: []episodes.Turn{{Speaker: episodes.User, Text: question}}, Speaker: episodes.System}, s.Unguarded(), rand.New(rand.NewPCG(1, 1)))
		if err != nil {
			t.Fatal(err)
		}
		return choice
	}
	without, known, unknown := choose("When do you open?", 0), choose("When do you open?", 4), choose("Who painted this?", 4)
	if without.Candidates[0].Text != "Sorry, we have none." || known.Candidates[0].Text != "At nine, on weekdays." || known.Candidates[0].Source != Retrieved {
		t.Errorf("chose %+v without precedents, and %+v with them", without.Candidates[0], known.Candidates[0])
	}
	if !(known.Confidence > 0.5 && unknown.Confidence < 0.3) {
		t.Errorf("the confidence is %g for a known question, and %g for an unknown one", known.Confidence, unknown.Confidence)
	}
}

func indexWith(t *testing.T, m *model.Model, support []episodes.Dialogue, speaker episodes.Speaker, s Settings) *Index {
	memory, err := m.Remember(t.Context(), support)
	if err != nil {
		t.Fatal(err)
	}
	index, err := Build(t.Context(), Parts{Speaker: speaker, Model: m, Memory: memory, Support: support}, s)
	if err != nil {
		t.Fatal(err)
	}
	return index
}
