package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/eval"
	"metatrain/experiment/internal/prompted"
	"metatrain/experiment/internal/track"
	"metatrain/internal/kernel"
	"metatrain/internal/output"
	"metatrain/model"
	"metatrain/retrieval"
	"metatrain/tasks"
)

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

// Evaluate returns a result for each support size, rising. It returns them with the error if they
// could not be saved.
func (r Runner) Evaluate(ctx context.Context, e Evaluation) (_ []eval.Result, err error) {
	defer kernel.Recover(&err)
	e.SupportSizes = slices.Compact(slices.Sorted(slices.Values(e.SupportSizes)))
	j := &evalJob{Evaluation: e, runner: r.complete()}
	if err := cmp.Or(e.checkServer(), e.check(), j.checkOut()); err != nil {
		return nil, err
	}
	sets, err := j.load(ctx)
	if err != nil {
		return nil, err
	}
	if j.saves() {
		unlock, err := output.Lock(e.Out)
		if err != nil {
			return nil, err
		}
		defer unlock()
		if err := j.checkOut(); err != nil { // again, now that no other process can be writing
			return nil, err
		}
	}
	if len(e.Folds) > 0 {
		return j.joinFolds()
	}
	return j.runAll(ctx, sets)
}

// Episodes returns a test set for another system to answer, whose answers Evaluate then scores as
// Predictions. The speaker is whose turns a suite asks for, and is the user if empty.
func (r Runner) Episodes(ctx context.Context, t TestSet, speaker episodes.Speaker) ([]eval.Episode, error) {
	if len(t.SupportSizes) > 1 {
		return nil, invalidf("episodes are written at one --support-size")
	}
	if err := cmp.Or(t.check(), speakerSetting{cmp.Or(speaker, episodes.User)}.Validate()); err != nil {
		return nil, err
	}
	set, err := t.load(ctx, r.complete().Data, speaker)
	if err != nil {
		return nil, err
	}
	sets, err := t.nest(set)
	if err != nil {
		return nil, err
	}
	return sets[0].test(t.task(), nil).Episodes(eval.Options{Limit: sets[0].limit, Warn: func(warning string) { r.complete().Note("warning: " + warning) }})
}

// check refuses an option that would have no effect, and a value that cannot be meant.
func (e Evaluation) check() error {
	if len(e.Folds) > 0 {
		if len(e.given()) > 0 || e.Model+e.Predictions != "" || len(e.Set)+len(e.Baselines)+len(e.Metrics)+len(e.SupportSizes)+e.Limit != 0 || e.BitsOnly {
			return invalidf("--folds joins finished results, and goes only with --out, --overwrite, --json and --track")
		}
		return nil
	}
	task := e.task()
	switch {
	case e.Predictions != "" && e.Model != "":
		return invalidf("--model does not go with --predictions, which runs no model")
	case e.Predictions != "" && e.BitsOnly:
		return invalidf("--bits-only does not go with --predictions, which runs no model")
	case e.Predictions != "" && len(e.SupportSizes) > 1:
		return invalidf("--predictions takes one --support-size, which its replies were made with")
	case task != nil && e.Predictions != "" && slices.ContainsFunc(e.Baselines, func(name string) bool { return name != "none" }):
		return invalidf("--baselines does not go with --predictions for a task, whose baselines run beside a model")
	case e.BitsOnly && len(e.Metrics) > 0:
		return invalidf("--metrics does not go with --bits-only, which asks for no replies")
	case task != nil && e.BitsOnly:
		return invalidf("--bits-only does not go with --suite %s", task.Name)
	case e.BitsOnly && slices.Contains(e.Baselines, eval.TFIDF):
		return invalidf("--bits-only does not go with the baseline tfidf, which has no probabilities")
	case task == nil: // a task has its own
		if err := e.checkBaselines(eval.Unadapted, eval.TFIDF); err != nil {
			return err
		}
	}
	return cmp.Or(CheckMetrics(e.Metrics), e.TestSet.check())
}

func (e Evaluation) checkBaselines(known ...string) (err error) {
	for _, name := range e.Baselines {
		err = cmp.Or(err, oneOf("baselines", name, append(known, "none")...))
	}
	return err
}

// evalJob is an evaluation under way.
type evalJob struct {
	Evaluation
	runner Runner

	agent       *agent.Agent // nil unless a model is scored
	server      *prompted.Baseline
	predictions []eval.Prediction
	folds       []eval.Result
}

// saves reports whether this process is the one that has an Out to write.
func (j *evalJob) saves() bool { return j.Out != "" && j.runner.writes() }

// load opens what is scored, and returns the test set at each support size.
func (j *evalJob) load(ctx context.Context) ([]testSet, error) {
	for _, dir := range j.Folds {
		fold, err := eval.Read(dir)
		if err != nil {
			return nil, err
		}
		j.folds = append(j.folds, fold)
	}
	if len(j.Folds) > 0 {
		return nil, nil
	}
	speaker, err := j.openSystem(ctx)
	if err != nil {
		return nil, err
	}
	set, err := j.TestSet.load(ctx, j.runner.Data, speaker)
	if err != nil {
		return nil, err
	}
	known := []string{eval.Unadapted, eval.TFIDF}
	if set.exam != nil {
		known = nil
		for _, b := range set.exam.Baselines {
			known = append(known, b.Name)
		}
	}
	if err := j.checkBaselines(known...); err != nil {
		return nil, err
	}
	if j.Baselines == nil {
		j.Baselines = known
	}
	return j.nest(set)
}

// openSystem returns whose turns the system says.
func (j *evalJob) openSystem(ctx context.Context) (speaker episodes.Speaker, err error) {
	if j.Against.Address != "" {
		return j.openServer(ctx)
	}
	if j.Predictions != "" {
		if speaker, err = speakerOf(j.Set); err == nil {
			j.predictions, err = eval.ReadPredictions(j.Predictions)
		}
		return speaker, err
	}
	var tune func(*agent.Settings)
	if task := j.task(); task != nil {
		tune = func(s *agent.Settings) {
			if s.Speaker = tasks.Target; task.Tune != nil {
				task.Tune(s, j.supportSize())
			}
		}
	}
	if j.agent, err = j.runner.OpenWith(ctx, j.Model, tune, j.Set...); err != nil {
		return "", err
	}
	return j.agent.Settings().Speaker, nil
}

// speakerSetting is the one setting that counts without a model: it decides a suite's targets.
type speakerSetting struct {
	Speaker episodes.Speaker `yaml:"speaker"`
}

func (s speakerSetting) Validate() error {
	return oneOf("speaker", s.Speaker, episodes.User, episodes.System, episodes.Both)
}

func speakerOf(assignments []string) (episodes.Speaker, error) {
	only := speakerSetting{episodes.User}
	err := Set(&only, assignments...)
	return only.Speaker, err
}

// runOne runs one evaluation and records it in dir. It returns a result even if that cannot be saved.
func (j *evalJob) runOne(ctx context.Context, set testSet, dir string, earlier []eval.Record) (result eval.Result, err error) {
	r := j.runner
	o := eval.Options{
		Name: set.name, Model: filepath.Clean(cmp.Or(j.Predictions, j.Model)), Limit: set.limit,
		SkipUnadapted: !slices.Contains(j.Baselines, eval.Unadapted),
		SkipTFIDF:     !slices.Contains(j.Baselines, eval.TFIDF),
		BitsOnly:      j.BitsOnly, Metrics: j.Metrics, Earlier: earlier, ReplaceJournal: j.Overwrite,
		Progress: func(done, total int) { r.Progress(Progress{Unit: "target", Done: done, Total: total}) },
		OpenEncoder: func(ctx context.Context, name string) (retrieval.Encoder, error) {
			return model.OpenEncoder(ctx, name, r.Device, r.Download)
		},
	}
	if r.Ranks.Size() > 1 {
		o.Ranks = r.Ranks
	}
	if !r.writes() {
		return j.score(ctx, set, o)
	}
	config := map[string]any{"test_set": set.name, "limit": j.Limit, "baselines": j.Baselines, "model": nil}
	spec, private := RunSpec{Kind: "eval", Dir: dir, Tracking: j.Track, Model: j.Model, Data: set.files, Config: config}, len(j.Dialogues) > 0
	if b := j.server; b != nil {
		config["model"], config["server"], spec.Seed = b.Settings, b.Name(), uint64(b.Settings.Seed)
	} else if j.agent == nil {
		spec.Data = append(slices.Clip(spec.Data), j.Predictions)
	} else {
		config["model"], spec.Seed, private = j.agent.Settings(), j.agent.Settings().Seed, private || len(j.agent.Support()) > 0
	}
	run, err := r.Record(spec)
	if err != nil {
		return result, err
	}
	defer func() { run.Finish(err) }()
	if j.agent != nil {
		r.Started(r.DeviceOf(j.agent))
		r.notePrefixes(j.agent, set)
	}

	o.Note, o.Warn = r.Note, func(message string) { r.Note("warning: " + message) }
	if dir != "" {
		o.Journal = filepath.Join(dir, journalFile)
	}
	result, err = j.score(ctx, set, o)
	if errors.Is(err, context.Canceled) && isFile(o.Journal) {
		r.notef("the answers so far are kept in %s: repeat the call to resume", dir)
	}
	if err != nil {
		return result, err
	}
	return result, run.saveResult(result, private)
}

func (j *evalJob) score(ctx context.Context, set testSet, o eval.Options) (eval.Result, error) {
	if j.server != nil {
		return j.scoreServer(ctx, set.test(nil, nil), o)
	}
	if j.agent == nil {
		return set.test(j.task(), nil).ScorePredictions(ctx, j.predictions, o)
	}
	return set.test(j.task(), j.Baselines).Run(ctx, j.agent, o)
}

func (j *evalJob) joinFolds() (_ []eval.Result, err error) {
	mean, err := eval.MeanOfFolds(j.folds)
	if err != nil {
		return nil, err
	} else if !j.runner.writes() {
		return []eval.Result{mean}, nil
	}
	run, err := j.runner.Record(RunSpec{
		Kind: "eval", Dir: j.Out, Tracking: j.Track, Config: map[string]any{"test_set": mean.Metrics.TestSet.Name, "folds": j.Folds},
	})
	if err != nil {
		return nil, err
	}
	defer func() { run.Finish(err) }()
	if err = run.saveResult(mean, false); err == nil {
		err = j.removeJournals()
	}
	return []eval.Result{mean}, err
}

// saveResult saves a result in the run's folder and gives its scores to the trackers. A private one
// may quote a user's own dialogues.
func (run *Run) saveResult(result eval.Result, private bool) error {
	m, values := result.Metrics, map[string]float64{}
	add := func(prefix string, scores eval.Scores) {
		for name, e := range scores {
			values[prefix+name] = e.Value
		}
	}
	add("eval/", m.Overall)
	for domain, scores := range m.Domains {
		add("eval/domains/"+domain+"/", scores)
	}
	for system, baseline := range m.Baselines {
		add("eval/"+system+"/", baseline.Overall)
	}
	for facet, groups := range m.Breakdown {
		for name, group := range groups {
			add(fmt.Sprintf("eval/breakdown/%s/%s/", facet, name), group.Overall)
		}
	}
	run.Log(0, values)
	if err := result.Write(run.Dir); err != nil {
		return err
	}
	var holds []track.Content
	if private {
		holds = append(holds, track.Dialogues)
	}
	run.record.Artifact("metrics.json", filepath.Join(run.Dir, "metrics.json"))
	run.record.Artifact("targets.jsonl", filepath.Join(run.Dir, "targets.jsonl"), holds...)
	return nil
}
