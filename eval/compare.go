package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Compare sets systems side by side, each given as one run or as several that differ in their seed.
// All must have sat the same test. It compares the metrics that are named, or else all.
func Compare(systems [][]Result, names ...string) (standings []Standing, _ error) {
	if err := checkComparable(systems); err != nil {
		return nil, err
	}
	wanted := AllMetrics()
	if len(names) > 0 {
		wanted = metricsNamed(names...)
	}
	var first measurements
	for i, runs := range systems {
		s, overall := scoreRuns(inEpisodeOrder(runs...), wanted)
		if i == 0 {
			first = overall
		} else if s.Difference = overall.gain(first); !sameTokens(slices.Concat(systems[0], runs)) {
			delete(s.Difference, "perplexity")
		}
		standings = append(standings, s)
	}
	return standings, nil
}

func checkComparable(systems [][]Result) error {
	if len(systems) == 0 || slices.ContainsFunc(systems, func(runs []Result) bool { return len(runs) == 0 }) {
		return errors.New("a comparison needs a system, and a run of each")
	}
	describe := func(m Metrics) string {
		return fmt.Sprintf("%s on %s (%s, fingerprint %.8s)", m.Model, m.TestSet.Name, plural(m.TestSet.Targets, "target"), m.TestSet.Fingerprint)
	}
	all := inEpisodeOrder(slices.Concat(systems...)...)
	first := all[0]
	same := func(a, b Record) bool { return sameTarget(a, b) && a.Episode == b.Episode }
	for _, r := range all {
		if r.Metrics.TestSet.Fingerprint != first.Metrics.TestSet.Fingerprint {
			return fmt.Errorf("these are different test sets, whose scores do not compare: %s, and %s; evaluate both with the same suite or spec, support size and limit",
				describe(first.Metrics), describe(r.Metrics))
		}
		unanswered := func(record Record) bool { _, has := record.Replies[r.Metrics.System]; return !has }
		if domains, _ := byDomain(r.Records); len(domains) != len(r.Metrics.TestSet.Domains) ||
			!slices.EqualFunc(r.Records, first.Records, same) || slices.ContainsFunc(r.Records, unanswered) {
			return fmt.Errorf("the %s of %s does not hold the targets of that test set: run eval again", recordsFile, describe(r.Metrics))
		}
	}
	return nil
}

func sameTarget(a, b Record) bool {
	return a.Dialogue == b.Dialogue && a.Turn == b.Turn && a.Domain == b.Domain
}

// inEpisodeOrder returns the results with their records in the order that the fingerprint fixes.
func inEpisodeOrder(results ...Result) (sorted []Result) {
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
