package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"metatrain/episodes/corpus"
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
		e, err := s.flags.with(values{"track": append([]string{c.runName() + ", " + s.title}, s.flags["track"]...)}).evaluation()
		if err != nil {
			return err
		}
		// The stage's stamp has vouched for the folder, and Overwrite still resumes from a journal that fits.
		e.Model, e.Out, e.Overwrite, e.Reading.Warn = c.training().dir, s.dir, true, r.warn
		own := r
		own.Data = cmp.Or(cmp.Or(s.flags["data"]...), r.Data)
		_, err = own.Evaluate(ctx, e)
		return err
	})
}
