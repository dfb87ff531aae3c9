package experiment

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/eval"
	"metatrain/experiment/internal/prompted"
	"metatrain/internal/chat"
	"metatrain/model/matcher"
	"metatrain/tasks"
)

// evalJob is an evaluation under way.
type evalJob struct {
	Evaluation
	runner Runner
	tests  []eval.Test // one for each support size

	// The system that is scored: a model, a submission, a server, or the folds' models together.
	score   func(context.Context, eval.Test, eval.Options) (eval.Result, error)
	speaker episodes.Speaker
	agent   *agent.Agent // nil but for a model

	// What the record says of it, and of the test set.
	config map[string]any
	seed   uint64
	files  []string
}

// open opens what is scored, and then the test set, which depends on whose turns that says.
func (j *evalJob) open(ctx context.Context) (err error) {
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
		return err
	}
	tests, files, err := j.load(ctx, j.runner.Data, j.speaker)
	if err != nil {
		return err
	} else if tests[0].Play != nil && j.Predictions != "" {
		return invalidf("--predictions cannot hold a conversation: serve the other system, and name its address with --against")
	}
	if j.tests, j.files = tests, slices.Concat(files, j.files); j.Baselines == nil {
		j.Baselines = tests[0].BaselineNames()
	}
	return j.checkBaselines(tests[0])
}

func (j *evalJob) openModel(ctx context.Context) (err error) {
	if j.Model == "" && j.isGeneral() {
		j.Model = matcher.English
	} else if j.Model == "" {
		return invalidf("--model is needed")
	}
	j.agent, err = j.runner.OpenWith(ctx, j.Model, func(s *agent.Settings) {
		if task := j.task(); task != nil {
			if s.Speaker = tasks.Target; task.Tune != nil {
				task.Tune(s, j.supportSize())
			}
		}
	}, j.Set...)
	if err != nil {
		return err
	}
	s := j.agent.Settings()
	j.speaker, j.config["model"], j.seed = s.Speaker, s, s.Seed
	j.score = func(ctx context.Context, test eval.Test, o eval.Options) (eval.Result, error) {
		j.runner.notePrefixes(j.agent, test)
		return test.Run(ctx, j.agent, o)
	}
	return nil
}

// speakerSetting is the one setting that counts without a model: it decides a suite's targets.
type speakerSetting struct {
	Speaker episodes.Speaker `yaml:"speaker"`
}

func (s speakerSetting) Validate() error {
	return oneOf("speaker", s.Speaker, episodes.User, episodes.System, episodes.Both)
}

func (j *evalJob) openPredictions() error {
	only := speakerSetting{episodes.User}
	if err := Set(&only, j.Set...); err != nil {
		return err
	}
	predictions, err := eval.ReadPredictions(j.Predictions)
	j.speaker, j.files = only.Speaker, []string{j.Predictions}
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

func (j *evalJob) openFolds() (err error) {
	folds := make([]eval.Result, len(j.Folds))
	for i, dir := range j.Folds {
		if folds[i], err = eval.Read(dir); err != nil {
			return err
		}
	}
	mean, err := eval.MeanOfFolds(folds)
	j.tests, j.config["folds"] = []eval.Test{{Exam: tasks.Exam{Name: mean.Metrics.TestSet.Name}}}, j.Folds
	j.score = func(context.Context, eval.Test, eval.Options) (eval.Result, error) { return mean, nil }
	return err
}
