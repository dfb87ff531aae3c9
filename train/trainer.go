package train

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"metatrain/episodes"
	"metatrain/model"
)

// Trainer meta-trains a model. In each episode every dialogue in turn is the query and the others
// are its support, so the model learns to use a memory of a domain rather than to know the domain.
type Trainer struct {
	model       *model.Model
	recipe      Recipe
	schedule    Schedule
	dialogues   []episodes.Dialogue
	sampler     *episodes.Sampler
	optimizer   *adam
	best        *float64 // the best validation score so far
	unvalidated bool     // the last step's validation is due and not done
}

// New returns a trainer that changes m. The weights are those of episodes.SamplerConfig. It refuses
// any dialogue that is held out.
func New(m *model.Model, dialogues []episodes.Dialogue, weights map[string]float64, r Recipe, s Schedule) (*Trainer, error) {
	if err := cmp.Or(r.Validate(), r.Adapt.check(m), s.Validate()); err != nil {
		return nil, err
	}
	for _, d := range dialogues {
		if episodes.SplitOf(d) != episodes.Train {
			return nil, fmt.Errorf("dialogue %s of %s is held out, and must not be trained on", d.ID, d.Domain)
		}
	}
	sampler, err := episodes.NewSampler(dialogues, episodes.SamplerConfig{
		Support: s.EpisodeSize - 1, Query: 1, PureShare: s.PureShare, Weights: weights, Seed: r.Seed,
	})
	if err != nil {
		return nil, fmt.Errorf("with train.episode_size %d: %w", s.EpisodeSize, err)
	}
	optimizer := newAdam(m, s.Beta1, s.Beta2, s.WeightDecay, s.Clip)
	return &Trainer{model: m, recipe: r, schedule: s, dialogues: dialogues, sampler: sampler, optimizer: optimizer}, nil
}

// Steps returns the length of the run.
func (t *Trainer) Steps() int {
	s := t.schedule
	return cmp.Or(s.Steps, int(math.Ceil(s.Passes*float64(t.sampler.PerPass())/float64(s.Episodes))))
}

// Done returns the number of steps taken.
func (t *Trainer) Done() int { return t.optimizer.steps }

// Finished reports whether the run has nothing left to do.
func (t *Trainer) Finished() bool { return t.Done() >= t.Steps() && !t.unvalidated }

// Batch returns the episodes of a step, counted from 0. They depend on nothing but the data, the
// settings and the step.
func (t *Trainer) Batch(step int) [][]model.Tree {
	batch := make([][]model.Tree, t.schedule.Episodes)
	for i := range batch {
		n := step*len(batch) + i
		e := t.sampler.Episode(n)
		batch[i] = t.recipe.trees(t.model, slices.Concat(e.Support, e.Query), t.dialogues, t.recipe.rand(distractorStream, n))
	}
	return batch
}

// Step takes the next step. If it fails, the weights are as they were.
func (t *Trainer) Step() (Report, error) {
	step := t.Done()
	return t.optimizer.descend(t.Batch(step), t.recipe.Loss, t.schedule.rate(step, t.Steps()), t.recipe.rand(dropoutStream, step))
}
