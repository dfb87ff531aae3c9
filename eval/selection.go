package eval

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/limits"
	"metatrain/internal/list"
	"metatrain/internal/settings"
	"metatrain/tasks"
	"metatrain/tasks/star"
)

// Selection says what an evaluation asks: a suite, a spec, or cross-validation on the user's own
// dialogues. The zero value is the suite metalwoz, with ten support dialogues.
type Selection struct {
	Suite     string         `yaml:"suite"`     // one of Suites
	Spec      string         `yaml:"spec"`      // a DSTC8 test spec's file
	Dialogues []string       `yaml:"dialogues"` // paths; with Spec, where its ids are looked up
	Task      string         `yaml:"task"`      // one of tasks.General, to set on Dialogues or on one of tasks.Suites
	Reading   corpus.Options `yaml:",inline"`   // for those

	SupportSizes []int `yaml:"support-size"` // several make a curve
	Limit        int   `yaml:"limit"`        // on the targets; 0 for none

	// Domains makes a suite of these domains of Dialogues or of Suite's corpus, in place of Split's.
	Domains []string `yaml:"domains"`

	// The rest say how a suite is drawn: see docs/evaluation.md and tasks.Request.
	Split        episodes.Split `yaml:"split"`
	Cross        bool           `yaml:"cross"`
	Mixed        bool           `yaml:"mixed"`
	Episodes     int            `yaml:"episodes"`
	Targets      int            `yaml:"targets"`
	Ways         int            `yaml:"ways"`
	SupportSplit string         `yaml:"support-split"`
	HoldOut      []string       `yaml:"hold-out"`
	Standard     string         `yaml:"standard"`
}

// officialPrefix starts the name of a suite that is one of DSTC8's test specs.
const officialPrefix = "dstc8-"

// Suites lists the test sets and the tasks that have a name.
func Suites() []string {
	names := append(slices.Sorted(maps.Keys(suiteSizes)), corpus.Registered()...)
	names = append(names, officialPrefix+"pure", officialPrefix+"cross", officialPrefix+"multiwoz")
	for _, suite := range tasks.Suites {
		names = append(names, suite.Corpus)
	}
	return append(names, taskNames(false)...)
}

func taskNames(general bool) (names []string) {
	for _, task := range Tasks() {
		if task.General == general {
			names = append(names, task.Name)
		}
	}
	return names
}

func (s Selection) suiteName() string { return cmp.Or(s.Suite, "metalwoz") }

// Benchmark returns the task that Task or Suite names, or nil for a test of replies.
func (s Selection) Benchmark() *tasks.Task {
	var suite tasks.Suite
	if i := slices.IndexFunc(tasks.Suites, func(suite tasks.Suite) bool { return suite.Corpus == s.Suite }); i >= 0 {
		suite = tasks.Suites[i]
	}
	task, err := knownTasks.Get(cmp.Or(s.Task, suite.Task, s.Suite))
	switch {
	case err != nil || s.Spec != "":
		return nil
	case suite.Corpus != "":
		task = suite.Set(task)
	case task.General:
		task.Corpus = s.Suite
	}
	return &task
}

// fixed reports whether the test set is a spec, whose support sets are given rather than drawn.
func (s Selection) fixed() bool { return s.Spec != "" || strings.HasPrefix(s.Suite, officialPrefix) }

func (s Selection) crossValidates() bool {
	return len(s.Dialogues) > 0 && s.Spec == "" && len(s.Domains) == 0 && s.Benchmark() == nil
}

// SupportSize returns the size to draw support sets at. To cross-validation, 0 means all that there is.
func (s Selection) SupportSize() int {
	switch task := s.Benchmark(); {
	case len(s.SupportSizes) > 0:
		return slices.Max(s.SupportSizes)
	case task != nil:
		return task.Support
	case s.crossValidates():
		return 0
	}
	return 10
}

// given returns the flags of the options that are set, of those that only some test sets heed.
func (s Selection) given() []string {
	s.Reading, s.SupportSizes, s.Limit = corpus.Options{}, nil, 0
	values, unset := settings.Flatten(s), settings.Flatten(Selection{})
	return list.Where(slices.Sorted(maps.Keys(values)), func(flag string) bool { return values[flag] != unset[flag] })
}

// heeded returns the flags that this kind of test set heeds, and how to name the kind.
func (s Selection) heeded() (flags []string, kind string) {
	kind, flags = "--suite "+s.suiteName(), []string{"suite", "split", "cross", "mixed", "episodes", "targets", "domains"}
	if s.Task != "" && s.Suite == "" {
		kind = "--task " + s.Task
	}
	switch task := s.Benchmark(); {
	case task != nil && task.Corpus == "":
		return append([]string{"suite", "dialogues", "domains"}, task.Flags...), kind
	case task != nil:
		return append([]string{"suite", "split"}, task.Flags...), kind
	case s.Spec != "":
		return []string{"spec", "dialogues"}, "--spec"
	case s.crossValidates():
		return []string{"dialogues"}, "--dialogues"
	case len(s.Dialogues) > 0:
		return []string{"dialogues", "domains", "cross", "mixed", "episodes", "targets"}, "--dialogues"
	case s.fixed():
		return []string{"suite"}, kind
	case s.Suite == "crosswoz":
		return append(flags, "support-split"), kind
	}
	return flags, kind
}

// Limits on a suite, far above what an interval gains from.
const maxEpisodes, maxTargets = 10_000, 1_000_000

// Check refuses an option that would have no effect, and a value that cannot be meant.
func (s Selection) Check() error {
	if known := taskNames(true); s.Task != "" && !slices.Contains(known, s.Task) {
		return limits.OneOf("--task", s.Task, known...)
	}
	heeded, kind := s.heeded()
	given, task := s.given(), s.Benchmark()
	general := task != nil && task.General
	if i := slices.IndexFunc(given, func(flag string) bool { return !slices.Contains(heeded, flag) }); i >= 0 {
		if s.crossValidates() && slices.Contains([]string{"cross", "mixed", "episodes", "targets"}, given[i]) {
			kind += " unless --domains names the domains to make a suite of"
		}
		return fmt.Errorf("--%s does not go with %s", given[i], kind)
	}
	for _, rivals := range [][]string{{"cross", "mixed"}, {"domains", "hold-out", "split", "standard"}, {"domains", "support-split"}} {
		if both := slices.DeleteFunc(rivals, func(flag string) bool { return !slices.Contains(given, flag) }); len(both) > 1 && !general {
			return fmt.Errorf("--%s does not go with --%s", both[0], both[1])
		}
	}
	switch {
	case task != nil && task.Corpus == "" && len(s.Dialogues) == 0:
		return fmt.Errorf("%s needs --dialogues", kind)
	case s.Limit < 0:
		return fmt.Errorf("--limit is %d; it must be 1 or more, or 0 for no limit", s.Limit)
	case len(s.SupportSizes) > 0 && slices.Min(s.SupportSizes) < 0:
		return fmt.Errorf("--support-size is %d; it must be 0 or more", slices.Min(s.SupportSizes))
	case len(s.SupportSizes) > 1 && task != nil && !general:
		return fmt.Errorf("%s takes one --support-size: call it once for each", kind)
	case general && slices.Contains(s.SupportSizes, 0):
		return fmt.Errorf("--support-size is 0; %s learns from the support set alone, so it must be 1 or more", kind)
	case s.Ways < 0 || s.Ways == 1:
		return fmt.Errorf("--ways is %d; it must be 2 or more, or 0 for all intents", s.Ways)
	case len(s.SupportSizes) > 0 && s.SupportSize() == 0 && s.crossValidates():
		return errors.New("--support-size is 0; it must be 1 or more, or 0 for a suite")
	}
	return cmp.Or(
		limits.Within("--episodes", s.Episodes, 0, maxEpisodes), limits.Within("--targets", s.Targets, 0, maxTargets),
		limits.OneOf("--suite", s.suiteName(), Suites()...),
		limits.OneOf("--split", cmp.Or(s.Split, episodes.Test), episodes.Test, episodes.Validation),
		limits.OneOf("--support-split", cmp.Or(s.SupportSplit, "val"), "val", "train"),
		limits.OneOf("--standard", cmp.Or(s.Standard, star.Kinds[0]), star.Kinds...))
}

// Load draws a selection that has passed its Check, from the user's own dialogues or else from the public corpora in
// the folder data. The speaker is whose turns a suite asks for, and is the user if empty. It returns
// the test at each support size, and the files that it came from.
func (s Selection) Load(data string, all []episodes.Dialogue, speaker episodes.Speaker) (tests []Test, files []string, err error) {
	task, name := s.Benchmark(), s.suiteName()
	if task != nil {
		name = task.Corpus
	}
	if files, speaker = s.Dialogues, cmp.Or(speaker, episodes.User); len(files) == 0 && !s.fixed() {
		if all, files, err = loadCorpus(data, name); err != nil {
			return nil, nil, err
		}
	}
	var t Test
	switch {
	case task != nil:
		tests, err = s.drawTask(task, all, cmp.Or(files...))
		return tests, files, err
	case s.Spec != "":
		if t.Targets, err = episodes.ReadSpec(s.Spec); err == nil && len(files) == 0 {
			all, files, err = findSpecCorpus(data, t.Targets)
		}
		t.Name, t.Dialogues, files = filepath.Base(s.Spec), all, append([]string{s.Spec}, files...)
	case s.fixed():
		t.Name, files = s.Suite, make([]string, 1)
		if files[0], err = corpus.Find(data, "metalwoz-test"); err == nil {
			t.Dialogues, t.Targets, err = corpus.LoadDSTC8(files[0], strings.TrimPrefix(s.Suite, officialPrefix))
		}
	case s.crossValidates():
		t.Name = "cross-validation on " + s.ownName()
		t.Dialogues, t.Targets, err = s.crossValidate(all, speaker)
	default:
		t.Name = s.suiteTitle(speaker)
		t.Dialogues, t.Targets, err = s.drawSuite(all, speaker)
	}
	if err != nil {
		return nil, nil, err
	}
	if len(s.SupportSizes) == 1 && !s.fixed() { // then it was drawn for that size
		s.SupportSizes = nil
	}
	if tests, err = t.nest(s.Limit, s.SupportSizes...); err != nil && s.Spec != "" {
		return nil, nil, fmt.Errorf("%s: %w (looked in %s)", s.Spec, err, strings.Join(files[1:], ", "))
	} else if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", t.Name, err)
	}
	return tests, files, nil
}

// drawTask has the task draw each support size, and apply the limit.
func (s Selection) drawTask(task *tasks.Task, all []episodes.Dialogue, path string) (tests []Test, _ error) {
	name, split := task.Name, cmp.Or(s.Split, episodes.Test)
	if task.General {
		name = strings.Join(slices.Concat([]string{cmp.Or(s.ownName(), s.Suite), name, string(split)}, s.Domains), "-")
	} else if err := episodes.CheckDomains(all, s.Domains); err != nil {
		return nil, err
	} else if len(s.Domains) > 0 {
		all = list.Where(all, s.inDomains)
	}
	if s.Ways > 0 {
		name += fmt.Sprintf("-%dway", s.Ways)
	}
	if len(s.SupportSizes) == 0 {
		s.SupportSizes = []int{task.Support}
	}
	for _, size := range s.SupportSizes {
		exam, err := task.Draw(tasks.Request{
			Path: path, Dialogues: all, Split: split, Support: size, Limit: s.Limit, Domains: s.Domains,
			SupportPart: cmp.Or(s.SupportSplit, "val"), Episodes: s.Episodes, Ways: s.Ways, HoldOut: s.HoldOut, Standard: s.Standard,
		})
		if err != nil {
			return nil, err
		}
		exam.Name = cmp.Or(exam.Name, fmt.Sprintf("%s-k%d", name, size))
		tests = append(tests, Test{Task: task, Exam: exam})
	}
	return tests, nil
}

func (s Selection) inDomains(d episodes.Dialogue) bool {
	return episodes.HasDomain(s.Domains, d.Domain)
}

// loadCorpus returns a corpus, and its path, which is empty unless it is a public one.
func loadCorpus(data, name string) ([]episodes.Dialogue, []string, error) {
	path, _ := corpus.Find(data, name)
	all, err := corpus.Load(data, name)
	return all, []string{path}, err
}

// ownName names the user's own dialogues.
func (s Selection) ownName() string {
	names := make([]string, len(s.Dialogues))
	for i, path := range s.Dialogues {
		if names[i] = filepath.Base(path); path == "-" {
			names[i] = "standard input"
		}
	}
	return strings.Join(names, "+")
}

// findSpecCorpus returns the public corpus that has the most of the dialogues a spec names. A spec
// does not say which it was made for, and two corpora may use the same id.
func findSpecCorpus(data string, targets []episodes.Target) (best []episodes.Dialogue, files []string, _ error) {
	named, most := map[string]bool{}, 0
	for _, t := range targets {
		for _, id := range append([]string{t.Dialogue}, t.Support...) {
			named[id] = true
		}
	}
	for _, name := range corpus.Names() {
		all, paths, err := loadCorpus(data, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, nil, err
		}
		if found := list.Count(ids(all), func(id string) bool { return named[id] }); found == len(named) {
			return all, paths, nil
		} else if found > most {
			best, files, most = all, paths, found
		}
	}
	if most == 0 {
		return nil, nil, fmt.Errorf("no corpus in %s has the spec's dialogues, such as %.40q: point --data at the corpora ('metatrain data fetch' downloads them) or --dialogues at your own",
			data, targets[0].Dialogue)
	}
	return best, files, nil
}
