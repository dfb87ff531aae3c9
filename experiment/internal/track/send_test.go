package track

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"metatrain/configs"
)

const secret = "s3cret-0123456789"

func useWandB(t *testing.T, address string) {
	t.Setenv("WANDB_BASE_URL", address)
	t.Setenv("WANDB_API_KEY", secret)
}

func useBoth(t *testing.T) *standIn {
	s := newStandIn(t)
	t.Setenv("MLFLOW_TRACKING_URI", s.URL)
	useWandB(t, s.URL)
	return s
}

func noWarning(t *testing.T) func(string) { return func(message string) { t.Error(message) } }

func syncOK(t *testing.T, dir string, s configs.Tracking) {
	t.Helper()
	if _, err := Sync(t.Context(), open(t, dir), s, noWarning(t)); err != nil {
		t.Fatal(err)
	}
}

// holds checks that both trackers have just the points of logSteps up to a step.
func (s *standIn) holds(t *testing.T, steps int) {
	t.Helper()
	equal(t, "MLflow's runs and points", []int{len(s.runs), s.points(0)}, []int{1, 2*steps + steps/5})
	equal(t, "W&B's lines", len(s.history), steps)
	for i, line := range s.history {
		var row map[string]float64
		must(json.Unmarshal([]byte(line), &row))
		step := float64(i + 1)
		if _, validated := row["validation"]; row["_step"] != step || row["loss"] != 1/step || validated != ((i+1)%5 == 0) {
			t.Fatalf("line %d of W&B's history is %s", i, line)
		}
	}
}

func TestOutageThenSync(t *testing.T) {
	s, dir := useBoth(t), t.TempDir()
	run, in := start(t, Spec{Dir: dir})
	logSteps(run, 1, 10, 0)
	eventually(t, "live points", func() bool { return s.points(0) == 22 })
	s.with(func() { s.down = true })
	logSteps(run, 11, 20, 0)
	in.await(t, "warning: MLflow at "+s.URL+": 503")
	s.with(func() { s.down = false })
	in.await(t, "MLflow at "+s.URL+" has caught up")
	s.with(func() { s.down = true })
	logSteps(run, 21, 1201, 0)
	run.Finish(errors.New("diverged"), nil)
	mentions(t, in, "metatrain sync "+dir)

	s.with(func() { s.down = false })
	for range 2 {
		syncOK(t, dir, configs.Tracking{})
		s.holds(t, 1201)
		must(os.RemoveAll(filepath.Join(dir, Folder, sentDir)))
	}
	equal(t, "ends", []any{s.runs[0].status, *s.exitCode}, []any{"FAILED", 1})
	mentions(t, s.summary, `"_step":1201`)
	mentions(t, s.summary, `"validation":1200`)
}

// A tracker sends each batch as it reads it, so a long backlog is never in memory whole.
func TestABacklogIsSentAsItIsRead(t *testing.T) {
	s, dir := useBoth(t), t.TempDir()
	run, _ := start(t, Spec{Dir: dir, Tracking: configs.Tracking{Offline: true}})
	logSteps(run, 1, 600, 0)
	_, err := run.metrics.WriteAt([]byte("oops\n"), run.size)
	must(err)
	run.Finish(nil, nil)
	_, err = Sync(t.Context(), open(t, dir), configs.Tracking{}, noWarning(t))
	mentions(t, err, "is damaged")
	equal(t, "MLflow has a batch", s.points(0) > 0, true)
	equal(t, "W&B's lines", len(s.history), wandbLinesPerBatch)
}

// Every tracker looks for new rows every few seconds, however long the run has become.
func TestWhatWasSentIsNotReadAgain(t *testing.T) {
	const sent = 16 << 20
	r, rows := &Record{Dir: t.TempDir()}, 0
	write(filepath.Join(r.Dir, metricsFile), strings.Repeat("\n", sent)+"{}\n")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	must(r.scan(sent, func(Row) error {
		rows++
		return nil
	}))
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; rows != 1 || used > sent/2 {
		t.Errorf("%d rows took %d bytes", rows, used)
	}
}

func TestLostAnswersDoubleNothing(t *testing.T) {
	s, dir := useBoth(t), t.TempDir()
	run, _ := start(t, Spec{Dir: dir, Tracking: configs.Tracking{Offline: true}})
	logSteps(run, 1, 1100, 0)
	run.Finish(nil, nil)
	equal(t, "sent while offline", len(s.runs)+len(s.history), 0)
	s.loseAnswers = true
	eventually(t, "a whole sync", func() bool {
		_, err := Sync(t.Context(), open(t, dir), configs.Tracking{}, noWarning(t))
		return err == nil
	})
	s.holds(t, 1100)
}

func TestResumingContinuesTheSameRun(t *testing.T) {
	s, dir := useBoth(t), t.TempDir()
	var config testConfig
	config.Train.Steps = 8
	run, _ := start(t, Spec{Dir: dir, Config: config})
	logSteps(run, 1, 7, 100)
	run.Finish(context.Canceled, nil)
	equal(t, "ends", []any{s.runs[0].status, *s.exitCode}, []any{"KILLED", 255})

	config.Train.Steps = 12
	run, in := start(t, Spec{Dir: dir, Config: config, ResumeStep: 3})
	eventually(t, "the run come alive", func() (alive bool) {
		s.with(func() { alive = s.runs[0].status == "RUNNING" })
		return alive
	})
	logSteps(run, 4, 12, 200)
	run.Finish(nil, nil)
	s.holds(t, 12)
	r := s.runs[0]
	equal(t, "the run", []string{r.status, r.params["train.steps"], r.tags["resumed.train.steps"]}, []string{"FINISHED", "8", "12"})
	equal(t, "a warning", strings.Contains(in.String(), "warning"), false)
}

func TestAServerThatLostTheRunGetsItAgain(t *testing.T) {
	s, dir := useBoth(t), t.TempDir()
	run, _ := start(t, Spec{Dir: dir})
	logSteps(run, 1, 6, 0)
	run.Finish(nil, nil)
	s.with(func() { s.runs, s.history = nil, nil })
	syncOK(t, dir, configs.Tracking{})
	s.holds(t, 6)
}

func TestArtifactsAndLinks(t *testing.T) {
	s, root := useBoth(t), t.TempDir()
	trained, _ := start(t, Spec{Dir: filepath.Join(root, "small")})
	trained.Finish(nil, nil)
	clear(s.files)

	dir, params := filepath.Join(root, "mine"), map[string]int{}
	for i := range 150 {
		params[fmt.Sprint("key", i)] = i
	}
	run, _ := start(t, Spec{Dir: dir, Model: filepath.Join(root, "small"), Config: params})
	run.Artifact("a b#.json", write(filepath.Join(dir, "scores"), "1"))
	run.Artifact("replies", write(filepath.Join(dir, "replies"), "private"), Dialogues)
	run.Artifact("model", dir, Checkpoint, Dialogues)
	run.Finish(nil, nil)
	equal(t, "parent and params", []any{s.runs[1].tags["mlflow.parentRunId"], len(s.runs[1].params)}, []any{"run0", 151})

	sent := func(settings configs.Tracking) []string {
		syncOK(t, dir, settings)
		defer clear(s.files)
		return slices.Sorted(maps.Keys(s.files))
	}
	equal(t, "unasked", sent(configs.Tracking{SendCheckpoint: true}), []string{"run1/a b#.json", "run1/config.yaml"})
	equal(t, "dialogues", sent(configs.Tracking{SendDialogues: true}), []string{"run1/replies"})
	equal(t, "both", sent(configs.Tracking{SendDialogues: true, SendCheckpoint: true}), []string{"run1/model/replies", "run1/model/scores"})

	r := open(t, dir)
	r.Settings.SendDialogues = true
	write(filepath.Join(r.Dir, ReportFile), "private")
	_, err := Sync(t.Context(), r, configs.Tracking{}, noWarning(t))
	equal(t, "once the permission is withdrawn", []any{len(s.files), err}, []any{0, nil})

	r.Artifacts = []Artifact{{Name: "x", Path: "../../small/record/run.json"}}
	_, err = Sync(t.Context(), r, configs.Tracking{}, noWarning(t))
	mentions(t, err, "outside the run's folder")
}

func TestAHungServerHoldsNothingUp(t *testing.T) {
	defer func(wait time.Duration) { finishWait = wait }(finishWait)
	finishWait = 20 * time.Millisecond
	release := make(chan struct{})
	hung := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-release }))
	defer hung.Close()
	defer close(release)
	t.Setenv("MLFLOW_TRACKING_URI", hung.URL)
	dir := t.TempDir()
	run, in := start(t, Spec{Dir: dir})
	logSteps(run, 1, 2000, 0)
	run.Finish(nil, nil)
	mentions(t, in, "not done after 20ms")
	equal(t, "points kept", len(curves(t, dir)["loss"]), 2000)
}

func TestWrongKeysAreReportedAndNeverShown(t *testing.T) {
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		http.Error(w, "\x1b[2Jbad "+password+" in "+r.Header.Get("Authorization"), http.StatusUnauthorized)
	}))
	defer echo.Close()
	t.Setenv("MLFLOW_TRACKING_URI", strings.Replace(echo.URL, "//", "//me:"+secret+"@", 1))
	useWandB(t, echo.URL)
	dir := t.TempDir()
	run, in := start(t, Spec{Dir: dir})
	in.await(t, "bad *** in Basic ***): check MLFLOW_TRACKING_USERNAME")
	in.await(t, "check WANDB_API_KEY")
	run.Finish(nil, nil)
	everything := in.String()
	files, err := filesAt(filepath.Join(dir, Folder), "")
	must(err)
	for _, f := range files {
		data, err := os.ReadFile(f.path)
		must(err)
		everything += string(data)
	}
	mentions(t, everything, `"format"`)
	equal(t, "a leak", strings.Contains(everything, secret), false)
	equal(t, "an escape for the terminal", strings.Contains(in.String(), "\x1b"), false) // the event file is binary, and may hold any byte

	_, err = Start(Spec{Dir: dir, Tracking: configs.Tracking{MLflow: configs.MLflowSettings{URI: os.Getenv("MLFLOW_TRACKING_URI")}}}, nil)
	mentions(t, err, "cannot hold a password")
}

func TestWrongAddresses(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch strings.Split(r.URL.Path, "/")[1] {
		case "moved":
			http.Redirect(w, r, "/page", http.StatusFound)
		case "page":
			fmt.Fprint(w, "<html>Sign in</html>")
		default:
			http.NotFound(w, r)
		}
	}))
	defer other.Close()
	r := open(t, "testdata/format1")
	for address, want := range map[string]string{
		"./mlruns": "not a server's address", "localhost:5000": "not a server's address", "http://me:12/3@x": "not a server's address",
		other.URL + "/moved": "redirects", other.URL + "/page": "not that of a tracking server", other.URL: "check the address",
	} {
		_, err := Sync(t.Context(), r, configs.Tracking{MLflow: configs.MLflowSettings{URI: address}}, noWarning(t))
		mentions(t, err, want)
	}
	_, err := Sync(t.Context(), r, configs.Tracking{WandB: configs.WandBSettings{Project: "p"}}, noWarning(t))
	mentions(t, err, "set WANDB_API_KEY")
	_, err = Sync(t.Context(), r, configs.Tracking{}, noWarning(t))
	equal(t, "with nothing set", err, ErrNoTracker)
}

func TestMLflowsVariables(t *testing.T) {
	s, dir := newStandIn(t), t.TempDir()
	secure := httptest.NewUnstartedServer(s)
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	run, _ := start(t, Spec{Dir: dir})
	run.Finish(nil, nil)

	t.Setenv("MLFLOW_TRACKING_URI", secure.URL+"/")
	_, err := Sync(t.Context(), open(t, dir), configs.Tracking{}, noWarning(t))
	mentions(t, err, "certificate")
	cert := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
	t.Setenv("MLFLOW_TRACKING_SERVER_CERT_PATH", write(filepath.Join(dir, "ca.pem"), string(cert)))
	t.Setenv("MLFLOW_EXPERIMENT_NAME", "a & b")
	t.Setenv("MLFLOW_TRACKING_TOKEN", "token")
	syncOK(t, dir, configs.Tracking{})
	equal(t, "with a token", []any{s.auth, s.experiments}, []any{"Bearer token", map[string]bool{"a & b": true}})
	t.Setenv("MLFLOW_TRACKING_USERNAME", "u")
	t.Setenv("MLFLOW_TRACKING_PASSWORD", "p")
	syncOK(t, dir, configs.Tracking{})
	equal(t, "with a password too", s.auth, "Basic dTpw")
}

func TestMLflowKeys(t *testing.T) {
	for key, want := range map[string]string{"hits@1": "hits_at_1", "validation/star.酒店/after": "validation/star.酒店/after"} {
		equal(t, key, mlflowKey(key), want)
	}
	seen := map[string]bool{}
	for _, key := range []string{"a_b", "a&b", "a?b", "a//b", "a/../b", "/a", "a/", "..", "", strings.Repeat("长", 99), strings.Repeat("长", 100)} {
		got := mlflowKey(key)
		if seen[got] || got == "" || len(got) > 250 || strings.ContainsAny(got, "&?/.") || mlflowKey(got) != got {
			t.Errorf("%q became %q", key, got)
		}
		seen[got] = true
	}
}

func TestWandBLine(t *testing.T) {
	row := Row{Step: 3, Time: 2500, Values: map[string]Value{`a"b`: Value(math.NaN()), "c": Value(math.Inf(-1))}}
	equal(t, "line", wandbLine(row, time.UnixMilli(1000)), `{"_step":3,"_timestamp":2.500,"_runtime":1.500,"a\"b":NaN,"c":-Infinity}`)
}
