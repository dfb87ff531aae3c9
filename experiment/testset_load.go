package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/eval"
	"metatrain/tasks"
)

// load reads the test set, with the public corpora in the folder data. It returns the test at each
// support size, and the files that it came from.
func (t TestSet) load(ctx context.Context, data string, speaker episodes.Speaker) ([]eval.Test, []string, error) {
	own, err := ReadDialogues(ctx, t.Reading, t.Dialogues...)
	if err != nil {
		return nil, nil, err
	}
	d := &testSource{TestSet: t, data: data, speaker: speaker, all: own, files: t.Dialogues}
	tests, err := interruptible(ctx, d.draw)
	if err != nil {
		return nil, nil, err
	}
	return tests, d.files, nil
}

// testSource is a test set with the dialogues to draw it from: the user's own, if there are any.
type testSource struct {
	TestSet
	data    string
	speaker episodes.Speaker
	all     []episodes.Dialogue
	files   []string
}

func (d *testSource) draw() (_ []eval.Test, err error) {
	task, name := d.task(), d.suiteName()
	if task != nil {
		name = task.Corpus
	}
	if len(d.Dialogues) == 0 && !d.fixed() {
		if d.all, d.files, err = loadCorpus(d.data, name); err != nil {
			return nil, err
		}
	}
	if task != nil {
		return d.drawTask(task)
	}
	test, err := d.drawReplies()
	if err != nil {
		return nil, err
	}
	sizes := d.SupportSizes
	if len(sizes) == 1 && !d.fixed() { // then it was drawn for that size
		sizes = nil
	}
	tests, err := test.Nest(d.Limit, sizes...)
	if err != nil && d.Spec != "" {
		return nil, fmt.Errorf("%s: %w (looked in %s)", d.Spec, err, strings.Join(d.files[1:], ", "))
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", test.Name, err)
	}
	return tests, nil
}

func (d *testSource) drawReplies() (t eval.Test, err error) {
	switch {
	case d.Spec != "":
		if t.Targets, err = episodes.ReadSpec(d.Spec); err == nil && len(d.Dialogues) == 0 {
			d.all, d.files, err = findSpecCorpus(d.data, t.Targets)
		}
		t.Name, t.Dialogues, d.files = filepath.Base(d.Spec), d.all, append([]string{d.Spec}, d.files...)
	case d.fixed():
		t.Name, d.files = d.Suite, make([]string, 1)
		if d.files[0], err = corpus.Find(d.data, "metalwoz-test"); err == nil {
			t.Dialogues, t.Targets, err = corpus.LoadDSTC8(d.files[0], strings.TrimPrefix(d.Suite, officialPrefix))
		}
	case d.crossValidates():
		t.Name = "cross-validation on " + d.ownName()
		if t.Dialogues, t.Targets, err = (eval.CrossValidation{Speaker: d.speaker, Support: d.supportSize()}).Draw(d.all); err != nil {
			err = fmt.Errorf("%s: %w", strings.Join(d.Dialogues, ", "), err)
		}
	default:
		suite := eval.Suite{
			Corpus: cmp.Or(d.ownName(), d.suiteName()), Split: d.Split, Domains: d.Domains, Support: d.supportSize(), Speaker: d.speaker,
			Cross: d.Cross, SupportPart: d.SupportSplit, Mixed: d.Mixed, Episodes: d.Episodes, Targets: d.Targets,
		}
		t.Name = suite.String()
		t.Dialogues, t.Targets, err = suite.Draw(d.all)
	}
	return t, err
}

// drawTask has the task draw each support size, and apply the limit.
func (d *testSource) drawTask(task *tasks.Task) (tests []eval.Test, _ error) {
	name, split := task.Name, cmp.Or(d.Split, episodes.Test)
	if task.General {
		name = strings.Join(slices.Concat([]string{cmp.Or(d.ownName(), d.Suite), name, string(split)}, d.Domains), "-")
	} else if err := episodes.CheckDomains(d.all, d.Domains); err != nil {
		return nil, err
	} else if len(d.Domains) > 0 {
		d.all = slices.DeleteFunc(d.all, func(one episodes.Dialogue) bool { return !episodes.HasDomain(d.Domains, one.Domain) })
	}
	if d.Ways > 0 {
		name += fmt.Sprintf("-%dway", d.Ways)
	}
	if len(d.SupportSizes) == 0 {
		d.SupportSizes = []int{task.Support}
	}
	for _, size := range d.SupportSizes {
		exam, err := task.Draw(tasks.Request{
			Path: cmp.Or(d.files...), Dialogues: d.all, Split: split, Support: size, Limit: d.Limit, Domains: d.Domains,
			SupportPart: cmp.Or(d.SupportSplit, "val"), Episodes: d.Episodes, Ways: d.Ways, HoldOut: d.HoldOut, Standard: d.Standard,
		})
		if err != nil {
			return nil, err
		}
		exam.Name = cmp.Or(exam.Name, fmt.Sprintf("%s-k%d", name, size))
		tests = append(tests, eval.Test{Task: task, Exam: exam})
	}
	return tests, nil
}

// loadCorpus returns a corpus, and its path if it has one.
func loadCorpus(data, name string) (all []episodes.Dialogue, paths []string, err error) {
	if all, err = corpus.Load(data, name); err != nil {
		return nil, nil, err
	}
	if path, err := corpus.Find(data, name); err == nil {
		paths = []string{path}
	}
	return all, paths, nil
}

// ownName names the user's own dialogues.
func (t TestSet) ownName() string {
	names := make([]string, len(t.Dialogues))
	for i, path := range t.Dialogues {
		if names[i] = filepath.Base(path); path == "-" {
			names[i] = "standard input"
		}
	}
	return strings.Join(names, "+")
}

// findSpecCorpus returns the public corpus that has the most of the dialogues a spec names. A spec
// does not say which it was made for, and two corpora may use the same id.
func findSpecCorpus(data string, targets []episodes.Target) (best []episodes.Dialogue, files []string, _ error) {
	named := map[string]bool{}
	for _, t := range targets {
		named[t.Dialogue] = true
		for _, id := range t.Support {
			named[id] = true
		}
	}
	most := 0
	for _, name := range corpus.Names() {
		all, paths, err := loadCorpus(data, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, nil, err
		}
		found := 0
		for _, d := range all {
			if named[d.ID] {
				found++
			}
		}
		if found > most {
			best, files, most = all, paths, found
		}
		if most == len(named) {
			break
		}
	}
	if most == 0 {
		return nil, nil, fmt.Errorf("no corpus in %s has the spec's dialogues, such as %.40q: point --data at the corpora ('metatrain data fetch' downloads them) or --dialogues at your own",
			data, targets[0].Dialogue)
	}
	return best, files, nil
}
