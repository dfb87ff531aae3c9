package experiment

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/experiment/internal/track"
	"metatrain/internal/checkpoint"
	"metatrain/internal/output"
	"metatrain/model"
	"metatrain/train"
)

// The runs of this package's tests must not reach a developer's own dashboards.
func init() {
	for _, name := range []string{"MLFLOW_TRACKING_URI", "WANDB_API_KEY", "WANDB_PROJECT", "WANDB_MODE"} {
		os.Unsetenv(name)
	}
}

var quiet = Runner{Device: model.Device{Kind: "cpu", Threads: 1}}

var demo = sync.OnceValue(corpus.Demo)

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// saveDemo writes the first dialogues of each of the demo's training domains as a user's own file,
// and returns the domains.
func saveDemo(t *testing.T, each int) (path string, domains []string) {
	t.Helper()
	var lines strings.Builder
	counts := map[string]int{}
	for _, d := range demo() {
		if counts[d.Domain]++; counts[d.Domain] == 1 {
			domains = append(domains, d.Domain)
		}
		if d.Corpus, d.Task = "", strconv.Itoa(counts[d.Domain]%2); counts[d.Domain] <= each {
			must(t, corpus.Write(&lines, []episodes.Dialogue{d}))
		}
	}
	path = filepath.Join(t.TempDir(), "own.jsonl")
	must(t, os.WriteFile(path, []byte(lines.String()), 0o666))
	return path, domains
}

// micro is a run of a few milliseconds, on dialogues of the user's own.
func micro(t *testing.T, assignments ...string) Training {
	t.Helper()
	own, _ := saveDemo(t, 4)
	c, err := configs.Load("tiny")
	must(t, err)
	must(t, Set(&c, append([]string{
		"data.corpora={}", "data.dialogues=" + own, "model.layers=1", "model.width=8", "model.heads=1", "model.vocabulary=300", "train.steps=3",
		"train.episodes=1", "train.episode_size=2", "train.save_every=1", "adapt.steps=0", "reply.samples=1", "reply.max_tokens=2",
	}, assignments...)...))
	return Training{Config: c, Out: t.TempDir()}
}

func TestOverwriteKeepsTheOldRunUntilTheNewOneHasAModel(t *testing.T) {
	old := micro(t)
	must(t, quiet.Train(t.Context(), old))
	checkpoints := func() string {
		return readFile(t, old.Out, "best", "manifest.json") + readFile(t, old.Out, "last", "manifest.json")
	}
	before := checkpoints()

	ruin := micro(t, "model.init="+old.Out, "train.rate=1e30")
	ruin.Out, ruin.Overwrite = old.Out, true
	if err := quiet.Train(t.Context(), ruin); !errors.Is(err, train.ErrDiverged) || checkpoints() != before {
		t.Fatalf("a run that ended with %v changed the one that it started from", err)
	}

	next := micro(t, "seed=2")
	must(t, quiet.Train(t.Context(), next))
	unbroken := readFile(t, next.Out, "best", "model.safetensors")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stopping := quiet
	stopping.Progress = func(Progress) { cancel() }
	next.Out, next.Overwrite = old.Out, true
	if err := stopping.Train(ctx, next); !errors.Is(err, context.Canceled) || checkpoints() != before {
		t.Fatalf("a run that ended with %v changed the one that it was to replace", err)
	}
	next.Resume, next.Overwrite = true, false
	must(t, quiet.Train(t.Context(), next))
	if readFile(t, old.Out, "best", "model.safetensors") != unbroken || readFile(t, old.Out, "last", "model.safetensors") != unbroken || checkpoint.Exists(next.path(output.Next)) {
		t.Error("the resumed run has not taken the old one's place")
	}
}

func TestABudgetOfTokensAnnouncesNoSteps(t *testing.T) {
	var notes string
	r := quiet
	r.Note = func(message string) { notes += message }
	must(t, r.Train(t.Context(), micro(t, "train.tokens=900", "train.steps=0")))
	if !strings.Contains(notes, "from step 0 until 900 tokens") {
		t.Errorf("it says %q", notes)
	}
}

func TestAnEvaluationIsRecordedAndLocksItsFolder(t *testing.T) {
	run := micro(t)
	must(t, quiet.Train(t.Context(), run))
	e := Evaluation{Model: run.Out, TestSet: TestSet{Dialogues: run.Config.Data.Dialogues, Limit: 1, SupportSizes: []int{2}}, Out: t.TempDir()}
	r := quiet
	var rival error
	r.Progress = func(Progress) { _, rival = quiet.Evaluate(t.Context(), e) }
	results, err := r.Evaluate(t.Context(), e)
	must(t, err)
	if !errors.Is(rival, output.ErrBusy) {
		t.Errorf("a second evaluation into the folder ended with %v", rival)
	}
	record, err := track.Open(e.Out)
	must(t, err)
	curves, _ := record.Curves()
	if logged := curves["eval/chrf"]; record.Status != track.Finished || len(logged) != 1 || logged[0].Value != results[0].Metrics.Overall["chrf"].Value {
		t.Errorf("the run is %s, with a chrF of %v", record.Status, logged)
	}
	if record.Sends("targets.jsonl") || !record.Sends("metrics.json") {
		t.Error("the scores are to be sent to trackers, and the user's dialogues are not")
	}
}

func TestTheUsersSettingsOutlastAForeignScript(t *testing.T) {
	run := micro(t)
	must(t, quiet.Train(t.Context(), run))
	support := filepath.Join(t.TempDir(), "support.txt")
	must(t, os.WriteFile(support, []byte(strings.Repeat("User: 请问附近有没有便宜的酒店\nBot: 附近有一家便宜的酒店\n\n", 8)), 0o666))
	adapted, err := quiet.Adapt(t.Context(), Adaptation{
		Model: run.Out, Support: []string{support}, Out: t.TempDir(), Set: []string{"adapt.steps=1", "adapt.foreign.steps=1", "reply.precedents=3"},
	})
	must(t, err)
	if reply := adapted.Settings().Reply; reply.Precedents != 3 || reply.Samples != 0 {
		t.Errorf("want the user's 3 precedents, and no samples as for a foreign script, and got %+v", reply)
	}
}
