package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/ops"
	"metatrain/model"
)

// Adapt returns m fine-tuned on the support set with meta-training's own loss: each dialogue is
// predicted with the others as its memory. It leaves m unchanged, and returns m itself if there
// is nothing to do. observe may be nil.
func Adapt(ctx context.Context, m *model.Model, support []episodes.Dialogue, r Recipe, observe func(Report)) (*model.Model, error) {
	if err := cmp.Or(r.Validate(), r.Adapt.check(m)); err != nil {
		return nil, err
	}
	if r.Adapt.Steps == 0 || len(support) == 0 {
		return m, nil
	}
	m = m.Clone()
	for _, p := range m.Params().List {
		p.Frozen = slices.ContainsFunc(r.Adapt.Frozen, func(prefix string) bool { return strings.HasPrefix(p.Name, prefix) })
	}
	// So few steps leave no time to build up momentum, or to decay weights.
	optimizer, rng := newAdam(m, 0, 0.98, 0, 1), r.rand(adaptationStream, 0)
	size := min(r.Adapt.Dialogues, len(support))
	var deck []episodes.Dialogue
	for range r.Adapt.Steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(deck) < size {
			deck = slices.Clone(support)
			rng.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		}
		report, err := optimizer.descend([][]model.Tree{r.trees(m, deck[:size], support, rng)}, r.Loss, r.Adapt.Rate, rng)
		if err == nil && report.Step == r.Adapt.Steps && overflowed(m) {
			err = ErrDiverged
		}
		if errors.Is(err, ErrDiverged) {
			return nil, fmt.Errorf("adapting: %w; lower adapt.rate", err)
		} else if err != nil {
			return nil, err
		}
		if deck = deck[size:]; observe != nil {
			observe(report)
		}
	}
	m.Params().DropGrad()
	return m, nil
}

// check returns an error if a prefix in Frozen names nothing in m.
func (a Adaptation) check(m *model.Model) error {
	for _, prefix := range a.Frozen {
		if !slices.ContainsFunc(m.Params().List, func(p *ops.Param) bool { return strings.HasPrefix(p.Name, prefix) }) {
			return fmt.Errorf("adapt.frozen names %q, but no parameter starts so; try wte, wpe, h.0., ln_f or memory", prefix)
		}
	}
	return nil
}
