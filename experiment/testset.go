package experiment

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/eval"
	"metatrain/internal/limits"
	"metatrain/internal/settings"
	"metatrain/tasks"
	"metatrain/tasks/star"
)

// TestSet says what an evaluation asks: a suite, a spec, or cross-validation on the user's own
// dialogues. The zero value is the suite metalwoz, with ten support dialogues.
type TestSet struct {
	Suite     string         `yaml:"suite"`     // one of Suites
	Spec      string         `yaml:"spec"`      // a DSTC8 test spec's file
	Dialogues []string       `yaml:"dialogues"` // paths; with Spec, where its ids are looked up
	Task      string         `yaml:"task"`      // one of tasks.General, to set on Dialogues or on one of tasks.Suites
	Reading   corpus.Options `yaml:",inline"`   // for those

	SupportSizes []int `yaml:"support-size"` // several make a curve
	Limit        int   `yaml:"limit"`        // on the targets; 0 for none

	// Domains makes a suite of these domains of Dialogues or of Suite's corpus, in place of Split's.
	Domains []string `yaml:"domains"`

	// The rest say how a suite is drawn: see eval.Suite and tasks.Request.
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
	names := append(eval.SuiteNames(), officialPrefix+"pure", officialPrefix+"cross", officialPrefix+"multiwoz")
	for _, suite := range tasks.Suites {
		names = append(names, suite.Corpus)
	}
	return append(names, taskNames(false)...)
}

func taskNames(general bool) (names []string) {
	for _, task := range eval.Tasks() {
		if task.General == general {
			names = append(names, task.Name)
		}
	}
	return names
}

func (t TestSet) suiteName() string { return cmp.Or(t.Suite, "metalwoz") }

// task returns the task that Task or Suite names, or nil.
func (t TestSet) task() *tasks.Task {
	var suite tasks.Suite
	if i := slices.IndexFunc(tasks.Suites, func(s tasks.Suite) bool { return s.Corpus == t.Suite }); i >= 0 {
		suite = tasks.Suites[i]
	}
	for _, task := range eval.Tasks() {
		if task.Name != cmp.Or(t.Task, suite.Task, t.Suite) || t.Spec != "" {
			continue
		}
		if suite.Corpus != "" {
			task = suite.Set(task)
		} else if task.General {
			task.Corpus = t.Suite
		}
		return &task
	}
	return nil
}

func (t TestSet) isGeneral() bool { return t.task() != nil && t.task().General }

// fixed reports whether the test set is a spec, whose support sets are given rather than drawn.
func (t TestSet) fixed() bool { return t.Spec != "" || strings.HasPrefix(t.Suite, officialPrefix) }

func (t TestSet) crossValidates() bool {
	return len(t.Dialogues) > 0 && t.Spec == "" && len(t.Domains) == 0 && t.task() == nil
}

// supportSize returns the size to draw support sets at. To cross-validation, 0 means all that there is.
func (t TestSet) supportSize() int {
	switch task := t.task(); {
	case len(t.SupportSizes) > 0:
		return slices.Max(t.SupportSizes)
	case task != nil:
		return task.Support
	case t.crossValidates():
		return 0
	}
	return 10
}

// given returns the flags of the options that are set, of those that only some test sets heed.
func (t TestSet) given() []string {
	t.Reading, t.SupportSizes, t.Limit = corpus.Options{}, nil, 0
	values, unset := settings.Flatten(t), settings.Flatten(TestSet{})
	return slices.DeleteFunc(slices.Sorted(maps.Keys(values)), func(flag string) bool { return values[flag] == unset[flag] })
}

// heeded returns the flags that this kind of test set heeds, and how to name the kind.
func (t TestSet) heeded() (flags []string, kind string) {
	kind, flags = "--suite "+t.suiteName(), []string{"suite", "split", "cross", "mixed", "episodes", "targets", "domains"}
	if t.Task != "" && t.Suite == "" {
		kind = "--task " + t.Task
	}
	switch task := t.task(); {
	case task != nil && task.Corpus == "":
		return append([]string{"suite", "dialogues", "domains"}, task.Flags...), kind
	case task != nil:
		return append([]string{"suite", "split"}, task.Flags...), kind
	case t.Spec != "":
		return []string{"spec", "dialogues"}, "--spec"
	case t.crossValidates():
		return []string{"dialogues"}, "--dialogues"
	case len(t.Dialogues) > 0:
		return []string{"dialogues", "domains", "cross", "mixed", "episodes", "targets"}, "--dialogues"
	case t.fixed():
		return []string{"suite"}, kind
	case t.Suite == "crosswoz":
		return append(flags, "support-split"), kind
	}
	return flags, kind
}

// Limits on a suite, far above what an interval gains from.
const maxEpisodes, maxTargets = 10_000, 1_000_000

func (t TestSet) check() error {
	if known := taskNames(true); t.Task != "" && !slices.Contains(known, t.Task) {
		return oneOf("task", t.Task, known...)
	}
	heeded, kind := t.heeded()
	given := t.given()
	if i := slices.IndexFunc(given, func(flag string) bool { return !slices.Contains(heeded, flag) }); i >= 0 {
		if t.crossValidates() && slices.Contains([]string{"cross", "mixed", "episodes", "targets"}, given[i]) {
			kind += " unless --domains names the domains to make a suite of"
		}
		return invalidf("--%s does not go with %s", given[i], kind)
	}
	for _, rivals := range [][]string{{"cross", "mixed"}, {"domains", "hold-out", "split", "standard"}, {"domains", "support-split"}} {
		if both := slices.DeleteFunc(rivals, func(flag string) bool { return !slices.Contains(given, flag) }); len(both) > 1 && !t.isGeneral() {
			return invalidf("--%s does not go with --%s", both[0], both[1])
		}
	}
	switch {
	case t.task() != nil && t.task().Corpus == "" && len(t.Dialogues) == 0:
		return invalidf("%s needs --dialogues", kind)
	case t.Limit < 0:
		return invalidf("--limit is %d; it must be 1 or more, or 0 for no limit", t.Limit)
	case len(t.SupportSizes) > 0 && slices.Min(t.SupportSizes) < 0:
		return invalidf("--support-size is %d; it must be 0 or more", slices.Min(t.SupportSizes))
	case len(t.SupportSizes) > 1 && t.task() != nil && !t.isGeneral():
		return invalidf("%s takes one --support-size: call it once for each", kind)
	case t.isGeneral() && slices.Contains(t.SupportSizes, 0):
		return invalidf("--support-size is 0; %s learns from the support set alone, so it must be 1 or more", kind)
	case t.Ways < 0 || t.Ways == 1:
		return invalidf("--ways is %d; it must be 2 or more, or 0 for all intents", t.Ways)
	case len(t.SupportSizes) > 0 && t.supportSize() == 0 && t.crossValidates():
		return invalidf("--support-size is 0; it must be 1 or more, or 0 for a suite")
	}
	return cmp.Or(
		asInvalid(cmp.Or(limits.Within("--episodes", t.Episodes, 0, maxEpisodes), limits.Within("--targets", t.Targets, 0, maxTargets))),
		oneOf("suite", t.suiteName(), Suites()...),
		oneOf("split", cmp.Or(t.Split, episodes.Test), episodes.Test, episodes.Validation),
		oneOf("support-split", cmp.Or(t.SupportSplit, "val"), "val", "train"),
		oneOf("standard", cmp.Or(t.Standard, star.Kinds[0]), star.Kinds...))
}
