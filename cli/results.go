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

func newCompareCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "compare DIR...",
		Short: "Set finished evaluations side by side, with paired differences",
		Long: `Set finished evaluations of one test set side by side. Each DIR is the --out of an eval, or a folder
with several inside. The difference of each system and baseline from the first system comes with a
paired 95% interval, from resampling episodes. Evaluations at several support sizes give tables with a
column for each size, and say how many dialogues the first system needs to match each of the others.

Evaluations that differ only in the seed of their training or of eval are one system, shown with their
mean and spread. Write NAME=DIR to name a system, and to put several folders in it yourself.`,
		Example: `  metatrain compare results/joint results/memory
  metatrain compare results/joint-* results/memory-* --metrics bits_per_byte,bleu4 --format latex
  metatrain compare joint=curves/joint-{1,2,3} anil=curves/anil-{1,2,3} --format latex
  metatrain compare before=results/old after=results/new --format csv > scores.csv`,
		Args: cobra.MinimumNArgs(1),
	})
	tables := c.tableFlags()
	return c.does(func(dirs []string) error {
		comparisons, err := experiment.Compare(dirs, tables.metrics...)
		if err != nil {
			return err
		}
		return comparisons.Write(c.OutOrStdout(), tables.format)
	})
}

// tableFlags say how to print a comparison.
type tableFlags struct {
	format  string
	metrics []string
}

func (c *call) tableFlags() *tableFlags {
	t, f := new(tableFlags), c.Flags()
	f.StringVar(&t.format, "format", "markdown", "the `format` of the tables: markdown, csv, latex or json")
	f.StringSliceVar(&t.metrics, "metrics", nil, "show only the metrics of these `names`, such as bits_per_byte,bleu4")
	asJSON := f.Bool("json", false, "the same as --format json")
	c.MarkFlagsMutuallyExclusive("format", "json")
	c.PreRunE = func(*cobra.Command, []string) error {
		if *asJSON {
			t.format = "json"
		}
		return cmp.Or(experiment.CheckMetrics(t.metrics), oneOf("format", t.format, "markdown", "csv", "latex", "json"))
	}
	return t
}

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

func newReportCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "report DIR...",
		Short: "Write one HTML page with the curves, scores and example replies of some runs",
		Long: `Write one self-contained HTML page with the curves, scores and example replies of some runs.
Each DIR is the --out of a train, adapt or eval, or a folder with several of them inside.
Evaluations are grouped as by compare, and NAME=DIR names a system. Several support sizes give a plot.`,
		Example: `  metatrain report checkpoints/small results
  metatrain report joint=curves/joint anil=curves/anil --out sizes.html --svg figures`,
		Args: cobra.MinimumNArgs(1),
	})
	var report experiment.Report
	c.Flags().StringVar(&report.Out, "out", "report.html", "the `FILE` to write")
	c.Flags().StringVar(&report.SVG, "svg", "", "also write each plot as an SVG file into `DIR`")
	return c.does(func(dirs []string) error {
		report.Runs = dirs
		return c.showPath(report.Out, report.Write())
	})
}

func newSyncCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "sync DIR...",
		Short: "Send what MLflow or Weights & Biases has missed of the runs in some folders",
		Long: `Send what MLflow or Weights & Biases has missed of the runs in some folders: after an outage,
or from a node without a network. Folders are searched for runs. Nothing is doubled, so it is
safe to repeat, and to use on a run that is still going.`,
		Example: `  MLFLOW_TRACKING_URI=http://localhost:5000 metatrain sync checkpoints results
  metatrain sync checkpoints/small --track send_checkpoint=true`,
		Args: cobra.MinimumNArgs(1),
	})
	overrides := c.Flags().StringArray("track", nil, "override a run's tracking `key=value`, such as send_checkpoint=true (repeatable)")
	return c.does(func(dirs []string) error {
		return c.Sync(c.Context(), dirs, func(line string) { fmt.Fprintln(c.OutOrStdout(), text.OneLine(line)) }, *overrides...)
	})
}
