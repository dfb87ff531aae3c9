package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/episodes/corpus"
	"metatrain/eval"
	"metatrain/model"
)

const journalFile, curveFile = "journal.jsonl", "curve.json"

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// enterEvalFolder moves to a new folder with an untrained "model", which counts as trained on the
// demo corpus's held-out domains too, and three dialogues in "own.jsonl".
func enterEvalFolder(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	c, err := configs.Load("tiny")
	if err != nil {
		t.Fatal(err)
	}
	c.Adapt.Steps, c.Adapt.Rate, c.Reply.Samples, c.Reply.MaxTokens = 3, 0.02, 2, 4
	m, err := model.New(model.Config{Layers: 1, Width: 16, Heads: 1, Context: 64, Vocabulary: 300}, corpus.Demo()[:5], model.Device{}, 1)
	if err != nil {
		t.Fatal(err)
	}
	a, err := agent.New(m, agent.Settings{Speaker: c.Speaker, Loss: c.Loss, Adapt: c.Adapt, Reply: c.Reply}, corpus.Demo())
	if err != nil {
		t.Fatal(err)
	}
	if err := a.Save("model"); err != nil {
		t.Fatal(err)
	}
	var own string
	for i, size := range []string{"small", "large", "medium"} {
		own += fmt.Sprintf(`{"id": "d%d", "turns": [{"speaker": "system", "text": "Which size?"}, {"speaker": "user", "text": "a %s one please"},`+
			` {"speaker": "system", "text": "Done."}]}`+"\n", i, size)
	}
	saveText(t, "own.jsonl", own)
}

func saveText(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func runEval(t *testing.T, args string) (stdout, stderr string, status int) {
	var out, log bytes.Buffer
	status = execute(t.Context(), strings.Fields("eval "+args), nil, &out, &log)
	return out.String(), log.String(), status
}

func evalMetrics(t *testing.T, args string) (m eval.Metrics) {
	t.Helper()
	stdout, stderr, status := runEval(t, args+" --json")
	if err := json.Unmarshal([]byte(stdout), &m); status != 0 || err != nil {
		t.Fatalf("eval %s: exit %d, %v, %s", args, status, err, stderr)
	}
	return m
}

func TestEvalCrossValidatesOwnDialogues(t *testing.T) {
	enterEvalFolder(t)
	m := evalMetrics(t, "--model model --dialogues own.jsonl --out result --seed 7")
	if set := m.TestSet; set.Targets != 3 || set.Episodes != 3 || set.SupportSize != 2 || m.Settings["seed"] != 7.0 || m.Settings["adapt.steps"] != 3.0 {
		t.Errorf("the test set is %+v, and the settings are %v", set, m.Settings)
	}
	if gain := m.Baselines[eval.Unadapted].Gain["bits_per_byte"]; !(gain.Value < 0) {
		t.Errorf("adapting to like dialogues changed the bits a byte by %v", gain)
	}
	if saved, err := eval.Read("result"); err != nil || !reflect.DeepEqual(saved.Metrics, m) {
		t.Errorf("metrics.json is not what --json printed (error %v)", err)
	}

	if _, stderr, status := runEval(t, "--model model --dialogues own.jsonl --out result"); status != 1 || !strings.Contains(stderr, "--overwrite") {
		t.Errorf("a second run in the folder: exit %d, %s", status, stderr)
	}
	if again := evalMetrics(t, "--model model --dialogues own.jsonl --out result --seed 7 --overwrite"); !reflect.DeepEqual(again, m) {
		t.Error("the same call gave other scores")
	}
	submitted := evalMetrics(t, "--predictions result --dialogues own.jsonl")
	if got, want := submitted.Overall["chrf"], m.Overall["chrf"]; got != want || submitted.TestSet.Fingerprint != m.TestSet.Fingerprint {
		t.Errorf("as a submission the replies have a chrF of %v, not %v", got, want)
	}
}

func TestEvalSuiteAndSpec(t *testing.T) {
	enterEvalFolder(t)
	stdout, stderr, status := runEval(t, "--model model --suite demo --split validation --support-size 2 --limit 3 --baselines tfidf --speaker system")
	if status != 0 || !strings.HasPrefix(stdout, "demo-validation-pure-k2-system: 3 targets, 1 domain, 1 support set of up to 2 dialogues") ||
		!strings.Contains(stdout, "over TF-IDF") || strings.Contains(stdout, "unadapted") || !strings.Contains(stdout, "recall at 1 of 20") {
		t.Errorf("exit %d with the table\n%s", status, stdout)
	}
	if !strings.Contains(stderr, `not few-shot: "bike_repair"`) || !strings.Contains(stderr, "target 3/3") {
		t.Errorf("want a warning and progress, got %s", stderr)
	}

	saveText(t, "spec.jsonl", `{"target_dlg": "d0", "support_dlgs": ["d1"], "predict_turn": 1}
{"target_dlg": "d2", "support_dlgs": ["d1"], "predict_turn": 2}`)
	if m := evalMetrics(t, "--model model --spec spec.jsonl --dialogues own.jsonl --speaker both --baselines none"); m.TestSet.Targets != 2 || len(m.Baselines) != 0 {
		t.Errorf("the spec gave %+v", m)
	}
}

func TestEvalFailsInOneLine(t *testing.T) {
	enterEvalFolder(t)
	saveText(t, "absent.jsonl", `{"target_dlg": "d0", "support_dlgs": ["d9"], "predict_turn": 1}`)
	saveText(t, "one.txt", "User: hello\nBot: good day\n")
	saveText(t, "results.jsonl", `{"dlg_id": "d0", "predict_turn": 1, "response": "hi"}`)
	for _, c := range []struct {
		args, said string
		status     int
	}{
		{"--suite demo", "--model is needed", 2},
		{"--model model --suite woz", `--suite is "woz"`, 2},
		{"--model model --split train", `--split is "train"`, 2},
		{"--model model --baselines bm25", `--baselines is "bm25"`, 2},
		{"--model model --limit -1", "--limit is -1", 2},
		{"--model model --spec absent.jsonl --suite star", "--suite does not go with --spec", 2},
		{"--model model --dialogues own.jsonl --cross", "--cross does not go with --dialogues", 2},
		{"--model model --support-split train", "--support-split does not go with --suite metalwoz", 2},
		{"--model model --predictions .", "--model does not go with --predictions", 2},
		{"--predictions . --speaker bot", `--speaker is "bot"`, 2},
		{"--predictions . --out . --overwrite", "would replace the submission", 2},
		{"--model model --suite dstc8-pure --split validation", "--split does not go with --suite dstc8-pure", 2},
		{"--model model --support-size 1,x", "several with commas", 2},
		{"--model model --bits-only --baselines tfidf", "no probabilities", 2},
		{"--model model --dialogues own.jsonl --support-size 0,5", "from 0 to 2", 1},
		{"--model model --suite dstc8-cross", "metatrain data fetch metalwoz-test", 1},
		{"--model model", "metatrain data fetch metalwoz", 1},
		{"--model model --spec absent.jsonl", "no corpus in data has the spec's dialogues", 1},
		{"--model model --spec absent.jsonl --dialogues own.jsonl", `absent.jsonl: target 1: no dialogue has the id "d9"`, 1},
		{"--model model --dialogues one.txt", "one.txt: cross-validation needs two", 1},
		{"--model model --dialogues own.jsonl --out one.txt", "one.txt", 1},
		{"--model model --dialogues own.jsonl --out model", "model holds a model or its run", 1},
		{"--predictions . --dialogues own.jsonl", "2 of the 3 targets have no prediction", 1},
	} {
		stdout, stderr, status := runEval(t, c.args)
		if status != c.status || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, c.said) {
			t.Errorf("eval %s: exit %d and %q, want %d and one line with %q", c.args, status, stderr, c.status, c.said)
		}
	}
}

func TestEvalCurve(t *testing.T) {
	enterEvalFolder(t)
	call := "--model model --suite demo --limit 4 --episodes 2 --bits-only --support-size "
	if err := os.MkdirAll("curve/k3/"+journalFile, 0o777); err != nil { // which stops the last size
		t.Fatal(err)
	}
	if _, stderr, status := runEval(t, call+"3,0,1 --out curve"); status != 1 || !eval.Exists("curve/k1") {
		t.Fatalf("exit %d, %s", status, stderr)
	}
	if _, stderr, status := runEval(t, call+"3,0,1 --out curve --seed 9"); status != 1 || !strings.Contains(stderr, "seed: 0 -> 9") {
		t.Errorf("resuming with another seed: exit %d, %s", status, stderr)
	}
	if err := os.Remove("curve/k3/" + journalFile); err != nil {
		t.Fatal(err)
	}
	stdout, stderr, status := runEval(t, call+"3,0,1 --out curve")
	if status != 0 || strings.Count(stderr, "resuming with 4 of the 4") != 2 || !strings.Contains(stdout, "\n3 dialogues  ") || isFile("curve/k0/"+journalFile) {
		t.Fatalf("exit %d, %s with the table\n%s", status, stderr, stdout)
	}
	var saved struct{ Curve []eval.Metrics }
	data, _ := os.ReadFile("curve/" + curveFile)
	if err := json.Unmarshal(data, &saved); err != nil || len(saved.Curve) != 3 {
		t.Fatalf("%v in %s", err, data)
	}
	if single := evalMetrics(t, call+"3"); !reflect.DeepEqual(saved.Curve[2], single) || saved.Curve[0].Overall["bits_per_byte"].Value != single.Baselines[eval.Unadapted].Overall["bits_per_byte"].Value {
		t.Errorf("the curve is %+v, and its largest size alone gives %+v", saved.Curve, single)
	}
	succeed(t, "", "report", "curve", "--svg", "plots")
	if plots, _ := filepath.Glob("plots/*support*"); len(plots) != 1 {
		t.Errorf("the report has the curves %v", plots)
	}
	if _, stderr, status := runEval(t, call+"0,2 --out curve"); status != 1 || !strings.Contains(stderr, "--overwrite") {
		t.Errorf("a second curve in the folder: exit %d, %s", status, stderr)
	}
	for _, other := range []string{"3 --out curve", "0,1 --out curve", "0,1 --out curve/k3"} {
		refuse(t, 1, "other support sizes", strings.Fields("eval --overwrite "+call+other)...)
	}
	succeed(t, "", strings.Fields("eval --overwrite "+call+"0,1,2,3 --out curve")...)
}

func TestEvalWithoutAModelSparesAJournal(t *testing.T) {
	out := t.TempDir()
	writeText(t, "{}\n", out, journalFile)
	for _, flag := range []string{"--predictions", "--folds"} {
		refuse(t, 1, "unfinished evaluation", "eval", flag, t.TempDir(), "--out", out)
	}
}
