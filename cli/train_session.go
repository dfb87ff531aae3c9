package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/internal/checkpoint"
	"metatrain/internal/kernel"
	"metatrain/internal/settings"
	"metatrain/internal/study"
	"metatrain/train"
)

// session is a training run in progress. It is the run's train.Observer.
type session struct {
	trainJob
	data    trainingData
	agent   *agent.Agent
	trainer *train.Trainer

	record      *trackedRun
	bar         *progress
	loss, speed float64 // smoothed
}

// runFile, in last/, holds what a resumed run must have in common with the one that it continues.
const runFile = "run.json"

type runIdentity struct {
	Settings map[string]string `json:"settings"`
	Data     map[string]string `json:"data"`
}

func (s *session) identity() runIdentity {
	flat := settings.Flatten(s.config)
	maps.DeleteFunc(flat, study.ChangesNoWeight)
	return runIdentity{flat, s.data.fingerprints}
}

// open starts a new session, or resumes the saved one.
func (j trainJob) open(cmd *cobra.Command, data trainingData) (*session, error) {
	s := &session{trainJob: j, data: data}
	if j.resume && checkpoint.Exists(j.last()) {
		return s, s.reopen()
	}
	a, err := agent.Start(cmd.Context(), j.config.Model, j.config.Agent(), data.train, j.device, showDownloads(cmd.ErrOrStderr()))
	if err != nil {
		return nil, err
	}
	return s, s.adopt(a)
}

func (s *session) adopt(a *agent.Agent) (err error) {
	s.agent = a
	s.trainer, err = train.New(a.Model(), s.data.train, s.data.weights, s.config.Agent().Recipe(), s.config.Train)
	return err
}

// catchUp gives a run the settings that are newer than it, at their defaults. A corpus or a
// learner's option that it lacks is left for the checks of the data and of the trainer.
func (was runIdentity) catchUp(now runIdentity) error {
	maps.DeleteFunc(was.Settings, study.ChangesNoWeight)
	defaults, err := configs.Load(configs.Default)
	flat := settings.Flatten(defaults)
	for key := range now.Settings {
		if _, known := was.Settings[key]; known {
			continue
		}
		if value, ok := flat[key]; ok && was.Settings != nil && !strings.HasPrefix(key, "data.corpora.") {
			was.Settings[key] = value
		} else {
			delete(now.Settings, key)
		}
	}
	return err
}

func (s *session) reopen() error {
	saved, err := checkpoint.Read(s.last())
	if err != nil {
		return err
	}
	var was runIdentity
	if err := json.Unmarshal(saved.Files[runFile], &was); err != nil {
		return fmt.Errorf("%s: %s: %w", s.last(), runFile, err)
	}
	now := s.identity()
	if err := was.catchUp(now); err != nil {
		return err
	}
	if changes := settings.Diff(was.Settings, now.Settings); len(changes) > 0 {
		return fmt.Errorf("cannot resume %s, since the settings changed: %s", s.out, strings.Join(changes, "; "))
	}
	if changes := settings.Diff(was.Data, now.Data); len(changes) > 0 {
		return fmt.Errorf("cannot resume %s, since the data changed: %s", s.out, strings.Join(changes, "; "))
	}
	a, err := agent.Restore(saved, s.device)
	if err == nil {
		a, err = a.With(s.config.Agent())
	}
	if err == nil {
		err = s.adopt(a)
	}
	if err == nil {
		err = s.trainer.Resume(saved)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", s.last(), err)
	}
	return nil
}

func (s *session) train(cmd *cobra.Command) (err error) {
	var validator train.Validator
	if len(s.data.validation) > 0 {
		if validator, err = train.NewFewShot(s.data.validation, s.config.Agent().Recipe(), s.validated); err != nil {
			return err
		}
	}
	if s.overwrite { // at once, so that no part of the old run is taken for part of the new one
		if err := errors.Join(os.RemoveAll(s.last()), os.RemoveAll(s.best())); err != nil {
			return err
		}
	}
	s.record, err = startRun(cmd, runSpec{
		kind: "train", dir: s.out, config: s.config, tracking: s.config.Track, seed: s.config.Seed,
		data: s.data.paths, resumeStep: s.trainer.Done(),
	})
	if err != nil {
		return err
	}
	defer func() { s.record.Finish(err) }()
	defer kernel.Recover(&err) // first, so that the record knows

	s.announce()
	params := s.agent.Model().Params()
	where := params.Device.Name()
	if ranks := s.world.Size(); ranks > 1 {
		where = fmt.Sprintf("%d ranks, the first with %s", ranks, where)
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "training %.2fM parameters on %d dialogues, from step %d to %d, on %s\n",
		float64(params.Count())/1e6, len(s.data.train), s.trainer.Done(), s.trainer.Steps(), where)
	s.bar = newProgress(cmd.ErrOrStderr(), "step", s.trainer.Steps())
	defer s.bar.clear()
	return s.trainer.Run(cmd.Context(), validator, s)
}

// Stepped implements train.Observer.
func (s *session) Stepped(r train.Report) {
	speed := float64(r.Tokens) / r.Duration.Seconds()
	s.record.Log(r.Step, map[string]float64{
		"train/loss": r.Loss, "train/lm_loss": r.LMLoss, "train/choice_loss": r.ChoiceLoss,
		"train/grad_norm": r.GradNorm, "train/rate": r.Rate, "train/tokens_per_second": speed, "train/tokens": float64(r.TotalTokens),
	})
	s.loss, s.speed = 0.9*cmp.Or(s.loss, r.Loss)+0.1*r.Loss, 0.9*cmp.Or(s.speed, speed)+0.1*speed
	s.bar.resize(r.Steps)
	s.bar.update(r.Step, fmt.Sprintf("loss %.3f, %.0f tokens/s", s.loss, s.speed))
}

func (s *session) validated(step int, mean train.Gain, domains map[string]train.Gain) {
	metrics := map[string]float64{"validation/before": mean.Before, "validation/after": mean.After}
	for name, gain := range domains {
		metrics["validation/"+name+"/before"], metrics["validation/"+name+"/after"] = gain.Before, gain.After
	}
	s.record.Log(step, metrics)
	s.record.notify(fmt.Sprintf("step %d, unseen domains: %.3f bits a byte before adaptation, %.3f after", step, mean.Before, mean.After))
}

// SaveBest implements train.Observer.
func (s *session) SaveBest() error {
	_, err := s.agent.SaveLinked(s.best())
	return err
}

// SaveLast implements train.Observer.
func (s *session) SaveLast() error {
	contents, _, err := s.agent.LinkedContents(s.last())
	if err != nil {
		return err
	}
	contents.Files[runFile], err = json.MarshalIndent(s.identity(), "", "  ")
	if err := cmp.Or(err, s.trainer.State(contents)); err != nil {
		return err
	}
	return checkpoint.Write(s.last(), contents)
}
