package experiment

import (
	"os"
	"path/filepath"

	"metatrain/experiment/internal/report"
	"metatrain/experiment/internal/study"
	"metatrain/internal/output"
)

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
