package eval

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"metatrain/episodes"
)

// sit checks the targets as a run would, which includes that none is in its own support set.
func sit(t *testing.T) func([]episodes.Dialogue, []episodes.Target, error) *targetList {
	return func(ds []episodes.Dialogue, targets []episodes.Target, err error) *targetList {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		e, err := newTargetList(ds, targets, false)
		if err != nil {
			t.Fatal(err)
		}
		return e
	}
}

func TestSuiteKeepsToItsSplit(t *testing.T) {
	ds := madeUp(30, "ALARM_SET", "INSURANCE", "SKI_BOT")
	for i := range ds {
		ds[i].Corpus = "metalwoz"
	}
	for split, want := range map[episodes.Split]string{"": "SKI_BOT", episodes.Validation: "INSURANCE"} {
		e := sit(t)(Selection{Split: split}.drawSuite(ds, episodes.User))
		if domains, _ := byDomain(e.records); !slices.Equal(domains, []string{want}) || len(e.records[0].Support) != 10 {
			t.Errorf("split %q has the domains %q and a support of %d", split, domains, len(e.records[0].Support))
		}
	}
	_, _, err := Selection{}.drawSuite(ds[:30], episodes.User)
	wantError(t, err, "the test split of metalwoz is missing")
	wantError(t, Selection{Suite: "woz"}.Check(), "one of [crosswoz demo metalwoz star")
}

func TestCrossWOZTakesSupportFromAnotherFile(t *testing.T) {
	ds := madeUp(400, "test", "val", "train")
	for i, d := range ds {
		ds[i].Corpus, ds[i].Part, ds[i].Kind, ds[i].Domain = "crosswoz", d.Domain, fmt.Sprint("goal", i%5), fmt.Sprint(i%7)
	}
	before := slices.Clone(ds)
	for _, c := range []struct {
		suite           Selection
		target, support string
	}{
		{Selection{}, "test", "val"},
		{Selection{SupportSplit: "train", Cross: true}, "test", "train"},
		{Selection{Split: episodes.Validation}, "val", "val"},
	} {
		c.suite.Suite = "crosswoz"
		e := sit(t)(c.suite.drawSuite(ds, episodes.User))
		if set := e.describe(""); set.Episodes != 15 || set.Targets != 600 || set.SupportSize != 10 {
			t.Errorf("%v is %+v", c.suite, set)
		}
		for _, r := range e.records {
			for _, d := range e.support(r) {
				if r.Domain != "crosswoz" || e.dialogues[r.Dialogue].Part != c.target || d.Part != c.support || (d.Task != r.Task) != c.suite.Cross {
					t.Fatalf("%v: %s of %s has the support %s of %s", c.suite, r.Dialogue, r.Task, d.ID, d.Task)
				}
			}
		}
	}
	if !reflect.DeepEqual(ds, before) {
		t.Error("drawing changed the corpus")
	}
	_, _, err := Selection{Suite: "crosswoz", SupportSplit: "train"}.drawSuite(ds[:800], episodes.User)
	wantError(t, err, "train.json.zip")
	_, _, err = Selection{Suite: "crosswoz", SupportSizes: []int{401}}.drawSuite(ds, episodes.User)
	wantError(t, err, "400 support dialogues at most")
}

type crossValidation struct {
	Speaker episodes.Speaker
	Support int
}

func (c crossValidation) Draw(ds []episodes.Dialogue) ([]episodes.Dialogue, []episodes.Target, error) {
	return Selection{SupportSizes: []int{c.Support}}.crossValidate(ds, cmp.Or(c.Speaker, episodes.User))
}

func TestCrossValidation(t *testing.T) {
	for _, c := range []struct {
		name                       string
		ds                         []episodes.Dialogue
		cv                         crossValidation
		domains                    []string
		targets, episodes, support int
	}{
		{"two dialogues", madeUp(2, "a"), crossValidation{}, []string{"a"}, 4, 2, 1},
		{"ten leave one out", madeUp(10, "a"), crossValidation{}, []string{"a"}, 20, 10, 9},
		{"thirty in ten folds", madeUp(30, "a"), crossValidation{}, []string{"a"}, 60, 10, 27},
		{"a smaller support", madeUp(30, "a"), crossValidation{Support: 5}, []string{"a"}, 60, 10, 5},
		{"no opening turn", madeUp(4, "a"), crossValidation{Speaker: episodes.System}, []string{"a"}, 4, 4, 3},
		{"domains apart", madeUp(3, "a", "b"), crossValidation{}, []string{"a", "b"}, 12, 6, 2},
		{"lone dialogues together", madeUp(1, "a", "b", "c"), crossValidation{}, []string{"all"}, 6, 3, 2},
	} {
		e := sit(t)(c.cv.Draw(c.ds))
		domains, _ := byDomain(e.records)
		if set := e.describe(""); !slices.Equal(domains, c.domains) || set.Targets != c.targets || set.Episodes != c.episodes || set.SupportSize != c.support {
			t.Errorf("%s: got %+v in the domains %q", c.name, set, domains)
		}
	}
	for n := range 2 {
		_, _, err := crossValidation{}.Draw(madeUp(n, "a"))
		wantError(t, err, fmt.Sprintf("found %d", n))
	}
}

func TestCrossValidationKeepsCopiesTogether(t *testing.T) {
	ds := madeUp(5, "a")
	ds[4].Turns = ds[0].Turns
	e := sit(t)(crossValidation{}.Draw(ds))
	for _, r := range e.records {
		if (r.Dialogue == "a0" || r.Dialogue == "a4") && !slices.Equal(r.Support, []string{"a1", "a2", "a3"}) {
			t.Errorf("%s has the support %q", r.Dialogue, r.Support)
		}
	}
	if len(e.records) != 10 {
		t.Errorf("%d targets, want 10", len(e.records))
	}
}
