package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"metatrain/experiment"
	"metatrain/internal/mpi"
)

func newTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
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
		Args: cobra.NoArgs,
	}
	var job experiment.Training
	flags, reading := addConfigFlags(cmd), addReadFlags(cmd)
	cmd.Flags().StringVar(&job.Out, "out", "", "the run's `folder` (default: checkpoints/ and the configuration's name)")
	cmd.Flags().BoolVar(&job.Resume, "resume", false, "continue the run in --out, or start it if it has no checkpoint yet")
	cmd.Flags().BoolVar(&job.Overwrite, "overwrite", false, "start afresh, and replace the run in --out once the new one has a model")
	cmd.MarkFlagsMutuallyExclusive("resume", "overwrite")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return withRanks(cmd, &flags.device, func(world *mpi.World) (err error) {
			if job.Config, err = flags.load(); err != nil {
				return err
			}
			job.Out, job.Reading = cmp.Or(job.Out, defaultOut(flags.name)), *reading
			runner := flags.runner(cmd, flags.dataDir)
			runner.Ranks = world
			if err := runner.Train(cmd.Context(), job); err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), job.Out)
			return nil
		})
	}
	return cmd
}

// defaultOut names a folder after a configuration's or a sweep's file.
func defaultOut(path string) string {
	return filepath.Join("checkpoints", strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
}
