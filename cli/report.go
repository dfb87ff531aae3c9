package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"metatrain/internal/report"
	"metatrain/internal/track"
)

func newReportCommand() *cobra.Command {
	var out, svgDir string
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Write one HTML page with the curves, scores and example replies of some runs",
		Long: `Write one self-contained HTML page with the curves, scores and example replies of some runs.
Each DIR is the --out of a train, adapt or eval, or a folder with several of them inside.
Evaluations of one model at several support sizes are joined into a curve.`,
		Example: `  metatrain report checkpoints/small results
  metatrain report results/k1 results/k4 results/k10 --out sizes.html --svg figures`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			page, err := writeReport(out, dirs...)
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), out)
			if svgDir == "" {
				return nil
			}
			return writePlots(svgDir, page)
		},
	}
	cmd.Flags().StringVar(&out, "out", "report.html", "the `FILE` to write")
	cmd.Flags().StringVar(&svgDir, "svg", "", "also write each plot as an SVG file into `DIR`")
	return cmd
}

// writeReport writes the report of the runs under dirs to the file out.
func writeReport(out string, dirs ...string) (*report.Report, error) {
	runs, err := report.Load(dirs...)
	if err != nil {
		return nil, err
	}
	page := report.New(runs, true)
	return page, writePage(out, page)
}

// writeRecordReport writes the page that goes to the trackers with a run. It quotes a user's own
// dialogues, in examples or in an error, only if those may be sent.
func writeRecordReport(r *track.Record) error {
	run, err := report.FromRecord(r)
	if err != nil {
		return err
	}
	if !r.Settings.SendDialogues {
		withoutError := *r
		withoutError.Error, run.Record = "", &withoutError
	}
	examples := r.Sends("targets.jsonl") // which they are taken from
	return writePage(filepath.Join(r.Dir, track.ReportFile), report.New([]report.Run{run}, examples))
}

func writePage(path string, page *report.Report) error {
	var html bytes.Buffer
	if err := page.Write(&html); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return usagef("--out %s is a folder: name a file, such as %s", path, filepath.Join(path, "report.html"))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, html.Bytes(), 0o666)
}

func writePlots(dir string, page *report.Report) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, p := range page.Plots() {
		if err := os.WriteFile(filepath.Join(dir, p.Name), p.SVG(), 0o666); err != nil {
			return err
		}
	}
	return nil
}
