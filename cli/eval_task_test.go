package cli

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/eval"
	"metatrain/internal/hub/hubtest"
)

// enterSTARFolder moves to a new folder with a made-up STAR in "data": three tasks in two domains, with ten
// dialogues each, which take turns by id. Half of them skip a question.
func enterSTARFolder(t *testing.T) {
	t.Helper()
	enterEvalFolder(t)
	save := func(path, content string) {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		saveText(t, path, content)
	}
	tasks := []string{"bike_repair", "bike_hire", "boat_hire"}
	for _, task := range tasks {
		save(fmt.Sprintf("data/star/tasks/%s/%[1]s.json", task), `{"replies": {"hello": "Welcome!", "ask_day": "Which day?", "query": "Query", "tell": "It costs {price:d}."},
			"graph": {"hello": "ask_day", "ask_day": "query", "query": "tell"}}`)
	}
	const says = `{"Agent": "User", "Action": "utter", "Text": "%s"}, `
	const picks = `{"Agent": "Wizard", "Action": "pick_suggestion", "ActionLabel": "%s", "Text": "%s"}`
	for id := 1; id <= 30; id++ {
		events := fmt.Sprintf(says+picks+", "+says, "Hi", "hello", "Welcome!", fmt.Sprint("Number ", id))
		if id%2 == 0 {
			events += fmt.Sprintf(picks+", "+says, "ask_day", "Which day?", "Monday")
		}
		events += `{"Agent": "Wizard", "Action": "query"}, {"Agent": "KnowledgeBase", "Action": "return_item", "Item": {"Price": 5}}, ` + fmt.Sprintf(picks, "tell", "It costs 5.")
		save(fmt.Sprintf("data/star/dialogues/%d.json", id), fmt.Sprintf(`{"DialogueID": %d, "CompletionLevel": "Complete",
			"Scenario": {"Happy": true, "WizardCapabilities": [{"Task": %q}]}, "Events": [%s]}`, id, tasks[id%3], events))
	}
}

func mustRunLine(t *testing.T, line string) string {
	t.Helper()
	stdout, stderr, status := callVerb(t, "", strings.Fields(line)...)
	if status != 0 {
		t.Fatalf("%s: exit %d: %s", line, status, stderr)
	}
	return stdout
}

func trainWithout(t *testing.T, holdOut string) {
	t.Helper()
	mustRunLine(t, "train --config star-actions --set model.layers=1 --set model.width=32 --set train.steps=80 --set train.episodes=1 --set train.warmup=5"+
		" --set train.rate=0.005 --set train.episode_size=8 --set data.hold_out="+holdOut+" --out "+holdOut)
}

func evalTask(t *testing.T, args, out string) eval.Result {
	t.Helper()
	mustRunLine(t, "eval "+args+" --out "+out)
	r, err := eval.Read(out)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestFoldsOfATask(t *testing.T) {
	enterSTARFolder(t)
	var sum float64
	for _, fold := range []string{"bike_hire", "boat"} {
		trainWithout(t, fold)
		m := evalTask(t, "--suite star-actions --support-size 3 --model "+fold+" --hold-out "+fold, "r-"+fold).Metrics
		// The graph is wrong once in each of the five dialogues that skip the question.
		if graph := m.Baselines["graph"].Overall["accuracy"].Value; m.TestSet.Targets != 35 || math.Abs(graph-100*30.0/35) > 1e-9 {
			t.Errorf("%s: the graph scores %v on %d targets", fold, graph, m.TestSet.Targets)
		}
		if f1 := m.Overall["weighted_f1"].Value; f1 < 60 || m.TestSet.Domains[fold].Resampled != "dialogues" || m.Baselines["no-schema"].Gain == nil {
			t.Errorf("%s: got %+v", fold, m.Overall)
		}
		sum += m.Overall["weighted_f1"].Value
	}
	mean := evalTask(t, "--folds r-bike_hire,r-boat", "mean").Metrics
	if mean.TestSet.Name != "star-actions-leave-one-out-2-folds-k3" || math.Abs(mean.Overall["weighted_f1"].Value-sum/2) > 1e-9 {
		t.Errorf("%s scores %v, want %v", mean.TestSet.Name, mean.Overall, sum/2)
	}
	for args, want := range map[string]string{
		"--suite star-actions --model bike_hire --hold-out bike":              `was trained on dialogue "`,
		"--suite star-actions --model boat --standard happy":                  `was trained on dialogue "`,
		"--suite star-actions --model boat --hold-out ship":                   `no task or domain "ship"`,
		"--suite star-actions --model boat --hold-out boat --support-size 6":  "5 support dialogues at most",
		"--suite star-actions --model boat --hold-out boat --baselines tfidf": "no-schema graph none",
		"--suite star-actions --model boat --cross":                           "--cross does not go",
		"--suite star --model boat --hold-out boat":                           "--hold-out does not go",
		"--folds r-boat,r-boat":                                               "give each fold once",
		"--folds r-boat,r-bike_hire --limit 3":                                "goes only with",
		"--folds r-boat,r-bike_hire --out r-boat --overwrite":                 "would replace the fold",
	} {
		if _, stderr, status := runEval(t, args); status == 0 || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d, %q; want %q", args, status, stderr, want)
		}
	}
}

func TestTheStandardSplitIsPooledAndCompares(t *testing.T) {
	enterSTARFolder(t)
	trainWithout(t, "standard")
	for suite, metric := range map[string]string{"star-actions": "weighted_f1", "star-replies": "entity_f1"} {
		r := evalTask(t, "--suite "+suite+" --model standard --standard happy --support-size 2 --set reply.samples=1 --set reply.max_tokens=4", suite)
		for _, record := range r.Records {
			if record.Dialogue < "25" || record.Dialogue > "31" || len(record.Support) != 2 {
				t.Errorf("%s asks for dialogue %s, with the support %v", suite, record.Dialogue, record.Support)
			}
		}
		standings, err := eval.Compare([][]eval.Result{{r}}, metric)
		if err != nil || !r.Metrics.TestSet.Pooled || math.Abs(standings[0].Overall[metric].Low-r.Metrics.Overall[metric].Low) > 1e-9 {
			t.Errorf("%s scores %v, and %v when it is compared (%v)", suite, r.Metrics.Overall, standings, err)
		}
	}
}

func TestAMatcherIsScoredOnlyOnDomainsThatItHasNotSeen(t *testing.T) {
	enterSTARFolder(t)
	encoder := hubtest.DeepEncoder(t, "hi welcome number which day monday it costs price query hello ask tell bike boat hire repair", 2, 32)
	mustRunLine(t, "train --config matcher --set data.corpora={} --set data.corpora.star=1 --set data.test_domains=boat --set model.init="+encoder+
		" --set model.lora.rank=2 --set train.steps=1 --set train.episode_size=3 --set train.warmup=0 --set train.inner.steps=1 --out bikes")
	for suite, baseline := range map[string]string{"star-actions": "no-schema", "star-actions-sam": "schemas-only"} {
		m := evalTask(t, "--model bikes --hold-out boat --support-size 2 --set adapt.labels.steps=60 --suite "+suite, suite).Metrics
		if accuracy := m.Overall["accuracy"].Value; accuracy < 80 || m.Baselines[baseline].Gain == nil {
			t.Errorf("%s: the accuracy is %v, beside %v", suite, accuracy, m.Baselines)
		}
		for _, held := range []string{"bike", "bike_hire", "each-domain"} {
			if _, stderr, status := runEval(t, "--model bikes --suite "+suite+" --hold-out "+held); status == 0 || !strings.Contains(stderr, "was trained on dialogue") {
				t.Errorf("%s without %s: exit %d, %q", suite, held, status, stderr)
			}
		}
	}
}

func TestAdaptToASchema(t *testing.T) {
	enterSTARFolder(t)
	mustRunLine(t, "adapt --model model --schema data/star/tasks/bike_hire/bike_hire.json --support own.jsonl --out hire")
	a, err := agent.Load("hire")
	if err != nil {
		t.Fatal(err)
	}
	said := map[string]bool{}
	for _, d := range a.Support() {
		for _, turn := range d.Turns {
			said[turn.Text] = turn.Speaker == episodes.System
		}
	}
	reply, err := a.Respond(t.Context(), []episodes.Turn{{Speaker: episodes.System, Text: "Which day?"}, {Speaker: episodes.User, Text: "Sunday"}})
	if err != nil || reply.Text != "It costs {price}." || !said["Which size?"] {
		t.Errorf("replied %q (%v) with the support %v", reply.Text, err, said)
	}
}
