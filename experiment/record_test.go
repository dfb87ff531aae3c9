package experiment

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"metatrain/experiment/internal/track"
)

func recordRun(spec track.Spec, outcome error) {
	spec.Config = map[string]int{"steps": 1}
	_ = quiet.complete().record(spec, func(run *track.Run) error { // which returns the outcome
		run.Log(1, map[string]float64{"train/loss": 2})
		return outcome
	})
}

func TestSyncSendsEveryRun(t *testing.T) {
	root := t.TempDir()
	recordRun(track.Spec{Kind: "adapt", Dir: filepath.Join(root, "b")}, errors.New("no"))
	recordRun(track.Spec{Kind: "train", Dir: filepath.Join(root, "c")}, context.Canceled)
	wandb := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, key, _ := r.BasicAuth(); key != "right" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, `{"data": {"upsertBucket": {"bucket": {"project": {"name": "p", "entity": {"name": "e"}}}}}}`)
	}))
	defer wandb.Close()
	t.Setenv("WANDB_BASE_URL", wandb.URL)
	t.Setenv("WANDB_API_KEY", "wrong")
	if err := quiet.Sync(t.Context(), []string{root}, nil); !strings.Contains(fmt.Sprint(err), "2 of 2 runs were not sent") {
		t.Errorf("a wrong key gave %v", err)
	}
	t.Setenv("WANDB_API_KEY", "right")
	page := filepath.Join(root, "c", "record", "report.html")
	must(t, os.Remove(page)) // as after kill -9
	var sent string
	must(t, quiet.Sync(t.Context(), []string{root}, func(line string) { sent += line }))
	if !strings.Contains(sent, "b (adapt, failed): "+wandb.URL+"/e/p/runs/") || !isFile(page) {
		t.Errorf("want a link to each run, and a report of the killed one: %s", sent)
	}
}

func TestOnlyALocalReportQuotesAnError(t *testing.T) {
	root := t.TempDir()
	recordRun(track.Spec{Kind: "train", Dir: root}, errors.New("cannot read: my secret turn"))
	must(t, Report{Runs: []string{root}, Out: filepath.Join(root, "page.html")}.Write())
	for path, want := range map[string]bool{"page.html": true, "record/report.html": false} {
		if strings.Contains(readFile(t, root, path), "my secret turn") != want {
			t.Errorf("%s should quote the error: %t", path, want)
		}
	}
}

func TestARunWithoutAFolderIsRecordedInTheCache(t *testing.T) {
	cache := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, cache)
	}
	recordRun(track.Spec{Kind: "eval"}, nil)
	must(t, Report{Runs: []string{cache}, Out: filepath.Join(cache, "report.html")}.Write())
}
