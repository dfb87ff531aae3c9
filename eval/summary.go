package eval

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/tasks"
)

// summarise scores the replies of the first system, and of the others as its baselines.
func summarise(records []Record, set TestSet, systems []string, wanted []Metric) Metrics {
	set.Domains = map[string]TestDomain{}
	_, members := byDomain(records)
	for domain, rs := range members {
		unit, _ := set.units(rs)
		set.Domains[domain] = TestDomain{len(rs), len(byEpisode(rs)), map[bool]string{false: "words", true: "characters"}[mostlyChinese(rs)], unit}
	}
	m := Metrics{FormatVersion: formatVersion, System: systems[0], TestSet: set, Baselines: map[string]Baseline{}}
	own := Result{m, records}.measure(wanted)
	for _, system := range systems[1:] {
		ms := Result{Metrics{System: system, TestSet: set}, records}.measure(wanted)
		m.Baselines[system] = Baseline{ms.scores(set.overall()...), ms.byDomain(set), own.gain(ms, set.overall()...)}
	}
	m.Overall, m.Domains = own.scores(set.overall()...), own.byDomain(set)
	return m
}

// breakdown scores groups of targets as test sets of their own: by facet, and then by the group's name.
func (e *evaluation) breakdown(systems []string) (all map[string]map[string]Group) {
	parts := bySlot
	if e.test.Task == nil && e.isCrossWOZ() {
		parts = e.byFacets
	}
	members := map[[2]string][]Record{}
	for _, r := range e.records {
		for group, part := range parts(r) {
			members[group] = append(members[group], part)
		}
	}
	if len(members) > 0 {
		all = map[string]map[string]Group{}
	}
	for group, records := range members {
		m := summarise(records, e.set, systems, e.metrics)
		for system, b := range m.Baselines {
			m.Baselines[system] = Baseline{Overall: b.Overall, Gain: b.Gain}
		}
		if all[group[0]] == nil {
			all[group[0]] = map[string]Group{}
		}
		all[group[0]][group[1]] = Group{len(records), m.Overall, m.Baselines}
	}
	return all
}

// byFacets puts a target of CrossWOZ, whose dialogues cannot be parted by domain, in its groups. A turn's
// domains are those that it speaks of: none for a greeting, and seldom two.
func (e *evaluation) byFacets(r Record) map[[2]string]Record {
	d := e.dialogues[r.Dialogue]
	parts := map[[2]string]Record{{"speaker", string(r.Speaker)}: r, {"goal_type", d.Kind}: r}
	for _, act := range cmp.Or(d.Turns[r.Turn].Notes, new(episodes.Notes)).Acts {
		if act.Intent != "General" {
			parts[[2]string{"domain", act.Domain}] = r
		}
	}
	return parts
}

// bySlot parts what a task's judge has counted, for each slot that a system or the truth has. A part has
// no text, so that no other metric applies.
func bySlot(r Record) map[[2]string]Record {
	parts := map[[2]string]Record{}
	for system, reply := range r.Replies {
		for key, counts := range reply.Counts {
			if metric, slot, found := strings.Cut(key, "/"); found {
				group := [2]string{"slot", slot}
				if parts[group].Replies == nil {
					r.Replies, r.Reference = map[string]Reply{}, ""
					parts[group] = r
				}
				parts[group].Replies[system] = Reply{Counts: tasks.Counts{metric: counts}}
			}
		}
	}
	return parts
}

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
	set.Fingerprint, models = fmt.Sprintf("%x", hash.Sum(nil)), slices.Compact(slices.Sorted(slices.Values(models)))
	m := summarise(records, set, append([]string{first.System}, baselinesOf(first)...), where(AllMetrics(), first.Overall.has))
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
