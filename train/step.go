package train

import (
	"cmp"
	"errors"
	"fmt"

	"metatrain/model"
)

// Step is one outer step, as a Learner sees it. Every rank sees the same one.
type Step struct {
	trainer *Trainer
	number  int
	loss    model.Loss
	learned bool
}

// Number counts the steps from 0.
func (s *Step) Number() int { return s.number }

// Model returns the model that is being trained. A learner may set its rates, but not its weights.
func (s *Step) Model() *model.Model { return s.trainer.model }

// Batch returns the step's episodes: for each, a tree a dialogue.
func (s *Step) Batch() [][]model.Tree { return s.trainer.Batch(s.number) }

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
		n := s.number*count + i
		e, err := t.begin(t.episode(n), t.recipe.rand(innerStream, n).Uint64())
		if err != nil {
			return err
		}
		gradient, err := learn(e)
		if errors.Is(err, ErrDiverged) {
			return fmt.Errorf("%w in the inner loop of step %d (see train.inner.rate)", ErrDiverged, s.number+1)
		} else if err != nil {
			return err
		}
		t.workshop.addToGradient(1/float32(count), gradient)
		t.workshop.episode++
		s.loss = addLosses(s.loss, e.loss)
	}
	return nil
}

// begin returns an episode of those dialogues, starting from the present weights.
func (t *Trainer) begin(dialogues []model.Tree, seed uint64) (_ *Episode, err error) {
	if t.workshop == nil {
		if t.workshop, err = newWorkshop(t.model); err != nil {
			return nil, err
		}
	}
	inner := t.schedule.Inner
	cut := len(dialogues) - cmp.Or(inner.Query, (len(dialogues)+1)/3)
	return &Episode{
		Support: dialogues[:cut:cut], Query: dialogues[cut:], Start: t.workshop.begin(),
		workshop: t.workshop, inner: inner.over(t.recipe.Adapt), objective: t.recipe.Loss.objective(), seed: seed,
	}, nil
}

func addLosses(a, b model.Loss) model.Loss {
	return model.Loss{
		Mixed: a.Mixed + b.Mixed, LM: a.LM + b.LM, Weight: a.Weight + b.Weight,
		Choice: a.Choice + b.Choice, Choices: a.Choices + b.Choices, Tokens: a.Tokens + b.Tokens,
	}
}
