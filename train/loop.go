package train

import (
	"cmp"
	"context"
	"fmt"
)

// Observer follows a run and keeps its checkpoints.
type Observer interface {
	Stepped(Report)
	// SaveBest is called when the model is the best so far, and SaveLast when the run should be
	// made resumable from here: see Trainer.State.
	SaveBest() error
	SaveLast() error
}

// Run trains to the end of the schedule. If ctx is cancelled, it saves and returns ctx's error.
// Without a validator, the final model counts as the best.
func (t *Trainer) Run(ctx context.Context, v Validator, o Observer) error {
	for !t.Finished() {
		err := t.advance(ctx, v, o)
		if stopped(err) || err == nil && t.due(t.schedule.SaveEvery) {
			err = cmp.Or(t.save(o.SaveLast), err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Trainer) due(every int) bool {
	return t.Done() == t.Steps() || every > 0 && t.Done()%every == 0
}

// advance takes a step and validates if that is due. A validation that was interrupted comes
// first, so that a resumed run keeps the same best model as an unbroken one.
func (t *Trainer) advance(ctx context.Context, v Validator, o Observer) error {
	if _, err := t.team.agree(0, ctx.Err()); err != nil {
		return err
	}
	if !t.unvalidated {
		report, err := t.Step()
		if err != nil {
			return err
		}
		o.Stepped(report)
		if t.unvalidated = t.due(t.schedule.ValidateEvery); !t.unvalidated {
			return nil
		}
	}
	if t.best == nil { // so that a run never has a best model and nothing to resume from
		if err := t.save(o.SaveLast); err != nil {
			return err
		}
	}
	score, err := t.team.agree(t.score(ctx, v))
	if err != nil {
		return err
	}
	if !finite(score) {
		return fmt.Errorf("%w in validation after step %d", ErrDiverged, t.Done())
	}
	if t.unvalidated = false; t.best != nil && score >= *t.best {
		return nil
	}
	t.best = &score
	return t.save(o.SaveBest)
}

func (t *Trainer) score(ctx context.Context, v Validator) (float64, error) {
	switch {
	case t.team.Rank() > 0:
		return 0, nil
	case v == nil:
		return -float64(t.Done()), nil
	}
	return v(ctx, t.Done())
}

// save keeps weights that have overflowed from replacing a good checkpoint.
func (t *Trainer) save(write func() error) error {
	if overflowed(t.model) {
		return fmt.Errorf("%w after step %d", ErrDiverged, t.Done())
	}
	return write()
}
