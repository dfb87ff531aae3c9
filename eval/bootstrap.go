package eval

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"metatrain/internal/list"
	"metatrain/tasks"
)

const (
	resamples  = 1000
	confidence = 0.95
)

// units returns what to resample: episodes, since targets that share a support set do well or badly together.
// Where there is only one, it falls back on dialogues, and then on single targets. The dialogues that a
// task's view has made of one stay together.
func (t TestSet) units(records []Record) (name string, units [][]int) {
	if units = byEpisode(records); len(units) > 1 && !t.ByDialogue {
		return "episodes", units
	}
	units = groups(len(records), func(i int) string {
		if t.Task != "" {
			return tasks.Source(records[i].Dialogue)
		}
		return records[i].Dialogue
	})
	if len(units) > 1 {
		return "dialogues", units
	}
	return "targets", groups(len(records), func(i int) int { return i })
}

// replicates is a score in one domain: in each resample, and last in the sample itself.
type replicates struct {
	scores []float64
	units  int
}

// bootstrap draws some units of targets again and again, and returns the function that scores a metric in
// those draws. Every metric and system gets the same ones, which is what makes a difference between systems paired.
func bootstrap(units [][]int, rng *rand.Rand) func(statistics) replicates {
	n := len(units)
	weights := mat.NewDense(1+resamples, n, nil) // how often each unit is drawn
	floats.AddConst(1, weights.RawRowView(resamples))
	for i := range resamples {
		// Drawing n units understates the variance by (n−1)/n, a fifth for five episodes.
		// Drawing one fewer makes up for it.
		for range max(1, n-1) {
			weights.RawRowView(i)[rng.IntN(n)]++
		}
	}
	return func(s statistics) replicates {
		byUnit := mat.NewDense(n, len(s.rows[0]), nil)
		for unit, targets := range units {
			for _, i := range targets {
				floats.Add(byUnit.RawRowView(unit), s.rows[i])
			}
		}
		var sums mat.Dense
		sums.Mul(weights, byUnit)
		scores := make([]float64, 1+resamples)
		for i := range scores {
			scores[i] = s.score(sums.RawRowView(i))
		}
		return replicates{scores, n}
	}
}

// meanOf estimates the plain mean of a score over domains. The interval is the bootstrap's standard
// error times Student's t, with Welch and Satterthwaite's degrees of freedom. Percentiles of the
// resamples would be too narrow: with five episodes they cannot reach past the best and the worst.
func meanOf(domains ...replicates) Estimate {
	var sum, variance, spread float64
	for _, d := range domains {
		v := stat.Variance(d.scores[:resamples], nil)
		sum, variance, spread = sum+d.scores[resamples], variance+v, spread+v*v/float64(max(1, d.units-1))
	}
	mean, margin := sum/float64(len(domains)), 0.0
	if spread > 0 {
		t := distuv.StudentsT{Sigma: 1, Nu: variance * variance / spread}.Quantile((1 + confidence) / 2)
		margin = t * math.Sqrt(variance) / float64(len(domains))
	}
	return Estimate{mean, mean - margin, mean + margin}
}

// measurements holds one system's replicates, by metric and domain, where the metric applies.
type measurements map[[2]string]replicates

// pool stands for the domain of all the targets of a pooled test set.
const pool = ""

// overall lists the domains whose mean is the overall score.
func (t TestSet) overall() []string {
	if t.Pooled {
		return []string{pool}
	}
	return slices.Sorted(maps.Keys(t.Domains))
}

// measure scores a run. The resamples depend on the test set alone, so those of two runs are paired.
// A run that was scored before gets no metric that it lacked.
func (r Result) measure(wanted []Metric) measurements {
	_, members := byDomain(r.Records)
	if r.Metrics.TestSet.Pooled {
		members[pool] = r.Records
	}
	if r.Metrics.Overall != nil {
		wanted = list.Where(wanted, r.Metrics.Overall.has)
	}
	ms := measurements{}
	for domain, records := range members {
		_, units := r.Metrics.TestSet.units(records)
		replies, resample := segmentsOf(records, r.Metrics.System), bootstrap(units, seeded("bootstrap", domain))
		for _, m := range wanted {
			if s := m.measure(replies); s.rows != nil {
				ms[[2]string{m.Name, domain}] = resample(s)
			}
		}
	}
	return ms
}

// weightedSum adds measurements up in every resample, where all of them have the score.
func weightedSum(terms []measurements, weights ...float64) measurements {
	sum := measurements{}
	for key, first := range terms[0] {
		if !slices.ContainsFunc(terms, func(term measurements) bool { return term[key].units == 0 }) {
			sum[key] = replicates{make([]float64, 1+resamples), first.units}
			for i, term := range terms {
				floats.AddScaled(sum[key].scores, weights[i], term[key].scores)
			}
		}
	}
	return sum
}

// measureRuns scores each of a system's runs, and their mean.
func measureRuns(runs []Result, wanted []Metric) (each []measurements, mean measurements) {
	for _, r := range runs {
		each = append(each, r.measure(wanted))
	}
	return each, weightedSum(each, slices.Repeat([]float64{1 / float64(len(runs))}, len(runs))...)
}

// scores estimates each metric's mean over some domains.
func (ms measurements) scores(domains ...string) Scores {
	return ms.estimates(domains, func(m Metric) float64 { return m.floor })
}

// gain estimates by how much the scores lie above another system's.
func (ms measurements) gain(base measurements, domains ...string) Scores {
	return weightedSum([]measurements{ms, base}, 1, -1).estimates(domains, func(m Metric) float64 { return -m.ceiling })
}

// estimates are cut to the range that they can take. A metric that a domain lacks has none: a mean over the others would mislead.
func (ms measurements) estimates(domains []string, floor func(Metric) float64) Scores {
	scores := Scores{}
	for _, m := range AllMetrics() {
		var all []replicates
		for _, domain := range domains {
			if r, has := ms[[2]string{m.Name, domain}]; has {
				all = append(all, r)
			}
		}
		if len(all) == len(domains) {
			e, cut := meanOf(all...), func(x float64) float64 { return min(max(x, floor(m)), m.ceiling) }
			scores[m.Name] = Estimate{cut(e.Value), cut(e.Low), cut(e.High)}
		}
	}
	return scores
}

// byDomain estimates the scores in each domain of a test set.
func (ms measurements) byDomain(set TestSet) map[string]Scores {
	all := map[string]Scores{}
	for domain := range set.Domains {
		all[domain] = ms.scores(domain)
	}
	return all
}
