package experiment

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"metatrain/configs"
	"metatrain/eval"
	"metatrain/experiment/internal/study"
	"metatrain/internal/checkpoint"
	"metatrain/internal/output"
	"metatrain/internal/settings"
	"metatrain/train"
)

// Cell is one system of a sweep with one seed: a training run, the choice of its adaptation settings, and its tests.
type Cell struct {
	System string
	Seed   uint64
	Dir    string

	index      int
	config     configs.Config
	stated     []string   // the assignments that the sweep file makes to it
	candidates [][]string // the assignments to choose among; one that is empty if there is nothing to tune
	file       *sweepFile
}

func (c Cell) String() string { return fmt.Sprintf("cell %d (%s, seed %d)", c.index, c.System, c.Seed) }

// runName tells the cell's runs from the others on a dashboard.
func (c Cell) runName() string { return fmt.Sprintf("name=%s, seed %d", c.System, c.Seed) }

// stage is one call of train or eval, with a folder of its own.
type stage struct {
	title, dir string
	flags      values // of eval; nil for training
	mayDiverge bool   // as an outcome, rather than a failure
}

func (c Cell) training() stage { return stage{title: "training", dir: filepath.Join(c.Dir, "model")} }

// trialFlags are those of eval that tuning adds to the validation set's.
var trialFlags = values{"bits-only": {"true"}, "baselines": {"none"}}

func (c Cell) trial(candidate []string) stage {
	name, flags := strings.Join(candidate, " "), c.file.Validation.with(trialFlags)
	flags["set"] = slices.Concat(flags["set"], candidate)
	return stage{"trying " + name, filepath.Join(c.Dir, "tune", folderName(name)), flags, true}
}

func (c Cell) test(name string, tuned []string) stage {
	flags := values{"baselines": {"none"}}.with(c.file.Tests[name])
	flags["set"] = slices.Concat(tuned, flags["set"])
	return stage{"test " + name, filepath.Join(c.Dir, "tests", folderName(name)), flags, false}
}

// stages lists all that the cell may run, with its tests as yet untuned.
func (c Cell) stages() []stage {
	all := []stage{c.training()}
	for _, candidate := range c.candidates {
		all = append(all, c.trial(candidate))
	}
	for _, name := range slices.Sorted(maps.Keys(c.file.Tests)) {
		all = append(all, c.test(name, nil))
	}
	return all
}

var unsafeInName = regexp.MustCompile(`[^\pL\p{Nd}+.=-]`)

// folderName makes a name one folder on any system.
func folderName(name string) string {
	const longest = 200 // bytes; file systems allow 255
	safe := strings.Trim(unsafeInName.ReplaceAllString(name, "_"), ".")
	if safe == "" || len(safe) > longest {
		return fmt.Sprintf("%.40s_%.4x", safe, sha256.Sum256([]byte(name)))
	}
	return safe
}

var (
	errChanged = errors.New("was run with other settings")
	errPending = errors.New("a stage is left to run")
)

// walk takes the cell through its stages, has do run those that are unfinished, and returns its finished
// tests. Where do is nil it runs nothing, and goes as far as the finished stages take it.
func (c Cell) walk(do func(stage) error) (finished []study.Test, _ error) {
	tuned, err := c.tune(do)
	if errors.Is(err, errPending) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%v: %w", c, err)
	}
	for _, name := range slices.Sorted(maps.Keys(c.file.Tests)) {
		if err := c.finish(c.test(name, tuned), do); err == nil {
			finished = append(finished, study.Test{Name: name, Set: strings.Join(c.file.Tests[name]["set"], " "), Tuned: strings.Join(tuned, " ")})
		} else if !errors.Is(err, errPending) {
			return nil, fmt.Errorf("%v: %w", c, err)
		}
	}
	return finished, nil
}

// tune trains the model, and returns the candidate with the fewest bits a byte: the first of equals.
func (c Cell) tune(do func(stage) error) (best []string, _ error) {
	if err := c.finish(c.training(), do); err != nil || c.candidates[0] == nil {
		return nil, err
	}
	fewest := math.Inf(1)
	for _, candidate := range c.candidates {
		trial := c.trial(candidate)
		if err := c.finish(trial, do); errors.Is(err, train.ErrDiverged) {
			continue
		} else if err != nil {
			return nil, err
		}
		m, err := eval.ReadMetrics(trial.dir)
		if err != nil {
			return nil, fmt.Errorf("%w; remove %s to try it again", err, trial.dir)
		}
		if bits := m.Overall["bits_per_byte"].Value; bits < fewest {
			best, fewest = candidate, bits
		}
	}
	if best == nil {
		return nil, errors.New("adaptation diverged with every setting under tune: add a lower adapt.rate")
	}
	return best, nil
}

// stamp, in a stage's folder, says what was run there and how far it got.
type stamp struct {
	Format   int               `json:"format"`
	Settings settings.Identity `json:"settings"` // all that decides the outcome
	Finished bool              `json:"finished"`
	Diverged bool              `json:"diverged,omitempty"`
}

// finish has do run a stage, unless it has been run. It is an error if the folder holds a result or a
// checkpoint of other settings. A stage that failed before it had either may be mended and run again.
func (c Cell) finish(s stage, do func(stage) error) error {
	var was stamp
	path, now := filepath.Join(s.dir, study.StampFile), stamp{Format: 1, Settings: c.identity(s)}
	if data, err := os.ReadFile(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	} else if err == nil && json.Unmarshal(data, &was) != nil {
		return fmt.Errorf("%s is damaged: remove it, and the stage is run again", path)
	}
	holdsWork := was.Finished || was.Settings != nil && checkpoint.Exists(filepath.Join(s.dir, output.Last))
	switch changes := c.changes(was, now.Settings); {
	case holdsWork && changes != "":
		spoiled := s.dir
		if s.flags == nil { // the model, and so all the rest
			spoiled = c.Dir
		}
		return fmt.Errorf("%s %w (%s): restore them, remove that folder, or choose another --out", spoiled, errChanged, changes)
	case was.Diverged:
		return train.ErrDiverged
	case was.Finished:
		return nil
	case do == nil:
		return errPending
	}
	if err := output.WriteJSON(path, now); err != nil {
		return err
	}
	err := do(s)
	if now.Diverged = s.mayDiverge && errors.Is(err, train.ErrDiverged); err != nil && !now.Diverged {
		return fmt.Errorf("%s: %w", s.title, err)
	}
	now.Finished = true
	return cmp.Or(output.WriteJSON(path, now), err)
}

func (c Cell) identity(s stage) settings.Identity {
	id := settings.Flatten(c.config)
	maps.DeleteFunc(id, func(key, value string) bool { // a model keeps its reply's settings for the evaluations
		return study.ChangesNoWeight(key, value) && !strings.HasPrefix(key, "reply.")
	})
	for _, key := range s.flags.keys() {
		for _, value := range s.flags[key] {
			id["eval"] = strings.TrimPrefix(id["eval"]+" --"+key+"="+value, " ")
		}
	}
	return id
}

// changes lists how a stage differs from what was stamped. A key that the stamp lacks is newer than it, and
// does not count unless the sweep file sets it. A stamp with no format had other defaults for its replies.
func (c Cell) changes(was stamp, now settings.Identity) string {
	unstated := func(key string) bool {
		return !slices.ContainsFunc(c.stated, func(assignment string) bool {
			name, _, _ := strings.Cut(assignment, "=")
			return strings.HasPrefix(key+".", name+".")
		})
	}
	stamped := was.Settings.Where(func(key string) bool { return was.Format > 0 || !strings.HasPrefix(key, "reply.") || !unstated(key) })
	delete(stamped, "reply.improvise") // which is gone; where it was true, reply.sources now differs
	return stamped.Changes(now, now.Where(unstated))
}

// State returns "new", "started" or "finished", or else "refused" and the reason, such as work of other settings.
func (c Cell) State() (string, error) {
	finished, err := c.walk(nil)
	switch model, _ := os.Stat(c.training().dir); { // nil if there is none
	case err != nil:
		return "refused", err
	case len(finished) == len(c.file.Tests):
		return "finished", nil
	case model == nil:
		return "new", nil
	}
	return "started", nil
}

// run has do run whatever the cell has left. If another process has the cell, the error is output.ErrBusy.
func (c Cell) run(do func(stage) error) error {
	unlock, err := output.Lock(c.Dir)
	if err != nil {
		return fmt.Errorf("%v: %w", c, err)
	}
	defer unlock()
	_, err = c.walk(do)
	return err
}
