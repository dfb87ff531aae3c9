package eval

import (
	"cmp"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/tasks"
)

// Group holds the scores on some of the targets.
type Group struct {
	Targets   int                 `json:"targets"`
	Overall   Scores              `json:"overall"`
	Baselines map[string]Baseline `json:"baselines"` // by system
}

func (e *targetList) isCrossWOZ() bool {
	return !slices.ContainsFunc(e.records, func(r Record) bool { return e.dialogues[r.Dialogue].Corpus != "crosswoz" })
}

// breakdown scores groups of targets as test sets of their own: by facet, and then by the group's name.
func (e *evaluation) breakdown(systems []string) map[string]map[string]Group {
	members := map[[2]string][]Record{}
	if e.test.Task != nil {
		e.bySlot(members)
	} else if e.isCrossWOZ() {
		e.byFacets(members)
	}
	if len(members) == 0 {
		return nil
	}
	all := map[string]map[string]Group{}
	for key, records := range members {
		m := summarise(records, e.set, systems, e.metrics)
		for system, b := range m.Baselines {
			m.Baselines[system] = Baseline{Overall: b.Overall, Gain: b.Gain}
		}
		if all[key[0]] == nil {
			all[key[0]] = map[string]Group{}
		}
		all[key[0]][key[1]] = Group{len(records), m.Overall, m.Baselines}
	}
	return all
}

// byFacets groups CrossWOZ's targets, whose dialogues cannot be parted by domain. A turn's domains are
// those that it speaks of: none for a greeting, and seldom two.
func (e *evaluation) byFacets(members map[[2]string][]Record) {
	for _, r := range e.records {
		d := e.dialogues[r.Dialogue]
		keys := map[[2]string]bool{{"speaker", string(r.Speaker)}: true, {"goal_type", d.Kind}: true}
		for _, act := range cmp.Or(d.Turns[r.Turn].Notes, new(episodes.Notes)).Acts {
			if act.Intent != "General" {
				keys[[2]string{"domain", act.Domain}] = true
			}
		}
		for key := range keys {
			members[key] = append(members[key], r)
		}
	}
}

// bySlot groups what a task's judge has counted for each slot, on the targets where a system or the truth has it.
func (e *evaluation) bySlot(members map[[2]string][]Record) {
	for _, r := range e.records {
		replies := map[string]map[string]Reply{} // by slot
		for system, reply := range r.Replies {
			for key, counts := range reply.Counts {
				if metric, slot, found := strings.Cut(key, "/"); found {
					if replies[slot] == nil {
						replies[slot] = map[string]Reply{}
					}
					replies[slot][system] = Reply{Counts: tasks.Counts{metric: counts}}
				}
			}
		}
		for slot := range replies {
			r.Replies, r.Reference = replies[slot], "" // so that no other metric applies
			members[[2]string{"slot", slot}] = append(members[[2]string{"slot", slot}], r)
		}
	}
}
