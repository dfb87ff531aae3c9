package crosswoz

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"metatrain/internal/list"
	"metatrain/tasks"
)

// quads are acts as the corpus writes them: lists of intent, domain, slot and value.
type quads [][4]string

func quadsOf(acts []act) quads {
	return list.Map(acts, func(a act) [4]string { return [4]string{a.Intent, a.Domain, a.Slot, a.Value} })
}

// states is an answer in state tracking, which is scored under both published protocols.
type states struct {
	FromText quads `json:"from_text"`
	FromActs quads `json:"from_acts"` // given the true acts and the true previous state
}

func encode[T quads | states](v T) string {
	data, _ := json.Marshal(v) // Strings cannot fail.
	return string(data)
}

// decode takes what is not JSON for an empty answer.
func decode[T quads | states](text string) (v T) {
	_ = json.Unmarshal([]byte(text), &v)
	return v
}

func actsIn(text string) []act { return decode[quads](text).acts() }

func (all quads) acts() []act {
	return list.Map(all, func(q [4]string) act { return act{Intent: q[0], Domain: q[1], Slot: q[2], Value: q[3]} })
}

var (
	actF1           = f1Of("act_f1", "act F1", func(a act) act { return a })
	delexicalisedF1 = f1Of("delexicalised_f1", "delexicalised F1", delexicalised)

	jointAccuracy         = accuracyOf("joint_accuracy", "joint accuracy", func(s states) quads { return s.FromText })
	jointAccuracyFromActs = accuracyOf("joint_accuracy_from_acts", "from true acts", func(s states) quads { return s.FromActs })

	valuesSaid = tasks.Agreement("values_said", "values said", countValuesSaid)
)

// delexicalised is an act without the value that it took from the database.
func delexicalised(a act) act {
	if a.Intent == inform || a.Intent == recommend {
		a.Value = ""
	}
	return a
}

// f1Of compares acts by a key. Acts with the same key are numbered, as the makers' scorer has it, so
// that naming two venues for three is partly right.
func f1Of(name, label string, key func(act) act) tasks.Metric {
	items := func(text string) (items []string) {
		seen := map[act]int{}
		for _, a := range asSet(actsIn(text)) {
			seen[key(a)]++
			items = append(items, fmt.Sprintf("%q %d", key(a), seen[key(a)]))
		}
		return items
	}
	return tasks.MicroF1(name, label, func(a tasks.Answered) (truth, answer []string) { return items(a.Truth), items(a.Answer) })
}

func accuracyOf(name, label string, part func(states) quads) tasks.Metric {
	return tasks.Agreement(name, label, func(a tasks.Answered) (right, all int) {
		if slices.Equal(asSet(part(decode[states](a.Answer)).acts()), asSet(part(decode[states](a.Truth)).acts())) {
			right = 1
		}
		return right, 1
	})
}

// countValuesSaid counts the values that the true turn spells out, and those of them that the answer does.
func countValuesSaid(a tasks.Answered) (said, all int) {
	if len(a.Context) == 0 {
		return 0, 0
	}
	for _, given := range actsIn(a.Context[len(a.Context)-1].Text) {
		if value := spokenValue(given); value != "" && strings.Contains(a.Truth, value) {
			if all++; strings.Contains(a.Answer, value) {
				said++
			}
		}
	}
	return said, all
}
