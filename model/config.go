package model

import (
	"cmp"
	"fmt"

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
}

// Validate returns an error that names the first impossible setting.
func (c Config) Validate() error {
	err := cmp.Or(
		limits.Within("model.layers", c.Layers, 1, 256),
		limits.Within("model.width", c.Width, 2, 16384),
		limits.Within("model.heads", c.Heads, 1, 256),
		limits.Within("model.context", c.Context, 16, 65536),
		limits.Within("model.vocabulary", c.Vocabulary, 259, 1<<20),
		limits.Within("model.dropout", c.Dropout, 0, 0.9),
	)
	if err == nil && c.Width%c.Heads != 0 {
		return fmt.Errorf("model.width (%d) must be a multiple of model.heads (%d)", c.Width, c.Heads)
	}
	return err
}
