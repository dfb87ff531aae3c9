package eval

import (
	"maps"
	"slices"
)

// retrieved is the Source of a reply that was taken from the support set.
const retrieved = "retrieved"

// summarise scores the records of one system and its baselines. It fills in the domains of the test set.
func summarise(records []Record, system string, baselines []string) Metrics {
	m := Metrics{FormatVersion: FormatVersion, System: system, Baselines: map[string]Baseline{}}
	m.TestSet.Domains = map[string]TestDomain{}
	byDomain := map[string][]Record{}
	for _, r := range records {
		byDomain[r.Domain] = append(byDomain[r.Domain], r)
	}
	domains := slices.Sorted(maps.Keys(byDomain))
	measured := map[string]measurements{}
	for _, name := range append([]string{system}, baselines...) {
		measured[name] = measurements{}
	}
	for _, domain := range domains {
		records := byDomain[domain]
		b := newBootstrap(records, seeded("bootstrap", domain))
		m.TestSet.Domains[domain] = describeDomain(records, b)
		for name, into := range measured {
			into.add(newDomainReplies(records, name), b)
		}
	}
	m.Overall, m.Domains = measured[system].over(0, len(domains)), measured[system].byDomain(domains)
	for _, name := range baselines {
		base := measured[name]
		m.Baselines[name] = Baseline{base.over(0, len(domains)), base.byDomain(domains), measured[system].gain(base)}
	}
	return m
}

func describeDomain(records []Record, b bootstrap) TestDomain {
	numbers := map[int]bool{}
	for _, r := range records {
		numbers[r.Episode] = true
	}
	d := TestDomain{Targets: len(records), Episodes: len(numbers), Tokens: "words", Resampled: b.unit}
	if mostlyChinese(records) {
		d.Tokens = "characters"
	}
	return d
}

// measurements holds one system's scores: by metric, then for each domain in order. A metric that
// does not apply in a domain has the zero value there.
type measurements map[string][]replicates

func (ms measurements) add(d domainReplies, b bootstrap) {
	for _, m := range metrics {
		var r replicates
		if s := m.measure(d); s.rows != nil {
			r = b.replicate(s)
		}
		ms[m.name] = append(ms[m.name], r)
	}
}

// everywhere reports whether every domain has the score: a mean over some would mislead.
func everywhere(domains []replicates) bool {
	return !slices.ContainsFunc(domains, func(r replicates) bool { return r.units == 0 })
}

// over returns the mean scores of the domains from and up to the given places.
func (ms measurements) over(from, to int) Scores {
	scores := Scores{}
	for _, m := range metrics {
		if domains := ms[m.name][from:to]; everywhere(domains) {
			scores[m.name] = meanOf(domains...).within(0, m.ceiling)
		}
	}
	return scores
}

func (ms measurements) byDomain(domains []string) map[string]Scores {
	scores := map[string]Scores{}
	for i, domain := range domains {
		scores[domain] = ms.over(i, i+1)
	}
	return scores
}

func (ms measurements) gain(base measurements) Scores {
	scores := Scores{}
	for _, m := range metrics {
		if !everywhere(ms[m.name]) || !everywhere(base[m.name]) {
			continue
		}
		var gains []replicates
		for i, r := range ms[m.name] {
			gains = append(gains, r.minus(base[m.name][i]))
		}
		scores[m.name] = meanOf(gains...).within(-m.ceiling, m.ceiling)
	}
	return scores
}
