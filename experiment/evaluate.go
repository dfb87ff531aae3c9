package experiment

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/eval"
	"metatrain/experiment/internal/prompted"
	"metatrain/experiment/internal/track"
	"metatrain/internal/chat"
	"metatrain/internal/kernel"
	"metatrain/internal/limits"
	"metatrain/internal/output"
	"metatrain/model"
	"metatrain/model/matcher"
	"metatrain/retrieval"
	"metatrain/tasks"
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

// evalJob is an evaluation under way.
type evalJob struct {
	Evaluation
	runner Runner

	// The system that is scored: a model, a submission, a server, or the folds' models together.
	score   func(context.Context, eval.Test, eval.Options) (eval.Result, error)
	speaker episodes.Speaker
	agent   *agent.Agent // nil but for a model

	// What the record says of it, and of the test set.
	config map[string]any
	seed   uint64
	files  []string
}

// open opens what is scored, and then the test at each support size, which depends on whose turns that says.
func (j *evalJob) open(ctx context.Context) (tests []eval.Test, err error) {
	switch {
	case len(j.Folds) > 0:
		return j.openFolds()
	case j.Against.Address != "":
		err = j.openServer(ctx)
	case j.Predictions != "":
		err = j.openPredictions()
	default:
		err = j.openModel(ctx)
	}
	if err != nil {
		return nil, err
	}
	if tests, j.files, err = j.runner.load(ctx, j.TestSet, j.speaker); err != nil {
		return nil, err
	} else if tests[0].Play != nil && j.Predictions != "" {
		return nil, invalidf("--predictions cannot hold a conversation: serve the other system, and name its address with --against")
	}
	if j.files = append(slices.Clip(j.files), j.Predictions); j.Baselines == nil {
		j.Baselines = tests[0].BaselineNames()
	}
	return tests, asInvalid(j.checkBaselines(tests[0]))
}

func (j *evalJob) openModel(ctx context.Context) (err error) {
	task := j.Benchmark()
	if j.Model == "" && task != nil && task.General {
		j.Model = matcher.English
	} else if j.Model == "" {
		return invalidf("--model is needed")
	}
	j.agent, err = j.runner.OpenWith(ctx, j.Model, func(s *agent.Settings) {
		if task != nil {
			if s.Speaker = tasks.Target; task.Tune != nil {
				task.Tune(s, j.SupportSize())
			}
		}
	}, j.Set...)
	if err != nil {
		return err
	}
	s := j.agent.Settings()
	j.speaker, j.config["model"], j.seed = s.Speaker, s, s.Seed
	j.score = func(ctx context.Context, test eval.Test, o eval.Options) (eval.Result, error) {
		if task == nil && s.Adapt.Prefix > 0 { // a task may not adapt to its support sets as they are
			all, _ := test.Episodes(ctx, eval.Options{}) // whose error Run gives too
			for _, e := range all {
				if j.runner.notePrefix(j.agent, e.Support) {
					break
				}
			}
		}
		return test.Run(ctx, j.agent, o)
	}
	return nil
}

// speakerSetting is the one setting that counts without a model: it decides a suite's targets.
type speakerSetting struct {
	Speaker episodes.Speaker `yaml:"speaker"`
}

func (s speakerSetting) Validate() error {
	return limits.OneOf("--speaker", s.Speaker, episodes.User, episodes.System, episodes.Both)
}

func (j *evalJob) openPredictions() error {
	only := speakerSetting{episodes.User}
	if err := Set(&only, j.Set...); err != nil {
		return err
	}
	predictions, err := eval.ReadPredictions(j.Predictions)
	j.speaker = only.Speaker
	j.score = func(ctx context.Context, test eval.Test, o eval.Options) (eval.Result, error) {
		return test.ScorePredictions(ctx, predictions, o)
	}
	return err
}

func (j *evalJob) openServer(ctx context.Context) error {
	if j.runner.Ranks.Size() > 1 {
		return invalidf("--against does not run on several ranks: --set prompt.parallel=N sends more requests at once")
	}
	s := prompted.Defaults()
	if j.Out != "" {
		s.Prompt.Cache = filepath.Join(j.Out, "cache")
	}
	if err := Set(&s, j.Set...); err != nil {
		return err
	}
	server, err := chat.New(j.Against.Address, chat.Options{Model: j.Against.Model, Key: j.Against.Key, Timeout: time.Duration(s.Prompt.Timeout) * time.Second})
	if err != nil {
		return invalidf("--against: %w", err)
	}
	err = server.FindModel(ctx)
	b := prompted.Baseline{Server: server, Settings: s}
	j.score, j.speaker, j.config["model"], j.config["server"], j.seed = b.Score, s.Speaker, s, b.Name(), uint64(s.Seed)
	return err
}

func (j *evalJob) openFolds() (_ []eval.Test, err error) {
	folds := make([]eval.Result, len(j.Folds))
	for i, dir := range j.Folds {
		if folds[i], err = eval.Read(dir); err != nil {
			return nil, err
		}
	}
	mean, err := eval.MeanOfFolds(folds)
	j.config["folds"] = j.Folds
	j.score = func(context.Context, eval.Test, eval.Options) (eval.Result, error) { return mean, nil }
	return []eval.Test{{Exam: tasks.Exam{Name: mean.Metrics.TestSet.Name}}}, err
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
