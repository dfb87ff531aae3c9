package eval

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"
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

// summarise scores the replies of the first system, and of the others as its baselines.
func summarise(records []Record, set TestSet, systems []string, wanted []Metric) Metrics {
	set.Domains = map[string]TestDomain{}
	_, members := byDomain(records)
	for domain, rs := range members {
		episodes := groups(len(rs), func(i int) int { return rs[i].Episode })
		unit, _ := set.units(rs)
		set.Domains[domain] = TestDomain{len(rs), len(episodes), map[bool]string{false: "words", true: "characters"}[mostlyChinese(rs)], unit}
	}
	m := Metrics{FormatVersion: formatVersion, System: systems[0], TestSet: set, Baselines: map[string]Baseline{}}
	var own measurements
	for i, system := range systems {
		s, overall := scoreRuns([]Result{{Metrics{System: system, TestSet: set}, records}}, wanted)
		if i == 0 {
			own, m.Overall, m.Domains = overall, s.Overall, s.Domains
		} else {
			m.Baselines[system] = Baseline{s.Overall, s.Domains, own.gain(overall)}
		}
	}
	return m
}

// scoreRuns scores a system by the mean of its runs. It also returns what the overall scores were computed from.
func scoreRuns(runs []Result, wanted []Metric) (Standing, measurements) {
	set := runs[0].Metrics.TestSet
	each := measureAll(runs, wanted, set.Pooled)
	overall := average(each)
	s, apart := Standing{Overall: overall.scores(), Spread: map[string]float64{}, Domains: map[string]Scores{}}, overall
	if set.Pooled {
		apart = average(measureAll(runs, wanted, false))
	}
	for i, domain := range slices.Sorted(maps.Keys(set.Domains)) {
		one := measurements{}
		for name, domains := range apart {
			one[name] = domains[i : i+1]
		}
		s.Domains[domain] = one.scores()
	}
	if len(runs) == 1 {
		s.Spread = nil
		return s, overall
	}
	values := map[string][]float64{}
	for _, run := range each {
		for name, e := range run.scores() {
			values[name] = append(values[name], e.Value)
		}
	}
	for name := range s.Overall {
		s.Spread[name] = stat.StdDev(values[name], nil)
	}
	return s, overall
}

// measurements holds one system's scores: by metric, then for each domain in order. A metric that
// does not apply in a domain has the zero value there.
type measurements map[string][]replicates

// measureAll scores each run by domain, or with all its targets pooled as one. The resamples depend on the
// test set alone, so those of two runs are paired. A run that was scored before gets no metric that it lacked.
func measureAll(runs []Result, wanted []Metric, pooled bool) (all []measurements) {
	for _, r := range runs {
		domains, members := byDomain(r.Records)
		if pooled {
			domains, members[""] = []string{""}, r.Records
		}
		ms := measurements{}
		for _, domain := range domains {
			_, units := r.Metrics.TestSet.units(members[domain])
			replies, b := newDomainReplies(members[domain], r.Metrics.System), newBootstrap(units, seeded("bootstrap", domain))
			for _, m := range wanted {
				if _, had := r.Metrics.Overall[m.Name]; had || r.Metrics.Overall == nil {
					ms[m.Name] = append(ms[m.Name], b.replicate(m.measure(replies)))
				}
			}
		}
		all = append(all, ms)
	}
	return all
}

// average returns the mean of the runs in every resample, where all of them have the score.
func average(runs []measurements) measurements {
	mean, weight := measurements{}, 1/float64(len(runs))
	for name, domains := range runs[0] {
		mean[name] = make([]replicates, len(domains))
		for i, domain := range domains {
			if slices.ContainsFunc(runs, func(run measurements) bool { return run[name] == nil || run[name][i].units == 0 }) {
				continue
			}
			sum := replicates{resampled: make([]float64, resamples), units: domain.units}
			for _, run := range runs {
				sum.value += weight * run[name][i].value
				floats.AddScaled(sum.resampled, weight, run[name][i].resampled)
			}
			mean[name][i] = sum
		}
	}
	return mean
}

// has reports whether every domain has the score: a mean over some would mislead.
func (ms measurements) has(m Metric) bool {
	return len(ms[m.Name]) > 0 && !slices.ContainsFunc(ms[m.Name], func(r replicates) bool { return r.units == 0 })
}

// scores returns the mean over the domains.
func (ms measurements) scores() Scores {
	scores := Scores{}
	for _, m := range AllMetrics() {
		if ms.has(m) {
			scores[m.Name] = meanOf(ms[m.Name]...).within(m.floor, m.ceiling)
		}
	}
	return scores
}

func (ms measurements) gain(base measurements) Scores {
	scores := Scores{}
	for _, m := range AllMetrics() {
		if !ms.has(m) || !base.has(m) {
			continue
		}
		var gains []replicates
		for i, r := range ms[m.Name] {
			gains = append(gains, r.minus(base[m.Name][i]))
		}
		scores[m.Name] = meanOf(gains...).within(-m.ceiling, m.ceiling)
	}
	return scores
}
