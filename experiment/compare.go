package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"metatrain/eval"
	"metatrain/experiment/internal/report"
	"metatrain/experiment/internal/study"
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
		training, err := study.Read(c.training().dir)
		if err := cmp.Or(refusal, err); err != nil {
			return nil, nil, err
		}
		if training.System = c.System; training.Finished() {
			trainings = append(trainings, training)
		}
		for _, test := range finished {
			r, err := study.Read(c.test(test.Name, nil).dir)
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
