package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"metatrain/episodes"
	"metatrain/model"
	"metatrain/train/autodiff"
)

// Step is one outer step, as a Learner sees it. Every rank sees the same one.
type Step struct {
	trainer *Trainer
	number  int
	loss    model.Loss
	learned bool

	states     []trackedStates
	parameters map[string]*autodiff.Tensor
	terms      *autodiff.Tensor // their sum
	scalars    map[string]float64
	err        error // the first of the calls that return a tensor
}

func (t *Trainer) newStep() *Step {
	return &Step{trainer: t, number: t.Done(), parameters: map[string]*autodiff.Tensor{}, scalars: map[string]float64{}}
}

// Number counts the steps from 0.
func (s *Step) Number() int { return s.number }

// Network returns what is being trained. A learner may set its rates, but not its weights.
func (s *Step) Network() Network { return s.trainer.model }

// Model is Network for a language model. It returns nil for a matcher.
func (s *Step) Model() *model.Model { return generatorOf(s.trainer.model) }

// Batch returns the step's episodes: for each, a tree a dialogue.
func (s *Step) Batch() [][]model.Tree { return s.trainer.Batch(s.number) }

// Episodes returns the same episodes as text, with their domains and tasks.
func (s *Step) Episodes() []episodes.Episode {
	all := make([]episodes.Episode, s.trainer.schedule.Episodes)
	for i := range all {
		all[i] = s.trainer.sampler.Episode(s.number*len(all) + i)
	}
	return all
}

// Rand returns a generator that starts from the seed and the step, so that ranks and resumed runs agree.
func (s *Step) Rand() *rand.Rand { return s.trainer.recipe.rand(learnerStream, s.number) }

// Loss returns what Train or Average has found on this rank.
func (s *Step) Loss() model.Loss { return s.loss }

// Objective returns the loss as the settings weigh it.
func (s *Step) Objective() model.Objective { return s.trainer.recipe.Loss.objective() }

// Sum replaces x with its sum over the ranks, for a learner that learns something beside the weights.
func (s *Step) Sum(x []float32) error { return s.trainer.team.Sum(x) }

var errLearnedTwice = errors.New("a learner must call Step.Train or Step.Average only once a step")

// Train makes the gradient that of a batch's loss at the present weights. The ranks share the episodes.
func (s *Step) Train(batch [][]model.Tree, o model.Objective) (err error) {
	if s.learned {
		return errLearnedTwice
	}
	t := s.trainer
	s.learned, o.Part, o.Parts = true, t.team.Rank(), t.team.Size()
	s.loss, err = t.model.Gradient(batch, o, t.recipe.rand(dropoutStream, s.number).Uint64())
	return err
}

// Average makes the gradient the mean of what learn returns for each episode. The ranks share the
// episodes. An episode's vectors are reused for the next, so that memory does not grow.
func (s *Step) Average(learn func(e *Episode) (Vector, error)) error {
	if s.learned {
		return errLearnedTwice
	}
	t, count := s.trainer, s.trainer.schedule.Episodes
	s.learned = true
	t.model.Params().ZeroGrad()
	for i := t.team.Rank(); i < count; i += t.team.Size() {
		e, err := t.begin(s.number*count + i)
		if err != nil {
			return err
		}
		gradient, err := learn(e)
		if err = cmp.Or(err, t.loop.owns(gradient)); errors.Is(err, ErrDiverged) {
			return fmt.Errorf("%w in the inner loop of step %d (see train.inner.rate)", ErrDiverged, s.number+1)
		} else if err != nil {
			return err
		}
		for j, p := range t.loop.theirs {
			t.loop.dev.Axpby(p.Grad.Buf, 1, p.Grad.Buf, 1/float32(count), t.loop.own[j].In(gradient.live()))
		}
		t.loop.episode++
		s.loss = addLosses(s.loss, e.loss)
	}
	return nil
}

// begin returns the run's episode n, starting from the present weights.
func (t *Trainer) begin(n int) (_ *Episode, err error) {
	if t.loop == nil {
		if t.loop, err = newInnerLoop(t.model); err != nil {
			return nil, err
		}
	}
	dialogues, text := t.episode(n), t.sampler.Episode(n)
	cut := len(dialogues) - cmp.Or(t.schedule.Inner.Query, (len(dialogues)+1)/3)
	all := slices.Concat(text.Support, text.Query)
	text.Support, text.Query = all[:cut:cut], all[cut:]
	return &Episode{
		Dialogues: text, ctx: context.Background(), parameters: t.parameters,
		Support: dialogues[:cut:cut], Query: dialogues[cut:], Start: t.loop.begin(),
		loop: t.loop, inner: t.inner, objective: t.recipe.Loss.objective(), seed: t.recipe.rand(innerStream, n).Uint64(),
	}, nil
}

func addLosses(a, b model.Loss) model.Loss {
	return model.Loss{
		Mixed: a.Mixed + b.Mixed, LM: a.LM + b.LM, Weight: a.Weight + b.Weight,
		Choice: a.Choice + b.Choice, Choices: a.Choices + b.Choices, Tokens: a.Tokens + b.Tokens,
	}
}
