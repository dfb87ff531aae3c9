package corpus

import (
	"reflect"
	"strings"
	"testing"

	"metatrain/episodes"
)

func TestDemoIsWellFormedAndRepeatable(t *testing.T) {
	dialogues := Demo()
	if len(dialogues) != 1500 || !reflect.DeepEqual(dialogues, Demo()) {
		t.Fatalf("got %d dialogues, want the same 1500 on every call", len(dialogues))
	}
	ids, scripts := map[string]bool{}, map[string]bool{}
	for _, d := range dialogues {
		if len(d.Turns) < 7 || len(d.Turns) > 11 {
			t.Errorf("%s has %d turns", d.ID, len(d.Turns))
		}
		speaker, script := episodes.System, ""
		for _, turn := range d.Turns {
			tidy := strings.Join(strings.Fields(turn.Text), " ")
			if turn.Speaker != speaker || turn.Text != tidy || strings.ContainsAny(tidy, "(|){}") || strings.TrimRight(tidy, ".?") == tidy {
				t.Fatalf("%s has the turn %+v", d.ID, turn)
			}
			speaker, script = speaker.Other(), script+turn.Text
		}
		if ids[d.ID] || scripts[script] {
			t.Errorf("%s repeats the id or the text of another dialogue", d.ID)
		}
		ids[d.ID], scripts[script] = true, true
	}
}

func TestDemoHoldsOutTwoDomains(t *testing.T) {
	domains := map[episodes.Split]map[string]bool{episodes.Train: {}, episodes.Validation: {}, episodes.Test: {}}
	for _, d := range Demo() {
		domains[episodes.SplitOf(d)][d.Domain] = true
	}
	if len(domains[episodes.Train]) != 10 || !domains[episodes.Validation]["bike_repair"] || !domains[episodes.Test]["plant_care"] {
		t.Errorf("the splits are %v", domains)
	}
}
