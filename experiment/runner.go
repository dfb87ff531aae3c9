// Package experiment trains, evaluates, compares and sweeps as Go calls, and keeps a record of each
// run. The command line only wraps it, so a field here does what the flag of its name does, and
// errors name those flags.
package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/eval"
	"metatrain/internal/mpi"
	"metatrain/internal/settings"
	"metatrain/model"
	"metatrain/train"
)

// Runner is where experiments run, and who hears of them. The zero value works alone and in silence,
// on the default device.
type Runner struct {
	Data   string // the folder of the public corpora; "data" if empty
	Device model.Device
	// Ranks, if set, share the work. Each makes the same calls, and only the first writes.
	Ranks Ranks

	Note     func(message string) // hears notes and warnings, from any goroutine
	Progress func(Progress)       // hears of each step and each target
	Download func(model.Download) // hears of a pretrained model's files as they arrive
}

// Ranks are processes that work together, as under MPI.
type Ranks interface {
	train.Ranks
	eval.Ranks
}

// Progress is how far a run is.
type Progress struct {
	Unit        string // "step" or "target"
	Done, Total int    // the total may be an estimate
	Detail      string // such as the loss
}

// complete fills in what the caller left out.
func (r Runner) complete() Runner {
	r.Data = cmp.Or(r.Data, "data")
	if r.Ranks == nil {
		r.Ranks = mpi.Alone()
	}
	r.Note, r.Progress, r.Download = orIgnore(r.Note), orIgnore(r.Progress), orIgnore(r.Download)
	return r
}

func orIgnore[T any](observe func(T)) func(T) {
	if observe == nil {
		return func(T) {}
	}
	return observe
}

func (r Runner) notef(format string, args ...any) { r.Note(fmt.Sprintf(format, args...)) }

func (r Runner) warn(message string) { r.Note("warning: " + message) }

// writes reports whether this process is the one that writes files.
func (r Runner) writes() bool { return r.Ranks.Rank() == 0 }

// ErrInvalid matches the error of a call whose own options are wrong, as opposed to one that failed.
var ErrInvalid = errors.New("invalid options")

type invalid struct{ error }

func (invalid) Is(target error) bool { return target == ErrInvalid }

func asInvalid(err error) error {
	if err == nil {
		return nil
	}
	return invalid{err}
}

func invalidf(format string, args ...any) error { return invalid{fmt.Errorf(format, args...)} }

// Set applies assignments such as "adapt.steps=0" to the settings that into points to, such as a
// configs.Config, and validates them.
func Set(into interface{ Validate() error }, assignments ...string) error {
	return asInvalid(settings.Apply(into, assignments...))
}

// ReadDialogues is corpus.Read for several paths, and gives way to ctx even while it waits for a
// terminal. An id that an earlier file has too gets its path in front.
func ReadDialogues(ctx context.Context, o corpus.Options, paths ...string) (all []episodes.Dialogue, _ error) {
	taken := map[string]bool{}
	for _, path := range paths {
		read, err := interruptible(ctx, func() ([]episodes.Dialogue, error) { return corpus.Read(path, o) })
		if err != nil {
			return nil, err
		}
		for i, d := range read {
			if taken[d.ID] {
				read[i].ID = path + ":" + d.ID
			}
		}
		for _, d := range read {
			taken[d.ID] = true
		}
		all = append(all, read...)
	}
	return all, nil
}

// interruptible returns as soon as ctx ends. The work, which must only read, then finishes unseen.
func interruptible[T any](ctx context.Context, work func() (T, error)) (none T, _ error) {
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}
