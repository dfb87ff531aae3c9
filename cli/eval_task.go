package cli

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"metatrain/agent"
	"metatrain/episodes/corpus"
	"metatrain/eval"
	"metatrain/tasks"
	"metatrain/tasks/star"
)

// taskFlags are the flags that only benchmark tasks have.
var taskFlags = []string{"hold-out", "standard"}

func (t *testSetFlags) addTaskFlags(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringSliceVar(&t.holdOut, "hold-out", nil, "test one of STAR's tasks on these tasks or domains, by `name`, in place of --split's")
	f.StringVar(&t.standard, "standard", "", "test one of STAR's tasks on the standard split of these `kinds`: "+strings.Join(star.Kinds, ", "))
	cmd.MarkFlagsMutuallyExclusive("hold-out", "standard", "split")
}

// task returns the benchmark task that --suite names, or nil.
func (t *testSetFlags) task() *tasks.Task {
	for _, task := range eval.Tasks() {
		if task.Name == t.suite.Corpus && t.spec == "" && t.dialogues == "" {
			return &task
		}
	}
	return nil
}

// checkTask refuses what a benchmark task has no use for, and gives it its support size.
func (t *testSetFlags) checkTask(cmd *cobra.Command, task tasks.Task) error {
	for _, flag := range append([]string{"cross", "mixed", "episodes", "targets", "support-split", "speaker", "predictions", "bits-only"}, taskFlags...) {
		if cmd.Flags().Changed(flag) && !slices.Contains(task.Flags, flag) {
			return usagef("--%s does not go with --suite %s", flag, task.Name)
		}
	}
	if len(t.sizes) > 1 {
		return usagef("--suite %s takes one --support-size: call it once for each", task.Name)
	}
	if t.suite.Support = task.Support; len(t.sizes) == 1 {
		t.suite.Support = t.sizes[0]
	}
	if cmd.Flags().Changed("standard") {
		return oneOf("standard", t.standard, star.Kinds...)
	}
	return nil
}

// loadModel gives a task's settings to the model, before those of --set.
func (c *evalCall) loadModel() (*agent.Agent, error) {
	task := c.test.task()
	if task == nil {
		return c.agent.load()
	}
	return c.agent.loadWith(func(s *agent.Settings) {
		if s.Speaker = tasks.Target; task.Tune != nil {
			task.Tune(s, c.test.suite.Support)
		}
	})
}

// loadWith is load with other defaults than the model's own.
func (f *agentFlags) loadWith(defaults func(*agent.Settings)) (*agent.Agent, error) {
	bare := *f
	bare.assignments = nil
	a, err := bare.load()
	if err != nil {
		return nil, err
	}
	s := a.Settings()
	defaults(&s)
	if err := f.apply(&s); err != nil {
		return nil, err
	}
	return a.With(s)
}

func (c *evalCall) loadTestSet(cmd *cobra.Command, s subject) (testSet, error) {
	t, task := c.test, c.test.task()
	if task == nil {
		return t.load(cmd.Context(), s.speaker)
	}
	path, err := corpus.Find(t.data, task.Corpus)
	if err != nil {
		return testSet{}, err
	}
	all, err := corpus.LoadFrom(path, task.Corpus)
	if err != nil {
		return testSet{}, err
	}
	exam, err := task.Draw(tasks.Request{
		Path: path, Dialogues: all, Split: t.suite.Split, Support: t.suite.Support, Limit: c.limit,
		SupportPart: t.suite.SupportPart, Episodes: t.suite.Episodes, HoldOut: t.holdOut, Standard: t.standard,
	})
	if err != nil {
		return testSet{}, err
	}
	return testSet{name: exam.Name, files: []string{path}, task: task, exam: &exam}, c.chooseBaselines(cmd, &exam)
}

// chooseBaselines keeps all of an exam's baselines, or those that --baselines names.
func (c *evalCall) chooseBaselines(cmd *cobra.Command, exam *tasks.Exam) (err error) {
	var known []string
	for _, b := range exam.Baselines {
		known = append(known, b.Name)
	}
	if !cmd.Flags().Changed("baselines") {
		c.baselines = known
	}
	for _, name := range c.baselines {
		err = cmp.Or(err, oneOf("baselines", name, append(known, "none")...))
	}
	exam.Baselines = slices.DeleteFunc(exam.Baselines, func(b tasks.Baseline) bool { return !slices.Contains(c.baselines, b.Name) })
	return err
}

// runMean joins the results of folds, and runs no model.
func (c *evalCall) runMean(cmd *cobra.Command) (err error) {
	var folds []eval.Result
	for _, dir := range c.folds {
		fold, err := eval.Read(dir)
		if err != nil {
			return err
		}
		folds = append(folds, fold)
	}
	mean, err := eval.MeanOfFolds(folds)
	if err != nil || c.world.Rank() != 0 {
		return err
	}
	run, err := startRun(cmd, runSpec{
		kind: "eval", dir: c.out, tracking: c.tracking, config: map[string]any{"test_set": mean.Metrics.TestSet.Name, "folds": c.folds},
	})
	if err != nil {
		return err
	}
	defer func() { run.Finish(err) }()
	c.agent.announce()
	if err = recordResult(run, mean, false); err == nil {
		err = c.removeJournals()
	}
	return cmp.Or(err, c.show(cmd, mean.Metrics))
}

// checkMean refuses every flag that is about running a model.
func (c *evalCall) checkMean(cmd *cobra.Command) error {
	given := slices.DeleteFunc([]string{"folds", "out", "overwrite", "json", "track"}, func(flag string) bool { return !cmd.Flags().Changed(flag) })
	if cmd.Flags().NFlag() > len(given) {
		return usagef("--folds joins finished results, and goes only with --out, --overwrite, --json and --track")
	}
	out, _ := os.Stat(c.out)
	for _, dir := range c.folds {
		if fold, _ := os.Stat(dir); os.SameFile(out, fold) {
			return usagef("--out would replace the fold in %s: name another folder", dir)
		}
	}
	return c.checkOut()
}
