package eval

import (
	"errors"
	"maps"
	"math"
	"slices"
)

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
