// Package study reads finished runs, and sets their evaluations side by side. docs/studies.md describes the tables.
package study

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"metatrain/eval"
	"metatrain/experiment/internal/track"
	"metatrain/internal/output"
)

// Run is what one output folder holds.
type Run struct {
	Dir, Name string
	System    string        // if the user or a sweep has named it
	Record    *track.Record // nil for a result that was saved without one
	Params    map[string]string
	Curves    map[string][]track.Point
	Result    *eval.Result // nil but for a finished evaluation
	// ModelTokens is what went into training the model that the run starts from, or 0 if no record says.
	ModelTokens float64
	Test        Test // if a sweep has read it

	// recipe is all that made the result but its seeds. Equal recipes with other seeds are one system.
	recipe, seeds string
	sweep, entry  string // if it is a sweep's test: that folder, and its system and test
}

// Test is a sweep's test in one cell: its name, the settings that it changes, and those that tuning chose.
type Test struct{ Name, Set, Tuned string }

// Finished reports whether the run has a record, which says that it ran to its end.
func (r Run) Finished() bool { return r.Record != nil && r.Record.Status == track.Finished }

// Tokens returns how many the run itself trained on, or 0 if its record does not say.
func (r Run) Tokens() float64 {
	if points := r.Curves["train/tokens"]; len(points) > 0 {
		return points[len(points)-1].Value
	}
	return 0
}

// ChangesNoWeight reports whether training gives the same weights whatever the setting's value.
func ChangesNoWeight(key, _ string) bool {
	return strings.HasPrefix(key, "track.") || strings.HasPrefix(key, "reply.") || key == "train.save_every"
}

// Load reads the runs under some folders, in the order of the folders and then of their starts.
// An argument NAME=DIR puts those under DIR in the system of that name.
func Load(args ...string) (runs []Run, _ error) {
	uses := map[string]int{}
	for _, arg := range args {
		found, err := find(arg)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("no run is recorded under %s: give the --out folder of a train, adapt or eval", arg)
		}
		for _, r := range found {
			if !slices.ContainsFunc(runs, r.same) {
				runs = append(runs, r)
				uses[r.Name]++
			}
		}
	}
	for i, r := range runs {
		if uses[r.Name] > 1 { // as of a/eval and b/eval
			runs[i].Name = r.Dir
		}
	}
	return runs, nil
}

func (r Run) same(other Run) bool {
	return output.Same(r.Dir, other.Dir) || r.Record != nil && other.Record != nil && r.Record.ID == other.Record.ID
}

func find(arg string) (runs []Run, _ error) {
	system, dir := splitName(arg)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder: give the --out folder of a train, adapt or eval", dir)
	}
	records, err := track.Find(dir)
	if err != nil {
		return nil, err
	}
	for _, record := range slices.DeleteFunc(records, (*track.Record).Replaced) {
		r, err := FromRecord(record)
		if err != nil {
			return nil, err
		}
		r.System = system
		runs = append(runs, r)
	}
	if len(runs) > 0 {
		return runs, nil
	}
	r, err := Read(dir)
	r.System = system
	return finished([]Run{r}), err
}

// splitName parts NAME=DIR at the first = that a folder follows, since both may hold more of them.
func splitName(arg string) (name, dir string) {
	for at := -1; at < len(arg); at++ {
		if at >= 0 && arg[at] != '=' {
			continue
		}
		if _, err := os.Stat(arg[at+1:]); err == nil {
			return arg[:max(at, 0)], arg[at+1:]
		}
	}
	return "", arg
}

// Read reads the run in one output folder, which may lack a record, a result or both.
func Read(dir string) (Run, error) {
	record, err := track.Open(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return Run{Dir: filepath.Clean(dir), Name: filepath.Base(dir)}.withResult()
	} else if err != nil {
		return Run{}, err
	}
	return FromRecord(record)
}

// FromRecord reads the run that a record describes.
func FromRecord(record *track.Record) (r Run, err error) {
	r = Run{Dir: filepath.Dir(record.Dir), Name: record.Name, Record: record}
	r.trace(record.Model)
	switch r.Params, err = record.Params(); {
	case err != nil:
	case record.Kind != "eval": // whose metrics are its scores over again
		r.Curves, err = record.Curves()
	case r.Finished(): // or a result beside it is that of an earlier run
		return r.withResult()
	}
	return r, err
}

func (r Run) withResult() (Run, error) {
	if _, err := eval.ReadMetrics(r.Dir); errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	result, err := eval.Read(r.Dir)
	m := result.Metrics
	if r.recipe == "" { // no record tells of the model
		r.recipe = m.Model
	}
	r.sweep, r.entry = placeInSweep(r.Dir)
	own := maps.Clone(m.Settings)
	delete(own, "seed")
	r.Result, r.recipe, r.seeds = &result, r.recipe+fmt.Sprintln(m.System, m.BitsOnly, own), r.seeds+fmt.Sprint(m.Settings["seed"])
	return r, err
}

// trace follows the records back from a model to its training. Where they end short of that, a model
// is the same only as itself.
func (r *Run) trace(origin *track.Origin) {
	for seen := map[string]bool{}; origin != nil && !seen[origin.ID]; {
		seen[origin.ID] = true
		var params map[string]string
		record, err := track.Open(origin.Record)
		if err == nil {
			params, err = record.Params()
		}
		if err != nil || origin.ID == "" || record.ID != origin.ID {
			r.recipe += fmt.Sprintln(origin.Path, origin.ID)
			return
		}
		maps.DeleteFunc(params, ChangesNoWeight)
		delete(params, "seed")
		r.recipe += fmt.Sprintln(record.Kind, filepath.Base(origin.Path) == "last", params)
		for _, file := range record.Data {
			r.recipe += file.SHA256
		}
		r.seeds += fmt.Sprint(record.Seed, " ")
		curves, _ := record.Curves() // without which the tokens are not known
		r.ModelTokens, origin = r.ModelTokens+Run{Curves: curves}.Tokens(), record.Model
	}
}
