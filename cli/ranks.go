package cli

import (
	"cmp"
	"io"
	"runtime"

	"github.com/spf13/cobra"

	"metatrain/internal/kernel"
	"metatrain/internal/mpi"
	"metatrain/model"
)

// withRanks runs a verb's work as one rank of the job that mpirun or srun started, or alone.
// Among several, device becomes this rank's GPU or share of the cores, only rank 0 prints, and a
// failure on any rank ends them all.
func withRanks(cmd *cobra.Command, device *model.Device, work func(*mpi.World) error) error {
	world, err := mpi.Join()
	if err != nil {
		return err
	}
	if world.Size() == 1 {
		return work(world)
	}
	if world.Rank() != 0 {
		cmd.SetOut(io.Discard)
		cmd.SetErr(io.Discard)
	}
	index, sharing, err := world.Neighbours()
	if err != nil {
		return world.Leave(err)
	}
	device.GPU, device.Threads = index, cmp.Or(device.Threads, max(1, runtime.GOMAXPROCS(0)/sharing))
	return world.Leave(func() (err error) {
		defer kernel.Recover(&err)
		return work(world)
	}())
}
