package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"metatrain/configs"
	"metatrain/episodes/corpus"
	"metatrain/internal/checkpoint"
	"metatrain/internal/mpi"
	"metatrain/model"
	"metatrain/train"
)

// trainJob is a call of the verb train.
type trainJob struct {
	config            configs.Config
	dataDir, out      string
	device            model.Device
	reading           corpus.Options
	resume, overwrite bool
	world             *mpi.World
	announce          func() // the device
}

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
	var job trainJob
	flags, reading := addConfigFlags(cmd), addReadFlags(cmd)
	cmd.Flags().StringVar(&job.out, "out", "", "the run's `folder` (default: checkpoints/ and the configuration's name)")
	cmd.Flags().BoolVar(&job.resume, "resume", false, "continue the run in --out, or start it if it has no checkpoint yet")
	cmd.Flags().BoolVar(&job.overwrite, "overwrite", false, "start afresh, replacing the run in --out")
	cmd.MarkFlagsMutuallyExclusive("resume", "overwrite")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return withRanks(cmd, &flags.device, func(world *mpi.World) (err error) {
			if job.config, err = flags.load(); err != nil {
				return err
			}
			name := strings.TrimSuffix(filepath.Base(flags.name), filepath.Ext(flags.name))
			job.out = cmp.Or(job.out, filepath.Join("checkpoints", name))
			job.dataDir, job.device, job.reading = flags.dataDir, flags.chooseDevice(job.config), *reading
			job.world, job.announce = world, flags.announce
			if err := job.run(cmd); err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), job.out)
			return nil
		})
	}
	return cmd
}

func (j trainJob) best() string { return filepath.Join(j.out, "best") }
func (j trainJob) last() string { return filepath.Join(j.out, "last") }

// chooseDevice gives maml float32, since it takes differences of gradients that bfloat16 would lose.
func (f *configFlags) chooseDevice(c configs.Config) model.Device {
	if c.Train.Learner == "maml" {
		f.device.Precision, f.device.CPUPrecision = "fp32", "fp32"
	}
	return f.device
}

func (j trainJob) run(cmd *cobra.Command) error {
	leads := j.world.Rank() == 0
	if leads {
		if err := j.checkFolder(); err != nil {
			return err
		}
	}
	data, err := loadTrainingData(cmd.Context(), j.config.Data, j.dataDir, j.reading)
	if err != nil {
		return err
	}
	if leads {
		unlock, err := checkpoint.Lock(j.out)
		if err != nil {
			return err
		}
		defer unlock()
		if err := j.checkFolder(); err != nil { // again, now that no other process can be writing
			return err
		}
	}
	s, err := j.open(cmd, data)
	if err := cmp.Or(err, cmd.Context().Err()); err != nil { // Ctrl-C so far leaves --out as it was
		return err
	}
	switch err := s.share(cmd); {
	case err != nil:
		return err
	case s.trainer.Finished():
		fmt.Fprintf(cmd.ErrOrStderr(), "the run in %s is already finished\n", j.out)
		return nil
	case leads:
		err = s.train(cmd)
		return j.explain(err, s.trainer.Done())
	}
	return s.trainer.Run(cmd.Context(), nil, follower{})
}

func (j trainJob) checkFolder() error {
	switch {
	case checkpoint.Exists(j.out):
		return fmt.Errorf("%s is a checkpoint, not a run's folder: choose another --out", j.out)
	case (checkpoint.Exists(j.best()) || checkpoint.Exists(j.last())) && !j.resume && !j.overwrite:
		return fmt.Errorf("%s already holds a run: continue it with --resume, replace it with --overwrite, or choose another --out", j.out)
	case j.resume && checkpoint.Exists(j.best()) && !checkpoint.Exists(j.last()):
		return fmt.Errorf("%s has a best/ but no last/ to resume from: replace it with --overwrite, or choose another --out", j.out)
	}
	return cmp.Or(checkpoint.Writable(j.best()), checkpoint.Writable(j.last()))
}

// explain adds what to do next to the error that ended a run.
func (j trainJob) explain(err error, step int) error {
	switch {
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("stopped after step %d and saved in %s; continue with --resume", step, j.out)
	case errors.Is(err, train.ErrDiverged):
		return fmt.Errorf("%w; what was last saved in %s is intact; try a lower train.rate", err, j.out)
	}
	return err
}
