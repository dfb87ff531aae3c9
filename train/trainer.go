package train

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"metatrain/episodes"
	"metatrain/internal/kernel"
	"metatrain/internal/mpi"
	"metatrain/model"
	"metatrain/model/matcher"
)

// Trainer meta-trains a model: it deals the episodes, has a Learner turn them into a gradient, and
// takes the step.
type Trainer struct {
	model     Network
	recipe    Recipe
	schedule  Schedule
	inner     Adaptation // within an episode
	dialogues []episodes.Dialogue
	sampler   episodes.Source
	learner   Learner
	optimizer *optimizer
	loop      *innerLoop // made when a learner first adapts
	team      team
	matcher   *matcher.Matcher // see SetMatcher

	parameters map[string]*parameter // the learner's own
	scalars    map[string]float64    // that it logged in the last step

	tokens      int      // computed so far
	best        *float64 // the best validation score so far
	unvalidated bool     // the last step's validation is due and not done
}

// Report describes one optimiser step. Its losses are means, in nats, from before the update.
type Report struct {
	Step        int     // counted from 1
	Steps       int     // in the whole run, as far as that is known
	Loss        float64 // of a token, with the memory
	LMLoss      float64 // of a token, without it
	ChoiceLoss  float64 // of the next-utterance head
	GradNorm    float64 // before clipping
	Rate        float64
	Tokens      int // computed in this step, inner steps and Hessian passes included
	TotalTokens int // of meta-training so far
	Duration    time.Duration
}

// New returns a trainer that changes m. The weights are those of episodes.SamplerConfig. It refuses
// any dialogue that is held out.
func New(m Network, dialogues []episodes.Dialogue, weights map[string]float64, r Recipe, s Schedule) (_ *Trainer, err error) {
	defer kernel.Recover(&err)
	if err := cmp.Or(r.Validate(), checkPrefixes("adapt.frozen", r.Adapt.Frozen, m), s.Validate()); err != nil {
		return nil, err
	}
	for _, d := range dialogues {
		if episodes.SplitOf(d) != episodes.Train {
			return nil, fmt.Errorf("dialogue %s of %s is held out, and must not be trained on", d.ID, d.Domain)
		}
	}
	if m, ok := m.(*matcher.Matcher); ok {
		if err := m.TrainOn(dialogues); err != nil {
			return nil, err
		}
	}
	sampler, err := s.newSampler(dialogues, weights, r.Seed)
	if err != nil {
		return nil, fmt.Errorf("with train.episode_size %d: %w", s.EpisodeSize, err)
	}
	t := &Trainer{model: m, recipe: r, schedule: s, dialogues: dialogues, sampler: sampler, team: team{Ranks: mpi.Alone()}, parameters: map[string]*parameter{}}
	t.inner = s.Inner.over(r.Adapt)
	t.optimizer = newOptimizer(m, rule{kind: s.Optimizer, beta1: s.Beta1, beta2: s.Beta2, decay: s.WeightDecay, clip: s.Clip})
	t.learner, err = newLearner(s.Learner, s.Options)
	if picky, ok := t.learner.(checker); ok && err == nil {
		err = picky.check(t)
	}
	return t, err
}

// newSampler tries the first pass of the schedule's sampler, which may be a program's own.
func (s Schedule) newSampler(dialogues []episodes.Dialogue, weights map[string]float64, seed uint64) (episodes.Source, error) {
	create, _ := episodes.SamplerNamed(s.Sampler) // Validate has found it
	sampler, err := create(dialogues, episodes.SamplerConfig{Support: s.EpisodeSize - 1, Query: 1, PureShare: s.PureShare, Weights: weights, Seed: seed})
	if err != nil {
		return nil, err
	} else if sampler.PerPass() < 1 {
		return nil, fmt.Errorf("the sampler %s has no episodes", s.Sampler)
	}
	for n := range min(sampler.PerPass(), 1000) {
		if e := sampler.Episode(n); len(e.Support)+len(e.Query) != s.EpisodeSize {
			return nil, fmt.Errorf("episode %d of the sampler %s has %d dialogues", n, s.Sampler, len(e.Support)+len(e.Query))
		}
	}
	return sampler, nil
}

// Steps returns the length of the run. Under a budget of tokens it is an estimate until the end.
func (t *Trainer) Steps() int {
	s, done := t.schedule, t.Done()
	switch {
	case s.Tokens == 0 || t.tokens == 0:
		return cmp.Or(s.Steps, int(math.Ceil(s.Passes*float64(t.sampler.PerPass())/float64(s.Episodes))))
	case t.tokens >= s.Tokens:
		return done
	}
	return max(done+1, int(float64(done)*float64(s.Tokens)/float64(t.tokens)))
}

// Done returns the number of steps taken.
func (t *Trainer) Done() int { return t.optimizer.steps }

// Scalars returns what the learner logged in the last step.
func (t *Trainer) Scalars() map[string]float64 { return t.scalars }

// Finished reports whether the run has nothing left to do.
func (t *Trainer) Finished() bool { return t.Done() >= t.Steps() && !t.unvalidated }

// Batch returns the episodes of a step, counted from 0. They depend on nothing but the data, the
// settings and the step.
func (t *Trainer) Batch(step int) [][]model.Tree {
	batch := make([][]model.Tree, t.schedule.Episodes)
	for i := range batch {
		batch[i] = t.episode(step*len(batch) + i)
	}
	return batch
}

// episode returns the run's episode n.
func (t *Trainer) episode(n int) []model.Tree {
	e := t.sampler.Episode(n)
	dialogues, rng := slices.Concat(e.Support, e.Query), t.recipe.rand(distractorStream, n)
	if m := generatorOf(t.model); m != nil {
		return t.recipe.trees(m, dialogues, t.dialogues, rng)
	} else if !matcher.IsLabelled(dialogues[0]) {
		return matcher.ReplyTrees(dialogues, t.recipe.Speaker)
	}
	return matcher.Trees(dialogues, t.dialogues, rng)
}

// Step takes the next step. If it fails, the weights are as they were.
func (t *Trainer) Step() (_ Report, err error) {
	defer kernel.Recover(&err)
	started, step := time.Now(), t.newStep()
	if err := t.learner.Learn(step); err != nil {
		return Report{}, err
	}
	if w := t.loop; w != nil && w.err != nil {
		return Report{}, fmt.Errorf("the learner %s: %w", t.schedule.Learner, w.err)
	}
	if err := step.addTerms(); err != nil {
		return Report{}, err
	}
	if !step.learned {
		return Report{}, fmt.Errorf("the learner %s gave no gradient: it must call Step.Train, Step.Average or Step.AddLoss", t.schedule.Learner)
	}
	if err := t.team.sumGradients(t.model.Params(), &step.loss); err != nil {
		return Report{}, err
	}
	r, err := t.optimizer.descend(step.loss, t.schedule.Rate*ramp(step.number, t.schedule.Warmup, t.Steps()))
	if err != nil {
		return Report{}, err
	}
	for name, p := range step.parameters {
		t.parameters[name].descend(p.Gradient(), r.Rate, t.schedule.Beta1, t.schedule.Beta2)
	}
	t.tokens, t.scalars = t.tokens+r.Tokens, step.scalars
	r.Steps, r.TotalTokens, r.Duration = t.Steps(), t.tokens, time.Since(started)
	return r, t.recordLearner()
}
