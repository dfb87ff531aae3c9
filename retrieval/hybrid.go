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
	"metatrain/internal/limits"
	"metatrain/model"
)

// Settings say how a reply is found. Their keys are explained in the preset small.
type Settings struct {
	Choice      string  `yaml:"choice" json:"choice"` // "consensus" or "head"
	Samples     int     `yaml:"samples" json:"samples"`
	Temperature float32 `yaml:"temperature" json:"temperature"`
	TopP        float32 `yaml:"top_p" json:"top_p"`
	MaxTokens   int     `yaml:"max_tokens" json:"max_tokens"`
	ByState     int     `yaml:"by_state" json:"by_state"`
	ByWords     int     `yaml:"by_words" json:"by_words"`
}

const (
	byConsensus = "consensus"
	byHead      = "head"
)

// Validate returns an error that names the first impossible setting.
func (s Settings) Validate() error {
	if s.Choice != byConsensus && s.Choice != byHead {
		return fmt.Errorf("reply.choice is %q, but must be %s or %s", s.Choice, byConsensus, byHead)
	}
	return cmp.Or(
		limits.Within("reply.samples", s.Samples, 0, 1024),
		limits.Within("reply.temperature", s.Temperature, 0.2, 10),
		limits.Within("reply.top_p", s.TopP, 0.05, 1),
		limits.Within("reply.max_tokens", s.MaxTokens, 1, 1<<15),
		limits.Within("reply.by_state", s.ByState, 0, 1024),
		limits.Within("reply.by_words", s.ByWords, 0, 1024),
	)
}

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
	lexical map[episodes.Speaker]*Lexical
}

// NewIndex encodes the support set, which may be empty.
func NewIndex(ctx context.Context, m *model.Model, support []episodes.Dialogue) (*Index, error) {
	memory, err := m.Remember(ctx, support)
	if err != nil {
		return nil, err
	}
	return &Index{m, memory, map[episodes.Speaker]*Lexical{
		episodes.User: NewLexical(support, episodes.User), episodes.System: NewLexical(support, episodes.System),
	}}, nil
}

// Memory returns the support set as the model attends to it.
func (x *Index) Memory() *model.Memory { return x.memory }

// Candidates returns the distinct replies that speaker might make to history, the best first.
// There is at least one.
func (x *Index) Candidates(ctx context.Context, history []episodes.Turn, speaker episodes.Speaker, s Settings, rng *rand.Rand) ([]Candidate, error) {
	found, err := x.model.Generate(ctx, model.Request{
		History: history, Speaker: speaker, Memory: x.memory, Rand: rng, Nearest: s.ByState,
		Samples: s.Samples, Temperature: s.Temperature, TopP: s.TopP, MaxTokens: s.MaxTokens,
	})
	if err != nil {
		return nil, err
	}
	retrieved := slices.Concat(found.Nearest, x.lexical[speaker].Nearest(history, s.ByWords))
	voters := slices.DeleteFunc(slices.Concat(retrieved, found.Samples), func(text string) bool { return strings.TrimSpace(text) == "" })

	// The greedy reply is no fair draw, so it has no vote. GRTr's head is not offered it at all.
	texts := voters
	if s.Choice == byConsensus && found.Greedy != "" || len(voters) == 0 {
		texts = append(slices.Clip(voters), found.Greedy)
	}
	var scores []float64
	if s.Choice == byConsensus {
		scores = Consensus(texts, voters)
	} else if scores, err = x.model.Rank(history, speaker, texts); err != nil {
		return nil, err
	}
	return ranked(texts, scores, retrieved), nil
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
