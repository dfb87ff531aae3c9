package study

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"metatrain/eval"
	"metatrain/internal/output"
)

// group puts each item in the first group that it joins, or else in a new one.
func group[T any](items []T, joins func(group []T, item T) bool) (groups [][]T) {
	for _, item := range items {
		i := slices.IndexFunc(groups, func(g []T) bool { return joins(g, item) })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// groupBy gathers the items with equal keys, in the order in which those first come.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	return group(items, func(g []T, item T) bool { return key(g[0]) == key(item) })
}

// BySystem groups runs whose systems are named.
func BySystem(runs []Run) [][]Run { return groupBy(runs, func(r Run) string { return r.System }) }

func (r Run) testSet() eval.TestSet { return r.Result.Metrics.TestSet }

// testKey is equal for the evaluations that belong in one comparison.
func (r Run) testKey() string {
	return cmp.Or(r.Test.Name, r.testSet().Task+" "+r.testSet().Fingerprint)
}

// A test set's name may carry its support size, as test-pure-k10.jsonl does.
var sizeInName = regexp.MustCompile(`[-_ ,]*\bk=?\d+|_k\d+`)

// curvesOf groups evaluations by test, and the tests that differ only in support size into curves,
// each by rising size. A size that is there twice starts another curve.
func curvesOf(runs []Run) [][][]Run {
	kind := func(test []Run) string {
		t := test[0].testSet()
		return fmt.Sprintln(sizeInName.ReplaceAllString(t.Name, ""), t.Task, test[0].Test.Set, slices.Sorted(maps.Keys(t.Domains)))
	}
	bySize := func(a, b []Run) int { return a[0].testSet().SupportSize - b[0].testSet().SupportSize }
	curves := group(groupBy(runs, Run.testKey), func(curve [][]Run, test []Run) bool {
		return kind(curve[0]) == kind(test) && !slices.ContainsFunc(curve, func(o []Run) bool { return bySize(o, test) == 0 })
	})
	for _, curve := range curves {
		slices.SortFunc(curve, bySize)
	}
	return curves
}

// sizeFolder is the end of the path of one size's result in the folder of a curve.
var sizeFolder = regexp.MustCompile(`[/\\]k\d+$`)

// systemsOf groups the runs of a curve into systems. One without a name gets that of its first folder.
func systemsOf(runs []Run) [][]Run {
	systems := group(runs, func(system []Run, r Run) bool {
		if r.System != "" || system[0].System != "" {
			return r.System == system[0].System
		}
		repeats := func(o Run) bool { return o.seeds == r.seeds && o.testKey() == r.testKey() } // which is no further sample
		return slices.ContainsFunc(system, r.sameSystem) && !slices.ContainsFunc(system, repeats)
	})
	for _, system := range systems {
		if system[0].System != "" {
			continue
		}
		name := sizeFolder.ReplaceAllString(system[0].Dir, "")
		if len(groupBy(system, Run.testKey)) == 1 || slices.ContainsFunc(systems, func(o []Run) bool { return o[0].System == name }) {
			name = system[0].Dir
		}
		for i := range system {
			system[i].System = name
		}
	}
	return systems
}

// sameSystem is the one rule for seeds. Within a sweep, a test's runs are one system if their cells
// are, whatever tuning chose for each. Any others are if their recipes agree.
func (r Run) sameSystem(other Run) bool {
	if r.sweep != "" && r.sweep == other.sweep && r.testKey() == other.testKey() {
		return r.entry == other.entry
	}
	return r.recipe == other.recipe
}

// StampFile marks the folder of a sweep's stage.
const StampFile = "stage.json"

// placeInSweep reads SWEEP/SYSTEM/seed-N/tests/TEST.
func placeInSweep(dir string) (sweep, entry string) {
	dir = output.Resolve(dir)
	tests := filepath.Dir(dir)
	if _, err := os.Stat(filepath.Join(dir, StampFile)); err != nil || filepath.Base(tests) != "tests" {
		return "", ""
	}
	system := filepath.Dir(filepath.Dir(tests))
	return filepath.Dir(system), filepath.Join(filepath.Base(system), filepath.Base(dir))
}

// baselinesOf makes systems of the baselines that were scored beside some systems. One that scores the
// same beside every run, as TF-IDF does, is listed once. One that depends on the model is listed for each.
func baselinesOf(systems [][]Run) (baselines [][]Run) {
	var all []Run
	for _, r := range slices.Concat(systems...) {
		for _, name := range slices.Backward(slices.Sorted(maps.Keys(r.Result.Metrics.Baselines))) { // the unadapted model first
			result := eval.Result{Metrics: r.Result.Metrics.Of(name), Records: r.Result.Records}
			all = append(all, Run{Dir: r.Dir, System: r.System, Result: &result, Test: Test{Name: r.Test.Name, Set: r.Test.Set}})
		}
	}
	for _, runs := range groupBy(all, func(r Run) string { return r.Result.Metrics.System }) {
		m := runs[0].Result.Metrics
		outcomes := groupBy(runs, func(r Run) string { return fmt.Sprint(r.testKey(), r.Result.Metrics.Overall) })
		shared := m.System != eval.Unadapted && len(outcomes) == len(groupBy(runs, Run.testKey))
		if shared {
			runs = nil
			for _, equal := range outcomes {
				runs = append(runs, equal[0])
			}
		}
		for i, r := range runs {
			if runs[i].System = eval.SystemLabel(m.System); !shared && len(systems) > 1 {
				runs[i].System = r.System + ": " + eval.SystemLabel(m.System)
			}
		}
		baselines = append(baselines, BySystem(runs)...)
	}
	return baselines
}
