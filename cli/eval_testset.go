package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/eval"
	"metatrain/tasks"
)

// testSetFlags say what eval asks: a suite, a spec, or cross-validation on the user's own dialogues.
type testSetFlags struct {
	data, spec, dialogues string
	suite                 eval.Suite
	sizes                 []int // of --support-size, rising; none if it is not given
	read                  *corpus.Options
	holdOut               []string
	standard              string
}

// testSet is targets, the dialogues that they name, and the files that both came from.
type testSet struct {
	name      string
	dialogues []episodes.Dialogue
	targets   []episodes.Target
	files     []string
	limit     int // on the targets, if it is yet to be applied

	// A benchmark task has an exam in place of the dialogues and targets.
	task *tasks.Task
	exam *tasks.Exam
}

// officialPrefix starts the name of a suite that is one of DSTC8's test specs.
const officialPrefix = "dstc8-"

func suiteNames() []string {
	names := append(eval.SuiteNames(), officialPrefix+"pure", officialPrefix+"cross", officialPrefix+"multiwoz")
	for _, task := range eval.Tasks() {
		names = append(names, task.Name)
	}
	return names
}

func addTestSetFlags(cmd *cobra.Command) *testSetFlags {
	t := &testSetFlags{read: addReadFlags(cmd)}
	f := cmd.Flags()
	f.StringVar(&t.data, "data", "data", "the `folder` of the public corpora")
	f.StringVar(&t.spec, "spec", "", "ask for the targets in this DSTC8 test spec `file`")
	f.StringVar(&t.dialogues, "dialogues", "", "cross-validate on your own dialogues at this `path`; with --spec, look its ids up there")
	f.StringVar(&t.suite.Corpus, "suite", "metalwoz", "the `name` of a built-in test set: "+strings.Join(suiteNames(), ", "))
	f.StringVar((*string)(&t.suite.Split), "split", string(episodes.Test), "a suite's held-out `domains`: test, or validation to tune on")
	f.Func("support-size", "the `number` of dialogues to adapt on, or several, as in 0,1,10, for a curve (default: 10; all that a spec or --dialogues gives)", t.setSizes)
	f.IntVar(&t.suite.Episodes, "episodes", 0, "the `number` of support sets in each domain of a suite; fewer cost less adapting")
	f.IntVar(&t.suite.Targets, "targets", 0, "the `number` of targets for each support set of a suite (default: as many in all as the suite has)")
	f.BoolVar(&t.suite.Mixed, "mixed", false, "take a suite's support and targets from all of a domain's tasks")
	f.BoolVar(&t.suite.Cross, "cross", false, "take a suite's support from the domain's other tasks")
	f.StringVar(&t.suite.SupportPart, "support-split", "val", "the `file` of CrossWOZ that gives the support: val or train")
	cmd.MarkFlagsMutuallyExclusive("cross", "mixed")
	t.addTaskFlags(cmd)
	return t
}

func (t *testSetFlags) setSizes(list string) error {
	t.sizes = nil
	for field := range strings.SplitSeq(list, ",") {
		size, err := strconv.Atoi(strings.TrimSpace(field))
		if err != nil || size < 0 {
			return errors.New("it must be a whole number, 0 or more, or several with commas between them")
		}
		t.sizes = append(t.sizes, size)
	}
	slices.Sort(t.sizes)
	t.sizes = slices.Compact(t.sizes)
	return nil
}

// fixed reports whether the test set is a spec, whose support sets are given rather than drawn.
func (t *testSetFlags) fixed() bool {
	return t.spec != "" || strings.HasPrefix(t.suite.Corpus, officialPrefix)
}

// check refuses a flag that would have no effect, and a value that cannot be meant.
func (t *testSetFlags) check(cmd *cobra.Command) error {
	if task := t.task(); task != nil {
		return cmp.Or(t.checkTask(cmd, *task), t.checkValues())
	}
	drawing := []string{"suite", "split", "cross", "mixed", "episodes", "targets", "support-split"}
	idle, mode := drawing, "--suite "+t.suite.Corpus
	switch {
	case t.spec != "":
		mode = "--spec"
	case t.dialogues != "":
		mode = "--dialogues"
	case t.fixed():
		idle = drawing[1:]
	case t.suite.Corpus != "crosswoz":
		idle = []string{"support-split"}
	default:
		idle = nil
	}
	idle = append(idle, taskFlags...)
	if i := slices.IndexFunc(idle, cmd.Flags().Changed); i >= 0 {
		return usagef("--%s does not go with %s", idle[i], mode)
	}
	if len(t.sizes) > 0 {
		t.suite.Support = slices.Max(t.sizes)
	} else if t.dialogues == "" {
		t.suite.Support = 10
	}
	if len(t.sizes) > 0 && t.suite.Support == 0 && t.dialogues != "" && t.spec == "" {
		return usagef("--support-size is 0; it must be 1 or more, or 0 for a suite")
	}
	return t.checkValues()
}

func (t *testSetFlags) checkValues() error {
	if t.suite.Episodes < 0 || t.suite.Targets < 0 {
		return usagef("--episodes and --targets must be 1 or more, or 0 for the suite's own")
	}
	return cmp.Or(
		oneOf("suite", t.suite.Corpus, suiteNames()...),
		oneOf("split", t.suite.Split, episodes.Test, episodes.Validation),
		oneOf("support-split", t.suite.SupportPart, "val", "train"))
}

func oneOf[T ~string](flag string, value T, choices ...T) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return usagef("--%s is %q; it must be one of %v", flag, value, choices)
}

func (t *testSetFlags) load(ctx context.Context, speaker episodes.Speaker) (testSet, error) {
	switch {
	case t.spec != "":
		return t.loadSpec(ctx)
	case t.dialogues != "":
		return t.loadFolds(ctx, speaker)
	case t.fixed():
		return t.loadOfficial()
	default:
		return t.loadSuite(speaker)
	}
}

func (t *testSetFlags) loadOfficial() (testSet, error) {
	bundle, err := corpus.Find(t.data, "metalwoz-test")
	if err != nil {
		return testSet{}, err
	}
	set := testSet{name: t.suite.Corpus, files: []string{bundle}}
	set.dialogues, set.targets, err = corpus.LoadDSTC8(bundle, strings.TrimPrefix(t.suite.Corpus, officialPrefix))
	return set, err
}

func (t *testSetFlags) loadSuite(speaker episodes.Speaker) (testSet, error) {
	suite := t.suite
	suite.Speaker = speaker
	all, err := corpus.Load(t.data, suite.Corpus)
	if err != nil {
		return testSet{}, err
	}
	set := testSet{name: suite.String()}
	if path, err := corpus.Find(t.data, suite.Corpus); err == nil { // the demo corpus has no file
		set.files = []string{path}
	}
	set.dialogues, set.targets, err = suite.Draw(all)
	return set, err
}

func (t *testSetFlags) loadFolds(ctx context.Context, speaker episodes.Speaker) (testSet, error) {
	own, err := readDialogues(ctx, t.dialogues, *t.read)
	if err != nil {
		return testSet{}, err
	}
	set := testSet{name: "cross-validation on " + filepath.Base(t.dialogues), files: []string{t.dialogues}}
	if t.dialogues == "-" {
		set.name = "cross-validation on standard input"
	}
	set.dialogues, set.targets, err = eval.CrossValidation{Speaker: speaker, Support: t.suite.Support}.Draw(own)
	if err != nil {
		return testSet{}, fmt.Errorf("%s: %w", t.dialogues, err)
	}
	return set, nil
}

func (t *testSetFlags) loadSpec(ctx context.Context) (set testSet, err error) {
	set = testSet{name: filepath.Base(t.spec), files: []string{t.spec}}
	if set.targets, err = episodes.ReadSpec(t.spec); err != nil {
		return testSet{}, err
	}
	source := t.dialogues
	if source != "" {
		set.dialogues, err = readDialogues(ctx, source, *t.read)
	} else {
		source, set.dialogues, err = findSpecCorpus(t.data, set.targets)
	}
	if err != nil {
		return testSet{}, err
	}
	if err := eval.Check(set.dialogues, set.targets); err != nil {
		return testSet{}, fmt.Errorf("%s: %w (looked in %s)", t.spec, err, source)
	}
	set.files = append(set.files, source)
	return set, nil
}

// findSpecCorpus returns the public corpus that has the most of the dialogues a spec names. A spec
// does not say which it was made for, and two corpora may use the same id.
func findSpecCorpus(data string, targets []episodes.Target) (path string, best []episodes.Dialogue, err error) {
	named := map[string]bool{}
	for _, t := range targets {
		named[t.Dialogue] = true
		for _, id := range t.Support {
			named[id] = true
		}
	}
	most := 0
	for _, name := range corpus.Names() {
		place, err := corpus.Find(data, name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		all, err := corpus.Load(data, name)
		if err != nil {
			return "", nil, err
		}
		found := 0
		for _, d := range all {
			if named[d.ID] {
				found++
			}
		}
		if found > most {
			path, best, most = place, all, found
		}
		if most == len(named) {
			break
		}
	}
	if most == 0 {
		return "", nil, fmt.Errorf("no corpus in %s has the spec's dialogues, such as %.40q: point --data at the corpora ('metatrain data fetch' downloads them) or --dialogues at your own",
			data, targets[0].Dialogue)
	}
	return path, best, nil
}
