package cli

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"metatrain/experiment"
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
