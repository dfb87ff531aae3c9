package eval

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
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

// Match says how many support dialogues one system needs to score what others do. The curve holds that
// system's runs at each of some rising support sizes, and each of the others is its runs at one size.
//
// An estimate is where the curve, drawn straight between its sizes on a log scale, first reaches the
// other's score. Its interval runs from where the 95% interval of their difference first holds 0 to
// where it has passed 0. Nothing is extrapolated: a size is at least the curve's smallest, and is
// +Inf if its largest is not enough.
func Match(curve, others [][]Result, names ...string) (matches []Scores, _ error) {
	all := slices.Concat(curve, others)
	if len(curve) == 0 || slices.ContainsFunc(all, func(runs []Result) bool { return len(runs) == 0 }) {
		return nil, errors.New("a match needs a curve, and a run of each system")
	}
	largest, means := curve[len(curve)-1][0], make([]measurements, len(all))
	set := largest.Metrics.TestSet
	for i, runs := range all {
		var paired []Result
		for _, r := range runs {
			if own := r.Metrics.TestSet; own.Pooled != set.Pooled || !maps.EqualFunc(own.Domains, set.Domains, func(_, _ TestDomain) bool { return true }) {
				return nil, errors.New("a match needs tests on the same domains")
			}
			paired = append(paired, r.pairedWith(largest))
		}
		_, means[i] = measureRuns(inEpisodeOrder(paired), metricsNamed(names...))
	}
	for _, other := range means[len(curve):] {
		leads, match := map[string][]lead{}, Scores{}
		for i, runs := range curve {
			for name, e := range means[i].gain(other, set.overall()...) {
				if (Metric{Name: name}).LowerIsBetter() {
					e = Estimate{-e.Value, -e.High, -e.Low}
				}
				l := append(leads[name], lead{float64(runs[0].Metrics.TestSet.SupportSize), [3]float64{e.Value, e.High, e.Low}})
				if leads[name] = l; len(l) == len(curve) {
					match[name] = Estimate{crossing(l, 0), crossing(l, 1), crossing(l, 2)}
				}
			}
		}
		matches = append(matches, match)
	}
	return matches, nil
}

// pairedWith gives a result the episodes, and so the resamples, of another with the same targets.
// Support sets that have been cut short may coincide, and would be resampled as one.
func (r Result) pairedWith(other Result) Result {
	if r.SameTargets(other) {
		r.Records = slices.Clone(r.Records)
		for i := range r.Records {
			r.Records[i].Episode = other.Records[i].Episode
		}
	}
	return r
}

// lead is how much better a curve is at one size than the score that it is to match.
type lead struct {
	size float64
	by   [3]float64 // as estimated, at most and at least
}

// crossing returns the size at which one part of the leads first reaches 0.
func crossing(leads []lead, part int) float64 {
	i := slices.IndexFunc(leads, func(l lead) bool { return l.by[part] >= 0 })
	if i < 0 {
		return math.Inf(1)
	} else if i == 0 {
		return leads[0].size
	}
	behind, ahead := leads[i-1], leads[i]
	share := behind.by[part] / (behind.by[part] - ahead.by[part])
	return math.Expm1((1-share)*math.Log1p(behind.size) + share*math.Log1p(ahead.size)) // the 1 makes room for a size of 0
}
