package crosswoz

import (
	"os"
	"testing"

	"metatrain/episodes"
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
	t.Run("the forms can express it", func(t *testing.T) { testForms(t, w) })
	t.Run("no target is in a support set", func(t *testing.T) { testDraws(t, w, r) })
}

func testFinishRate(t *testing.T, w *World) {
	var finished, fulfilled, strangers int
	for i, d := range w.draw.tests {
		swapped := d.Dialogue
		swapped.Goal = w.draw.tests[(i+1)%len(w.draw.tests)].Goal
		own := judge(t, w, d.Dialogue)
		finished, fulfilled, strangers = finished+count(own.Finished), fulfilled+count(own.Fulfilled), strangers+count(judge(t, w, swapped).Finished)
	}
	t.Logf("of %d dialogues, %d finish their goal, %d at fitting venues, and %d another's goal", len(w.draw.tests), finished, fulfilled, strangers)
	if len(w.draw.tests) != 500 || finished < 465 || strangers > 5 {
		t.Error("want nearly all of 500 to finish their own goal, and almost none another's")
	}
}

// The forms bound what a model can score, since it cannot make an act that they do not offer.
func testForms(t *testing.T, w *World) {
	for k, least := range map[skill]float64{understand: 98, track: 97, decide: 98, userPolicy: 98} {
		metric := actF1
		if k == decide { // which of the fitting venues a wizard names is its own choice
			metric = delexicalisedF1
		}
		score := metric.Score(bestAnswers(t, w.db, w.draw.supports[0], k))
		if t.Logf("%s: %s %.1f", k, metric.Label, score); score < least {
			t.Errorf("%s: want %v at least", k, least)
		}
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
