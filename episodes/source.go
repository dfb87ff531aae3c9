package episodes

import (
	"cmp"
	"fmt"

	"metatrain/internal/registry"
)

// Source gives a training run its episodes. [Sampler] is the built-in one.
type Source interface {
	// PerPass returns the number of episodes that count as one pass.
	PerPass() int
	// Episode returns episode n, counted from 0, of the configured sizes. It must depend only on the
	// dialogues, the configuration and n: a resumed run asks for it again, and so may every rank.
	Episode(n int) Episode
}

// NewSource makes a Source of the dialogues that may be trained on.
type NewSource func(ds []Dialogue, c SamplerConfig) (Source, error)

const defaultSampler = "shuffled"

var samplers = registry.Registry[NewSource]{Kind: "sampler"}

func init() {
	_ = RegisterSampler(defaultSampler, func(ds []Dialogue, c SamplerConfig) (Source, error) { return NewSampler(ds, c) })
}

// RegisterSampler adds a choice to train.sampler.
func RegisterSampler(name string, create NewSource) error {
	if create == nil {
		return fmt.Errorf("the sampler %.60q is nil", name)
	}
	return samplers.Add(name, create)
}

// SamplerNamed returns a registered sampler, or for "" the built-in one.
func SamplerNamed(name string) (NewSource, error) { return samplers.Get(cmp.Or(name, defaultSampler)) }
