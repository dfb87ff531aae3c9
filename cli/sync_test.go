package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"metatrain/experiment"
)

// The runs of this package's tests must not reach a developer's own dashboards.
func init() {
	for _, name := range []string{"MLFLOW_TRACKING_URI", "WANDB_API_KEY", "WANDB_PROJECT", "WANDB_MODE"} {
		os.Unsetenv(name)
	}
}

func recordedRun(t *testing.T, spec experiment.RunSpec, outcome error) *experiment.Run {
	t.Helper()
	spec.Config = map[string]int{"steps": 1}
	run, err := experiment.Runner{}.Record(spec)
	if err != nil {
		t.Fatal(err)
	}
	run.Log(1, map[string]float64{"train/loss": 2})
	run.Finish(outcome)
	return run
}

func expectCall(t *testing.T, status int, said string, args ...string) {
	t.Helper()
	var output bytes.Buffer
	if got := execute(t.Context(), args, nil, &output, &output); got != status || !strings.Contains(output.String(), said) {
		t.Errorf("%v: exit %d and %q, want %d and %q", args, got, output.String(), status, said)
	}
}

func TestSyncCommand(t *testing.T) {
	root := t.TempDir()
	expectCall(t, 1, "no run is recorded", "sync", root)
	recordedRun(t, experiment.RunSpec{Kind: "train", Dir: filepath.Join(root, "a")}, nil)
	expectCall(t, 1, "set MLFLOW_TRACKING_URI or WANDB_API_KEY", "sync", root)
	expectCall(t, 2, `--track: unknown key "nme"`, "sync", root, "--track", "nme=x")
	expectCall(t, 2, "cannot hold a password", "sync", root, "--track", "mlflow.uri=http://me:secret@localhost")

	wandb := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, key, _ := r.BasicAuth(); key != "right" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, `{"data": {"upsertBucket": {"bucket": {"project": {"name": "p", "entity": {"name": "e"}}}}}}`)
	}))
	defer wandb.Close()
	recordedRun(t, experiment.RunSpec{Kind: "adapt", Dir: filepath.Join(root, "b")}, errors.New("no"))
	t.Setenv("WANDB_BASE_URL", wandb.URL)
	t.Setenv("WANDB_API_KEY", "wrong")
	expectCall(t, 1, "2 of 2 runs were not sent", "sync", root)
	t.Setenv("WANDB_API_KEY", "right")
	page := filepath.Join(recordedRun(t, experiment.RunSpec{Kind: "train", Dir: filepath.Join(root, "c")}, context.Canceled).Dir, "record", "report.html")
	if err := os.Remove(page); err != nil { // as after kill -9
		t.Fatal(err)
	}
	expectCall(t, 0, "b (adapt, failed): "+wandb.URL+"/e/p/runs/", "sync", root)
	if _, err := os.Stat(page); err != nil {
		t.Error("sync wrote no report for a killed run")
	}
}

func TestReportCommand(t *testing.T) {
	root := t.TempDir()
	recordedRun(t, experiment.RunSpec{Kind: "train", Dir: root}, errors.New("cannot read: my secret turn"))
	page := filepath.Join(root, "new", "page.html")
	expectCall(t, 0, page, "report", root, "--out", page, "--svg", root)
	for path, want := range map[string]bool{page: true, filepath.Join(root, "record", "report.html"): false} {
		if html, err := os.ReadFile(path); err != nil || bytes.Contains(html, []byte("my secret turn")) != want {
			t.Errorf("%s should quote the error: %t (%v)", path, want, err)
		}
	}
	if _, err := os.Stat(filepath.Join(root, "training-loss.svg")); err != nil {
		t.Error(err)
	}
	expectCall(t, 2, "is a folder", "report", root, "--out", root)
	expectCall(t, 1, "is not a folder", "report", page)
}

func TestARunWithoutAFolderIsRecordedInTheCache(t *testing.T) {
	cache := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, cache)
	}
	recordedRun(t, experiment.RunSpec{Kind: "eval"}, nil)
	expectCall(t, 0, "report.html", "report", cache, "--out", filepath.Join(cache, "report.html"))
}
