package model

import (
	"fmt"
	"slices"
	"strings"

	"metatrain/internal/limits"
	"metatrain/internal/ops"
	"metatrain/model/internal/backbone"
)

// LoRA (Hu et al., 2021) freezes the transformer, and trains a product of two thin matrices beside
// some of its linear layers. The speaker embeddings, the memory and the next-utterance head, which
// are small, are still trained whole.
type LoRA struct {
	Rank int `yaml:"rank" json:"rank"` // 0 for no LoRA
	// Targets are parts of layers' names, such as attn, mlp.c_fc or h.3. None means all layers.
	Targets []string `yaml:"targets" json:"targets"`
}

// Validate returns an error, which calls the settings key, if they are impossible.
func (l LoRA) Validate(key string) error { return limits.Within(key+".rank", l.Rank, 0, 1024) }

func (l LoRA) covers(layer string) bool {
	return l.Rank > 0 && (len(l.Targets) == 0 || slices.ContainsFunc(l.Targets, func(target string) bool {
		return strings.Contains("."+layer+".", "."+strings.Trim(target, ".")+".")
	}))
}

// check returns an error if a target names none of that many blocks' layers.
func (l LoRA) check(blocks int) error {
	for _, target := range l.Targets {
		if !slices.ContainsFunc(backbone.ProjectionNames(blocks), LoRA{Rank: 1, Targets: []string{target}}.covers) {
			return fmt.Errorf("the LoRA target %q names no layer; try attn, attn.c_attn, mlp or h.0", target)
		}
	}
	return nil
}

// freezes reports whether there is LoRA, and the parameter is one that a pretrained model has.
func (l LoRA) freezes(p *ops.Param) bool {
	return l.Rank > 0 && (p.Role == ops.Minor || p.Role == ops.Table || p.Role == ops.Projection)
}
