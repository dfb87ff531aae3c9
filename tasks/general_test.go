package tasks

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/list"
)

func boats(t *testing.T, support int) Request {
	t.Helper()
	all, err := corpus.Read("../examples/boats.json", corpus.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return Request{Dialogues: all, Split: episodes.Test, Support: support}
}

func examOf(t *testing.T, task Task, r Request) Exam {
	t.Helper()
	exam, err := task.Draw(r)
	if err != nil {
		t.Fatal(err)
	}
	return exam
}

func TestEverySizeIsAskedTheSameTurnsAndKeepsToTheMakersSplit(t *testing.T) {
	for _, split := range []bool{true, false} {
		small, large := boats(t, 2), boats(t, 9)
		for i := range small.Dialogues {
			if !split {
				small.Dialogues[i].Part, large.Dialogues[i].Part = "", ""
			}
		}
		few, many := examOf(t, stateTask, small).Targets, examOf(t, stateTask, large).Targets
		if len(few) == 0 || !slices.EqualFunc(few, many, func(a, b episodes.Target) bool {
			inSplit := strings.Contains(a.Dialogue, "test") && !strings.Contains(strings.Join(b.Support, " "), "test")
			return a.Dialogue == b.Dialogue && a.Turn == b.Turn && slices.Equal(a.Support, b.Support[:2]) && !slices.Contains(b.Support, b.Dialogue) && (inSplit || !split)
		}) {
			t.Errorf("with the makers' split (%v), the targets are\n%v and\n%v", split, few, many)
		}
	}
}

func TestALabelThatTheCorpusLacksIsNamed(t *testing.T) {
	r := boats(t, 2)
	r.Dialogues = list.Map(r.Dialogues, asBrought)
	for i, label := range []string{"spans", "acts on the user's", "the state", "acts or actions", "intents", "acts on the system's", "acts on the system's"} {
		if _, err := General[i].Draw(r); err == nil || !strings.Contains(err.Error(), "needs "+label) {
			t.Errorf("%s: %v", General[i].Name, err)
		}
	}
}

// The ratios are those of fuzzywuzzy 0.18.0's token_sort_ratio, which the Schema-Guided set's scorer calls.
func TestAStateIsScoredAsItsMakersDo(t *testing.T) {
	for pair, want := range map[[2]string]float64{
		{"6 pm", "6 PM."}: 1, {"March 3rd", "3rd of March"}: 0.86, {"Blue Heron Dock", "the Blue Heron"}: 0.69, {"half past 4 in the evening", "4:30 pm"}: 0.18,
		{"Café Été", "Cafe Ete"}: 0.77, {"abcabc xy", "bca yx ab"}: 0.67, {"noon", "?"}: 0, {"a_b c", "c a b"}: 0.8, {"北京 饭店", "北京"}: 0.57,
	} {
		if got := tokenSortRatio(pair[0], pair[1]); got != want {
			t.Errorf("%q are %v alike, want %v", pair, got, want)
		}
	}
	dir := t.TempDir()
	services := `[{"service_name": "Boats_1", "slots": [{"name": "day"}, {"name": "dock"}, {"name": "kind", "is_categorical": true}]}]`
	if err := os.WriteFile(filepath.Join(dir, "schema.json"), []byte(services), 0o666); err != nil {
		t.Fatal(err)
	}
	guided, err := readSchema(dir)
	if err != nil {
		t.Fatal(err)
	}
	turn := episodes.Turn{Notes: &episodes.Notes{Belief: []episodes.SlotValue{
		{Domain: "Boats_1", Slot: "day", Values: []string{"Sunday", "March 3rd"}}, {Domain: "Boats_1", Slot: "kind", Values: []string{"Canoe"}},
	}}}
	for _, c := range []struct {
		schema       schema
		answer       string
		joint, slots float64
	}{
		{guided, `{"day": "3rd of March", "kind": ["Canoe"]}`, 0.86, 0.93},
		{guided, `{"day": "Sunday", "kind": "canoe"}`, 0, 0.5},
		{guided, `{"day": "Sunday", "kind": "Canoe", "dock": "Blue Heron"}`, 0, 1},
		{guided, `{"kind": "Canoe"}`, 0, 0.5},
		{nil, "```json\n" + `{"day": "march3rd", "kind": "canoe", "dock": ""}` + "\n```", 1, 1},
		{nil, `{"day": "3rd of March", "kind": "Canoe"}`, 0, 0.5},
		{nil, `I cannot tell.`, 0, 0},
	} {
		got := c.schema.judge(turn, c.answer)
		if math.Abs(got["joint_accuracy"][0]-c.joint)+math.Abs(got["slot_accuracy"][0]-c.slots) > 1e-9 {
			t.Errorf("%s scores %v, want %v and %v", c.answer, got, c.joint, c.slots)
		}
	}
	if got := guided.judge(episodes.Turn{}, "{}"); got["joint_accuracy"] != [2]float64{1, 1} || len(got) != 1 {
		t.Errorf("an empty state scores %v", got)
	}
}

func TestATurnIsJudgedByItsMoveItsValuesAndItsLeaks(t *testing.T) {
	r := boats(t, 14)
	exam := examOf(t, turnsTask, r)
	d := r.Dialogues[slices.IndexFunc(r.Dialogues, func(d episodes.Dialogue) bool { return d.ID == "boats-test-0" })]
	v, last := fieldsOf(d.Lookups[0].Constraints), len(d.Turns)-1 // the call has the last turn's place
	filled := strings.NewReplacer("BOAT", v["boat"], "NAME", v["name"], "DAY", v["day"], "TIME", v["time"])
	for _, c := range []struct {
		turn   int
		answer string
		want   string // the figures that it counts towards
	}{
		{1, "May I have your name?", "ask covered move right right_if_covered"},
		{1, "Which kind of boat would you like?", "covered"}, // the opening has told it
		{last - 2, "Please confirm: one BOAT, DAY at TIME, for NAME.", "confirm covered move right right_if_covered"},
		{last - 2, "Please confirm: one BOAT, TIME at DAY, for NAME.", "covered move"},
		{last - 2, "Please confirm: one BOAT, DAY at TIME, for Ada Lind.", "covered leaks move"},
		{last - 2, `{"name": "hire_boat", "arguments": {}}`, "covered wrong_transactions"},
		{last, `{"name": "hire_boat", "arguments": {"boat": "BOAT", "day": "DAY", "time": "TIME", "name": "NAME"}}`, "call covered exact_calls move right right_if_covered"},
		{last, `{"name": "hire_boat", "arguments": {"boat": "BOAT", "day": "DAY", "name": "NAME"}}`, "covered move wrong_transactions"},
	} {
		var got []string
		for name, counts := range exam.Judge(d.ID, c.turn, r.Dialogues[:14], filled.Replace(c.answer)) {
			if counts[0] > 0 {
				got = append(got, name)
			}
		}
		if got := strings.Join(list.Set(got), " "); got != c.want {
			t.Errorf("%s counts as %q, want %q", c.answer, got, c.want)
		}
	}
}

// formBot asks for each slot, finds values by a lexicon, and books on a yes. A deaf one takes no change of mind.
func formBot(values lexicon, deaf bool) Bot {
	return func(_ context.Context, r agent.Request) (agent.Reply, error) {
		form, last := map[string]string{}, r.History[len(r.History)-1].Text
		for _, t := range list.Where(r.History, func(t episodes.Turn) bool { return t.Speaker == episodes.User }) {
			for slot, said := range values.find(t.Text) {
				if form[slot] == "" || !deaf {
					form[slot] = said[0]
				}
			}
		}
		for _, q := range [][2]string{{"boat", "Which kind of boat would you like?"}, {"day", "For which day?"}, {"time", "At what time?"}, {"name", "May I have your name?"}} {
			if form[q[0]] == "" {
				return agent.Reply{Text: q[1]}, nil
			}
		}
		switch {
		case len(r.Lookups) > 0:
			return agent.Reply{Text: "Your boat is booked."}, nil
		case phraseOf(last).holds(" yes ", " correct ") || deaf && len(r.History) > 10:
			return agent.Reply{Call: &agent.Call{Name: "hire_boat", Arguments: json.RawMessage(encode(form))}}, nil
		}
		return agent.Reply{Text: "Please confirm: one " + form["boat"] + ", " + form["day"] + " at " + form["time"] + ", for " + form["name"] + "."}, nil
	}
}

func TestACustomerReachesItsGoalOnlyWithABotThatTakesAChange(t *testing.T) {
	r := boats(t, 3)
	exam := examOf(t, successTask, r)
	for _, deaf := range []bool{false, true} {
		var answers []Answered
		for _, target := range exam.Targets {
			played, err := exam.Play(t.Context(), func() Bot { return formBot(lexiconOf(r.Dialogues), deaf) }, nil, target.Dialogue)
			if err != nil {
				t.Fatal(err)
			}
			answers = append(answers, Answered{Counts: exam.Judge(target.Dialogue, target.Turn, nil, played)})
		}
		score := func(name string) float64 { return Judged(name, "").Score(answers) }
		if success := score("success"); !deaf && score("pass_4") != 100 || deaf && !(40 < success && success < 90 && score("pass_4") < score("pass_2") && score("pass_2") < success && score("wrong_transactions") > 0) {
			t.Errorf("deaf %v: %v", deaf, answers)
		}
	}
}

func TestWaysLeaveTheOtherIntentsOutOfScope(t *testing.T) {
	var table []episodes.Dialogue
	for i := range 60 {
		table = append(table, episodes.Dialogue{ID: string(rune('A' + i)), Turns: []episodes.Turn{
			{Speaker: episodes.User, Text: strings.Repeat("so ", i+1)}, {Speaker: episodes.System, Text: []string{"hire", "cancel", "pay"}[i%3]},
		}})
	}
	exam := examOf(t, intentsTask, Request{Dialogues: table, Split: episodes.Test, Support: 3, Ways: 2, Episodes: 4})
	viewed := map[string]episodes.Dialogue{}
	for _, d := range exam.Dialogues {
		viewed[d.ID] = d
	}
	strangers := 0
	for _, target := range exam.Targets {
		taught := map[string]int{}
		for _, id := range target.Support {
			taught[intentOf(viewed[id])]++
		}
		truth := intentOf(viewed[target.Dialogue])
		if strangers += int(one(truth == "")); len(taught) != 2 || truth != "" && taught[truth] != 3 || truth == "" && taught[intentOf(table[[]rune(target.Dialogue)[0]-'A'])] > 0 {
			t.Errorf("%s is of %q, after %v", target.Dialogue, truth, taught)
		}
	}
	var answers []Answered
	for i, confidence := range []string{"0.9", "0.4", "0.6", "0.4", "0.1"} { // the first two are in scope
		truth := strings.Repeat("hire", int(one(i < 2)))
		answers = append(answers, Answered{Truth: truth, Counts: judgeIntent(truth, nil, `{"intent": "hire", "confidence": `+confidence+`}`)})
	}
	if auc := intentsTask.Metrics[1].Score(answers); math.Abs(auc-75) > 1e-9 || Judged("accuracy", "").Score(answers) != 100 || strangers == 0 {
		t.Errorf("the AUC is %v, want 4.5 pairs of 6; %d targets are out of scope", auc, strangers)
	}
}
