package crosswoz

import (
	"os"
	"testing"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/tasks"
)

// One test, so that the corpus is read once.
func TestRealCorpus(t *testing.T) {
	dir := os.Getenv("METATRAIN_DATA")
	if dir == "" {
		t.Skip("set METATRAIN_DATA to the folder of the real corpora")
	}
	r := requestFor(t, dir)
	w := worldOf(t, r, false)
	t.Run("the finish rate agrees with it", func(t *testing.T) { testFinishRate(t, w) })
	t.Run("no target is in a support set", func(t *testing.T) { testDraws(t, w, r) })
}

func testFinishRate(t *testing.T, w *World) {
	var verdicts, swaps []Verdict
	for i, d := range w.tests {
		swapped := d
		swapped.Goal = w.tests[(i+1)%len(w.tests)].Goal
		verdicts, swaps = append(verdicts, judge(t, w, d)), append(swaps, judge(t, w, swapped))
	}
	isFinished := func(v Verdict) bool { return v.Finished }
	finished, strangers := len(list.Where(verdicts, isFinished)), len(list.Where(swaps, isFinished))
	fulfilled := list.Count(verdicts, func(v Verdict) bool { return v.Fulfilled })
	t.Logf("of %d dialogues, %d finish their goal, %d at fitting venues, and %d another's goal", len(w.tests), finished, fulfilled, strangers)
	if len(w.tests) != 500 || finished < 465 || strangers > 5 {
		t.Error("want nearly all of 500 to finish their own goal, and almost none another's")
	}
}

func testDraws(t *testing.T, w *World, r tasks.Request) {
	r.Split, r.Support = episodes.Validation, 10
	validation, err := newDraw(r)
	if err != nil {
		t.Fatal(err)
	}
	r.Episodes = 41
	if _, err := newDraw(r); err == nil {
		t.Error("400 dialogues made 41 support sets of 10")
	}
	r.Episodes = 40
	many, err := newDraw(r)
	if err != nil {
		t.Fatal(err)
	}
	for d, want := range map[*draw]int{w.draw: 1000, validation: 30 + heldForValidation, many: 500} {
		ids := map[string]bool{}
		for _, set := range append(d.supports, d.tests) {
			for _, l := range set {
				ids[l.ID] = true
			}
		}
		if len(ids) != want {
			t.Errorf("%s has %d different dialogues, want %d", d.name, len(ids), want)
		}
	}
}
