package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"metatrain/episodes/corpus"
	"metatrain/experiment/internal/report"
	"metatrain/experiment/internal/study"
	"metatrain/internal/output"
	"metatrain/internal/settings"
)

// Sweep is a grid of settings and seeds, as docs/studies.md describes it.
type Sweep struct {
	Cells []Cell
	dir   string
}

// LoadSweep reads a sweep file, whose cells go under the folder out. It checks every setting and
// every evaluation, since the first of those may be hours away.
func LoadSweep(path, out string) (Sweep, error) {
	s, f := Sweep{dir: out}, new(sweepFile)
	data, err := settings.ReadFile(path)
	if err := cmp.Or(err, settings.Decode(path, data, f)); err != nil {
		return Sweep{}, err
	}
	if err := s.read(f); err != nil { // which is a fault of the file, and not of a flag
		return Sweep{}, errors.New(path + ": " + strings.Replace(err.Error(), "--set: ", "", 1))
	}
	return s, nil
}

// ErrCellsFailed matches the error of a sweep that went through all its cells. The others can be compared.
var ErrCellsFailed = errors.New("cells failed")

// Sweep runs what is left of every cell that no other process is running. It goes on after a cell
// that fails, since the others may take all night.
func (r Runner) Sweep(ctx context.Context, s Sweep) error {
	r = r.complete()
	for _, cell := range s.Cells {
		if _, err := cell.State(); errors.Is(err, errChanged) {
			return err
		}
	}
	var failures []error
	for _, cell := range s.Cells {
		err := r.RunCell(ctx, cell)
		if ctx.Err() != nil {
			r.Note("repeat the call to resume the sweep")
			return ctx.Err()
		}
		if err != nil {
			r.Note(err.Error())
		}
		if err != nil && !errors.Is(err, output.ErrBusy) {
			failures = append(failures, err)
		}
	}
	if len(failures) > 0 {
		return fmt.Errorf("%d of the %d %w, first %w", len(failures), len(s.Cells), ErrCellsFailed, failures[0])
	}
	return nil
}

// RunCell runs what is left of one cell, as a job of an array does.
func (r Runner) RunCell(ctx context.Context, c Cell) error {
	if r = r.complete(); r.Ranks.Size() > 1 {
		return invalidf("a sweep does not run on several ranks: give each job one cell with --cell")
	}
	return c.run(func(s stage) error {
		if r.notef("%v: %s", c, s.title); s.flags == nil {
			return r.Train(ctx, Training{Config: c.config, Reading: corpus.Options{Warn: r.warn}, Out: s.dir, Resume: true})
		}
		e, err := s.flags.with(values{"track": append([]string{c.runName(", " + s.title)}, s.flags["track"]...)}).evaluation()
		if err != nil {
			return err
		}
		// The stage's stamp has vouched for the folder, and Overwrite still resumes from a journal that fits.
		e.Model, e.Out, e.Overwrite, e.Reading.Warn = c.modelDir(), s.dir, true, r.warn
		own := r
		own.Data = cmp.Or(cmp.Or(s.flags["data"]...), r.Data)
		_, err = own.Evaluate(ctx, e)
		return err
	})
}

// CompareCells compares the cells that have finished each test, on the metrics named or else on all.
// It also writes report.html in the sweep's folder.
func (r Runner) CompareCells(s Sweep, metrics ...string) (Comparisons, error) {
	trainings, tests, err := s.runs()
	if err := cmp.Or(CheckMetrics(metrics), err); err != nil {
		return nil, err
	} else if len(tests) == 0 {
		return nil, errors.New("no cell has finished a test yet, so there is nothing to compare")
	}
	slices.SortStableFunc(tests, func(a, b study.Run) int { return cmp.Compare(a.Test.Name, b.Test.Name) })
	comparisons, err := study.CompareRuns(tests, metrics...)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(comparisons, func(a, b Comparison) int { return cmp.Compare(a.Name, b.Name) })
	r, page := r.complete(), report.OfSweep(trainings, comparisons)
	if total := len(s.Cells) * len(s.Cells[0].file.Tests); len(tests) < total {
		page.Warning = fmt.Sprintf("The sweep is unfinished: %d of its %d results are missing.", total-len(tests), total)
		r.notef("warning: the tables lack %d of the %d results; --list shows the unfinished cells", total-len(tests), total)
	}
	// The tables matter more, and a folder that is read-only still gives those.
	if err := page.Save(filepath.Join(s.dir, "report.html")); err != nil {
		r.warn("the sweep has no report: " + err.Error())
	}
	return comparisons, nil
}

// runs reads the training runs and the tests that have finished.
func (s Sweep) runs() (trainings, tests []study.Run, _ error) {
	for _, c := range s.Cells {
		finished, refusal := c.walk(nil)
		training, err := study.Read(c.modelDir())
		if err := cmp.Or(refusal, err); err != nil {
			return nil, nil, err
		}
		if training.System = c.System; training.Finished() {
			trainings = append(trainings, training)
		}
		for _, test := range finished {
			r, err := study.Read(c.testDir(test.Name))
			if err != nil {
				return nil, nil, err
			} else if r.Result == nil {
				return nil, nil, fmt.Errorf("%s holds no finished evaluation: remove that folder, and it is run again", r.Dir)
			}
			r.System, r.Test, r.ModelTokens = c.System, test, cmp.Or(r.ModelTokens, training.Tokens()) // the sweep's folder may have moved
			tests = append(tests, r)
		}
	}
	return trainings, tests, nil
}
