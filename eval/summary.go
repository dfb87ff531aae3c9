package eval

import (
	"slices"

	"metatrain/tasks"
)

// summarise scores the replies of the first system, and of the others as its baselines.
func summarise(records []Record, set TestSet, systems []string, wanted []metric) Metrics {
	domains, members := byDomain(records)
	for _, domain := range domains {
		set.Domains[domain] = describeDomain(members[domain], set.bootstrap(domain, members[domain]))
	}
	m := Metrics{FormatVersion: FormatVersion, System: systems[0], TestSet: set, Baselines: map[string]Baseline{}}
	var own measurements
	for i, system := range systems {
		each := set.measure(domains, members, system, wanted)
		overall := each
		if set.Pooled {
			overall = set.measureOverall(records, system, wanted)
		}
		if i == 0 {
			own, m.Overall, m.Domains = overall, overall.over(0, set.parts()), each.byDomain(domains)
		} else {
			m.Baselines[system] = Baseline{overall.over(0, set.parts()), each.byDomain(domains), own.gain(overall)}
		}
	}
	return m
}

// parts returns the number of scores that an overall one is the mean of.
func (t TestSet) parts() int {
	if t.Pooled {
		return 1
	}
	return len(t.Domains)
}

// measureOverall scores each of those parts.
func (t TestSet) measureOverall(records []Record, system string, wanted []metric) measurements {
	if t.Pooled {
		return t.measure([]string{""}, map[string][]Record{"": records}, system, wanted)
	}
	domains, members := byDomain(records)
	return t.measure(domains, members, system, wanted)
}

func (t TestSet) measure(domains []string, members map[string][]Record, system string, wanted []metric) measurements {
	ms := measurements{}
	for _, domain := range domains {
		ms.add(newDomainReplies(members[domain], system), t.bootstrap(domain, members[domain]), wanted)
	}
	return ms
}

// bootstrap keeps together the dialogues that a task's view has made of one.
func (t TestSet) bootstrap(domain string, records []Record) bootstrap {
	if t.Task != "" {
		records = slices.Clone(records)
		for i, r := range records {
			if records[i].Dialogue = tasks.Source(r.Dialogue); t.ByDialogue {
				records[i].Episode = 0
			}
		}
	}
	return newBootstrap(records, seeded("bootstrap", domain))
}

func describeDomain(records []Record, b bootstrap) TestDomain {
	episodes := groups(len(records), func(i int) int { return records[i].Episode })
	d := TestDomain{Targets: len(records), Episodes: len(episodes), Tokens: "words", Resampled: b.unit}
	if mostlyChinese(records) {
		d.Tokens = "characters"
	}
	return d
}

// measurements holds one system's scores: by metric, then for each domain in order. A metric that
// does not apply in a domain has the zero value there.
type measurements map[string][]replicates

func (ms measurements) add(d domainReplies, b bootstrap, wanted []metric) {
	for _, m := range wanted {
		var r replicates
		if s := m.measure(d); s.rows != nil {
			r = b.replicate(s)
		}
		ms[m.name] = append(ms[m.name], r)
	}
}

// everywhere reports whether every domain has the score: a mean over some would mislead.
func everywhere(domains []replicates) bool {
	return len(domains) > 0 && !slices.ContainsFunc(domains, func(r replicates) bool { return r.units == 0 })
}

// over returns the mean scores of the domains from and up to the given places.
func (ms measurements) over(from, to int) Scores {
	scores := Scores{}
	for _, m := range allMetrics() {
		if domains, measured := ms[m.name]; measured && everywhere(domains[from:to]) {
			scores[m.name] = meanOf(domains[from:to]...).within(m.floor, m.ceiling)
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
	for _, m := range allMetrics() {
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
