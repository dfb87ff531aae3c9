package cli

import (
	"cmp"
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"metatrain/experiment"
	"metatrain/internal/mpi"
	"metatrain/internal/text"
)

func newSweepCommand() *cobra.Command {
	c := newCall(&cobra.Command{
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
	}, dataFlag, deviceFlags)
	f, tables := c.Flags(), c.tableFlags()
	out := f.String("out", "", "the `folder` of the cells (default: checkpoints/ and the file's name)")
	cell := f.Int("cell", 0, "run only the cell of this `index`, counted from 0, as in a job array")
	list := f.Bool("list", false, "list the cells with their indices and states, and run nothing")
	table := f.Bool("table", false, "compare what is finished, and run nothing")
	c.MarkFlagsMutuallyExclusive("cell", "list", "table")
	return c.does(func(args []string) error {
		if mpi.Launched() > 1 {
			return usagef("a sweep does not run on several ranks: give each job one cell with --cell")
		}
		sweep, err := experiment.LoadSweep(args[0], cmp.Or(*out, defaultOut(args[0])))
		switch {
		case err != nil:
			return err
		case *list:
			return c.listCells(sweep)
		case f.Changed("cell") && (*cell < 0 || *cell >= len(sweep.Cells)):
			return usagef("--cell is %d, and the sweep has the cells 0 to %d", *cell, len(sweep.Cells)-1)
		case f.Changed("cell"):
			return c.showPath(sweep.Cells[*cell].Dir, c.RunCell(c.Context(), sweep.Cells[*cell]))
		case !*table:
			if err = c.Sweep(c.Context(), sweep); err != nil && !errors.Is(err, experiment.ErrCellsFailed) {
				return err
			}
		}
		comparisons, incomparable := c.CompareCells(sweep, tables.metrics...)
		if incomparable != nil {
			return cmp.Or(err, incomparable)
		}
		return cmp.Or(err, comparisons.Write(c.OutOrStdout(), tables.format))
	})
}

func (c *call) listCells(sweep experiment.Sweep) (refusal error) {
	w := tabwriter.NewWriter(c.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "cell\tstate\tseed\tsystem")
	for index, cell := range sweep.Cells {
		state, err := cell.State()
		fmt.Fprintf(w, "%d\t%s\t%d\t%s\n", index, state, cell.Seed, text.OneLine(cell.System))
		refusal = cmp.Or(refusal, err)
	}
	return cmp.Or(w.Flush(), refusal)
}
