// Package retrieval indexes a support set, and chooses a reply among generated and retrieved ones.
package retrieval

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/model"
)

// Where a reply can come from.
const (
	Generated = "generated"
	Retrieved = "retrieved" // word for word from the support set
)

// Candidate is a reply that was considered.
type Candidate struct {
	Text   string  `json:"text"`
	Source string  `json:"source"`
	Score  float64 `json:"score"` // its agreement with the others, or the next-utterance head's logit
}

// Index is a model with a support set to draw on. It is safe for concurrent use.
type Index struct {
	model   *model.Model
	memory  *model.Memory
	support []episodes.Dialogue
	lexical map[episodes.Speaker]lexicons
}

// NewIndex encodes the support set, which may be empty.
func NewIndex(ctx context.Context, m *model.Model, support []episodes.Dialogue) (*Index, error) {
	return NewIndexWith(ctx, m, support, model.Reading{})
}

// NewIndexWith is NewIndex with a choice of the prefix and the memory.
func NewIndexWith(ctx context.Context, m *model.Model, support []episodes.Dialogue, r model.Reading) (*Index, error) {
	memory, err := m.RememberWith(ctx, support, r)
	if err != nil {
		return nil, err
	}
	return &Index{m, memory, support, map[episodes.Speaker]lexicons{
		episodes.User: newLexicons(support, episodes.User), episodes.System: newLexicons(support, episodes.System),
	}}, nil
}

// Memory returns the support set as the model attends to it.
func (x *Index) Memory() *model.Memory { return x.memory }

// Candidates returns the distinct replies that speaker might make to history, the best first.
// There is at least one.
func (x *Index) Candidates(ctx context.Context, history []episodes.Turn, speaker episodes.Speaker, s Settings, rng *rand.Rand) ([]Candidate, error) {
	choice, err := x.Choose(ctx, history, speaker, s, rng)
	return choice.Candidates, err
}

// Choice is the outcome of looking for a reply.
type Choice struct {
	Candidates []Candidate // distinct, the best first; there is at least one
	// Confidence is the best one's agreement with the voters, as a share of its agreement with
	// itself: 1 if they all say the same, and 0 if none shares a word with it.
	Confidence float64
}

// Choose finds the replies that speaker might make to history, and ranks them.
func (x *Index) Choose(ctx context.Context, history []episodes.Turn, speaker episodes.Speaker, s Settings, rng *rand.Rand) (Choice, error) {
	found, err := x.model.Generate(ctx, model.Request{
		History: history, Speaker: speaker, Memory: x.memory, Rand: rng, Nearest: s.ByState,
		Samples: s.Samples, Temperature: s.Temperature, TopP: s.TopP, MaxTokens: s.MaxTokens,
	})
	if err != nil {
		return Choice{}, err
	}
	nearby, err := x.byDistance(ctx, history, speaker, s.ByDistance)
	if err != nil {
		return Choice{}, err
	}
	retrieved := spoken(found.Nearest, nearby, x.lexical[speaker].byWords(history, s.ByWords))
	precedents := x.lexical[speaker].precedents(history, s)
	voters := slices.Concat(equals(retrieved), precedents, equals(spoken(found.Samples)))
	var texts []string
	for _, v := range voters {
		texts = append(texts, v.text)
	}
	for _, v := range precedents {
		if !v.edited {
			retrieved = append(retrieved, v.text)
		}
	}

	// The greedy reply is no fair draw, so it has no vote. GRTr's head is not offered it at all.
	switch {
	case s.OnlySupport && len(retrieved) == 0:
		return Choice{}, fmt.Errorf("reply.only_support is set, but the support set has no turn of the %s to reply with: adapt the model first", speaker)
	case s.OnlySupport:
		texts = retrieved
	case s.Choice == byConsensus && found.Greedy != "" || len(voters) == 0:
		texts = append(texts, found.Greedy)
	}
	coverage := cmp.Or(s.Coverage, usualCoverage)
	agreements := consensus(texts, voters, coverage)
	scores := agreements
	if s.Choice == byHead {
		if scores, err = x.model.Rank(history, speaker, texts); err != nil {
			return Choice{}, err
		}
	}
	candidates := ranked(texts, scores, retrieved)
	best := candidates[0].Text
	return Choice{candidates, confidence(best, agreements[slices.Index(texts, best)], coverage)}, nil
}

// spoken joins lists of replies, without the blank ones.
func spoken(lists ...[]string) []string {
	return slices.DeleteFunc(slices.Concat(lists...), func(text string) bool { return strings.TrimSpace(text) == "" })
}

// ranked sorts the texts by score, and keeps the best of those that are equal.
func ranked(texts []string, scores []float64, retrieved []string) []Candidate {
	all := make([]Candidate, len(texts))
	for i, text := range texts {
		if all[i] = (Candidate{text, Generated, scores[i]}); slices.Contains(retrieved, text) {
			all[i].Source = Retrieved
		}
	}
	slices.SortStableFunc(all, func(a, b Candidate) int { return cmp.Compare(b.Score, a.Score) })
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(c Candidate) bool {
		repeated := seen[c.Text]
		seen[c.Text] = true
		return repeated
	})
}
