package retrieval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"metatrain/internal/limits"
	"metatrain/internal/registry"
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
	s.Threshold, s.Without = 0, strings.Join(distinct(slices.Concat(names(s.Without), botGuards)), ",")
	return s
}

// on reports whether reply.without leaves a stage on.
func (s Settings) on(stage string) bool { return !slices.Contains(names(s.Without), stage) }

// names splits a setting's list at commas and spaces.
func names(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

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
	if s.Choice != byConsensus && s.Choice != byHead && s.Choice != byRanker {
		return fmt.Errorf("reply.choice is %q, but must be %s, %s or %s", s.Choice, byConsensus, byHead, byRanker)
	}
	if s.OnlySupport && !s.IsBot() && s.Choice != byHead && s.ByState+s.Precedents == 0 {
		return errors.New("reply.only_support needs replies to be retrieved: raise reply.by_state or reply.precedents")
	}
	weights, err := s.weights()
	return cmp.Or(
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

// A Source proposes replies.
type Source func(ctx context.Context, q *Query) ([]Proposal, error)

// A Guard reports whether a proposal may be said.
type Guard func(q *Query, p Proposal) bool

// A Feature returns one number for each proposal, which the ranker adds in with the weight that
// reply.features gives it.
type Feature func(ctx context.Context, q *Query, proposals []Proposal) ([]float64, error)

// RegisterSource makes a source available to reply.sources. Like the other two, it is meant for an
// init function, and panics if the name is taken or is not a single word.
func RegisterSource(name string, s Source) { register(name, s) }

// RegisterGuard makes a guard available to reply.guards.
func RegisterGuard(name string, g Guard) { register(name, g) }

// RegisterFeature makes a feature available to reply.features.
func RegisterFeature(name string, f Feature) { register(name, f) }

// stages holds each Source, Guard and Feature. They share one set of names, so that reply.without can name any.
var stages = registry.Registry[any]{Kind: "stage"}

func init() {
	for name, stage := range map[string]any{
		"by_meaning": Source(fromMatcher), "answers": Source(fromTable), "samples": Source(fromModel), "precedents": Source(precedents),
		"values": Guard(ownValues), "repeats": Guard(movesOn), "consent": Guard(hasConsent), "lookups": Guard(grounded),
		"likelihood": Feature(likelihood),
		"greedy":     true, "exact": true, "facts": true, "agreement": true, "refine": true, // parts of those, which can only be switched off
	} {
		register(name, stage)
	}
}

func register(name string, stage any) {
	if strings.ContainsAny(name, " \t\n,=") {
		panic(fmt.Sprintf("retrieval: %q is no name for a stage", name))
	} else if err := stages.Add(name, stage); err != nil {
		panic(err)
	}
}

// enabled yields, once each, those of the named stages that are a T and that reply.without leaves on.
func enabled[T any](s Settings, list []string) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for i, name := range list {
			stage, _ := stages.Get(name) // What is not there is no T.
			if value, ok := stage.(T); ok && s.on(name) && !slices.Contains(list[:i], name) && !yield(name, value) {
				return
			}
		}
	}
}

// checkNames returns an error unless each name is that of a T.
func checkNames[T any](key string, list []string) error {
	known := slices.Sorted(maps.Keys(maps.Collect(enabled[T](Settings{}, stages.Names()))))
	if i := slices.IndexFunc(list, func(name string) bool { return !slices.Contains(known, name) }); i >= 0 {
		return fmt.Errorf("%s names %q, but this program has only %s", key, list[i], strings.Join(known, ", "))
	}
	return nil
}
