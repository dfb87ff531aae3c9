package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"metatrain/agent"
	"metatrain/internal/output"
)

// These tests hold that no call loses a user's data, or gives a wrong result, without a word.

const lighthouseBase = "testdata/format1/run"

func harbourSupport(t *testing.T) string {
	return writeText(t, strings.ReplaceAll(fileText(t, microSupport), "Lighthouse", "Harbour"), t.TempDir(), "harbour.txt")
}

func TestNoRepeatedFlagDropsAValueSilently(t *testing.T) {
	harbour, dir := harbourSupport(t), t.TempDir()
	sizeOf := func(name string, args ...string) (int, string) {
		_, stderr, _ := callVerb(t, "", append([]string{"adapt", "--model", lighthouseBase, "--set", "adapt.steps=0", "--out", filepath.Join(dir, name)}, args...)...)
		a, err := agent.Load(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err, stderr)
		}
		return len(a.Support()), stderr
	}
	one, _ := sizeOf("one", "--support", microSupport)
	both, stderr := sizeOf("both", "--support", microSupport, "--support", harbour, "--seed", "1", "--seed=2", "--set", "reply.samples=1", "--set", "reply.samples=2")
	if both != 2*one || strings.Count(stderr, "takes one value") != 2 || !strings.Contains(stderr, `--seed takes one value, so "1" gives way to "2"`) {
		t.Errorf("two files of %d dialogues gave %d, with %s", one, both, stderr)
	}
	test := "--model " + lighthouseBase + " --bits-only --set adapt.steps=0 --out " + dir + "/result --overwrite --dialogues " + microSupport
	if one, both := evalMetrics(t, test).TestSet.Targets, evalMetrics(t, test+" --dialogues "+harbour).TestSet.Targets; both != 2*one {
		t.Errorf("two files of %d targets gave %d", one, both)
	}
}

func TestAModelIsNotScoredOnAnEarlierSupportSet(t *testing.T) {
	twice := filepath.Join(t.TempDir(), "twice")
	succeed(t, "", "adapt", "--model", lighthouseModel, "--support", harbourSupport(t), "--set", "adapt.steps=0", "--out", twice)
	refuse(t, 1, "already adapted to dialogue", "eval", "--model", twice, "--dialogues", microSupport, "--out", t.TempDir())
}

func TestARuinedModelIsNotSaved(t *testing.T) {
	out := t.TempDir()
	refuse(t, 1, "times as high as it began", "adapt", "--model", lighthouseBase, "--support", microSupport, "--set", "adapt.steps=1", "--set", "adapt.rate=10", "--out", out)
	if _, err := agent.Load(out); err == nil {
		t.Error("it was saved")
	}
}

func TestEveryOutHeedsTheLock(t *testing.T) {
	run, chats := t.TempDir(), filepath.Join(t.TempDir(), "chats.jsonl")
	for path, lock := range map[string]func(string) (func(), error){run: func(dir string) (func(), error) { return output.Lock(dir) }, chats: output.LockFile} {
		unlock, err := lock(path)
		if err != nil {
			t.Fatal(err)
		}
		defer unlock()
	}
	best := filepath.Join(run, "best")
	refuse(t, 1, "another process", "adapt", "--model", lighthouseBase, "--support", microSupport, "--out", best, "--overwrite")
	refuse(t, 1, "another process", "export", "--model", lighthouseBase, "--out", best)
	refuse(t, 1, "another process", "eval", "--model", lighthouseBase, "--dialogues", microSupport, "--out", run)
	refuse(t, 1, "another process", simulateArgs("--out", chats)...)
}

func TestACorrectionBesideAnotherIsToldToWait(t *testing.T) {
	bot := filepath.Join(t.TempDir(), "bot")
	if err := os.CopyFS(bot, os.DirFS(filepath.Join(lighthouseBase, "last"))); err != nil {
		t.Fatal(err)
	}
	unlock, err := output.Lock(bot)
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	refuse(t, 1, "which is writing there: wait for it to end, and repeat the call", "correct", "--model", bot, "--remove", "1")
}

func TestSimulationReplacesAFileOnlyWithAWholeOne(t *testing.T) {
	chats, status := writeText(t, "precious\n", t.TempDir(), "chats.jsonl"), make(chan int, 1)
	status <- http.StatusBadRequest
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		select {
		case code := <-status:
			w.WriteHeader(code)
		default:
			_, _ = w.Write([]byte(`{"choices": [{"message": {"role": "assistant", "content": "Since when?"}}]}`))
		}
	}))
	defer server.Close()
	call := func(flag string) []string {
		return simulateArgs("--against", server.URL, "--against-model", "m", "--out", chats, flag)
	}
	if refuse(t, 1, "400", call("--overwrite")...); fileText(t, chats) != "precious\n" {
		t.Errorf("a failed call left %q", fileText(t, chats))
	}
	if succeed(t, "", call("--resume")...); strings.Count(fileText(t, chats), `"ending"`) != 4 || isFile(chats+".partial") {
		t.Errorf("the resumed call left %q", fileText(t, chats))
	}
}

func TestASuiteHasALimit(t *testing.T) {
	refuse(t, 2, "--episodes", "eval", "--model", lighthouseBase, "--suite", "demo", "--episodes", "100000000")
}
