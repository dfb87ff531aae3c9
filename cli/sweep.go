package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"metatrain/experiment"
	"metatrain/internal/mpi"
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
byte on validation. The tables go to standard output, and report.html in --out adds curves and replies.`,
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
	c.out = cmp.Or(c.out, defaultOut(path))
	sweep, err := experiment.LoadSweep(path, c.out)
	runner := newRunner(c.cmd, c.data, c.device)
	switch {
	case err != nil:
		return err
	case c.list:
		return c.listCells(sweep)
	case c.table:
		return c.compare(sweep)
	case !c.cmd.Flags().Changed("cell"):
		if err = runner.Sweep(c.cmd.Context(), sweep); err != nil && !errors.Is(err, experiment.ErrCellsFailed) {
			return err
		}
		return cmp.Or(err, c.compare(sweep))
	}
	if err := runner.SweepCell(c.cmd.Context(), sweep, c.cell); err != nil {
		return err
	}
	cells, _ := sweep.Cells() // another cell's state is no failure of this one
	_, err = fmt.Fprintln(c.cmd.OutOrStdout(), text.OneLine(cells[c.cell].Dir))
	return err
}

func (c *sweepCall) listCells(sweep experiment.Sweep) error {
	w := tabwriter.NewWriter(c.cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "cell\tstate\tseed\tsystem")
	cells, refusal := sweep.Cells()
	for index, cell := range cells {
		fmt.Fprintf(w, "%d\t%s\t%d\t%s\n", index, cell.State, cell.Seed, text.OneLine(cell.System))
	}
	return cmp.Or(w.Flush(), refusal)
}

func (c *sweepCall) compare(sweep experiment.Sweep) error {
	comparisons, missing, total, err := sweep.Compare(c.tables.metrics...)
	if err != nil {
		return err
	}
	if missing > 0 {
		notifier(c.cmd)(fmt.Sprintf("warning: the tables lack %d of the %d results; --list shows the unfinished cells", missing, total))
	}
	// The tables matter more, and a folder that is read-only still gives those.
	if err := sweep.WriteReport(filepath.Join(c.out, "report.html"), comparisons); err != nil {
		notifier(c.cmd)("warning: the sweep has no report: " + err.Error())
	}
	return comparisons.Write(c.cmd.OutOrStdout(), c.tables.format)
}
