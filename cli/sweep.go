package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"metatrain/internal/mpi"
	"metatrain/internal/study"
	"metatrain/internal/text"
	"metatrain/model"
)

// sweepCall is one call of the verb sweep.
type sweepCall struct {
	cmd         *cobra.Command
	data, out   string
	device      model.Device
	cell        int
	list, table bool
	tables      *tableFlags
}

func newSweepCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep FILE",
		Short: "Train and evaluate a grid of settings and seeds, and compare them",
		Long: `Train and evaluate a grid of settings and seeds, and compare them. A cell is one combination of
settings with one seed. What is finished is skipped, and what was interrupted resumes. The file is YAML:

  config: small
  set: {train.tokens: 2000000}
  seeds: [1, 2, 3]
  grid: {train.learner: [joint, memory]}
  variants:
    - {name: reptile, set: {train.learner: reptile}, seeds: [1]}
  tune: {adapt.rate: [1e-4, 3e-4, 1e-3]}
  validation: {suite: metalwoz, split: validation, limit: 400}
  tests:
    pure: {suite: metalwoz}
    cross: {suite: metalwoz, cross: true}

A test's keys are the flags of eval. Each cell takes the settings under tune that give the fewest bits a
byte on validation.`,
		Example: `  metatrain sweep study.yaml --data data
  metatrain sweep study.yaml --list
  metatrain sweep study.yaml --cell $SLURM_ARRAY_TASK_ID
  metatrain sweep study.yaml --table --metrics bits_per_byte,bleu4 --format latex`,
		Args: cobra.ExactArgs(1),
	}
	c, f := &sweepCall{cmd: cmd, tables: addTableFlags(cmd)}, cmd.Flags()
	f.StringVar(&c.data, "data", "data", "the `folder` of the corpora")
	f.StringVar(&c.out, "out", "", "the `folder` of the cells (default: checkpoints/ and the file's name)")
	f.IntVar(&c.cell, "cell", 0, "run only the cell of this `index`, counted from 0, as in a job array")
	f.BoolVar(&c.list, "list", false, "list the cells with their indices and states, and run nothing")
	f.BoolVar(&c.table, "table", false, "compare what is finished, and run nothing")
	addDeviceFlags(cmd, &c.device)
	cmd.MarkFlagsMutuallyExclusive("cell", "list", "table")
	cmd.RunE = func(_ *cobra.Command, args []string) error { return c.run(args[0]) }
	return cmd
}

func (c *sweepCall) run(path string) error {
	if mpi.Launched() > 1 {
		return usagef("a sweep does not run on several ranks: give each job one cell with --cell")
	}
	if err := c.tables.check(); err != nil {
		return err
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	sweep, err := study.LoadSweep(path, cmp.Or(c.out, filepath.Join("checkpoints", name)), vetEvalFlags)
	switch {
	case err != nil:
		return err
	case c.list:
		return c.listCells(sweep.Cells)
	case c.table:
		return c.compare(sweep)
	case !c.cmd.Flags().Changed("cell"):
		return c.runAll(sweep)
	case c.cell < 0 || c.cell >= len(sweep.Cells):
		return usagef("--cell is %d, and %s has the cells 0 to %d", c.cell, path, len(sweep.Cells)-1)
	}
	if err := c.runCell(sweep.Cells[c.cell]); err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.cmd.OutOrStdout(), text.OneLine(sweep.Cells[c.cell].Dir))
	return err
}

// vetEvalFlags returns the error that eval would give for its flags, or for a file that they name.
func vetEvalFlags(flags []string) error {
	call := new(evalCall)
	cmd := call.command()
	if err := cmd.ParseFlags(flags); err != nil {
		return err
	}
	if err := cmp.Or(cmd.ValidateFlagGroups(), call.check(cmd)); err != nil {
		return errors.New(err.Error()) // a fault of the file, not of the call
	}
	for _, name := range []string{"spec", "dialogues"} {
		if flag := cmd.Flags().Lookup(name); flag.Changed {
			if _, err := os.Stat(flag.Value.String()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *sweepCall) listCells(cells []study.Cell) error {
	w := tabwriter.NewWriter(c.cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "cell\tstate\tseed\tsystem")
	var failure error
	for _, cell := range cells {
		state, err := cell.State()
		failure = cmp.Or(failure, err)
		fmt.Fprintf(w, "%d\t%s\t%d\t%s\n", cell.Index, cmp.Or(state, "refused"), cell.Seed, text.OneLine(cell.System))
	}
	return cmp.Or(w.Flush(), failure)
}

// runAll goes on after a cell that fails, since the others may take all night.
func (c *sweepCall) runAll(sweep study.Sweep) error {
	for _, cell := range sweep.Cells {
		if _, err := cell.State(); errors.Is(err, study.ErrChanged) {
			return err
		}
	}
	var failures []error
	for _, cell := range sweep.Cells {
		err := c.runCell(cell)
		if c.cmd.Context().Err() != nil {
			c.say("repeat the call to resume the sweep")
			return c.cmd.Context().Err()
		}
		if err != nil {
			c.say(err.Error())
		}
		if err != nil && !errors.Is(err, study.ErrBusy) {
			failures = append(failures, err)
		}
	}
	err := c.compare(sweep)
	if len(failures) > 0 {
		return fmt.Errorf("%d of the %d cells failed, first %w", len(failures), len(sweep.Cells), failures[0])
	}
	return err
}

func (c *sweepCall) runCell(cell study.Cell) error {
	return cell.Run(func(title, name string, args []string) error {
		c.say(fmt.Sprintf("%v: %s", cell, title))
		verb := newEvalCommand()
		if name == "train" {
			verb = newTrainCommand()
		}
		return runWithin(c.cmd, c.device, verb, io.Discard, append([]string{"--data=" + c.data}, args...)...)
	})
}

// runWithin runs a verb as a part of the verb outer, on the same device and with its results going to out.
func runWithin(outer *cobra.Command, device model.Device, verb *cobra.Command, out io.Writer, args ...string) error {
	verb.SetArgs(append(args, "--device", cmp.Or(device.Kind, "auto"), "--precision", cmp.Or(device.Precision, "bf16"),
		"--cpu-precision", device.CPUPrecision, "--threads", strconv.Itoa(device.Threads)))
	verb.SetOut(out)
	verb.SetErr(outer.ErrOrStderr())
	verb.SilenceErrors, verb.SilenceUsage = true, true
	return verb.ExecuteContext(outer.Context())
}

func (c *sweepCall) compare(sweep study.Sweep) error {
	comparisons, missing, err := sweep.Compare(c.tables.metrics)
	switch {
	case err != nil:
		return err
	case len(comparisons) == 0:
		return errors.New("no cell has finished a test yet, so there is nothing to compare")
	case missing > 0:
		c.say(fmt.Sprintf("warning: the tables lack %d of the %d results; --list shows the unfinished cells", missing, len(sweep.Cells)*len(sweep.Tests)))
	}
	return comparisons.Write(c.cmd.OutOrStdout(), c.tables.format)
}

func (c *sweepCall) say(message string) { fmt.Fprintln(c.cmd.ErrOrStderr(), text.OneLine(message)) }
