package cli

import (
	"github.com/spf13/cobra"

	"metatrain/experiment"
)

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
