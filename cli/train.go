package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v4"

	"metatrain/configs"
	"metatrain/eval"
	"metatrain/experiment"
	"metatrain/internal/text"
)

func newTrainCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "train --config PRESET|FILE",
		Short: "Meta-train a model on episodes from many domains",
		Long: `Meta-train a model on episodes from many domains, validating on unseen ones.

The run's folder gets best/, the model that --model opens; last/, which --resume continues to
the very same weights as an unbroken run; and record/, its metrics. Ctrl-C saves and exits.

Under mpirun or srun, the ranks share each step's episodes.`,
		Example: `  metatrain train --config tiny
  metatrain train --config small --data data --out checkpoints/small
  metatrain train --config small --set data.dialogues=mine.csv --set train.passes=2 --out checkpoints/longer
  mpirun -n 4 metatrain train --config small --set train.episodes=8`,
	}, configFlags, dataFlag, fileFlags)
	var job experiment.Training
	c.Flags().StringVar(&job.Out, "out", "", "the run's `folder` (default: checkpoints/ and the configuration's name)")
	c.Flags().BoolVar(&job.Resume, "resume", false, "continue the run in --out, or start it if it has no checkpoint yet")
	c.Flags().BoolVar(&job.Overwrite, "overwrite", false, "start afresh, and replace the run in --out once the new one has a model")
	c.MarkFlagsMutuallyExclusive("resume", "overwrite")
	train := func() (err error) {
		if job.Config, err = c.loadConfig(); err != nil {
			return err
		}
		job.Out, job.Reading = cmp.Or(job.Out, defaultOut(c.config)), c.reading
		return c.showPath(job.Out, c.Train(c.Context(), job))
	}
	return c.does(func([]string) error { return c.onRanks(train) })
}

// defaultOut names a folder after a configuration's or a sweep's file.
func defaultOut(path string) string {
	return filepath.Join("checkpoints", strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
}

func newBenchCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "bench --config PRESET|FILE",
		Short: "Time training steps",
		Long: `Time whole training steps on a run's first batches: sampling, tokenising, both passes and the optimiser.
One step comes first and is not timed. Tokens include distractors; there is no padding. Nothing is saved.`,
		Example: `  metatrain bench --config small --data data --json`,
	}, configFlags, dataFlag, fileFlags)
	steps := c.Flags().Int("steps", 20, "the `number` of steps to time")
	asJSON := c.Flags().Bool("json", false, "print the result as JSON")
	return c.does(func([]string) error {
		config, err := c.loadConfig()
		if err != nil {
			return err
		}
		r, err := c.Bench(c.Context(), experiment.Training{Config: config, Reading: c.reading}, *steps)
		if err != nil {
			return err
		} else if *asJSON {
			return text.WriteJSON(c.OutOrStdout(), r)
		}
		return c.show("%.0f tokens/s, %.3f s a step: %d steps of %.2fM parameters on %s", r.TokensPerSecond, r.SecondsPerStep, r.Steps, float64(r.Parameters)/1e6, r.Device)
	})
}

func newConfigCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "config [PRESET|FILE]",
		Short: "Print a whole configuration, to read or to edit",
		Long: fmt.Sprintf(`Print every setting of a preset %v or a file, as YAML that --config reads.
With no arguments, print the defaults with a comment on each key.`, configs.Presets()),
		Example: `  metatrain config > mine.yaml
  metatrain config tiny --set model.layers=3`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: configs.Presets(),
	}, settingFlags)
	return c.does(func(args []string) error {
		c.config = cmp.Or(cmp.Or(args...), configs.Default)
		config, err := c.loadConfig()
		if err != nil {
			return err
		} else if c.config == configs.Default && len(c.assignments) == 0 {
			source, err := configs.Source(c.config)
			return cmp.Or(err, c.show("%s", bytes.TrimSpace(source)))
		}
		encoder := yaml.NewEncoder(c.OutOrStdout())
		encoder.SetIndent(2)
		return encoder.Encode(config)
	})
}

func newDemoCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "demo",
		Short: "See the whole pipeline work, on a built-in generated corpus",
		Long: `Meta-train a tiny bot on a built-in corpus, adapt it to a domain that it never saw, and show its
scores and replies before and after. It needs no network and no data. The corpus is generated from
templates, so its scores say nothing about real dialogues.`,
		Example: `  metatrain demo
  metatrain demo --out my-demo`,
	}, settingFlags, deviceFlags)
	out := c.Flags().String("out", "", "the `folder` for the model, the results and the report (default: a new one in the user's cache)")
	return c.does(func([]string) error {
		c.config = "demo"
		config, err := c.loadConfig()
		if err == nil && *out == "" {
			*out, err = experiment.ScratchDir("demo")
		}
		if err != nil {
			return err
		}
		return c.runDemo(config, *out)
	})
}

func (c *call) runDemo(config configs.Config, dir string) error {
	w := c.OutOrStdout()
	run, results, page := filepath.Join(dir, "model"), filepath.Join(dir, "results"), filepath.Join(dir, "report.html")
	if _, err := os.Stat(run); err == nil {
		return fmt.Errorf("%s already holds a demo: choose another --out", dir)
	}
	fmt.Fprintln(w, "1. Meta-training a tiny bot on a generated corpus (templates, not real conversations).")
	if err := c.Train(c.Context(), experiment.Training{Config: config, Out: run}); err != nil {
		return err
	}
	fmt.Fprint(w, "\n2. Adapting it to ten dialogues of plant_care, a domain that it never trained on.\n\n")
	scored, err := c.Evaluate(c.Context(), experiment.Evaluation{Model: run, TestSet: experiment.TestSet{Suite: "demo", Limit: 100}, Out: results})
	if err != nil {
		return err
	}
	if err := scored[0].Metrics.WriteTable(w); err != nil {
		return err
	}
	fmt.Fprintln(w, "\n3. Some replies. Before adapting it does not know this domain's words, and TF-IDF can only repeat a support reply.")
	showReplies(w, scored[0].Records)
	if err := (experiment.Report{Runs: []string{run, results}, Out: page}).Write(); err != nil {
		return err
	}
	return c.show("\nThe report:  %s\nThe model:   %s", page, run)
}

// showReplies prints evenly spaced targets, whatever their quality.
func showReplies(w io.Writer, records []eval.Record) {
	const shown = 4
	for i := range min(shown, len(records)) {
		r := records[i*len(records)/shown]
		fmt.Fprintln(w)
		for _, turn := range r.Context[max(0, len(r.Context)-2):] {
			fmt.Fprintf(w, "   %-11s %s\n", turn.Speaker+":", turn.Text)
		}
		after := r.Replies[eval.Adapted]
		fmt.Fprintf(w, "   true reply: %s\n   TF-IDF:     %s\n   before:     %s\n   after:      %s  [%s]\n",
			r.Reference, r.Replies[eval.TFIDF].Text, text.OneLine(r.Replies[eval.Unadapted].Text), text.OneLine(after.Text), after.Source)
	}
}
