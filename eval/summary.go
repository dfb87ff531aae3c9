package eval

import (
	"cmp"
	"strings"

	"metatrain/episodes"
	"metatrain/tasks"
)

// summarise scores the replies of the first system, and of the others as its baselines.
func summarise(records []Record, set TestSet, systems []string, wanted []Metric) Metrics {
	set.Domains = map[string]TestDomain{}
	_, members := byDomain(records)
	for domain, rs := range members {
		unit, _ := set.units(rs)
		set.Domains[domain] = TestDomain{len(rs), len(byEpisode(rs)), map[bool]string{false: "words", true: "characters"}[mostlyChinese(rs)], unit}
	}
	m := Metrics{FormatVersion: formatVersion, System: systems[0], TestSet: set, Baselines: map[string]Baseline{}}
	own := Result{m, records}.measure(wanted)
	for _, system := range systems[1:] {
		ms := Result{Metrics{System: system, TestSet: set}, records}.measure(wanted)
		m.Baselines[system] = Baseline{ms.scores(set.overall()...), ms.byDomain(set), own.gain(ms, set.overall()...)}
	}
	m.Overall, m.Domains = own.scores(set.overall()...), own.byDomain(set)
	return m
}

// breakdown scores groups of targets as test sets of their own: by facet, and then by the group's name.
func (e *evaluation) breakdown(systems []string) (all map[string]map[string]Group) {
	parts := bySlot
	if e.test.Task == nil && e.isCrossWOZ() {
		parts = e.byFacets
	}
	members := map[[2]string][]Record{}
	for _, r := range e.records {
		for group, part := range parts(r) {
			members[group] = append(members[group], part)
		}
	}
	if len(members) > 0 {
		all = map[string]map[string]Group{}
	}
	for group, records := range members {
		m := summarise(records, e.set, systems, e.metrics)
		for system, b := range m.Baselines {
			m.Baselines[system] = Baseline{Overall: b.Overall, Gain: b.Gain}
		}
		if all[group[0]] == nil {
			all[group[0]] = map[string]Group{}
		}
		all[group[0]][group[1]] = Group{len(records), m.Overall, m.Baselines}
	}
	return all
}

// byFacets puts a target of CrossWOZ, whose dialogues cannot be parted by domain, in its groups. A turn's
// domains are those that it speaks of: none for a greeting, and seldom two.
func (e *evaluation) byFacets(r Record) map[[2]string]Record {
	d := e.dialogues[r.Dialogue]
	parts := map[[2]string]Record{{"speaker", string(r.Speaker)}: r, {"goal_type", d.Kind}: r}
	for _, act := range cmp.Or(d.Turns[r.Turn].Notes, new(episodes.Notes)).Acts {
		if act.Intent != "General" {
			parts[[2]string{"domain", act.Domain}] = r
		}
	}
	return parts
}

// bySlot parts what a task's judge has counted, for each slot that a system or the truth has. A part has
// no text, so that no other metric applies.
func bySlot(r Record) map[[2]string]Record {
	parts := map[[2]string]Record{}
	for system, reply := range r.Replies {
		for key, counts := range reply.Counts {
			if metric, slot, found := strings.Cut(key, "/"); found {
				group := [2]string{"slot", slot}
				if parts[group].Replies == nil {
					r.Replies, r.Reference = map[string]Reply{}, ""
					parts[group] = r
				}
				parts[group].Replies[system] = Reply{Counts: tasks.Counts{metric: counts}}
			}
		}
	}
	return parts
}
