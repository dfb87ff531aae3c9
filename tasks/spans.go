package tasks

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/text"
	"metatrain/model/matcher"
)

// spansTask finds the values that each turn of the user's says, and their slots.
var spansTask = general(Task{
	Name: "spans", Tune: tuningOnLabels,
	Metrics: []Metric{Judged("span_f1", "span F1"), {Name: "mean_slot_f1", Label: "mean F1 of slots", Measure: measureMeanOfSlots}},
	Draw: labelling{
		needs: onTurns(episodes.User, "spans on the user's turns", func(n *episodes.Notes) bool { return len(n.Spans) > 0 }),
		truth: func(t episodes.Turn) any { return spansOf(t) }, judge: judgeSpans, model: findSpans, lexicon: lookUpSpans,
		instruction: "List the values that the last [user] turn says, word for word, as a JSON object by slot.",
	}.draw,
})

// values are the spans of a turn, or a state: by slot, what was said.
type values map[string][]string

// valuesIn reads an answer, in which a value may stand without its list.
func valuesIn(answer string) values {
	all := values{}
	for slot, given := range gjson.Parse(embedded(answer)).Map() {
		for _, value := range given.Array() {
			if value.String() != "" {
				all[slot] = append(all[slot], value.String())
			}
		}
	}
	return all
}

func (v values) slots() []string { return slices.Sorted(maps.Keys(v)) }

func spansOf(t episodes.Turn) values {
	all := values{}
	for _, s := range notes(t).Spans {
		all[s.Slot] = append(all[s.Slot], t.Text[s.Start:s.End])
	}
	return all
}

func judgeSpans(t episodes.Turn, answer string) Counts {
	truth, found, counts := spansOf(t), valuesIn(answer), Counts{}
	var sum [2]float64
	for _, slot := range list.Set(append(truth.slots(), found.slots()...)) {
		c := f1Counts(truth[slot], found[slot])
		counts["span_f1/"+slot], sum = c, [2]float64{sum[0] + c[0], sum[1] + c[1]}
	}
	counts["span_f1"] = sum
	return counts
}

// measureMeanOfSlots counts alike each slot that is ever true.
func measureMeanOfSlots(answers []Answered) ([][]float64, func([]float64) float64) {
	slots := list.Set(list.FlatMap(answers, func(a Answered) []string { return valuesIn(a.Truth).slots() }))
	if len(slots) == 0 {
		return nil, nil
	}
	return meanOverClasses(answers, slots, func(a Answered, slot string) classCounts {
		return classCounts{a.Counts["span_f1/"+slot][0], a.Counts["span_f1/"+slot][1]}
	}, func(sum classCounts) float64 { return one(sum[1] > 0) })
}

func findSpans(ctx context.Context, a *agent.Agent, annotated []episodes.Dialogue) (Answerer, error) {
	support, err := readSpans(ctx, a, annotated)
	return tracking(support, func(state matcher.State) (string, error) {
		found := values{}
		for _, m := range state.User.Mentions {
			if slot := slotOf(support, m); slot != "" {
				found[slot] = append(found[slot], m.Text)
			}
		}
		return encode(found), nil
	}), err
}

// lexicon has the slot that each value of a support set last had.
type lexicon map[string]string

func lexiconOf(annotated []episodes.Dialogue) lexicon {
	l := lexicon{}
	for _, d := range annotated {
		for _, t := range d.Turns {
			for _, s := range notes(t).Spans {
				l[strings.ToLower(t.Text[s.Start:s.End])] = s.Slot
			}
		}
	}
	return l
}

// longestValue is in words.
const longestValue = 12

// find returns the longest known values in a text, from left to right.
func (l lexicon) find(said string) values {
	found, words := values{}, text.Words(said)
	for lo := 0; lo < len(words); lo++ {
		for hi := min(len(words), lo+longestValue) - 1; hi >= lo; hi-- {
			value := said[words[lo].Start:words[hi].End]
			if slot := l[strings.ToLower(value)]; slot != "" {
				found[slot], lo = append(found[slot], value), hi
				break
			}
		}
	}
	return found
}

func lookUpSpans(_ context.Context, _ *agent.Agent, annotated []episodes.Dialogue) (Answerer, error) {
	l := lexiconOf(annotated)
	return func(_ context.Context, d episodes.Dialogue) (string, error) {
		return encode(l.find(d.Turns[len(d.Turns)-1].Text)), nil
	}, nil
}
