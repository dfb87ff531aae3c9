// Package report writes one self-contained HTML page about some runs.
//
// The page has no script and fetches nothing, so it can be mailed, and opened inside MLflow.
package report

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"metatrain/eval"
	"metatrain/experiment/internal/track"
)

// Run is what one output folder holds.
type Run struct {
	Name   string
	Record *track.Record // nil for a result that was saved without one
	Params map[string]string
	Curves map[string][]track.Point
	Result *eval.Result // nil but for a finished evaluation
}

// Load reads the runs under the given folders, in the order of the folders and then of their starts.
func Load(dirs ...string) ([]Run, error) {
	var runs []Run
	for _, dir := range dirs {
		found, err := loadFolder(dir)
		if err != nil {
			return nil, err
		}
		for _, run := range found {
			if !slices.ContainsFunc(runs, run.same) {
				runs = append(runs, run)
			}
		}
	}
	nameApart(runs)
	return runs, nil
}

func loadFolder(dir string) ([]Run, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder: give the --out folder of a train, adapt or eval", dir)
	}
	records, err := track.Find(dir)
	if err != nil {
		return nil, err
	}
	var runs []Run
	for _, r := range slices.DeleteFunc(records, (*track.Record).Replaced) {
		run, err := FromRecord(r)
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	if len(runs) > 0 {
		return runs, nil
	}
	if _, err := eval.ReadMetrics(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("no run is recorded under %s: give the --out folder of a train, adapt or eval", dir)
	}
	result, err := eval.Read(dir)
	return []Run{{Name: filepath.Base(dir), Result: &result}}, err
}

// FromRecord reads the run that a record describes.
func FromRecord(r *track.Record) (run Run, err error) {
	run = Run{Name: r.Name, Record: r}
	if run.Params, err = r.Params(); err != nil {
		return Run{}, err
	}
	if r.Kind != "eval" { // whose metrics are its scores over again
		run.Curves, err = r.Curves()
		return run, err
	}
	// An evaluation that did not finish may sit beside the result of an earlier one.
	dir := filepath.Dir(r.Dir)
	if _, err := eval.ReadMetrics(dir); r.Status != track.Finished || errors.Is(err, fs.ErrNotExist) {
		return run, nil
	}
	result, err := eval.Read(dir)
	run.Result = &result
	return run, err
}

func (r Run) same(other Run) bool {
	return r.Record != nil && other.Record != nil && r.Record.ID == other.Record.ID
}

// nameApart renames runs that share a name, as a/eval and b/eval do.
func nameApart(runs []Run) {
	rename := func(name func(i int) string) {
		count := map[string]int{}
		for _, r := range runs {
			count[r.Name]++
		}
		for i, r := range runs {
			if count[r.Name] > 1 {
				runs[i].Name = name(i)
			}
		}
	}
	rename(func(i int) string {
		if runs[i].Record == nil {
			return runs[i].Name
		}
		return filepath.Base(filepath.Dir(filepath.Dir(runs[i].Record.Dir))) + "/" + runs[i].Name
	})
	rename(func(i int) string { return fmt.Sprintf("%s (%d)", runs[i].Name, i+1) })
}
