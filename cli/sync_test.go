package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The runs of this package's tests must not reach a developer's own dashboards.
func init() {
	for _, name := range []string{"MLFLOW_TRACKING_URI", "WANDB_API_KEY", "WANDB_PROJECT", "WANDB_MODE"} {
		os.Unsetenv(name)
	}
}

func expectCall(t *testing.T, status int, said string, args ...string) {
	t.Helper()
	var output bytes.Buffer
	if got := execute(t.Context(), args, nil, &output, &output); got != status || !strings.Contains(output.String(), said) {
		t.Errorf("%v: exit %d and %q, want %d and %q", args, got, output.String(), status, said)
	}
}

func TestSyncAndReportCommands(t *testing.T) {
	root := t.TempDir()
	expectCall(t, 1, "no run is recorded", "sync", root)
	run := trainMicro(t)
	expectCall(t, 1, "set MLFLOW_TRACKING_URI or WANDB_API_KEY", "sync", run)
	if _, log, status := callVerb(t, "", "sync", run, "../experiment/internal/track/testdata"); status != 1 || strings.Count(log, "no tracker") != 1 {
		t.Errorf("want it said once for two runs, but got exit %d and %s", status, log)
	}
	expectCall(t, 2, `--track: unknown key "nme"`, "sync", run, "--track", "nme=x")
	expectCall(t, 2, "cannot hold a password", "sync", run, "--track", "mlflow.uri=http://me:secret@localhost")

	page := filepath.Join(root, "new", "page.html")
	expectCall(t, 0, page, "report", run, "--out", page, "--svg", root)
	if _, err := os.Stat(filepath.Join(root, "training-loss.svg")); err != nil {
		t.Error(err)
	}
	expectCall(t, 2, "is a folder", "report", run, "--out", root)
	expectCall(t, 1, "is not a folder", "report", page)
}
