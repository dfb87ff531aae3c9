package experiment

import (
	"os"
	"path/filepath"

	"metatrain/eval"
	"metatrain/experiment/internal/report"
	"metatrain/experiment/internal/study"
	"metatrain/internal/output"
)

// The outcome of Compare and of a sweep.
type (
	// Comparisons has one Comparison for each test set. Its method Write prints them as markdown, csv, latex or json.
	Comparisons = study.Comparisons
	// Comparison is some systems on one test set. Differences are from the first.
	Comparison = study.Comparison
	// System is one evaluation, or several that differ only in seed.
	System = study.System
)

// Compare sets the finished evaluations under some folders side by side, on the metrics named or else on
// all. They are of one test set, at one support size or several. Those that differ only in seed are one
// system. NAME=DIR puts a folder in the system of that name.
func Compare(dirs []string, metrics ...string) (Comparisons, error) {
	if len(dirs) == 0 {
		return nil, invalidf("there is no evaluation to compare")
	} else if err := CheckMetrics(metrics); err != nil {
		return nil, err
	}
	return study.Compare(dirs, metrics)
}

// CheckMetrics returns an error that names a metric which there is not.
func CheckMetrics(names []string) error {
	if err := eval.CheckMetrics(names); err != nil {
		return invalidf("--metrics: %w", err)
	}
	return nil
}

// Report is one self-contained HTML page with the curves, scores and example replies of some runs.
type Report struct {
	Runs []string // each the Out of a run, or a folder with several inside; NAME=DIR names their system
	Out  string   // the file to write
	SVG  string   // if set, a folder that gets each plot as a file too
}

// Write writes the page.
func (r Report) Write() error {
	if info, err := os.Stat(r.Out); err == nil && info.IsDir() {
		return invalidf("--out %s is a folder: name a file, such as %s", r.Out, filepath.Join(r.Out, "report.html"))
	}
	runs, err := study.Load(r.Runs...)
	if err != nil {
		return err
	}
	page, err := report.New(runs, false)
	if err != nil {
		return err
	}
	if err := page.Save(r.Out); err != nil || r.SVG == "" {
		return err
	}
	for _, p := range page.Plots() {
		if err := output.WriteFile(filepath.Join(r.SVG, p.Name), p.SVG()); err != nil {
			return err
		}
	}
	return nil
}
