package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"metatrain/experiment"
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
