package track

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"metatrain/configs"
)

// unsent returns the folder of a finished run of six steps that no tracker has seen.
func unsent(t *testing.T) string {
	dir := t.TempDir()
	run, _ := start(t, Spec{Dir: dir, Tracking: configs.Tracking{Offline: true}})
	logSteps(run, 1, 6, 0)
	run.Artifact("scores", write(filepath.Join(dir, "scores"), "1"))
	run.Finish(nil, nil)
	return dir
}

// syncWarns returns the warnings of a sync that must succeed.
func syncWarns(t *testing.T, dir string) string {
	t.Helper()
	var in inbox
	if _, err := Sync(t.Context(), open(t, dir), configs.Tracking{}, in.add); err != nil {
		t.Fatal(err)
	}
	return in.String()
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	s, requests := useBoth(t), 0
	s.refuse = func(w http.ResponseWriter, _ *http.Request) bool {
		if requests++; requests%4 == 0 {
			return false
		}
		w.Header().Set("Retry-After", "0.001")
		w.WriteHeader(http.StatusTooManyRequests)
		return true
	}
	syncOK(t, unsent(t), configs.Tracking{})
	s.holds(t, 6)
	equal(t, "a file that was sent again", s.files["run0/scores"], "1")
}

func TestWandBsOwnSettings(t *testing.T) {
	const host = "[default]\nbase_url = http://127.0.0.1:1/\nproject = saved\n"
	const sent = "http://127.0.0.1:1 saved"
	for _, c := range []struct{ file, content, mode, live, synced string }{
		{"", "", "", sent, sent},
		{"", "", "dryrun", "", sent},
		{"", "", "Offline", "must be online", "must be online"},
		{"wandb", "[default]\nmode = offline\n", "", "", sent},
		{"wandb", "\ufeff[default]\r\nMode: offline\r\n", "", "", sent},
		{"wandb", "[default]\nmode = offline\n", "online", sent, sent},
		{".wandb", "[default]\nmode = disabled\n", "", "", ""},
		{"elsewhere/wandb", "[default]\nmode = offline\nproject = own\n", "", "", "http://127.0.0.1:1 own"},
		{"wandb", "[default\nmode = offline\n", "", "mend or delete", "mend or delete"},
	} {
		t.Chdir(t.TempDir())
		for folder, content := range map[string]string{"user": host, c.file: c.content} {
			must(os.MkdirAll("./"+folder, 0o777))
			write(filepath.Join(folder, "settings"), content)
		}
		for name, value := range map[string]string{"CONFIG_DIR": "user", "DIR": "elsewhere", "API_KEY": secret, "MODE": c.mode} {
			t.Setenv("WANDB_"+name, value)
		}
		for live, want := range map[bool]string{true: c.live, false: c.synced} {
			got := ""
			if found, err := openWandB(configs.Tracking{}, live); err != nil {
				got = err.Error()
			} else if w, ok := found.(*wandb); ok {
				got = w.Base + " " + w.project
			}
			if !strings.Contains(got, want) || want == "" && got != "" {
				t.Errorf("%+v, live %v: got %q", c, live, got)
			}
		}
	}
}

func TestFilesGoToASeparateArtifactsServer(t *testing.T) {
	s, store := useBoth(t), newStandIn(t)
	t.Setenv("MLFLOW_TRACKING_TOKEN", "token")
	for i, root := range []string{store.URL + mlflowArtifactAPI, strings.Replace(store.URL, "http", "mlflow-artifacts", 1)} {
		s.artifactRoot = root
		syncOK(t, unsent(t), configs.Tracking{})
		equal(t, root, []any{store.files[fmt.Sprint("run", i, "/scores")], store.auth, len(s.files)}, []any{"1", "Bearer token", 0})
	}
	secure, err := newServer("https://me:"+secret+"@127.0.0.1:1", nil)
	must(err)
	plain := (&mlflow{server: secure, artifacts: store.URL}).artifactServer()
	equal(t, "credentials in the clear", plain.Header.Get("Authorization"), "")
}

func TestWhatMLflowCannotTakeIsSaidAndIsNoFailure(t *testing.T) {
	for _, c := range []struct {
		root   string
		status int
		want   string
		files  int
	}{
		{"s3://bucket", 0, "no files, since this experiment keeps them outside the server (s3)", 0},
		{"mlflow-artifacts:", 503, "the server takes none", 0},
		{"mlflow-artifacts:", 413, "all but config.yaml", 1},
	} {
		s := useBoth(t)
		s.artifactRoot = c.root
		s.refuse = func(w http.ResponseWriter, r *http.Request) bool {
			if !strings.HasSuffix(r.URL.Path, configFile) {
				return false
			}
			http.Error(w, map[int]string{503: "<path:artifact_path> is off under `--no-serve-artifacts`"}[c.status], c.status)
			return true
		}
		mentions(t, syncWarns(t, unsent(t)), c.want)
		s.holds(t, 6)
		equal(t, c.want, []any{s.runs[0].status, len(s.files)}, []any{"FINISHED", c.files})
	}
}

func TestADeletedRunStaysDeleted(t *testing.T) {
	s, dir := useBoth(t), unsent(t)
	syncOK(t, dir, configs.Tracking{})
	s.runs[0].stage = "deleted"
	for range 2 { // with its receipt, and without
		mentions(t, syncWarns(t, dir), "has been deleted there")
		s.holds(t, 6)
		must(os.RemoveAll(filepath.Join(dir, Folder, sentDir)))
	}
}
