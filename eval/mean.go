package eval

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"metatrain/internal/list"
)

// MeanOfFolds joins the results of a benchmark task's folds, each from a model that was trained
// without it. The overall score is the plain mean over the tasks or domains held out. The name says
// "leave-one-out" only if each of those had a model to itself, and "grouped" otherwise.
func MeanOfFolds(folds []Result) (Result, error) {
	if err := checkFolds(folds); err != nil {
		return Result{}, err
	}
	folds = slices.SortedFunc(slices.Values(folds), func(a, b Result) int { return strings.Compare(a.Metrics.TestSet.Name, b.Metrics.TestSet.Name) })
	first, hash := folds[0].Metrics, sha256.New()
	set := TestSet{Task: first.TestSet.Task, ByDialogue: first.TestSet.ByDialogue}
	var records []Record
	var models, warnings []string
	for _, fold := range folds {
		t := fold.Metrics.TestSet
		for _, r := range fold.Records {
			r.Episode += set.Episodes
			records = append(records, r)
		}
		set.Targets, set.Episodes, set.SupportSize = set.Targets+t.Targets, set.Episodes+t.Episodes, max(set.SupportSize, t.SupportSize)
		models, warnings = append(models, fold.Metrics.Model), append(warnings, fold.Metrics.Warnings...)
		fmt.Fprintln(hash, t.Fingerprint)
	}
	set.Fingerprint, models = fmt.Sprintf("%x", hash.Sum(nil)), list.Set(models)
	m := summarise(records, set, append([]string{first.System}, baselinesOf(first)...), list.Where(AllMetrics(), first.Overall.has))
	kind := "grouped"
	if len(models) == len(m.Domains) {
		kind = "leave-one-out"
	}
	m.TestSet.Name = fmt.Sprintf("%s-%s-%d-folds-%s", set.Task, kind, len(models), sizeOf(first))
	m.Model, m.Settings, m.Warnings = strings.Join(models, ", "), first.Settings, warnings
	return Result{m, records}, nil
}

func checkFolds(folds []Result) error {
	if len(folds) < 2 {
		return errors.New("a mean needs the results of two folds or more")
	}
	first, tested := folds[0].Metrics, map[string]int{}
	for i, fold := range folds {
		m := fold.Metrics
		if m.TestSet.Task == "" || m.TestSet.Pooled {
			return fmt.Errorf("%.80q is no fold of a benchmark task: evaluate with --hold-out", m.TestSet.Name)
		}
		if m.TestSet.Task != first.TestSet.Task || sizeOf(m) != sizeOf(first) || !slices.Equal(baselinesOf(m), baselinesOf(first)) {
			return fmt.Errorf("%.80q and %.80q differ in their suite, support size or baselines: evaluate all folds alike", first.TestSet.Name, m.TestSet.Name)
		}
		for _, r := range fold.Records {
			for _, key := range []string{"dialogue " + r.Dialogue, r.Domain} {
				if other, found := tested[key]; found && other != i {
					return fmt.Errorf("%.80q and %.80q both test on %.40q: give each fold once", folds[other].Metrics.TestSet.Name, m.TestSet.Name, key)
				}
				tested[key] = i
			}
		}
	}
	return nil
}

// sizeOf returns the end of a fold's name, such as "k10". TestSet.SupportSize also counts what was
// written from a schema.
func sizeOf(m Metrics) string { return m.TestSet.Name[strings.LastIndex(m.TestSet.Name, "-")+1:] }
