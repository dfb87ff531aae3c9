// Package train meta-trains a model on episodes, and adapts one to a support set.
package train

import (
	"cmp"
	"fmt"
	"math"

	"metatrain/episodes"
	"metatrain/internal/limits"
	"metatrain/model"
)

// Recipe is what meta-training and adaptation have in common. Its keys, and those of the types
// below, are explained in the preset small.
type Recipe struct {
	Seed    uint64           `yaml:"seed" json:"seed"`
	Speaker episodes.Speaker `yaml:"speaker" json:"speaker"` // whose turns are to be predicted
	Loss    Loss             `yaml:"loss" json:"loss"`
	Adapt   Adaptation       `yaml:"adapt" json:"adapt"`
}

// Loss weighs the parts of the loss.
type Loss struct {
	LMShare      float32 `yaml:"lm_share" json:"lm_share"`
	OtherSpeaker float32 `yaml:"other_speaker" json:"other_speaker"`
	Choice       float32 `yaml:"choice" json:"choice"`
	Distractors  int     `yaml:"distractors" json:"distractors"`
	TokenBudget  int     `yaml:"token_budget" json:"token_budget"`
}

func (l Loss) objective() model.Objective {
	return model.Objective{LMShare: l.LMShare, ChoiceWeight: l.Choice, TokenBudget: l.TokenBudget}
}

// Adaptation says how a model takes in a support set: by fine-tuning, as a prefix, and in its memory.
type Adaptation struct {
	Steps     int      `yaml:"steps" json:"steps"`
	Rate      float64  `yaml:"rate" json:"rate"`
	Dialogues int      `yaml:"dialogues" json:"dialogues"` // at most, in a step
	Frozen    []string `yaml:"frozen" json:"frozen"`       // prefixes of parameters' names

	Passes    float64    `yaml:"passes" json:"passes"` // over the support set, at least, unless Steps is 0
	Optimizer string     `yaml:"optimizer" json:"optimizer"`
	Anneal    bool       `yaml:"anneal" json:"anneal"` // momentum, a warm-up and a falling rate
	LoRA      model.LoRA `yaml:"lora" json:"lora"`
	Foreign   Foreign    `yaml:"foreign" json:"foreign"`

	Prefix   int  `yaml:"prefix" json:"prefix,omitempty"` // tokens; 0 for none
	NoMemory bool `yaml:"no_memory" json:"no_memory,omitempty"`

	Matcher Tuning `yaml:"matcher" json:"matcher"`
	Labels  Tuning `yaml:"labels" json:"labels,omitzero"` // only eval's general tasks heed it
}

// Reading returns the settings of the prefix and the memory.
func (a Adaptation) Reading() model.Reading {
	return model.Reading{Prefix: a.Prefix, NoMemory: a.NoMemory}
}

// Foreign says how to adapt to text that the vocabulary fits badly. Steps and Rate are for ten
// dialogues that are new tokens throughout.
type Foreign struct {
	Tokens int     `yaml:"tokens" json:"tokens"` // to add at most; 0 treats such text like any other
	Steps  int     `yaml:"steps" json:"steps"`
	Rate   float64 `yaml:"rate" json:"rate"`
}

// Validate returns an error that names the first impossible setting.
func (r Recipe) Validate() error {
	if r.Speaker != episodes.User && r.Speaker != episodes.System && r.Speaker != episodes.Both {
		return fmt.Errorf("speaker is %q, but must be user, system or both", r.Speaker)
	}
	return cmp.Or(
		limits.Within("loss.lm_share", r.Loss.LMShare, 0, 1),
		limits.Within("loss.other_speaker", r.Loss.OtherSpeaker, 0, 100),
		limits.Within("loss.choice", r.Loss.Choice, 0, 100),
		limits.Within("loss.distractors", r.Loss.Distractors, 0, 100),
		limits.Within("loss.token_budget", r.Loss.TokenBudget, 16, 1<<24),
		limits.Within("adapt.steps", r.Adapt.Steps, 0, 1<<24),
		limits.Within("adapt.rate", r.Adapt.Rate, 0, 1e38),
		limits.Within("adapt.dialogues", r.Adapt.Dialogues, 1, 1<<16),
		limits.Within("adapt.prefix", r.Adapt.Prefix, 0, 1<<16),
		limits.Within("adapt.passes", r.Adapt.Passes, 0, 1000),
		checkOptimizer("adapt.optimizer", r.Adapt.Optimizer),
		limits.Within("adapt.labels.steps", r.Adapt.Labels.Steps, 0, 10000),
		limits.Within("adapt.labels.rate", r.Adapt.Labels.Rate, 0, 1),
		limits.Within("adapt.matcher.steps", r.Adapt.Matcher.Steps, 0, 10000),
		limits.Within("adapt.matcher.rate", r.Adapt.Matcher.Rate, 0, 1),
		r.Adapt.LoRA.Validate("adapt.lora"),
		limits.Within("adapt.foreign.tokens", r.Adapt.Foreign.Tokens, 0, 1<<16),
		limits.Within("adapt.foreign.steps", r.Adapt.Foreign.Steps, 0, 1<<20),
		limits.Within("adapt.foreign.rate", r.Adapt.Foreign.Rate, 0, 1e38),
	)
}

// Schedule says how to meta-train.
type Schedule struct {
	Learner string            `yaml:"learner"`           // memory if empty
	Options map[string]string `yaml:"options"`           // the learner's own settings
	Sampler string            `yaml:"sampler,omitempty"` // see episodes.RegisterSampler
	Inner   Inner             `yaml:"inner"`

	Passes      float64 `yaml:"passes"`
	Steps       int     `yaml:"steps"`  // if not 0, in place of Passes
	Tokens      int     `yaml:"tokens"` // if not 0, in place of both
	Episodes    int     `yaml:"episodes"`
	EpisodeSize int     `yaml:"episode_size"`
	PureShare   float64 `yaml:"pure_share"`

	Optimizer   string  `yaml:"optimizer"`
	Rate        float64 `yaml:"rate"`
	Warmup      int     `yaml:"warmup"`
	Beta1       float64 `yaml:"beta1"`
	Beta2       float64 `yaml:"beta2"`
	WeightDecay float64 `yaml:"weight_decay"`
	Clip        float64 `yaml:"clip"`

	ValidateEvery int `yaml:"validate_every"`
	SaveEvery     int `yaml:"save_every"`
}

// Inner says how a gradient-based learner adapts within an episode. What it leaves at zero is as
// in Adaptation.
type Inner struct {
	Steps     int     `yaml:"steps"`
	Rate      float64 `yaml:"rate"`
	Optimizer string  `yaml:"optimizer"`
	Query     int     `yaml:"query"` // of an episode's dialogues, those held back; 0 for a third
}

func (i Inner) over(a Adaptation) Adaptation {
	return Adaptation{
		Steps: cmp.Or(i.Steps, a.Steps), Rate: cmp.Or(i.Rate, a.Rate), Optimizer: cmp.Or(i.Optimizer, a.Optimizer), Frozen: a.Frozen,
	}
}

// Validate returns an error that names the first impossible setting.
func (s Schedule) Validate() error {
	_, err := newLearner(s.Learner, s.Options)
	_, unknown := episodes.SamplerNamed(s.Sampler)
	return cmp.Or(err, unknown,
		limits.Within("train.tokens", s.Tokens, 0, math.MaxInt),
		checkOptimizer("train.optimizer", s.Optimizer),
		limits.Within("train.passes", s.Passes, 1e-6, 1e6),
		limits.Within("train.steps", s.Steps, 0, 1<<30),
		limits.Within("train.episodes", s.Episodes, 1, 1<<16),
		limits.Within("train.episode_size", s.EpisodeSize, 2, 1<<16),
		limits.Within("train.inner.query", s.Inner.Query, 0, s.EpisodeSize-1),
		limits.Within("train.inner.steps", s.Inner.Steps, 0, 1000),
		limits.Within("train.inner.rate", s.Inner.Rate, 0, 1e38),
		checkOptimizer("train.inner.optimizer", s.Inner.Optimizer),
		limits.Within("train.pure_share", s.PureShare, 0, 1),
		limits.Within("train.rate", s.Rate, 0, 1e38),
		limits.Within("train.warmup", s.Warmup, 0, 1<<30),
		limits.Within("train.beta1", s.Beta1, 0, 0.9999),
		limits.Within("train.beta2", s.Beta2, 0, 0.99999),
		limits.Within("train.weight_decay", s.WeightDecay, 0, 100),
		limits.Within("train.clip", s.Clip, 0, 1e38),
		limits.Within("train.validate_every", s.ValidateEvery, 0, 1<<30),
		limits.Within("train.save_every", s.SaveEvery, 0, 1<<30),
	)
}
