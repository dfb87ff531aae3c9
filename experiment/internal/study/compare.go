package study

import (
	"cmp"
	"fmt"
	"slices"

	"metatrain/eval"
	"metatrain/experiment/internal/track"
)

// Comparisons is what compare and sweep print: one comparison for each test set.
type Comparisons []Comparison

// Comparison is some systems on one test set. Differences are from the first.
type Comparison struct {
	Name string `json:"name,omitempty"` // of a sweep's test
	Set  string `json:"-"`              // the settings that this test changes
	// Curve is equal for the comparisons whose test sets differ only in their support size.
	Curve     int          `json:"curve"`
	TestSet   eval.TestSet `json:"test_set"`
	Systems   []System     `json:"systems"`
	Baselines []System     `json:"baselines,omitempty"` // those that were scored beside the systems

	named bool // its metrics were asked for by name
}

// System is one evaluation, or several that differ only in seed.
type System struct {
	Name string   `json:"name"`
	Runs []string `json:"runs"` // their folders
	// TrainingTokens is the mean over the runs, if each has a record of them.
	TrainingTokens float64 `json:"training_tokens,omitempty"`
	// Tuned holds the settings that a sweep chose for each run.
	Tuned []string `json:"tuned,omitempty"`
	eval.Standing
	// Match holds, by metric, the support size at which the curve's first system scores what this one does here.
	Match map[string]Match `json:"match,omitempty"`

	Results []eval.Result `json:"-"`
}

// Match is an estimate of [eval.Match], which may be infinite.
type Match struct {
	Value track.Value `json:"value"`
	Low   track.Value `json:"low"`
	High  track.Value `json:"high"`
}

// Compare sets the evaluations under some folders side by side, which are given as to [Load]. They
// must be of one test set, or of one at several support sizes.
func Compare(args, metrics []string) (Comparisons, error) {
	var runs []Run
	for _, arg := range args {
		found, err := find(arg)
		if err != nil {
			return nil, err
		}
		if found = finished(found); len(found) == 0 {
			return nil, fmt.Errorf("%s holds no finished evaluation: give the --out of an eval that ran to its end", arg)
		}
		for _, r := range found {
			if slices.ContainsFunc(runs, r.same) {
				return nil, fmt.Errorf("%s is given twice: name each evaluation once", r.Dir)
			}
			runs = append(runs, r)
		}
	}
	if curves := curvesOf(runs); len(curves) > 1 {
		a, b := curves[0][0][0], curves[1][0][0]
		return nil, fmt.Errorf("these are different test sets, whose scores do not compare: %s on %v, and %s on %v; evaluate both with the same suite or spec, support sizes and limit",
			a.Dir, a.testSet(), b.Dir, b.testSet())
	}
	cs, err := CompareRuns(runs, metrics...)
	for _, name := range metrics {
		if err == nil && !slices.ContainsFunc(Curve(cs).Metrics(), func(m eval.Metric) bool { return m.Name == name }) {
			return nil, fmt.Errorf("none of the systems has a score for %s: leave it out, or give it to eval's --metrics", name)
		}
	}
	return cs, err
}

func finished(runs []Run) []Run {
	return slices.DeleteFunc(slices.Clone(runs), func(r Run) bool { return r.Result == nil })
}

// CompareRuns compares the finished evaluations among some runs on each of their test sets, by the
// metrics that are named or else by all.
func CompareRuns(runs []Run, metrics ...string) (all Comparisons, _ error) {
	for n, tests := range curvesOf(finished(runs)) {
		systems := systemsOf(slices.Concat(tests...))
		baselines := baselinesOf(systems)
		var curve Curve
		for _, test := range tests {
			r := test[0]
			c := Comparison{r.Test.Name, r.Test.Set, n, r.testSet(), testedOn(systems, r.testKey()), testedOn(baselines, r.testKey()), len(metrics) > 0}
			if err := c.score(metrics); err != nil {
				return nil, fmt.Errorf("test %s: %w", cmp.Or(c.Name, c.TestSet.Name), err)
			}
			curve = append(curve, c)
		}
		if err := curve.match(); err != nil {
			return nil, err
		}
		all = append(all, curve...)
	}
	return all, nil
}

// testedOn describes those of the systems that were run on a test, by their runs of it.
func testedOn(systems [][]Run, key string) (all []System) {
	for _, runs := range systems {
		runs = slices.DeleteFunc(slices.Clone(runs), func(r Run) bool { return r.testKey() != key })
		if len(runs) == 0 {
			continue
		}
		s := System{Name: runs[0].System}
		for _, r := range runs {
			result := *r.Result
			result.Metrics.Model = r.Dir // which is what an error should name
			s.Runs, s.Results, s.TrainingTokens = append(s.Runs, r.Dir), append(s.Results, result), s.TrainingTokens+r.ModelTokens
			if r.Test.Tuned != "" {
				s.Tuned = append(s.Tuned, r.Test.Tuned)
			}
		}
		if s.TrainingTokens /= float64(len(runs)); slices.ContainsFunc(runs, func(r Run) bool { return r.ModelTokens == 0 }) {
			s.TrainingTokens = 0
		}
		all = append(all, s)
	}
	return all
}

// All returns the systems and then the baselines.
func (c Comparison) All() []System { return slices.Concat(c.Systems, c.Baselines) }

func (c *Comparison) score(metrics []string) error {
	all := c.All()
	results := make([][]eval.Result, len(all))
	for i, s := range all {
		results[i] = s.Results
	}
	standings, err := eval.Compare(results, metrics...)
	for i, standing := range standings {
		all[i].Standing = standing
	}
	c.Systems, c.Baselines = slices.Clip(all[:len(c.Systems)]), all[len(c.Systems):]
	return err
}

// Curve is the comparisons on one kind of test set, by rising support size. There may be only one.
type Curve []Comparison

// Curves gathers the comparisons that differ only in their support size.
func (cs Comparisons) Curves() (curves []Curve) {
	for _, curve := range groupBy(cs, func(c Comparison) int { return c.Curve }) {
		slices.SortFunc(curve, func(a, b Comparison) int { return a.TestSet.SupportSize - b.TestSet.SupportSize })
		curves = append(curves, curve)
	}
	return curves
}

// Title names the curve's test sets, without their sizes.
func (curve Curve) Title() string {
	title := sizeInName.ReplaceAllString(curve[0].TestSet.Name, "")
	if curve[0].Set != "" {
		title += " with " + curve[0].Set
	}
	return title
}

// Line is a system or a baseline at each size of a curve. Where it was not tested, it has no runs and no scores.
type Line struct {
	Name     string
	Baseline bool
	Sizes    []System
}

// Lines lists the systems, and then the baselines.
func (curve Curve) Lines() []Line {
	add := func(lines []Line, some []System, baseline bool, size int) []Line {
		for _, s := range some {
			i := slices.IndexFunc(lines, func(l Line) bool { return l.Name == s.Name })
			if i < 0 {
				i, lines = len(lines), append(lines, Line{s.Name, baseline, make([]System, len(curve))})
			}
			lines[i].Sizes[size] = s
		}
		return lines
	}
	var systems, baselines []Line
	for size, c := range curve {
		systems, baselines = add(systems, c.Systems, false, size), add(baselines, c.Baselines, true, size)
	}
	return append(systems, baselines...)
}

// Metrics lists those that some system has, in their usual order.
func (curve Curve) Metrics() []eval.Metric {
	return slices.DeleteFunc(eval.AllMetrics(), func(m eval.Metric) bool {
		return !slices.ContainsFunc(curve, func(c Comparison) bool {
			return slices.ContainsFunc(c.Systems, func(s System) bool { _, has := s.Overall[m.Name]; return has })
		})
	})
}

// Headline lists the metrics that get a table and a plot by size: those that were named, or else the main ones.
func (curve Curve) Headline() []eval.Metric {
	return slices.DeleteFunc(curve.Metrics(), func(m eval.Metric) bool { return !curve[0].named && !m.Headline() })
}

// match works out how many dialogues the first system needs to match each of the others at each size.
func (curve Curve) match() error {
	var first, others [][]eval.Result
	var matched []*System
	for _, c := range curve {
		for i, s := range c.Systems {
			if s.Name == curve[0].Systems[0].Name {
				first = append(first, s.Results)
			} else {
				others, matched = append(others, s.Results), append(matched, &c.Systems[i])
			}
		}
	}
	if len(first) < 2 || len(others) == 0 {
		return nil
	}
	var names []string
	for _, m := range curve.Headline() {
		names = append(names, m.Name)
	}
	matches, err := eval.Match(first, others, names...)
	for i, scores := range matches {
		matched[i].Match = map[string]Match{}
		for name, e := range scores {
			matched[i].Match[name] = Match{track.Value(e.Value), track.Value(e.Low), track.Value(e.High)}
		}
	}
	return err
}
