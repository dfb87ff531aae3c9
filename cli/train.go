package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v4"

	"metatrain/configs"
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
