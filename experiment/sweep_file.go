package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/internal/output"
	"metatrain/internal/settings"
)

// maxCombinations bounds a grid, and the cells of a sweep.
const maxCombinations = 10_000

// sweepFile is a sweep as its file gives it.
type sweepFile struct {
	Common     recipe            `yaml:",inline"`
	Variants   []variant         `yaml:"variants"`
	Validation values            `yaml:"validation"`
	Tests      map[string]values `yaml:"tests"`
}

type variant struct {
	Name string `yaml:"name"`
	Own  recipe `yaml:",inline"`
}

// recipe says how to train and tune some systems.
type recipe struct {
	Config string   `yaml:"config"`
	Set    values   `yaml:"set"`
	Seeds  []uint64 `yaml:"seeds"`
	Grid   values   `yaml:"grid"`
	Tune   values   `yaml:"tune"`
}

// read makes cells of the file's own grid, unless it has only variants, and then of the variants, with what
// they leave to the file filled in.
func (s *Sweep) read(f *sweepFile) error {
	if len(f.Common.Grid) > 0 || len(f.Variants) == 0 {
		if err := s.addCells(f, "", f.Common); err != nil {
			return fmt.Errorf("the sweep: %w", err)
		}
	}
	for i, v := range f.Variants {
		r := v.Own
		r.Config, r.Set = cmp.Or(r.Config, f.Common.Config), f.Common.Set.with(r.Set)
		if r.Seeds == nil {
			r.Seeds = f.Common.Seeds
		}
		if r.Tune == nil {
			r.Tune = f.Common.Tune
		}
		if v.Name == "" {
			return fmt.Errorf("variants.%d has no name: give it one", i)
		} else if err := s.addCells(f, v.Name, r); err != nil {
			return fmt.Errorf("%s: %w", v.Name, err)
		}
	}
	taken := map[string]bool{}
	for _, c := range s.Cells {
		for _, stage := range c.stages() {
			if taken[strings.ToLower(stage.dir)] { // case does not count on every system
				return fmt.Errorf("two entries would share the folder %s: remove the repeated name, value or seed", stage.dir)
			}
			taken[strings.ToLower(stage.dir)] = true
		}
	}
	return f.checkEvaluations()
}

// addCells adds a cell for each point of a recipe's grid with each of its seeds.
func (s *Sweep) addCells(f *sweepFile, name string, r recipe) error {
	switch reply := slices.IndexFunc(r.Tune.keys(), func(key string) bool { return strings.HasPrefix(key, "reply.") }); {
	case r.Set["seed"] != nil || r.Grid["seed"] != nil || r.Tune["seed"] != nil:
		return errors.New("seed is set like any other key: list it under seeds")
	case r.Config == "":
		return fmt.Errorf("config is missing: name a preset (%s) or a file", strings.Join(configs.Presets(), ", "))
	case len(r.Tune) > 0 && len(f.Validation) == 0:
		return errors.New("tune needs a test set to choose on, such as validation: {suite: metalwoz, split: validation, limit: 400}")
	case reply >= 0:
		return fmt.Errorf("tune chooses by bits a byte, which %s does not move: set it in tests of their own", r.Tune.keys()[reply])
	}
	base, unread := configs.Load(r.Config)
	points, badGrid := r.Grid.combinations()
	candidates, badTune := r.Tune.combinations()
	if err := cmp.Or(unread, badGrid, badTune); err != nil {
		return err
	}
	if len(r.Seeds) == 0 {
		r.Seeds = []uint64{base.Seed}
	}
	if len(s.Cells)+len(points)*len(r.Seeds) > maxCombinations {
		return fmt.Errorf("there are more than %d cells, the limit", maxCombinations)
	}
	for _, point := range points {
		system := cmp.Or(strings.TrimSpace(name+" "+strings.Join(point, " ")), "model")
		for _, seed := range r.Seeds {
			c := Cell{
				System: system, Seed: seed, Dir: filepath.Join(s.dir, folderName(system), fmt.Sprint("seed-", seed)), index: len(s.Cells),
				config: base, stated: slices.Concat(r.Set.assignments(), point, []string{fmt.Sprint("seed=", seed)}), candidates: candidates, file: f,
			}
			if err := c.resolve(); err != nil {
				return err
			}
			s.Cells = append(s.Cells, c)
		}
	}
	return nil
}

// resolve works out the cell's configuration, and tries each evaluation's settings on it.
func (c *Cell) resolve() error {
	if err := settings.Apply(&c.config, append([]string{"track." + c.runName()}, c.stated...)...); err != nil {
		return err
	}
	for _, s := range c.stages() {
		if err := settings.Apply(new(c.config.Agent()), s.flags["set"]...); err != nil {
			return fmt.Errorf("for an evaluation: %w", err)
		}
	}
	return nil
}

func (f *sweepFile) checkEvaluations() error {
	if len(f.Tests) == 0 {
		return errors.New("there is nothing to evaluate on: add a line such as tests: {pure: {suite: metalwoz}}")
	}
	var tuning Evaluation
	if len(f.Validation) > 0 {
		var err error
		if tuning, err = f.Validation.evaluation(); err != nil {
			return fmt.Errorf("validation: %w", err)
		} else if _, err := f.Validation.with(trialFlags).evaluation(); err != nil {
			return fmt.Errorf("validation: tuning goes by bits a byte, and %w: name another test set", err)
		} else if tuning.Spec == "" && len(tuning.Dialogues)+len(tuning.Domains) == 0 && tuning.Split != episodes.Validation {
			return errors.New("validation: settings must not be chosen on test domains: add split: validation")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.Tests)) {
		test, err := f.Tests[name].evaluation()
		if err != nil {
			return fmt.Errorf("tests.%s: %w", name, err)
		} else if shared := overlap(tuning.TestSet, test.TestSet); shared != "" {
			return fmt.Errorf("validation: %s is also in the test %s, so settings must not be chosen on it: name another", shared, name)
		}
	}
	return nil
}

// overlap returns a domain or a file that two test sets share, or "".
func overlap(t, other TestSet) string {
	own, theirs, same := t.Dialogues, other.Dialogues, output.Same
	if t.Domains != nil && other.Domains != nil {
		own, theirs, same = t.Domains, other.Domains, func(a, b string) bool { return a == b }
	} else if t.Spec != "" && other.Spec != "" { // two specs may each take their own part of one file
		own, theirs = []string{t.Spec}, []string{other.Spec}
	}
	for _, name := range own {
		if slices.ContainsFunc(theirs, func(their string) bool { return same(name, their) }) {
			return name
		}
	}
	return ""
}

// values holds settings or flags by name. A single value is a list of one.
type values map[string][]string

func (v values) keys() []string { return slices.Sorted(maps.Keys(v)) }

// with returns a copy in which some keys have other values.
func (v values) with(changes values) values {
	all := maps.Collect(maps.All(v))
	maps.Copy(all, changes)
	return all
}

// assignments returns the settings as --set takes them.
func (v values) assignments() (all []string) {
	for _, key := range v.keys() {
		all = append(all, key+"="+strings.Join(v[key], ","))
	}
	return all
}

// combinations returns every way to give each key one of its values, the last key changing fastest.
// Without keys, the one way is to set nothing.
func (v values) combinations() ([][]string, error) {
	all := [][]string{nil}
	for _, key := range v.keys() {
		if len(v[key]) == 0 {
			return nil, fmt.Errorf("%s has no values: list some, or remove it", key)
		} else if len(all)*len(v[key]) > maxCombinations {
			return nil, fmt.Errorf("a grid has more than %d combinations, the limit", maxCombinations)
		}
		var longer [][]string
		for _, start := range all {
			for _, value := range v[key] {
				longer = append(longer, append(slices.Clip(start), key+"="+value))
			}
		}
		all = longer
	}
	return all, nil
}

// evaluation reads a test, whose keys are the flags of eval, and returns the error that eval would give.
func (v values) evaluation() (e Evaluation, err error) {
	for _, key := range v.keys() {
		if len(v[key]) == 0 && key != "set" {
			return e, fmt.Errorf("%s has no value: give it one, such as true for a switch", key)
		}
		switch key {
		case "model", "predictions", "out", "overwrite", "json", "seed", "help", "write-episodes":
			return e, fmt.Errorf("%s is for the sweep to set: remove it", key)
		case "against", "against-model", "key-file":
			return e, fmt.Errorf("%s scores a server in place of the cell's model: run that with eval, and compare the folders", key)
		case "data", "device", "precision", "cpu-precision", "threads": // which are the runner's
		case "set":
			e.Set = append(e.Set, v[key]...)
		case "speaker":
			e.Set = append(e.Set, "speaker="+strings.Join(v[key], ","))
		case "dialogues": // a path may hold a comma
			e.Dialogues = v[key]
		case "track":
			for _, assignment := range v[key] {
				err = cmp.Or(err, e.Track.Set(assignment))
			}
		default:
			err = cmp.Or(err, settings.Set(&e, key+"="+strings.Join(v[key], ",")))
		}
	}
	if len(e.SupportSizes) > 1 {
		return e, errors.New("support-size has several values: give each size a test of its own")
	}
	err = cmp.Or(err, e.checkOptions())
	for _, path := range slices.Concat(v["spec"], e.Dialogues) {
		_, missing := os.Stat(path)
		err = cmp.Or(err, missing)
	}
	return e, err
}
