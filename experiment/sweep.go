package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"metatrain/configs"
	"metatrain/episodes/corpus"
	"metatrain/eval"
	"metatrain/experiment/internal/report"
	"metatrain/experiment/internal/study"
	"metatrain/internal/output"
	"metatrain/internal/settings"
)

// The outcome of Compare and of a sweep.
type (
	// Comparisons has one Comparison for each test set. Its method Write prints them in one of Formats.
	Comparisons = study.Comparisons
	// Comparison is some systems on one test set. Differences are from the first.
	Comparison = study.Comparison
	// System is one evaluation, or several that differ only in seed.
	System = study.System
)

// Formats lists what Comparisons can be written as.
func Formats() []string { return study.Formats() }

// Compare sets the finished evaluations under some folders side by side, on the metrics named or else on
// all. They are of one test set, at one support size or several. Those that differ only in seed are one
// system. NAME=DIR puts a folder in the system of that name.
func Compare(dirs []string, metrics ...string) (Comparisons, error) {
	if len(dirs) == 0 {
		return nil, invalidf("there is no evaluation to compare")
	}
	if err := CheckMetrics(metrics); err != nil {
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

// Sweep is a grid of settings and seeds, as docs/studies.md describes it.
type Sweep struct{ plan study.Sweep }

// Cell is one system of a sweep with one seed.
type Cell struct {
	System string
	Seed   uint64
	Dir    string
	State  string // "new", "started" or "finished"; "refused" if Dir holds work of other settings
}

// LoadSweep reads a sweep file, whose cells go under the folder out. It checks every setting and
// every evaluation, since the first of those may be hours away.
func LoadSweep(path, out string) (Sweep, error) {
	plan, err := study.LoadSweep(path, out, vet)
	return Sweep{plan}, err
}

// Cells lists the cells, with the reason if one is refused.
func (s Sweep) Cells() (cells []Cell, refusal error) {
	for _, c := range s.plan.Cells {
		state, err := c.State()
		cells, refusal = append(cells, Cell{c.System, c.Seed, c.Dir, cmp.Or(state, "refused")}), cmp.Or(refusal, err)
	}
	return cells, refusal
}

// Compare compares the cells that have finished each test, and says how many results are missing of how many.
func (s Sweep) Compare(metrics ...string) (_ Comparisons, missing, total int, err error) {
	if err := CheckMetrics(metrics); err != nil {
		return nil, 0, 0, err
	}
	comparisons, err := s.plan.Compare(metrics)
	if err == nil && len(comparisons) == 0 {
		err = errors.New("no cell has finished a test yet, so there is nothing to compare")
	}
	missing, total = s.plan.Missing(comparisons)
	return comparisons, missing, total, err
}

// WriteReport writes an HTML page that compares the systems, from what Compare has returned.
func (s Sweep) WriteReport(path string, comparisons Comparisons) error {
	page, err := report.OfSweep(s.plan, comparisons)
	if err != nil {
		return err
	}
	return writePage(path, page)
}

// Sweep runs what is left of every cell that no other process is running. It goes on after a cell
// that fails, since the others may take all night.
func (r Runner) Sweep(ctx context.Context, s Sweep) error {
	r = r.complete()
	for _, cell := range s.plan.Cells {
		if _, err := cell.State(); errors.Is(err, study.ErrChanged) {
			return err
		}
	}
	var failures []error
	for index := range s.plan.Cells {
		err := r.SweepCell(ctx, s, index)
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
		return fmt.Errorf("%d of the %d %w, first %w", len(failures), len(s.plan.Cells), ErrCellsFailed, failures[0])
	}
	return nil
}

// ErrCellsFailed matches the error of a sweep that went through all its cells. The others can be compared.
var ErrCellsFailed = errors.New("cells failed")

// SweepCell runs what is left of one cell, counted from 0, as a job of an array does.
func (r Runner) SweepCell(ctx context.Context, s Sweep, index int) error {
	switch r = r.complete(); {
	case r.Ranks.Size() > 1:
		return invalidf("a sweep does not run on several ranks: give each job one cell with --cell")
	case index < 0 || index >= len(s.plan.Cells):
		return invalidf("--cell is %d, and the sweep has the cells 0 to %d", index, len(s.plan.Cells)-1)
	}
	cell := s.plan.Cells[index]
	return cell.Run(func(job study.Job) error {
		r.notef("%v: %s", cell, job.Title)
		return r.runJob(ctx, job)
	})
}

func (r Runner) runJob(ctx context.Context, job study.Job) error {
	if job.Model == "" {
		c, err := configs.Load(job.Config)
		if err := cmp.Or(err, Set(&c, job.Options["set"]...)); err != nil {
			return err
		}
		return r.Train(ctx, Training{Config: c, Reading: corpus.Options{Warn: r.warn}, Out: job.Out, Resume: true})
	}
	e, err := parseEvaluation(job.Options)
	if err != nil {
		return err
	}
	// The stage's stamp has vouched for the folder, and Overwrite still resumes from a journal that fits.
	e.Model, e.Out, e.Overwrite, e.Reading.Warn = job.Model, job.Out, true, r.warn
	r.Data = cmp.Or(cmp.Or(job.Options["data"]...), r.Data)
	_, err = r.Evaluate(ctx, e)
	return err
}

// parseEvaluation reads a sweep's test, whose keys are the flags of eval.
func parseEvaluation(options map[string][]string) (e Evaluation, err error) {
	for _, key := range slices.Sorted(maps.Keys(options)) {
		switch values := options[key]; key {
		case "data", "device", "precision", "cpu-precision", "threads": // which are the runner's
		case "set":
			e.Set = append(e.Set, values...)
		case "speaker":
			e.Set = append(e.Set, "speaker="+strings.Join(values, ","))
		case "dialogues": // a path may hold a comma
			e.Dialogues = values
		case "track":
			for _, assignment := range values {
				err = cmp.Or(err, SetTracking(&e.Track, assignment))
			}
		default:
			err = cmp.Or(err, settings.Set(&e, key+"="+strings.Join(values, ",")))
		}
	}
	if err != nil {
		return e, errors.New(strings.TrimPrefix(err.Error(), "--set: "))
	}
	return e, nil
}

// vet returns the error that an evaluation would give for its options, or for a file that they name.
func vet(options map[string][]string) error {
	e, err := parseEvaluation(options)
	if err := cmp.Or(err, e.check()); err != nil {
		return errors.New(err.Error()) // a fault of the file, not of the call
	}
	for _, path := range slices.Concat(options["spec"], options["dialogues"]) {
		if _, err := os.Stat(path); err != nil {
			return err
		}
	}
	return nil
}
