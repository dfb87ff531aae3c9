package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"metatrain/eval"
	"metatrain/internal/limits"
	"metatrain/internal/settings"
)

// checkOptions refuses an option that would have no effect, and a value that cannot be meant.
func (e Evaluation) checkOptions() error {
	task, server := e.Benchmark(), e.Against.Address != ""
	switch {
	case !server && e.Against.Model != "":
		return errors.New("--against-model needs --against, with an address such as http://localhost:8080/v1")
	case server && (e.Model+e.Predictions != "" || len(e.Folds) > 0):
		return errors.New("--against takes the place of --model, --predictions and --folds: evaluate each apart, and then use 'metatrain compare'")
	case server && (e.BitsOnly || task != nil && !task.General):
		return errors.New("--against gives replies alone, so it does not go with --bits-only or with a benchmark task of STAR or CrossWOZ")
	case len(e.Folds) > 0 && (e.Model+e.Predictions != "" || len(settings.Diff(e.TestSet, TestSet{Reading: e.Reading}))+len(e.Set)+len(e.Baselines)+len(e.Metrics) != 0 || e.BitsOnly):
		return errors.New("--folds joins finished results, and goes only with --out, --overwrite, --json and --track")
	case e.Predictions != "" && e.Model != "":
		return errors.New("--model does not go with --predictions, which runs no model")
	case e.Predictions != "" && e.BitsOnly:
		return errors.New("--bits-only does not go with --predictions, which runs no model")
	case e.Predictions != "" && len(e.SupportSizes) > 1:
		return errors.New("--predictions takes one --support-size, which its replies were made with")
	case task != nil && e.Predictions != "" && slices.ContainsFunc(e.Baselines, func(name string) bool { return name != "none" }):
		return errors.New("--baselines does not go with --predictions for a task, whose baselines run beside a model")
	case e.BitsOnly && len(e.Metrics) > 0:
		return errors.New("--metrics does not go with --bits-only, which asks for no replies")
	case task != nil && e.BitsOnly:
		return fmt.Errorf("--bits-only does not go with the task %s", task.Name)
	case e.BitsOnly && slices.Contains(e.Baselines, eval.TFIDF):
		return errors.New("--bits-only does not go with the baseline tfidf, which has no probabilities")
	case task == nil: // a task's are known once it is drawn
		if err := e.checkBaselines(eval.Test{}); err != nil {
			return err
		}
	}
	return cmp.Or(CheckMetrics(e.Metrics), e.Check())
}

func (e Evaluation) checkBaselines(test eval.Test) (err error) {
	for _, name := range e.Baselines {
		err = cmp.Or(err, limits.OneOf("--baselines", name, append(test.BaselineNames(), "none")...))
	}
	return err
}
