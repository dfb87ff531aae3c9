package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"metatrain/episodes"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
	"metatrain/model"
)

// Adapt returns m fine-tuned on the support set with meta-training's own loss: each dialogue is
// predicted with the others as its memory or, if there is a prefix, after those before it. It leaves m unchanged, and returns m itself if there
// is nothing to do. observe may be nil. With LoRA, the result shares the weights of m's transformer.
func Adapt(ctx context.Context, m *model.Model, support []episodes.Dialogue, r Recipe, observe func(Report)) (_ *model.Model, err error) {
	defer kernel.Recover(&err)
	if err := cmp.Or(r.Validate(), checkPrefixes("adapt.frozen", r.Adapt.Frozen, m)); err != nil {
		return nil, err
	}
	if r.Adapt.Steps == 0 || len(support) == 0 {
		return m, nil
	}
	adapter, parameters, err := adapterOf(m)
	if err != nil {
		return nil, err
	}
	known, a := m.Config().Vocabulary, r.Adapt
	m, err = m.ForTuning(model.Tuning{
		Frozen: a.freezes, Adapting: true, LoRA: a.LoRA, Dialogues: support, NewTokens: a.Foreign.Tokens, Seed: r.Seed,
	})
	if err != nil {
		return nil, err
	}
	a = a.scaled(len(support), shareOfNewTokens(m, known, support))
	rng := r.rand(adaptationStream, 0)
	deal := dealer(support, min(a.Dialogues, len(support)), rng)
	o := r.Loss.objective()
	if o.InContext = a.Prefix > 0; a.NoMemory {
		o.LMShare = 1
	}
	if adapter != nil {
		m, err = r.adaptBy(ctx, adapter, &Episode{inner: a, objective: o, observe: observe, parameters: parameters}, m, support)
	} else {
		err = a.run(ctx, newOptimizer(m, a.rule(m)), observe, func() (model.Loss, error) {
			return m.Gradient([][]model.Tree{r.trees(m, deal(), support, rng)}, o, rng.Uint64())
		})
	}
	if err == nil && overflowed(m) {
		err = ErrDiverged
	}
	if errors.Is(err, ErrDiverged) {
		return nil, fmt.Errorf("adapting: %w; lower adapt.rate", err)
	} else if err != nil {
		return nil, err
	}
	m.Params().DropGrad()
	return m, nil
}

// run is the one adaptation loop, which Adapt and every meta-learner share. Before each step,
// gradient sets the gradients of the optimiser's model.
func (a Adaptation) run(ctx context.Context, o *optimizer, observe func(Report), gradient func() (model.Loss, error)) error {
	for step := range a.Steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		started, rate := time.Now(), a.Rate
		if a.Anneal {
			rate *= ramp(step, a.Steps/10, a.Steps)
		}
		loss, err := gradient()
		if err != nil {
			return err
		}
		report, err := o.descend(loss, rate)
		if err != nil {
			return err
		}
		if report.Steps, report.Duration = a.Steps, time.Since(started); observe != nil {
			observe(report)
		}
	}
	return nil
}

// rule returns how to optimise m. A few steps leave no time to build up momentum or to decay
// weights. Plain SGD is not clipped, so that MAML can differentiate it exactly.
func (a Adaptation) rule(m Network) rule {
	r := rule{kind: a.Optimizer, beta2: 0.98, clip: 1, factors: m.Rates()}
	if a.Anneal {
		r.beta1 = 0.8
	}
	if a.Optimizer == bySGD {
		r.clip = 0
	}
	return r
}

// scaled returns the settings for a support set of that size, of which a share is new tokens.
func (a Adaptation) scaled(dialogues int, foreign float64) Adaptation {
	a.Steps = max(a.Steps, int(math.Ceil(a.Passes*float64(dialogues)/float64(min(a.Dialogues, dialogues)))))
	if foreign > 0 {
		a.Steps = max(a.Steps, int(foreign*float64(a.Foreign.Steps)*math.Sqrt(float64(dialogues)/10)))
		a.Rate, a.Anneal = max(a.Rate, foreign*a.Foreign.Rate), true
	}
	return a
}

// shareOfNewTokens returns how much of the dialogues is tokens beyond the first known ones.
func shareOfNewTokens(m *model.Model, known int, dialogues []episodes.Dialogue) float64 {
	fresh, all := 0, 0
	for _, d := range dialogues {
		for _, s := range m.Tree(d.Turns) {
			for _, token := range s.Tokens[1 : len(s.Tokens)-1] {
				if all++; int(token) >= known {
					fresh++
				}
			}
		}
	}
	return float64(fresh) / float64(max(all, 1))
}

// dealer returns a function that deals hands of dialogues, shuffling whenever the deck runs out.
func dealer(dialogues []episodes.Dialogue, size int, rng *rand.Rand) func() []episodes.Dialogue {
	var deck []episodes.Dialogue
	return func() (hand []episodes.Dialogue) {
		if len(deck) < size {
			deck = shuffled(dialogues, rng)
		}
		hand, deck = deck[:size], deck[size:]
		return hand
	}
}

func (a Adaptation) freezes(parameter string) bool { return startsWithAny(parameter, a.Frozen) }

func startsWithAny(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// checkPrefixes returns an error if one names nothing in m.
func checkPrefixes(key string, prefixes []string, m Network) error {
	for _, prefix := range prefixes {
		if !slices.ContainsFunc(m.Params().List, func(p *ops.Param) bool { return strings.HasPrefix(p.Name, prefix) }) {
			return fmt.Errorf("%s names %q, but no parameter starts so; try wte, wpe, h.0., ln_f or memory", key, prefix)
		}
	}
	return nil
}
