package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"metatrain/cli/internal/progress"
	"metatrain/experiment"
	"metatrain/internal/kernel"
	"metatrain/internal/text"
	"metatrain/model"
)

// addDeviceFlags returns a function to call once a model is on the device, which says what
// --device auto chose. So a call that fails before then still prints only its one line.
func addDeviceFlags(cmd *cobra.Command, d *model.Device) (announce func()) {
	cmd.Flags().StringVar(&d.Kind, "device", "auto", "where to compute: auto, cpu or cuda")
	cmd.Flags().IntVar(&d.Threads, "threads", 0, "CPU threads (default: all that the process may use)")
	cmd.Flags().StringVar(&d.Precision, "precision", "bf16", "of a GPU's matrix products: bf16 or fp32")
	cmd.Flags().StringVar(&d.CPUPrecision, "cpu-precision", "", "of a CPU's matrix products: fp32, bf16 or int8 (default: the model's own)")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if err := d.Validate(); err != nil {
			return usageError{err}
		}
		run := cmd.RunE
		cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
			defer kernel.Recover(&err)
			return run(cmd, args)
		}
		return nil
	}
	return func() {
		piped := cmd.Name() == "respond" && !progress.IsTerminal(cmd.InOrStdin())
		if d.Kind != "auto" || piped {
			return
		}
		if choice, err := d.Describe(); err == nil { // else the model would not be there
			fmt.Fprintln(cmd.ErrOrStderr(), "computing on", text.OneLine(choice))
		}
	}
}

// deviceFlags are a verb's device, and what addDeviceFlags returned for it.
type deviceFlags struct {
	device   model.Device
	announce func()
}

// runner returns one that announces the device as its run chose it.
func (f *deviceFlags) runner(cmd *cobra.Command, data string) experiment.Runner {
	r := newRunner(cmd, data, f.device)
	r.Started = func(chosen model.Device) {
		f.device = chosen
		f.announce()
	}
	return r
}
