package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"metatrain/configs"
	"metatrain/episodes/corpus"
	"metatrain/internal/checkpoint"
	"metatrain/internal/kernel"
	"metatrain/internal/output"
	"metatrain/train"
)

// Training is a run of meta-training.
type Training struct {
	Config  configs.Config
	Reading corpus.Options // for the files in Config.Data.Dialogues
	// Out is the run's folder. It gets best/, the model; last/, to resume from; and record/.
	Out string
	// Resume continues the run in Out, or starts it. Overwrite starts afresh, and replaces that run
	// once the new one has a best model.
	Resume, Overwrite bool
}

// Train meta-trains a model. If ctx ends it saves, and returns an error that matches ctx's.
func (r Runner) Train(ctx context.Context, t Training) (err error) {
	defer kernel.Recover(&err)
	if t.Out == "" || t.Resume && t.Overwrite {
		return invalidf("training needs an --out, and at most one of --resume and --overwrite")
	}
	if r = r.complete(); r.writes() {
		err = t.checkFolder()
	}
	if err := cmp.Or(Set(&t.Config), err); err != nil {
		return err
	}
	data, err := loadTrainingData(ctx, t.Config.Data, r.Data, t.Reading)
	if err != nil {
		return err
	}
	data.leaveOutSmallDomains(t.Config.Train, t.Reading.Warn)
	if r.writes() {
		unlock, err := output.Lock(t.Out, t.checkFolder)
		if err != nil {
			return err
		}
		defer unlock()
	}
	s, err := r.newSession(ctx, t, data)
	if err := cmp.Or(err, ctx.Err()); err != nil { // Ctrl-C so far leaves Out as it was
		return err
	}
	if t.Config.Train.Learner == train.Refine {
		m, err := s.agent.Matcher(ctx)
		if err != nil {
			return err
		}
		s.trainer.SetMatcher(m)
	}
	switch err := s.share(); {
	case err != nil:
		return err
	case s.trainer.Finished():
		r.notef("the run in %s is already finished", t.Out)
		return nil
	case r.writes():
		return s.explain(s.train(ctx))
	}
	return s.trainer.Run(ctx, nil, follower{})
}

func (t Training) path(name string) string { return filepath.Join(t.Out, name) }
func (t Training) has(name string) bool    { return checkpoint.Exists(t.path(name)) }
func (t Training) holdsRun() bool {
	return t.has(output.Best) || t.has(output.Last) || t.has(output.Next)
}

func (t Training) checkFolder() error {
	switch {
	case checkpoint.Exists(t.Out):
		return fmt.Errorf("%s is a checkpoint, not a run's folder: choose another --out", t.Out)
	case t.holdsRun() && !t.Resume && !t.Overwrite:
		return fmt.Errorf("%s already holds a run: continue it with --resume, replace it with --overwrite, or choose another --out", t.Out)
	case t.Resume && t.has(output.Best) && !t.has(output.Last) && !t.has(output.Next):
		return fmt.Errorf("%s has a best/ but no last/ to resume from: replace it with --overwrite, or choose another --out", t.Out)
	case t.Overwrite && t.holdsRun():
		if err := checkpoint.Writable(t.path(output.Next)); err != nil {
			return err
		}
	}
	return cmp.Or(checkpoint.Writable(t.path(output.Best)), checkpoint.Writable(t.path(output.Last)))
}

// explain adds what to do next to the error that ended a run.
func (s *session) explain(err error) error {
	var kept string
	if s.latest == output.Next {
		kept = "; the run that it is to replace is still in best/ and last/"
	}
	switch {
	case errors.Is(err, context.Canceled):
		return stopped(fmt.Sprintf("stopped after step %d and saved in %s; continue with --resume%s", s.trainer.Done(), s.Out, kept))
	case errors.Is(err, train.ErrDiverged):
		return fmt.Errorf("%w; what was last saved in %s is intact; try a lower train.rate%s", err, s.Out, kept)
	}
	return err
}

// stopped is a cancellation with a message of its own.
type stopped string

func (s stopped) Error() string { return string(s) }
func (stopped) Unwrap() error   { return context.Canceled }
