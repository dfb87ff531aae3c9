package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Standing is how one system did on a test set.
type Standing struct {
	// Overall is the mean over the system's runs. Its intervals cover the choice of episodes, not of seeds.
	Overall Scores `json:"overall"`
	// Spread is the standard deviation among the runs, if there are several.
	Spread map[string]float64 `json:"spread,omitempty"`
	// Difference is Overall minus that of the first system, with paired intervals. The first has none.
	Difference Scores `json:"difference,omitempty"`
	// Domains is like Overall, for each domain.
	Domains map[string]Scores `json:"domains,omitempty"`
}

// Compare sets systems side by side, each given as one run or as several that differ in their seed.
// All must have sat the same test. It compares the metrics that are named, or else all.
func Compare(systems [][]Result, names ...string) (standings []Standing, _ error) {
	if err := checkComparable(systems); err != nil {
		return nil, err
	}
	set, wanted := systems[0][0].Metrics.TestSet, AllMetrics()
	if len(names) > 0 {
		wanted = metricsNamed(names...)
	}
	var first measurements
	for i, runs := range systems {
		each, mean := measureRuns(inEpisodeOrder(runs), wanted)
		s := Standing{Overall: mean.scores(set.overall()...), Domains: mean.byDomain(set)}
		if len(runs) > 1 {
			s.Spread = spread(each, set)
		}
		if i == 0 {
			first = mean
		} else if s.Difference = mean.gain(first, set.overall()...); !sameTokens(slices.Concat(systems[0], runs)) {
			delete(s.Difference, "perplexity")
		}
		standings = append(standings, s)
	}
	return standings, nil
}

// spread returns the standard deviation of each overall score that all the runs have.
func spread(runs []measurements, set TestSet) map[string]float64 {
	values, deviations := map[string][]float64{}, map[string]float64{}
	for _, run := range runs {
		for name, e := range run.scores(set.overall()...) {
			if values[name] = append(values[name], e.Value); len(values[name]) == len(runs) {
				deviations[name] = stat.StdDev(values[name], nil)
			}
		}
	}
	return deviations
}

func checkComparable(systems [][]Result) error {
	if len(systems) == 0 || slices.ContainsFunc(systems, func(runs []Result) bool { return len(runs) == 0 }) {
		return errors.New("a comparison needs a system, and a run of each")
	}
	all := inEpisodeOrder(slices.Concat(systems...))
	same := func(a, b Record) bool { return sameTarget(a, b) && a.Episode == b.Episode }
	for _, r := range all {
		m := r.Metrics
		if first := all[0].Metrics; m.TestSet.Fingerprint != first.TestSet.Fingerprint {
			return fmt.Errorf("these are different test sets, whose scores do not compare: %s on %v, and %s on %v; evaluate both with the same suite or spec, support size and limit",
				first.Model, first.TestSet, m.Model, m.TestSet)
		}
		unanswered := func(record Record) bool { _, has := record.Replies[m.System]; return !has }
		if domains, _ := byDomain(r.Records); len(domains) != len(m.TestSet.Domains) ||
			!slices.EqualFunc(r.Records, all[0].Records, same) || slices.ContainsFunc(r.Records, unanswered) {
			return fmt.Errorf("the %s of %s on %v does not hold the targets of that test set: run eval again", recordsFile, m.Model, m.TestSet)
		}
	}
	return nil
}

func sameTarget(a, b Record) bool {
	return a.Dialogue == b.Dialogue && a.Turn == b.Turn && a.Domain == b.Domain
}

// inEpisodeOrder returns the results with their records in the order that the fingerprint fixes.
func inEpisodeOrder(results []Result) (sorted []Result) {
	for _, r := range results {
		r.Records = slices.SortedStableFunc(slices.Values(r.Records), func(a, b Record) int { return cmp.Compare(a.Episode, b.Episode) })
		sorted = append(sorted, r)
	}
	return sorted
}

// sameTokens reports whether the runs cut the true replies into equally many tokens. Where they do
// not, their vocabularies differ, and their perplexities do not compare.
func sameTokens(runs []Result) bool {
	counts := map[int]bool{}
	for _, r := range runs {
		total := 0
		for _, record := range r.Records {
			total += record.Replies[r.Metrics.System].Tokens
		}
		counts[total] = true
	}
	return len(counts) == 1
}

// SameTargets reports whether two results were asked the same turns, whatever their support sets.
func (r Result) SameTargets(other Result) bool {
	return slices.EqualFunc(r.Records, other.Records, sameTarget)
}
