package track

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	for _, variable := range os.Environ() { // a developer's own trackers must not get these runs
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "MLFLOW_") || strings.HasPrefix(name, "WANDB_") {
			os.Unsetenv(name)
		}
	}
	if dir := os.Getenv("TRACK_TEST_DIES_IN"); dir != "" {
		run, err := Start(Spec{Kind: "train", Dir: dir, Config: testConfig{}}, nil)
		must(err)
		logSteps(run, 1, 7, 0)
		self, _ := os.FindProcess(os.Getpid())
		must(self.Kill())
		select {}
	}
	sendInterval, retryPause = 2*time.Millisecond, time.Millisecond
	os.Setenv("WANDB_CONFIG_DIR", "testdata") // which has no settings
	m.Run()
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

type testConfig struct {
	Train struct {
		Steps int     `yaml:"steps"`
		Rate  float64 `yaml:"rate"`
	} `yaml:"train"`
}

// inbox collects what a run tells its user.
type inbox struct {
	mu   sync.Mutex
	text string
}

func (in *inbox) add(message string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.text += message + "\n"
}

func (in *inbox) String() string {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.text
}

func (in *inbox) await(t *testing.T, want string) {
	t.Helper()
	eventually(t, "the message "+want, func() bool { return strings.Contains(in.String(), want) })
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(time.Minute); !happened(); time.Sleep(time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("never saw %s", what)
		}
	}
}

func start(t *testing.T, spec Spec) (*Run, *inbox) {
	t.Helper()
	in := &inbox{}
	spec.Kind = "train"
	if spec.Config == nil {
		spec.Config = testConfig{}
	}
	run, err := Start(spec, in.add)
	if err != nil {
		t.Fatal(err)
	}
	return run, in
}

func open(t *testing.T, dir string) *Record {
	t.Helper()
	r, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func curves(t *testing.T, dir string) map[string][]Point {
	t.Helper()
	c, err := open(t, dir).Curves()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// logSteps logs as a training loop does: the loss repeats in a resumed run, and the speed does not.
func logSteps(run *Run, from, to int, speed float64) {
	for step := from; step <= to; step++ {
		run.Log(step, map[string]float64{"loss": 1 / float64(step), "speed": speed})
		if step%5 == 0 {
			run.Log(step, map[string]float64{"validation": float64(step)})
		}
	}
}

func write(path, content string) string {
	must(os.MkdirAll(filepath.Dir(path), 0o777))
	must(os.WriteFile(path, []byte(content), 0o666))
	return path
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func mentions(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("got %q, want a mention of %q", fmt.Sprint(got), want)
	}
}

func TestARunEndsTruthfully(t *testing.T) {
	for want, err := range map[Status]error{
		Finished: nil, Failed: errors.New("out of memory"), Killed: fmt.Errorf("stopped: %w", context.Canceled),
	} {
		dir := t.TempDir()
		run, _ := start(t, Spec{Dir: dir})
		equal(t, "while it runs", open(t, dir).Status, Running)
		run.Finish(err, nil)
		equal(t, "afterwards", open(t, dir).Status, want)
	}
}

func TestAKilledRunResumesWithoutDoubles(t *testing.T) {
	dir := t.TempDir()
	child := exec.Command(os.Args[0])
	child.Env = append(os.Environ(), "TRACK_TEST_DIES_IN="+dir)
	if out, err := child.CombinedOutput(); err == nil || len(out) > 0 {
		t.Fatalf("the child was not killed: %v, %s", err, out)
	}
	killed := open(t, dir)
	equal(t, "status", killed.Status, Killed)
	path := filepath.Join(dir, Folder, metricsFile)
	whole, _ := os.ReadFile(path)
	write(path, string(whole)+`{"step":8,"time":1,"values":{"`+strings.Repeat("torn", 999))
	equal(t, "points before", len(curves(t, dir)["loss"]), 7)

	run, _ := start(t, Spec{Dir: dir, ResumeStep: 4})
	logSteps(run, 5, 10, 99)
	run.Finish(nil, nil)
	r, c := open(t, dir), curves(t, dir)
	equal(t, "the run", []any{r.ID, r.Status, r.ResumedAt}, []any{killed.ID, Finished, []int{4}})
	equal(t, "speed", c["speed"], []Point{{1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}, {6, 0}, {7, 0}, {8, 99}, {9, 99}, {10, 99}})
	equal(t, "validation", c["validation"], []Point{{5, 5}, {10, 10}})
}

func TestANewRunKeepsTheOldRecord(t *testing.T) {
	dir := t.TempDir()
	first, _ := start(t, Spec{Dir: dir})
	logSteps(first, 1, 3, 0)
	first.Artifact("scores", write(filepath.Join(dir, "scores"), "old"))
	_, err := Start(Spec{Dir: dir}, nil)
	mentions(t, err, "in use by another process")
	first.Finish(nil, nil)

	second, _ := start(t, Spec{Dir: dir})
	logSteps(second, 1, 1, 0)
	second.Finish(nil, nil)
	write(filepath.Join(dir, "other", runFile), "not ours")
	records, err := Find(dir, dir)
	if err != nil || len(records) != 2 {
		t.Fatalf("found %d records, %v", len(records), err)
	}
	for _, r := range records {
		equal(t, "points", len(curves(t, r.Dir)["loss"]), map[bool]int{true: 3, false: 1}[r.Replaced()])
		equal(t, "artifacts", len(r.Artifacts), 0)
	}
}

func TestValuesThatJSONLacks(t *testing.T) {
	dir := t.TempDir()
	run, _ := start(t, Spec{Dir: dir})
	for step, v := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e-300} {
		run.Log(step, map[string]float64{"x": v})
	}
	run.Finish(nil, nil)
	equal(t, "curve", fmt.Sprint(curves(t, dir)["x"]), "[{0 NaN} {1 +Inf} {2 -Inf} {3 1e-300}]")
}

func TestProvenance(t *testing.T) {
	root := t.TempDir()
	trained, _ := start(t, Spec{Dir: filepath.Join(root, "small")})
	trained.Finish(nil, nil)
	file := write(filepath.Join(root, "data", "a.txt"), "abc")
	run, _ := start(t, Spec{
		Dir: filepath.Join(root, "eval"), Model: filepath.Join(root, "small", "best"), Data: []string{file, filepath.Dir(file), "-"},
	})
	run.Finish(nil, nil)
	r := open(t, filepath.Join(root, "eval"))
	equal(t, "the model's run", r.Model.ID, open(t, filepath.Join(root, "small")).ID)
	equal(t, "data", r.Data, []Checksum{
		{file, 3, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
		{filepath.Dir(file), 3, "0a15a7183e51f53aebd44146e21684968f7098e7cd354fcccec444b9867843f0"}, // sha256sum a.txt | sha256sum
		{Path: "-"},
	})
}

// The fixture stays as it is for good: every release must open it.
func TestFormat1Opens(t *testing.T) {
	r := open(t, "testdata/format1")
	params, err := r.Params()
	must(err)
	equal(t, "the run", []any{r.ID, r.Kind, r.Status, r.Seed, r.Settings.MLflow.Experiment, r.Artifacts},
		[]any{"4kq2mvz7hx3d6b5n", "train", Finished, uint64(7), "trials", []Artifact{{"model", "../best", []Content{Checkpoint}}}})
	equal(t, "params", params, map[string]string{"seed": "7", "train.steps": "2", "train.rate": "0.002"})
	equal(t, "curves", fmt.Sprint(curves(t, r.Dir)), "map[train/loss:[{1 6.5} {2 NaN}] validation/after:[{2 3.25}]]")
}

func TestBadRecordsAreExplained(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{runFile, `{"format": 2, "id": 5}`, "upgrade metatrain"},
		{runFile, `{"format": 1, "id": "a`, "run.json is damaged"},
		{runFile, `{"format": 1, "id": "../x"}`, "not the record"},
		{metricsFile, "{}\n{}\noops\n", "metrics.jsonl:3 is damaged"},
	} {
		dir := t.TempDir()
		must(os.CopyFS(dir, os.DirFS("testdata/format1")))
		write(filepath.Join(dir, Folder, c.file), c.content)
		_, err := Start(Spec{Dir: dir, ResumeStep: 1}, nil)
		mentions(t, err, c.want)
	}
}

// The golden file is one that TensorBoard's own reader has read.
func TestEventFile(t *testing.T) {
	r, dir := open(t, "testdata/format1"), t.TempDir()
	w, err := createEvents(dir, r.Started)
	must(err)
	must(r.scan(0, func(row Row) error {
		_, err := w.Write(row.event())
		return err
	}))
	must(w.Close())
	got, _ := os.ReadFile(w.Name())
	want, err := os.ReadFile(filepath.Join(r.Dir, eventsDir, filepath.Base(w.Name())))
	must(err)
	equal(t, "bytes", got, want)
}
