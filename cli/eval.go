package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/eval"
	"metatrain/internal/checkpoint"
	"metatrain/internal/track"
)

// evalCall is one call of the verb eval.
type evalCall struct {
	agent            *agentFlags
	test             *testSetFlags
	predictions, out string
	baselines        []string
	limit            int
	json, overwrite  bool
	tracking         track.Settings
}

func newEvalCommand() *cobra.Command {
	c := &evalCall{}
	cmd := &cobra.Command{
		Use:   "eval --model DIR [--suite NAME | --spec FILE | --dialogues PATH]",
		Short: "Score a model's replies in new domains, before and after adapting",
		Long: `Score a model's replies in new domains. For each support set the model is reset, adapted, and asked
for turns of other dialogues. The scores come with 95% intervals, beside those of the unadapted model
and of plain TF-IDF retrieval.`,
		Example: `  metatrain eval --model checkpoints/small --suite star --out results
  metatrain eval --model checkpoints/small --split validation --limit 400 --baselines none --json
  metatrain eval --model checkpoints/small --dialogues tickets.csv --speaker system
  metatrain eval --predictions their-submission --spec test_spec_multiwoz2.0.jsonl`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd) },
	}
	c.agent, c.test = addAgentFlags(cmd), addTestSetFlags(cmd)
	f := cmd.Flags()
	f.StringVar(&c.predictions, "predictions", "", "score the DSTC8 submission in this `folder` instead of a model")
	f.StringSliceVar(&c.baselines, "baselines", []string{eval.Unadapted, eval.TFIDF}, "the `systems` to compare with, or none")
	f.IntVar(&c.limit, "limit", 0, "ask for only this `number` of targets, from every domain")
	f.StringVar(&c.out, "out", "", "write the scores and the replies to this `folder`")
	f.BoolVar(&c.overwrite, "overwrite", false, "replace a result that --out already holds")
	f.BoolVar(&c.json, "json", false, "print metrics.json instead of a table")
	addTrackFlag(cmd, &c.tracking)
	return cmd
}

func (c *evalCall) check(cmd *cobra.Command) error {
	modelOnly := []string{"model", "set", "seed"}
	if i := slices.IndexFunc(modelOnly, cmd.Flags().Changed); i >= 0 && c.predictions != "" {
		return usagef("--%s does not go with --predictions, which runs no model", modelOnly[i])
	}
	for _, name := range c.baselines {
		if err := oneOf("baselines", name, eval.Unadapted, eval.TFIDF, "none"); err != nil {
			return err
		}
	}
	if c.limit < 0 {
		return usagef("--limit is %d; it must be 1 or more, or 0 for no limit", c.limit)
	}
	if err := c.test.check(cmd); err != nil {
		return err
	}
	return c.checkOut()
}

// checkOut comes before the work, which may take an hour.
func (c *evalCall) checkOut() error {
	if c.out == "" {
		return nil
	}
	out, _ := os.Stat(c.out) // SameFile is false for what is not there
	if submission, _ := os.Stat(c.predictions); os.SameFile(out, submission) {
		return usagef("--out would replace the submission in %s: name another folder", c.out)
	}
	if r, err := track.Open(c.out); err == nil && r.Kind != "eval" || checkpoint.Exists(c.out) {
		return fmt.Errorf("%s holds a model or its run: give --out a folder of its own", c.out)
	}
	if eval.Exists(c.out) && !c.overwrite {
		return fmt.Errorf("%s already holds a result: choose another --out, or pass --overwrite", c.out)
	}
	return nil
}

func (c *evalCall) run(cmd *cobra.Command) (err error) {
	if err := c.check(cmd); err != nil {
		return err
	}
	s, err := c.loadSubject()
	if err != nil {
		return err
	}
	set, err := c.test.load(cmd.Context(), s.speaker)
	if err != nil {
		return err
	}
	run, err := startRun(cmd, runSpec{
		kind: "eval", dir: c.out, tracking: c.tracking, seed: s.seed, model: c.agent.model,
		data:   slices.Concat(set.files, s.files),
		config: map[string]any{"test_set": set.name, "limit": c.limit, "baselines": c.baselines, "model": s.settings},
	})
	if err != nil {
		return err
	}
	defer func() { run.Finish(err) }()

	result, err := c.evaluate(cmd, s, set, run.notify)
	if err != nil {
		return err
	}
	// The scores are shown even if they cannot be saved, and saved even if they cannot be shown.
	show := result.Metrics.WriteTable
	if c.json {
		show = result.Metrics.WriteJSON
	}
	saveErr := recordResult(run, result, s.private || c.test.dialogues != "")
	return cmp.Or(saveErr, show(cmd.OutOrStdout()))
}

// subject is what is evaluated: a model, or else a submission.
type subject struct {
	model       *agent.Agent
	predictions []eval.Prediction

	speaker  episodes.Speaker
	seed     uint64
	settings any
	files    []string
	private  bool // whether its replies may quote a user's own dialogues
}

func (c *evalCall) loadSubject() (subject, error) {
	if c.predictions == "" {
		model, err := c.agent.load()
		if err != nil {
			return subject{}, err
		}
		settings := model.Settings()
		return subject{model: model, speaker: settings.Speaker, seed: settings.Seed, settings: settings, private: len(model.Support()) > 0}, nil
	}
	only := speakerSetting{episodes.User}
	if err := c.agent.apply(&only); err != nil {
		return subject{}, err
	}
	predictions, err := eval.ReadPredictions(c.predictions)
	return subject{predictions: predictions, speaker: only.Speaker, files: []string{c.predictions}}, err
}

// speakerSetting is the one setting that a submission has: it decides a suite's targets.
type speakerSetting struct {
	Speaker episodes.Speaker `yaml:"speaker"`
}

func (s speakerSetting) Validate() error {
	return oneOf("speaker", s.Speaker, episodes.User, episodes.System, episodes.Both)
}

func (c *evalCall) evaluate(cmd *cobra.Command, s subject, set testSet, notify func(string)) (eval.Result, error) {
	var bar *progress
	o := eval.Options{
		Name: set.name, Model: filepath.Clean(cmp.Or(c.predictions, c.agent.model)), Limit: c.limit,
		SkipUnadapted: !slices.Contains(c.baselines, eval.Unadapted),
		SkipTFIDF:     !slices.Contains(c.baselines, eval.TFIDF),
		Warn:          func(message string) { notify("warning: " + message) },
		Progress: func(done, total int) {
			if bar == nil {
				bar = newProgress(cmd.ErrOrStderr(), "target", total)
			}
			bar.update(done, "")
		},
	}
	if s.model == nil {
		return eval.ScorePredictions(cmd.Context(), s.predictions, set.dialogues, set.targets, o)
	}
	result, err := eval.Run(cmd.Context(), s.model, set.dialogues, set.targets, o)
	if bar != nil {
		bar.clear()
	}
	return result, err
}

// recordResult saves a result in its run's folder and gives its scores to the trackers.
func recordResult(run *trackedRun, result eval.Result, private bool) error {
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
	run.Log(0, values)
	if err := result.Write(run.dir); err != nil {
		return err
	}
	var holds []track.Content
	if private {
		holds = append(holds, track.Dialogues)
	}
	run.Artifact("metrics.json", filepath.Join(run.dir, "metrics.json"))
	run.Artifact("targets.jsonl", filepath.Join(run.dir, "targets.jsonl"), holds...)
	return nil
}
