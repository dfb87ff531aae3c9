package retrieval

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"metatrain/internal/limits"
	"metatrain/internal/list"
)

// Settings say how a reply is found. Their keys are explained in the preset small.
type Settings struct {
	Choice      string  `yaml:"choice" json:"choice"` // "consensus", "head" or "ranker"
	Samples     int     `yaml:"samples" json:"samples"`
	Temperature float32 `yaml:"temperature" json:"temperature"`
	TopP        float32 `yaml:"top_p" json:"top_p"`
	MaxTokens   int     `yaml:"max_tokens" json:"max_tokens"`
	ByState     int     `yaml:"by_state" json:"by_state"`
	Precedents  int     `yaml:"precedents" json:"precedents"`
	Coverage    float64 `yaml:"coverage" json:"coverage"` // 0 for 1.5
	OnlySupport bool    `yaml:"only_support" json:"only_support"`

	Encoder string `yaml:"encoder" json:"encoder,omitempty"` // "" for that of a built-in matcher
	Prompt  string `yaml:"prompt" json:"prompt,omitempty"`   // before each text that the encoder embeds

	// Stages by name, parted by commas or spaces. A feature is name=weight.
	Sources  string `yaml:"sources" json:"sources,omitempty"`
	Guards   string `yaml:"guards" json:"guards,omitempty"`
	Features string `yaml:"features" json:"features,omitempty"`
	Without  string `yaml:"without" json:"without,omitempty"`

	Threshold float64 `yaml:"threshold" json:"threshold"` // Calibrated, or from 0 to 1
	// Each of these is "" for a stock sentence in the support set's language.
	Fallback string `yaml:"fallback" json:"fallback,omitempty"`
	Unknown  string `yaml:"unknown" json:"unknown,omitempty"`
	Clarify  string `yaml:"clarify" json:"clarify,omitempty"`
	Handover string `yaml:"handover" json:"handover,omitempty"`
}

// Calibrated is the threshold that stands for a bot's own. Other models then have none.
const Calibrated = -1

const (
	byConsensus = "consensus"
	byHead      = "head"
	byRanker    = "ranker"
)

// ForBot returns the settings under which the system's replies are edited, guarded and ranked.
func (s Settings) ForBot() Settings {
	s.Choice = byRanker
	return s
}

// IsBot reports whether the settings are those of [Settings.ForBot].
func (s Settings) IsBot() bool { return s.Choice == byRanker }

// Indexed returns those of the settings that an index depends on.
func (s Settings) Indexed() Settings {
	indexed := Settings{Choice: s.Choice, Precedents: min(s.Precedents, 1), Sources: s.Sources, Guards: s.Guards, Features: s.Features, Encoder: s.Encoder}
	if !s.on("answers") {
		indexed.Without = "answers"
	}
	return indexed
}

// Unguarded returns the settings under which the best reply is said, however unsure and whatever it holds.
// They are for benchmarks, which score raw replies.
func (s Settings) Unguarded() Settings {
	s.Threshold, s.Without = 0, strings.Join(list.Set(slices.Concat(names(s.Without), botGuards)), ",")
	return s
}

// on reports whether reply.without leaves a stage on.
func (s Settings) on(stage string) bool { return !slices.Contains(names(s.Without), stage) }

// names splits a setting's list at commas and spaces.
func names(setting string) []string { return strings.Fields(strings.ReplaceAll(setting, ",", " ")) }

// weights parses reply.features.
func (s Settings) weights() (map[string]float64, error) {
	weights := map[string]float64{}
	for _, entry := range names(s.Features) {
		name, written, _ := strings.Cut(entry, "=")
		weight, err := strconv.ParseFloat(written, 64)
		if err != nil || math.IsNaN(weight) || math.IsInf(weight, 0) {
			return nil, fmt.Errorf("reply.features has %q, but each must be written as name=weight", entry)
		}
		weights[name] = weight
	}
	return weights, nil
}

// Validate returns an error that names the first impossible setting.
func (s Settings) Validate() error {
	if s.OnlySupport && !s.IsBot() && s.Choice != byHead && s.ByState+s.Precedents == 0 {
		return errors.New("reply.only_support needs replies to be retrieved: raise reply.by_state or reply.precedents")
	}
	weights, err := s.weights()
	return cmp.Or(
		limits.OneOf("reply.choice", s.Choice, byConsensus, byHead, byRanker),
		err,
		checkNames[Source]("reply.sources", names(s.Sources)),
		checkNames[Guard]("reply.guards", names(s.Guards)),
		checkNames[Feature]("reply.features", slices.Sorted(maps.Keys(weights))),
		checkNames[any]("reply.without", names(s.Without)),
		limits.Within("reply.samples", s.Samples, 0, 1024),
		limits.Within("reply.temperature", s.Temperature, 0.2, 10),
		limits.Within("reply.top_p", s.TopP, 0.05, 1),
		limits.Within("reply.max_tokens", s.MaxTokens, 1, 1<<15),
		limits.Within("reply.by_state", s.ByState, 0, 1024),
		limits.Within("reply.precedents", s.Precedents, 0, 1024),
		limits.Within("reply.coverage", s.Coverage, 0, 100),
		limits.Within("reply.threshold", s.Threshold*one(s.Threshold != Calibrated), 0, 1),
	)
}
