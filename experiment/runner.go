// Package experiment trains, evaluates, compares and sweeps as Go calls, and keeps a record of each
// run. The command line only wraps it, so a field here does what the flag of its name does, and
// errors name those flags.
package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"metatrain/agent"
	"metatrain/configs"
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

// pretrainedPresets give their settings to a pretrained model that --model names, by its family.
var pretrainedPresets = map[string]string{model.FamilyLlama: "smollm2"}

// Open opens a checkpoint, a training run, a folder that transformers saved, or a model on the hub.
// With no name it opens a bot of the built-in matchers, which has yet to be adapted.
func (r Runner) Open(ctx context.Context, name string) (*agent.Agent, error) {
	family, err := agent.PretrainedFamily(ctx, name)
	if err != nil {
		return nil, err
	}
	c, err := configs.Load(cmp.Or(pretrainedPresets[family], "gpt2"))
	if err != nil {
		return nil, err
	}
	// Copying takes meta-training: until then the speakers look alike, and it repeats the last turn.
	c.Model.Copy = false
	s := c.Agent()
	if family == model.FamilyBERT {
		s.Speaker = episodes.System
	}
	return agent.Open(ctx, name, c.Model, s, r.Device, orIgnore(r.Download))
}

// OpenWith is Open with other settings, in three layers: the model's own, then those that tune makes
// for the job at hand, and last the user's assignments. tune may be nil.
func (r Runner) OpenWith(ctx context.Context, name string, tune func(*agent.Settings), assignments ...string) (*agent.Agent, error) {
	a, err := r.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	s := a.Settings()
	if orIgnore(tune)(&s); a.Model() == nil {
		s.Adapt.Steps = 0 // An encoder alone has nothing to fine-tune.
	}
	if err := Set(&s, assignments...); err != nil {
		return nil, err
	}
	if a, err = a.With(s); err != nil {
		return nil, err
	}
	return a.Set(assignments...)
}

// notePrefix says so if a support set is too long for the prefix of the agent that is to adapt to it,
// and reports whether it is.
func (r Runner) notePrefix(a *agent.Agent, support []episodes.Dialogue) bool {
	tokens := a.Settings().Adapt.Prefix
	if tokens == 0 || a.Model() == nil {
		return false
	}
	held := len(a.Model().InPrefix(support, tokens))
	if held < len(support) {
		r.complete().notef("note: a support set is longer than the prefix (adapt.prefix), which holds a spread of %d of its %d dialogues; retrieval and the memory draw on all",
			held, len(support))
	}
	return held < len(support)
}

// Announce says what the device "auto" has chosen for an agent. It comes once a run has passed its
// checks, so that a call which fails before then prints only its error.
func (r Runner) Announce(a *agent.Agent) {
	if r.Device.Kind != "auto" {
		return
	}
	if choice, err := r.deviceOf(a).Describe(); err == nil { // else the model would not be there
		r.complete().Note("computing on " + choice)
	}
}

// deviceOf returns the runner's device as an agent uses it, which may have a precision of its own.
func (r Runner) deviceOf(a *agent.Agent) model.Device {
	if a.Model() == nil {
		return r.Device.ForEncoder()
	}
	return r.Device.For(a.Model().Config())
}
