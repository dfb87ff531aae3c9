package experiment

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/eval"
	"metatrain/experiment/internal/track"
	"metatrain/internal/kernel"
	"metatrain/internal/output"
	"metatrain/model"
	"metatrain/retrieval"
)

// TestSet says what an evaluation asks.
type TestSet = eval.Selection

// Evaluation scores one system on a test set. Its yaml keys are the flags of eval, and the keys of a
// sweep's test.
type Evaluation struct {
	// One of these is what is scored.
	Model       string   `yaml:"model"`       // as Runner.Open takes it
	Predictions string   `yaml:"predictions"` // another system's replies: see eval.ReadPredictions
	Against     Server   `yaml:"-"`
	Folds       []string `yaml:"folds"` // results of HoldOut, to take the mean of

	Set     []string `yaml:"-"` // assignments to the model's settings, such as "adapt.steps=0"
	TestSet `yaml:",inline"`

	Baselines []string `yaml:"baselines"` // all that the test set has if nil; or "none"
	Metrics   []string `yaml:"metrics"`   // to add to the test set's own: see eval.RegisterMetric
	BitsOnly  bool     `yaml:"bits-only"` // score the true replies, and ask for none

	Out       string           `yaml:"out"` // the result's folder; with one, an interrupted call resumes when it is repeated
	Overwrite bool             `yaml:"overwrite"`
	Track     configs.Tracking `yaml:"-"`
}

// Server is a model behind an address that speaks OpenAI's chat completions. It is scored as a prompted
// baseline: it is shown each support set, and asked for the targets.
type Server struct {
	Address string // such as http://localhost:8080/v1
	Model   string // may be empty if the server lists only one
	Key     string // which is sent to it, and written nowhere
}

// Evaluate returns a result for each support size, rising. It returns them with the error if they
// could not be saved.
func (r Runner) Evaluate(ctx context.Context, e Evaluation) (results []eval.Result, err error) {
	defer kernel.Recover(&err)
	if r, e.SupportSizes = r.complete(), slices.Compact(slices.Sorted(slices.Values(e.SupportSizes))); !r.writes() {
		e.Out = ""
	}
	if err := cmp.Or(asInvalid(e.checkOptions()), e.checkOut()); err != nil {
		return nil, err
	}
	j := &evalJob{Evaluation: e, runner: r, config: map[string]any{"limit": e.Limit, "model": nil}}
	tests, err := j.open(ctx)
	if err != nil {
		return nil, err
	}
	if e.Out != "" {
		unlock, err := output.Lock(e.Out, e.checkOut)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	var result eval.Result
	for i, dir := range e.folders() {
		if len(tests) > 1 {
			r.notef("support size %d (%d of %d)", e.SupportSizes[i], i+1, len(tests))
		}
		if result, err = j.run(ctx, tests[i], dir, result.Records); err != nil && (result.Records == nil || i+1 < len(tests)) {
			return nil, err
		}
		results = append(results, result)
	}
	if err != nil || e.Out == "" {
		return results, err
	}
	return results, e.conclude(results)
}

// run scores the system at one support size, and records that in dir. It returns a result even if that cannot be saved.
func (j *evalJob) run(ctx context.Context, test eval.Test, dir string, earlier []eval.Record) (result eval.Result, err error) {
	r := j.runner
	o := eval.Options{
		Model: filepath.Clean(cmp.Or(j.Predictions, j.Model)), Baselines: j.Baselines, Ranks: r.Ranks,
		BitsOnly: j.BitsOnly, Metrics: j.Metrics, Earlier: earlier, ReplaceJournal: j.Overwrite,
		Progress: func(done, total int) { r.Progress(Progress{Unit: "target", Done: done, Total: total}) },
		OpenEncoder: func(ctx context.Context, name string) (retrieval.Encoder, error) {
			return model.OpenEncoder(ctx, name, r.Device, r.Download)
		},
	}
	if !r.writes() {
		return j.score(ctx, test, o)
	}
	j.config["test_set"], j.config["baselines"] = test.Name, j.Baselines
	if o.Note = r.Note; dir != "" {
		o.Journal = filepath.Join(dir, journalFile)
	}
	spec := track.Spec{Kind: "eval", Dir: dir, Tracking: j.Track, Model: j.Model, Data: j.files, Config: j.config, Seed: j.seed}
	err = r.record(spec, func(run *track.Run) (err error) {
		if j.agent != nil && earlier == nil {
			r.Announce(j.agent)
		}
		if result, err = j.score(ctx, test, o); err != nil {
			return err
		}
		return saveResult(run, result, len(j.Dialogues) > 0 || j.agent != nil && len(j.agent.Support()) > 0)
	})
	if errors.Is(err, context.Canceled) && isFile(o.Journal) {
		r.notef("the answers so far are kept in %s: repeat the call to resume", dir)
	}
	return result, err
}

// Episodes returns a test set for another system to answer, whose answers Evaluate then scores as
// Predictions. The speaker is whose turns a suite asks for, and is the user if empty.
func (r Runner) Episodes(ctx context.Context, t TestSet, speaker episodes.Speaker) ([]eval.Episode, error) {
	if len(t.SupportSizes) > 1 {
		return nil, invalidf("episodes are written at one --support-size")
	} else if err := cmp.Or(t.Check(), speakerSetting{cmp.Or(speaker, episodes.User)}.Validate()); err != nil {
		return nil, invalid{err}
	}
	tests, _, err := r.complete().load(ctx, t, speaker)
	if err != nil {
		return nil, err
	}
	return tests[0].Episodes(ctx, eval.Options{Note: r.Note})
}

// load is [eval.Selection.Load], with the user's own dialogues read, and gives way to ctx.
func (r Runner) load(ctx context.Context, t TestSet, speaker episodes.Speaker) ([]eval.Test, []string, error) {
	own, err := ReadDialogues(ctx, t.Reading, t.Dialogues...)
	if err != nil {
		return nil, nil, err
	}
	var files []string
	tests, err := interruptible(ctx, func() (tests []eval.Test, err error) {
		tests, files, err = t.Load(r.Data, own, speaker)
		return tests, err
	})
	if err != nil {
		return nil, nil, err
	}
	return tests, files, nil
}
