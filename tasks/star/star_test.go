package star

import (
	"math"
	"os"
	"slices"
	"testing"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/episodes/schema"
	"metatrain/tasks"
)

var booking = episodes.Dialogue{
	ID: "7", Task: "bike_repair",
	Turns: []episodes.Turn{
		{Speaker: episodes.User, Text: "A flat tyre"},
		{Speaker: episodes.System, Text: "Oh dear"},
		{Speaker: episodes.User, Text: "Monday?"},
		{Speaker: episodes.System, Text: "Monday is full.", Notes: &episodes.Notes{Action: "bike_inform_full"}},
	},
	Lookups: []episodes.Lookup{
		{Before: 3, Constraints: []byte(`[{"RequestType":"\"Book\""},{"RequestType":"\"Check\""}]`), Result: []byte(`{"APIName":"x","Day":"Monday","Message":"Full"}`)},
		{Before: 4, Constraints: []byte(`[{"Note":"\"Book\""}]`)},
	},
}

func repairs(t *testing.T) *schema.Schema {
	t.Helper()
	s, err := schema.Read("../../episodes/schema/testdata/repairs.json")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestViews(t *testing.T) {
	c := catalogue{"bike_repair": repairs(t)}
	for want, v := range map[string]view{
		"hello? , : a flat tyre [wizard] oh dear [user] monday?|query check|if available? QUERY CHECK, : [result] full|if unavailable|" +
			"anything else? IF UNAVAILABLE, QUERY CHECK:|query|": actionView{c, true}.view,
		", : a flat tyre [wizard] oh dear [user] monday?|query check|QUERY CHECK, : [result] full|inform full|INFORM FULL, QUERY CHECK:|query|": actionView{c, false}.view,
		"A flat tyre|Oh dear|Monday? [result] Day: Monday; Message: Full|Monday is full.|":                                                      viewReplies,
	} {
		var got string
		for _, d := range v(booking) {
			for _, turn := range d.Turns {
				got += turn.Text + "|"
			}
		}
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestEntityF1(t *testing.T) {
	told := func(result string) []episodes.Turn { return []episodes.Turn{{Text: "Hi: Rome [result] " + result}} }
	got := entityF1().Score([]tasks.Answered{
		{Context: told("City: New York; Seats: 2; Message: Fine"), Truth: "Fine, 2 seats to New York.", Answer: "2 seats to York, or Rome."},
		{Context: told("City: York; Open: true"), Truth: "True, it's york!", Answer: "York"},
	})
	if want := 100 * 4 / 6.0; math.Abs(got-want) > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRealCorpusBenchmarks(t *testing.T) {
	dir := os.Getenv("METATRAIN_DATA")
	if dir == "" {
		t.Skip("set METATRAIN_DATA to the folder of the corpora")
	}
	path, _ := corpus.Find(dir, "star")
	all, err := corpus.Load(dir, "star")
	if err != nil {
		t.Fatal(err)
	}
	c, err := readCatalogue(path, all)
	if err != nil || len(c) != 24 {
		t.Fatalf("%d schemas, %v", len(c), err)
	}
	for _, s := range c {
		taken := map[string]bool{}
		for _, step := range view(actionView{c, true}.view).all(s.Walks(fixedRand())) {
			taken[labelOf(step, 1)] = true
		}
		if len(taken) != len(s.Actions) {
			t.Errorf("the walks of %s take %v of %v", s.Task, taken, s.Actions)
		}
	}
	sam, err := drawAsSAM(tasks.Request{Path: path, Dialogues: all, HoldOut: []string{"each-domain"}})
	sources := map[string]bool{}
	for _, target := range sam.Targets {
		sources[tasks.Source(target.Dialogue)] = true
	}
	if err != nil || len(sources) != 1513 || len(sam.Targets) != 10772 {
		t.Errorf("SAM's protocol has %d targets of %d dialogues, %v", len(sam.Targets), len(sources), err)
	}
	for _, k := range []struct {
		request   tasks.Request
		holdOut   []string
		dialogues int
	}{
		{tasks.Request{Split: episodes.Test}, nil, 680},
		{tasks.Request{HoldOut: []string{"ride_book", "bank"}}, []string{"ride_book", "bank"}, 386},
		{tasks.Request{Standard: multiTask}, []string{standard}, 1164},
	} {
		k.request.Path, k.request.Dialogues, k.request.Support = path, all, 10
		exam, err := drawActions(k.request)
		if err != nil {
			t.Fatal(err)
		}
		tested := map[string]bool{}
		for _, target := range exam.Targets {
			source := tasks.Source(target.Dialogue)
			if tested[source] = true; slices.Contains(target.Support, source) {
				t.Fatalf("%s is in its own support set", source)
			}
		}
		if len(tested) != k.dialogues {
			t.Errorf("%s tests on %d dialogues, want %d", exam.Name, len(tested), k.dialogues)
		}
		trained, err := repliesToTrainOn(tasks.Request{Dialogues: all, Standard: multiTask, HoldOut: k.holdOut})
		if err != nil || len(trained) < 2000 {
			t.Fatalf("%d dialogues to train on, %v", len(trained), err)
		}
		for _, d := range trained {
			if tested[tasks.Source(d.ID)] {
				t.Fatalf("%s: dialogue %s reaches training", exam.Name, d.ID)
			}
		}
	}
}
