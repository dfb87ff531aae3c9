package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"metatrain/internal/hub"
	"metatrain/internal/limits"
)

// Config is a model's shape.
type Config struct {
	Layers     int     `yaml:"layers" json:"layers"`
	Width      int     `yaml:"width" json:"width"`
	Heads      int     `yaml:"heads" json:"heads"`
	Context    int     `yaml:"context" json:"context"`       // positions; a longer dialogue loses its oldest turns
	Vocabulary int     `yaml:"vocabulary" json:"vocabulary"` // a model takes its tokenizer's size, which may be smaller
	Dropout    float32 `yaml:"dropout" json:"dropout"`       // on the embeddings and the residual branches

	// Init names the weights to start from: see Pretrained. It is empty for random ones.
	Init string `yaml:"init" json:"init,omitempty"`
	LoRA LoRA   `yaml:"lora" json:"lora,omitzero"`
	// Copy puts a dialogue's own earlier turns in the memory, and lets each speaker draw on the
	// other's words. NoMemory switches the memory off.
	Copy     bool `yaml:"copy" json:"copy,omitempty"`
	NoMemory bool `yaml:"no_memory" json:"no_memory,omitempty"`
	History  int  `yaml:"history" json:"history,omitempty"` // turns that a reply is given; 0 for all that fit

	Family string      `yaml:"family" json:"family,omitempty"` // FamilyLlama, or empty for GPT-2's
	Llama  hub.Details `yaml:"llama" json:"llama,omitzero"`    // what is 0 is as in Llama 2
	// CPUPrecision is what the model computes in on a Device that names none: see Device.CPUPrecision.
	CPUPrecision string `yaml:"cpu_precision" json:"cpu_precision,omitempty"`
}

// The families of models, beside GPT-2's.
const (
	FamilyLlama   = hub.Llama // that of Llama, SmolLM2 and Qwen2
	FamilyBERT    = hub.BERT  // what FamilyOf returns for an encoder
	FamilyMatcher = "matcher" // has a run train the retrieval half on the encoder that Init names: see package matcher
)

// shape returns the backbone's share of the configuration.
func (c Config) shape() hub.Config {
	s := hub.Config{Family: hub.GPT2, Layers: c.Layers, Width: c.Width, Heads: c.Heads, Context: c.Context, Vocabulary: c.Vocabulary}
	if s.Hidden = 4 * c.Width; c.Family == FamilyLlama {
		s.Family, s.Details = FamilyLlama, c.Llama
		s.Hidden, s.Epsilon, s.RopeTheta = cmp.Or(s.Hidden, c.Width*8/3), cmp.Or(s.Epsilon, 1e-5), cmp.Or(s.RopeTheta, 1e4)
	}
	s.KeyValueHeads, s.HeadSize = cmp.Or(s.KeyValueHeads, c.Heads), cmp.Or(s.HeadSize, c.Width/c.Heads)
	return s
}

// withShape is the reverse of shape. The other settings must suit it.
func (c Config) withShape(s hub.Config) (Config, error) {
	c.Layers, c.Width, c.Heads, c.Context, c.Vocabulary = s.Layers, s.Width, s.Heads, s.Context, s.Vocabulary
	if c.Family, c.Llama = "", (hub.Details{}); s.Family == FamilyLlama {
		c.Family, c.Llama = FamilyLlama, s.Details
	}
	return c, cmp.Or(c.Validate(), c.LoRA.check(c.Layers))
}

const maxContext = 65536

// Validate returns an error that names the first impossible setting.
func (c Config) Validate() error {
	err := cmp.Or(
		limits.Within("model.layers", c.Layers, 1, 256),
		limits.Within("model.width", c.Width, 2, 16384),
		limits.Within("model.heads", c.Heads, 1, 256),
		limits.Within("model.context", c.Context, 16, maxContext),
		limits.Within("model.vocabulary", c.Vocabulary, 259, 1<<20),
		limits.Within("model.dropout", c.Dropout, 0, 0.9),
		limits.Within("model.history", c.History, 0, 65536),
		c.LoRA.Validate("model.lora"),
		limits.Within("model.llama.key_value_heads", c.Llama.KeyValueHeads, 0, 256),
		limits.Within("model.llama.hidden", c.Llama.Hidden, 0, 1<<17),
		limits.Within("the size of a head", c.Llama.HeadSize, 0, 1024),
	)
	switch {
	case c.Family != "" && c.Family != FamilyLlama && c.Family != FamilyMatcher:
		return fmt.Errorf("model.family is %q, but must be %s, %s, or empty for GPT-2's", c.Family, FamilyLlama, FamilyMatcher)
	case !slices.Contains(cpuPrecisions, c.CPUPrecision):
		return fmt.Errorf("model.cpu_precision is %q, but must be fp32, bf16 or int8", c.CPUPrecision)
	case err != nil:
		return err
	}
	switch s := c.shape(); {
	case c.Copy && (c.NoMemory || c.History > 0):
		return errors.New("model.copy needs the memory and the whole history: unset model.no_memory and model.history")
	case c.Family == FamilyLlama && (s.Heads%s.KeyValueHeads != 0 || s.HeadSize%2 != 0):
		return fmt.Errorf("model.heads (%d) must be a multiple of model.llama.key_value_heads (%d), and a head's size (%d) even", s.Heads, s.KeyValueHeads, s.HeadSize)
	case c.Llama.HeadSize == 0 && c.Width%c.Heads != 0:
		return fmt.Errorf("model.width (%d) must be a multiple of model.heads (%d)", c.Width, c.Heads)
	case c.Init != "": // the layers are not known yet
		return nil
	}
	return c.LoRA.check(c.Layers)
}
