package experiment

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/experiment/internal/study"
	"metatrain/experiment/internal/track"
	"metatrain/internal/checkpoint"
	"metatrain/internal/output"
	"metatrain/internal/settings"
	"metatrain/model"
	"metatrain/model/matcher"
	"metatrain/train"
)

// session is a training run in progress. It is the run's train.Observer.
type session struct {
	Training
	runner  Runner
	data    trainingData
	agent   *agent.Agent
	trainer *train.Trainer
	latest  string // the checkpoint to resume from: output.Last or output.Next

	run         *track.Run
	loss, speed float64 // smoothed
}

// runFile, in last/, holds what a resumed run must have in common with the one that it continues.
const runFile = "run.json"

type runIdentity struct {
	Settings settings.Identity `json:"settings"`
	Data     settings.Identity `json:"data"`
	// Device is what a run last computed on, if that was a CPU in low precision. It may change.
	Device string `json:"device,omitempty"`
}

func (s *session) identity() runIdentity {
	flat := settings.Flatten(s.Config)
	maps.DeleteFunc(flat, study.ChangesNoWeight)
	return runIdentity{Settings: flat, Data: s.data.fingerprints}
}

// newSession starts a run, or resumes the saved one.
func (r Runner) newSession(ctx context.Context, t Training, data trainingData) (*session, error) {
	if t.Config.Train.Learner == "maml" { // it takes differences of gradients, which bfloat16 would lose
		r.Device.Precision, r.Device.CPUPrecision = "fp32", "fp32"
	}
	s := &session{Training: t, runner: r, data: data, latest: output.Last}
	if t.Overwrite && t.holdsRun() || t.Resume && t.has(output.Next) {
		s.latest = output.Next
	}
	if t.Resume && t.has(s.latest) {
		return s, s.resume(t.path(s.latest))
	}
	c := t.Config.Model // which keeps the precision, for resuming and for whoever opens the model
	s.runner.Device = r.Device.ForTraining(c)
	if c.CPUPrecision = s.runner.Device.CPUPrecision; c.CPUPrecision == "fp32" {
		c.CPUPrecision = ""
	}
	a, err := agent.Start(ctx, c, t.Config.Agent(), data.train, s.runner.Device, r.Download)
	if err != nil {
		return nil, err
	}
	return s, s.adopt(a)
}

func (s *session) adopt(a *agent.Agent) (err error) {
	if m, ok := a.Network().(*matcher.Matcher); ok && s.Config.Model.LoRA.Rank == 0 {
		m.FreezeEncoder()
	}
	s.agent, s.runner.Device = a, s.runner.deviceOf(a)
	s.trainer, err = train.New(a.Network(), s.data.train, s.data.weights, s.Config.Agent().Recipe(), s.Config.Train)
	return err
}

// checkSame returns an error if a saved run is not this one. It had the defaults of the settings that
// are newer than it. A corpus or a learner's option that it lacks is left for the checks of the data
// and of the trainer.
func (s *session) checkSame(was runIdentity) error {
	defaults, err := configs.Load(configs.Default)
	if err != nil {
		return err
	}
	now := s.identity()
	implied := maps.Clone(now.Settings)
	maps.Copy(implied, settings.Identity(settings.Flatten(defaults)).Where(func(key string) bool { return !strings.HasPrefix(key, "data.corpora.") }))
	maps.DeleteFunc(was.Settings, study.ChangesNoWeight)
	what, changes := "settings", was.Settings.Changes(now.Settings, implied)
	if changes == "" {
		what, changes = "data", was.Data.Changes(now.Data, nil)
	}
	if changes == "" {
		return nil
	}
	if s.latest == output.Next {
		changes += fmt.Sprintf("; to go back to the run that --overwrite was to replace, remove %s", s.path(output.Next))
	}
	return fmt.Errorf("cannot resume %s, since the %s changed: %s", s.Out, what, changes)
}

func (s *session) resume(dir string) error {
	saved, err := checkpoint.Read(dir)
	if err != nil {
		return err
	}
	var was runIdentity
	if err := json.Unmarshal(saved.Files[runFile], &was); err != nil {
		return fmt.Errorf("%s: %s: %w", dir, runFile, err)
	}
	if err := s.checkSame(was); err != nil {
		return err
	}
	if s.Config.Model.Family == model.FamilyMatcher { // whose checkpoint holds no precision
		s.runner.Device = s.runner.Device.ForTraining(s.Config.Model)
	}
	a, err := agent.Restore(saved, s.runner.Device)
	if err == nil {
		now := s.Config.Agent()
		if a.Model() == nil { // a matcher's encoder came from model.init
			now.Reply.Encoder = a.Settings().Reply.Encoder
		}
		a, err = a.With(now)
	}
	if err == nil {
		err = s.adopt(a)
	}
	if err == nil {
		err = s.trainer.Resume(saved)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	if now := s.lowPrecisionDevice(); now != was.Device {
		s.runner.notef("note: the run computed on %s and goes on with %s, so its weights will differ from an unbroken run's",
			cmp.Or(was.Device, "fp32 or a GPU"), cmp.Or(now, "fp32 or a GPU"))
	}
	return nil
}

// lowPrecisionDevice names a CPU that was asked for less than fp32, without its threads, which change no result.
func (s *session) lowPrecisionDevice() string {
	name, _, cpu := strings.Cut(s.agent.Network().Params().Device.Name(), ", threads")
	if precision := s.runner.Device.CPUPrecision; !cpu || precision == "" || precision == "fp32" {
		return ""
	}
	return name + ")"
}

func (s *session) train(ctx context.Context) (err error) {
	var validator train.Validator
	if s.Config.Train.Learner != train.Refine {
		if validator, err = train.NewFewShot(s.agent.Network(), s.data.validation, s.Config.Agent().Recipe(), s.validated); err != nil {
			return err
		}
	}
	spec := track.Spec{
		Kind: "train", Dir: s.Out, Config: s.Config, Tracking: s.Config.Track, Seed: s.Config.Seed,
		Data: s.data.paths, ResumeStep: s.trainer.Done(),
	}
	return s.runner.record(spec, func(run *track.Run) error {
		if s.run = run; s.latest == output.Last {
			s.claimBest()
		}
		s.announce()
		return s.trainer.Run(ctx, validator, s)
	})
}

// claimBest comes as early as it can, so that sync can send the model of a run that was killed.
func (s *session) claimBest() { s.run.Artifact("model", s.path(output.Best), track.Checkpoint) }

func (s *session) announce() {
	s.runner.Announce(s.agent)
	params := s.agent.Network().Params()
	where, end := params.Device.Name(), fmt.Sprint("to ", s.trainer.Steps())
	if ranks := s.runner.Ranks.Size(); ranks > 1 {
		where = fmt.Sprintf("%d ranks, the first with %s", ranks, where)
	}
	if tokens := s.Config.Train.Tokens; tokens > 0 { // how many steps that takes is known only at the end
		end = fmt.Sprintf("until %d tokens", tokens)
	}
	s.runner.notef("training %.2fM parameters on %d dialogues, from step %d %s, on %s",
		float64(params.Count())/1e6, len(s.data.train), s.trainer.Done(), end, where)
}

// Stepped implements train.Observer.
func (s *session) Stepped(r train.Report) {
	speed := float64(r.Tokens) / r.Duration.Seconds()
	scalars := map[string]float64{
		"train/loss": r.Loss, "train/lm_loss": r.LMLoss, "train/choice_loss": r.ChoiceLoss,
		"train/grad_norm": r.GradNorm, "train/rate": r.Rate, "train/tokens_per_second": speed, "train/tokens": float64(r.TotalTokens),
	}
	for name, value := range s.trainer.Scalars() {
		scalars["learner/"+name] = value
	}
	s.run.Log(r.Step, scalars)
	s.loss, s.speed = 0.9*cmp.Or(s.loss, r.Loss)+0.1*r.Loss, 0.9*cmp.Or(s.speed, speed)+0.1*speed
	s.runner.Progress(Progress{"step", r.Step, r.Steps, fmt.Sprintf("loss %.3f, %.0f tokens/s", s.loss, s.speed)})
}

func (s *session) validated(step int, mean train.Gain, domains map[string]train.Gain) {
	metrics := map[string]float64{"validation/before": mean.Before, "validation/after": mean.After}
	for name, gain := range domains {
		metrics["validation/"+name+"/before"], metrics["validation/"+name+"/after"] = gain.Before, gain.After
	}
	s.run.Log(step, metrics)
	measure := "bits a byte"
	if s.agent.Model() == nil {
		measure = "of the moves wrong"
	}
	s.runner.notef("step %d, unseen domains: %.3f %s before adaptation, %.3f after", step, mean.Before, measure, mean.After)
}

// SaveBest implements train.Observer. A run's first best model ends the run that it replaces. A kill
// in the midst of that leaves next/, which resumes just before it.
func (s *session) SaveBest() error {
	if _, err := s.agent.SaveLinked(s.path(output.Best)); err != nil || s.latest == output.Last {
		return err
	}
	s.latest = output.Last
	s.claimBest()
	if err := s.SaveLast(); err != nil {
		return err
	}
	return checkpoint.Remove(s.path(output.Next))
}

// SaveLast implements train.Observer.
func (s *session) SaveLast() error {
	contents, _, err := s.agent.LinkedContents(s.path(s.latest))
	if err != nil {
		return err
	}
	identity := s.identity()
	identity.Device = s.lowPrecisionDevice()
	contents.Files[runFile], err = json.MarshalIndent(identity, "", "  ")
	if err := cmp.Or(err, s.trainer.State(contents)); err != nil {
		return err
	}
	return checkpoint.Write(s.path(s.latest), contents)
}
