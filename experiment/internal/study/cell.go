package study

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"metatrain/configs"
	"metatrain/eval"
	"metatrain/experiment/internal/track"
	"metatrain/internal/output"
	"metatrain/internal/settings"
)

// Cell is one system with one seed: a training run, the choice of its adaptation settings, and its tests.
type Cell struct {
	Index  int
	System string
	Seed   uint64
	Dir    string

	config     string
	set        []string          // assignments
	settings   map[string]string // what those come to, by dotted key
	candidates [][]string        // the assignments to choose among
	validation values
	tests      map[string]values
}

func (c Cell) String() string { return fmt.Sprintf("cell %d (%s, seed %d)", c.Index, c.System, c.Seed) }

// resolve works out the cell's configuration, and tries each evaluation's settings on it.
func (c *Cell) resolve(config configs.Config) error {
	if err := settings.Apply(&config, c.set...); err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "--set: "))
	}
	c.settings = settings.Flatten(config)
	maps.DeleteFunc(c.settings, func(key, value string) bool { // a model keeps its reply's settings for the evaluations
		return ChangesNoWeight(key, value) && !strings.HasPrefix(key, "reply.")
	})
	changes := append(slices.Clone(c.candidates), c.validation["set"])
	for _, name := range slices.Sorted(maps.Keys(c.tests)) {
		changes = append(changes, c.tests[name]["set"])
	}
	for _, assignments := range changes {
		if err := settings.Apply(new(config.Agent()), assignments...); err != nil {
			return fmt.Errorf("for an evaluation: %s", strings.TrimPrefix(err.Error(), "--set: "))
		}
	}
	return nil
}

// ChangesNoWeight reports whether training gives the same weights whatever the setting's value.
func ChangesNoWeight(key, _ string) bool {
	return strings.HasPrefix(key, "track.") || strings.HasPrefix(key, "reply.") || key == "train.save_every"
}

// ModelDir returns the folder of the cell's training run.
func (c Cell) ModelDir() string { return filepath.Join(c.Dir, "model") }

// runName tells a stage's run from the others on a dashboard.
func (c Cell) runName(stage string) string {
	return fmt.Sprintf("name=%s, seed %d%s", c.System, c.Seed, stage)
}

func (c Cell) training() stage {
	job := Job{Title: "training", Config: c.config, Out: c.ModelDir(), Options: values{"set": append([]string{"track." + c.runName("")}, c.set...)}}
	return stage{Job: job, settings: c.settings, stated: c.set, spoils: c.Dir}
}

// evaluation is a stage that runs eval with some flags, which have the last word, and tuned settings.
func (c Cell) evaluation(title, dir string, flags values, tuned []string) stage {
	flags = maps.Collect(maps.All(flags))
	flags["set"] = slices.Concat(tuned, flags["set"])
	if flags["baselines"] == nil {
		flags["baselines"] = []string{"none"}
	}
	own := maps.Clone(c.settings)
	own["eval"] = strings.Join(flags.flags(), " ")
	flags["track"] = append([]string{c.runName(", " + title)}, flags["track"]...)
	return stage{Job: Job{Title: title, Model: c.ModelDir(), Out: dir, Options: flags}, settings: own, stated: c.set}
}

// trialFlags returns the flags of eval that tune on a validation set.
func trialFlags(validation values) values {
	flags := maps.Clone(validation)
	flags["bits-only"], flags["baselines"] = []string{"true"}, []string{"none"}
	return flags
}

func (c Cell) trial(candidate []string) stage {
	flags, name := trialFlags(c.validation), strings.Join(candidate, " ")
	flags["set"] = slices.Concat(flags["set"], candidate)
	s := c.evaluation("trying "+name, filepath.Join(c.Dir, "tune", folderName(name)), flags, nil)
	s.mayDiverge = true
	return s
}

func (c Cell) test(name string, tuned []string) stage {
	s := c.evaluation("test "+name, filepath.Join(c.Dir, "tests", folderName(name)), c.tests[name], tuned)
	s.isTest = true
	return s
}

// preparation returns the stages that come before the tests.
func (c Cell) preparation() []stage {
	stages := []stage{c.training()}
	for _, candidate := range c.candidates {
		stages = append(stages, c.trial(candidate))
	}
	return stages
}

// tuned returns the candidate with the fewest bits a byte, and the first of equals. Every trial must be finished.
func (c Cell) tuned() ([]string, error) {
	var best []string
	fewest := math.Inf(1)
	for _, candidate := range c.candidates {
		trial := c.trial(candidate)
		st, err := trial.readStamp()
		if err != nil {
			return nil, err
		}
		if st.Diverged {
			continue
		}
		m, err := eval.ReadMetrics(trial.Out)
		if err != nil {
			return nil, fmt.Errorf("%w; remove %s to try it again", err, trial.Out)
		}
		if bits := m.Overall["bits_per_byte"].Value; bits < fewest {
			best, fewest = candidate, bits
		}
	}
	if best == nil && len(c.candidates) > 0 {
		return nil, errors.New("adaptation diverged with every setting under tune: add a lower adapt.rate")
	}
	return best, nil
}

// pending returns the unfinished stages, as far as they are known: the tests wait for the tuning. Once
// that is over, it returns the settings that were chosen.
func (c Cell) pending() (stages []stage, tuned []string, err error) {
	if stages, err = unfinished(c.preparation()); err != nil || len(stages) > 0 {
		return stages, nil, err
	}
	if tuned, err = c.tuned(); err != nil {
		return nil, nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(c.tests)) {
		stages = append(stages, c.test(name, tuned))
	}
	stages, err = unfinished(stages)
	return stages, tuned, err
}

// State returns "new", "started" or "finished". It is an error if the cell holds work of other settings.
func (c Cell) State() (string, error) {
	stages, _, err := c.pending()
	dir, _ := os.Stat(c.ModelDir()) // nil if there is none
	switch {
	case err != nil:
		return "", fmt.Errorf("%v: %w", c, err)
	case len(stages) == 0:
		return "finished", nil
	case dir == nil:
		return "new", nil
	default:
		return "started", nil
	}
}

// Job is a training or, if it has a Model, an evaluation. It resumes whatever Out holds.
type Job struct {
	Title              string // which part of a cell it is
	Config, Model, Out string
	Options            map[string][]string // by the names of the verb's flags
}

// Run has do run whatever the cell has left. If another process has the cell, the error is output.ErrBusy.
func (c Cell) Run(do func(Job) error) error {
	unlock, err := output.Lock(c.Dir)
	if err != nil {
		return fmt.Errorf("%v: %w", c, err)
	}
	defer unlock()
	for {
		stages, _, err := c.pending()
		if err == nil && len(stages) == 0 {
			return nil
		}
		for _, s := range stages {
			if err == nil {
				err = s.run(do)
			}
		}
		if err != nil {
			return fmt.Errorf("%v: %w", c, err)
		}
	}
}

// finishedTests returns the cell's results so far.
func (c Cell) finishedTests() (runs []Run, _ error) {
	left, tuned, err := c.pending()
	if err != nil || len(left) > 0 && !left[0].isTest {
		return nil, err
	}
	for name, flags := range c.tests {
		test := c.test(name, tuned)
		if slices.ContainsFunc(left, func(s stage) bool { return s.Out == test.Out }) {
			continue
		}
		r, err := read(test.Out)
		if err != nil {
			return nil, err
		} else if r.Result == nil {
			return nil, fmt.Errorf("%s holds no finished evaluation: remove that folder, and it is run again", test.Out)
		}
		r.System, r.test, r.set, r.tuned = c.System, name, strings.Join(flags["set"], " "), strings.Join(tuned, " ")
		if r.ModelTokens == 0 { // the sweep's folder may have moved
			r.ModelTokens = trainingTokens(c.ModelDir())
		}
		runs = append(runs, r)
	}
	return runs, nil
}

// Compare returns a comparison for each test, of the cells that have finished it.
func (s Sweep) Compare(metrics []string) (Comparisons, error) {
	var runs []Run
	for _, c := range s.Cells {
		finished, err := c.finishedTests()
		if err != nil {
			return nil, fmt.Errorf("%v: %w", c, err)
		}
		runs = append(runs, finished...)
	}
	slices.SortStableFunc(runs, func(a, b Run) int { return cmp.Compare(a.test, b.test) })
	all, err := CompareRuns(runs, metrics...)
	slices.SortStableFunc(all, func(a, b Comparison) int { return cmp.Compare(a.Name, b.Name) })
	return all, err
}

// Missing counts the results that some comparisons lack, and those that the whole sweep has.
func (s Sweep) Missing(cs Comparisons) (missing, total int) {
	total = len(s.Cells) * len(s.Cells[0].tests)
	missing = total
	for _, c := range cs {
		for _, system := range c.Systems {
			missing -= len(system.Runs)
		}
	}
	return missing, total
}

// Trainings returns the training runs that have finished, each with its system.
func (s Sweep) Trainings() (runs []Run, _ error) {
	for _, c := range s.Cells {
		r, err := read(c.ModelDir())
		if err != nil {
			return nil, err
		}
		if r.System = c.System; r.Record != nil && r.Record.Status == track.Finished {
			runs = append(runs, r)
		}
	}
	return runs, nil
}
