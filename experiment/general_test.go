package experiment

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/eval"
	"metatrain/model"
	"metatrain/model/matcher"
	"metatrain/train"
)

func onBoats(task string, sizes ...int) TestSet {
	return TestSet{Task: task, Dialogues: []string{"../examples/boats.json"}, SupportSizes: sizes, Episodes: 1, Limit: 6}
}

func TestAMatcherDoesEachGeneralTaskAndTheTruthScoresFull(t *testing.T) {
	run := matcherRuns(t, labelled(t))()
	err := Runner{}.Train(t.Context(), run)
	must(t, err)
	for task, metric := range map[string]string{"spans": "span_f1", "acts": "act_f1", "state": "joint_accuracy", "next-action": "accuracy", "turns": "right", "success": "pass_4"} {
		e := Evaluation{Model: run.Out, TestSet: onBoats(task, 1, 3), Set: []string{"adapt.matcher.steps=1", "adapt.labels.steps=1"}, Out: t.TempDir()}
		if task == "success" {
			e.Limit = 1
		}
		results, err := Runner{}.Evaluate(t.Context(), e)
		must(t, err)
		saved, err := eval.Read(filepath.Join(e.Out, "k3"))
		must(t, err)
		again, err := eval.Compare([][]eval.Result{{saved}})
		must(t, err)
		score, scored := results[1].Metrics.Overall[metric]
		if !scored || len(results[1].Metrics.Baselines) != 1 || results[0].Metrics.TestSet.Targets != saved.Metrics.TestSet.Targets || again[0].Overall[metric].Value != score.Value {
			t.Errorf("%s: %+v, and once saved %v", task, results[1].Metrics, again)
		}
		var truths strings.Builder
		for _, r := range saved.Records {
			must(t, json.NewEncoder(&truths).Encode(eval.Prediction{Dialogue: r.Dialogue, Turn: r.Turn, Response: r.Reference}))
			if task == "state" && strings.Contains(fmt.Sprint(r.Context), `"boat":`) {
				t.Errorf("a context gives the earlier states away: %v", r.Context)
			}
		}
		path := filepath.Join(t.TempDir(), "truths.jsonl")
		must(t, os.WriteFile(path, []byte(truths.String()), 0o666))
		results, err = Runner{}.Evaluate(t.Context(), Evaluation{Predictions: path, TestSet: onBoats(task, 3)})
		if task == "success" {
			if err == nil || !strings.Contains(err.Error(), "--against") {
				t.Errorf("predictions of conversations: %v", err)
			}
		} else if must(t, err); results[0].Metrics.Overall[metric].Value != 100 {
			t.Errorf("%s: the truth scores %v", task, results[0].Metrics.Overall)
		}
	}
}

func TestDialoguesOfSeveralDomainsHaveTheirActsAndStateFound(t *testing.T) {
	run := matcherRuns(t, labelled(t))("train.steps=1")
	must(t, Runner{}.Train(t.Context(), run))
	var trips []episodes.Dialogue
	for i := range 12 {
		d := episodes.Dialogue{ID: fmt.Sprint("trip", i), Domains: []string{"coach", "inn"}}
		var belief []episodes.SlotValue
		for n := range 2 {
			domain, day := d.Domains[(i+n)%2], []string{"Monday", "Friday", "Sunday"}[(i+n)%3]
			belief = append(belief, episodes.SlotValue{Domain: domain, Slot: "day", Values: []string{day}})
			d.Turns = append(d.Turns, episodes.Turn{Speaker: episodes.User, Text: fmt.Sprint(day, " for the ", domain, "!"), Notes: &episodes.Notes{
				Acts:  []episodes.Act{{Intent: "inform", Domain: domain, Slot: "day", Value: day}},
				Spans: []episodes.Span{{End: len(day), Domain: domain, Slot: "day", Normal: fmt.Sprint("2024-03-0", 1+(i+n)%3)}}, Belief: belief,
			}}, episodes.Turn{Speaker: episodes.System, Text: "Noted" + strings.Repeat(" well", i)})
		}
		trips = append(trips, d)
	}
	var lines strings.Builder
	must(t, corpus.Write(&lines, trips))
	path := filepath.Join(t.TempDir(), "trips.jsonl")
	must(t, os.WriteFile(path, []byte(lines.String()), 0o666))
	for task, metric := range map[string]string{"acts": "act_f1", "state": "joint_accuracy"} {
		results, err := Runner{}.Evaluate(t.Context(), Evaluation{Model: run.Out, TestSet: TestSet{Task: task, Dialogues: []string{path}, SupportSizes: []int{6}, Episodes: 1}})
		if must(t, err); results[0].Metrics.Overall[metric].Value != 100 {
			t.Errorf("%s: %v", task, results[0].Metrics.Overall)
		}
	}
}

func TestAServerIsPromptedWithATaskOrPlayedAgainst(t *testing.T) {
	var first []gjson.Result
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		first = append(first, gjson.GetBytes(body, "messages.0"))
		if gjson.GetBytes(body, "tools").Exists() && gjson.GetBytes(body, "messages.@reverse.0.role").Str == "user" {
			fmt.Fprint(w, `{"choices": [{"message": {"tool_calls": [{"function": {"name": "hire_boat", "arguments": "{}"}}]}}]}`)
			return
		}
		fmt.Fprint(w, `{"choices": [{"message": {"content": "Here it is: [\"affirm()\"]"}}]}`)
	}))
	defer server.Close()
	score := func(task, metric string, set ...string) float64 {
		first = nil
		results, err := Runner{}.Evaluate(t.Context(), Evaluation{Against: Server{Address: server.URL, Model: "m"}, Set: append(set, "prompt.parallel=1"), TestSet: onBoats(task, 2)})
		must(t, err)
		return results[0].Metrics.Overall[metric].Value
	}
	if f1 := score("acts", "act_f1"); !(0 < f1 && f1 < 50) || !strings.Contains(first[0].Get("content").Str, `system: ["affirm()"]`) {
		t.Errorf("it scores %v, after %s", f1, first[0])
	}
	if wrong := score("success", "wrong_transactions"); wrong != 100 || !strings.Contains(first[0].Get("content").Str, `{"name":"hire_boat"`) {
		t.Errorf("%v%% of its bookings are wrong, after %s", wrong, first[0])
	}
	if score("success", "success", "prompt.omit=true"); first[0].Get("role").Str != "user" {
		t.Errorf("an adapted bot is sent %s", first[0])
	}
}

func TestTuningLowersTheLossOnLabelsAndThatOfAnOwnHead(t *testing.T) {
	dialogues := labelled(t)
	base := startingSession(t, matcherRuns(t, dialogues)()).agent.Network().(*matcher.Matcher)
	firstState := func(m *matcher.Matcher) float32 {
		states, err := m.States(t.Context(), dialogues[:1])
		must(t, err)
		return states[0][1][0]
	}
	lowered, err := train.Tuning{Steps: 10, Rate: 0.01}.Tune(t.Context(), base, dialogues, 1, func(m *matcher.Matcher, batch []episodes.Dialogue, seed uint64) (model.Loss, error) {
		return m.HeadGradient(batch, seed, func(states, gradients []matcher.States) (sum float64) {
			for i := range batch {
				gradients[i][1][0], sum = 1, sum+float64(states[i][1][0])
			}
			return sum
		})
	})
	if must(t, err); !(firstState(lowered) < firstState(base)-0.05) {
		t.Errorf("the state went from %v to %v", firstState(base), firstState(lowered))
	}
	taught, err := train.Tuning{Steps: 10, Rate: 0.01}.Tune(t.Context(), base, dialogues, 1, (*matcher.Matcher).LabelGradient)
	must(t, err)
	before, err := base.Clone(nil).LabelGradient(dialogues, 1)
	must(t, err)
	after, err := taught.LabelGradient(dialogues, 1)
	if must(t, err); !(after.Mixed < 0.9*before.Mixed) {
		t.Errorf("the loss went from %v to %v", before.Mixed, after.Mixed)
	}
}
