package star

import (
	"fmt"
	"slices"
	"testing"

	"metatrain/episodes"
	"metatrain/internal/hub/hubtest"
	"metatrain/model"
	"metatrain/tasks"
)

// repairShops are two domains with one schema's graph, and the dialogues that walk it.
func repairShops(t *testing.T) benchmark {
	b := benchmark{catalogue: catalogue{}, fold: fold{"bike", "boat"}, inTurn: true}
	b.HoldOut = []string{eachDomain}
	for _, domain := range b.fold {
		s := repairs(t)
		s.task = domain + "_repair"
		b.catalogue[s.task] = s
		for _, d := range s.walks(fixedRand()) {
			d.ID, d.Domain, d.Task, d.Kind = fmt.Sprint(len(b.Dialogues)), domain, s.task, happy
			b.Dialogues = append(b.Dialogues, d)
		}
	}
	return b
}

func TestTheRankerSeesNeitherItsFoldNorTheFuture(t *testing.T) {
	b := repairShops(t)
	a, err := model.OpenEncoder(t.Context(), hubtest.Encoder(t, "what can we do for you which day come yes no please full free booked bye"), model.Device{Kind: "cpu", Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	target := b.Dialogues[0]
	if seen := b.seenWithout(b.heldOutWith(target)); len(seen) == 0 || slices.ContainsFunc(seen, func(d episodes.Dialogue) bool { return d.Domain == target.Domain }) {
		t.Fatalf("the fold of %s is fitted to %v", target.Domain, seen)
	}
	answer := func(b benchmark, told bool, step episodes.Dialogue) string {
		label, err := b.newRanker(told, true).answerWith(a, nil)(t.Context(), step)
		if err != nil {
			t.Fatal(err)
		}
		return label
	}
	steps, right := b.viewAsSAM(target), 0
	for i, step := range steps {
		right += int(one(answer(b, true, step) == labelOf(step, 1)))
		// The same dialogue, but that all from this action on is another's.
		other, changed := b, target
		changed.Turns = slices.Clone(target.Turns)
		said := len(slices.DeleteFunc(slices.Clone(pastOf(target)[i]), func(e event) bool { return e.turn == nil }))
		for k := said; k < len(changed.Turns); k++ {
			changed.Turns[k] = episodes.Turn{Speaker: episodes.System, Text: "bye", Notes: &episodes.Notes{Action: "bye"}}
		}
		other.Dialogues = append([]episodes.Dialogue{changed}, b.Dialogues[1:]...)
		for _, told := range []bool{true, false} {
			if got, want := answer(other, told, step), answer(b, told, step); got != want {
				t.Errorf("told %v, action %d of %s is %s, but %s with another future", told, i, tasks.Source(step.ID), want, got)
			}
		}
	}
	if right < len(steps)*2/3 {
		t.Errorf("%d of %d actions are right", right, len(steps))
	}
}
