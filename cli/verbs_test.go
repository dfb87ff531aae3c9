package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/experiment"
	"metatrain/internal/hub/hubtest"
	"metatrain/internal/settings"
)

const (
	microConfig  = "testdata/micro.yaml"
	microSupport = "testdata/support.txt"
	oneHistory   = `{"id": "q", "turns": [{"speaker": "system", "text": "Lighthouse desk, how can I help?"}]}`
)

// callVerb runs the command line in this process.
func callVerb(t *testing.T, stdin string, args ...string) (stdout, stderr string, status int) {
	var out, log bytes.Buffer
	status = execute(t.Context(), args, strings.NewReader(stdin), &out, &log)
	return out.String(), log.String(), status
}

// succeed returns the standard output of a call that must work.
func succeed(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	stdout, stderr, status := callVerb(t, stdin, args...)
	if status != 0 {
		t.Fatalf("%v: exit %d: %s", args, status, stderr)
	}
	return stdout
}

// refuse holds that a call ends with that status and one line of error, which says what is wanted.
func refuse(t *testing.T, status int, want string, args ...string) {
	t.Helper()
	_, stderr, got := callVerb(t, "", args...)
	_, message, _ := strings.Cut(stderr, "metatrain: ")
	if got != status || !strings.Contains(message, want) || strings.Count(message, "\n") != 1 {
		t.Errorf("%v: exit %d and %q, want %d and one line with %q", args, got, stderr, status, want)
	}
}

func trainMicro(t *testing.T, args ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "run")
	succeed(t, "", append([]string{"train", "--config", microConfig, "--out", dir}, args...)...)
	return dir
}

func fileText(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func writeText(t *testing.T, content string, path ...string) string {
	t.Helper()
	if err := os.WriteFile(filepath.Join(path...), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(path...)
}

func TestTrainAdaptRespond(t *testing.T) {
	run, mine := trainMicro(t), filepath.Join(t.TempDir(), "mine")
	base := fileText(t, run, "best", "model.safetensors")
	succeed(t, fileText(t, microSupport), "adapt", "--model", run, "--support", "-", "--out", mine, "--set", "reply.precedents=1")
	if fileText(t, mine, "model.safetensors") == base || fileText(t, run, "best", "model.safetensors") != base {
		t.Error("want the adapted model to differ, and its base to stay")
	}

	stdout, stderr, status := callVerb(t, "\ufeff"+oneHistory+"\r\n\nnonsense\n"+oneHistory, "respond", "--model", mine, "--json")
	lines := strings.Split(strings.TrimSpace(stdout), "\n")
	if status != 1 || len(lines) != 3 || lines[0] != lines[2] || !strings.Contains(lines[1], `"error":"line 3:`) {
		t.Fatalf("exit %d, want 1, with an error between two equal replies:\n%s%s", status, stdout, stderr)
	}
	var r response
	if err := json.Unmarshal([]byte(lines[0]), &r); err != nil || r.ID != "q" || *r.Response != r.Candidates[0].Text || r.Source != r.Candidates[0].Source {
		t.Errorf("got %s (%v)", lines[0], err)
	}
	if !strings.Contains(lines[0], `{"text":"The foghorn is silent.","source":"retrieved"`) {
		t.Errorf("the saved model lost its support set: %s", lines[0])
	}
	if plain := succeed(t, oneHistory, "respond", "--model", mine); strings.Count(plain, "\n") != 1 {
		t.Errorf("got %q, want one line", plain)
	}

	refuse(t, 1, "already holds a model", "adapt", "--model", run, "--support", microSupport, "--out", mine)
	refuse(t, 1, "holds a training run", "adapt", "--model", run, "--support", microSupport, "--out", run, "--overwrite")
	succeed(t, "", "adapt", "--model", mine, "--support", microSupport, "--out", mine, "--overwrite", "--speaker", "system")
	if reply := succeed(t, oneHistory, "respond", "--model", mine, "--json"); !strings.Contains(reply, "Since when?") {
		t.Errorf("the model does not speak as the system: %s", reply)
	}
}

func TestChatKeepsItsHistoryUntilToldNotTo(t *testing.T) {
	a, err := agent.Load("testdata/format1/adapted")
	if err != nil {
		t.Fatal(err)
	}
	var out, info bytes.Buffer
	if err := (responder{a, true, &out, &info}).chat(t.Context(), strings.NewReader("Hello\nHello\n/new\nHello\n")); err != nil {
		t.Fatal(err)
	}
	if lines := strings.Split(out.String(), "\n"); len(lines) != 4 || lines[0] != lines[2] || lines[0] == lines[1] {
		t.Errorf("want the first and third replies equal, and the second different:\n%s", &out)
	}
}

func TestChatGoesOnAsBeforeAfterALineThatIsTooLong(t *testing.T) {
	bot := filepath.Join(t.TempDir(), "bot")
	rows := writeText(t, "question,answer\nwhere is it,Here.\nwhen,At nine.\n", t.TempDir(), "faq.csv")
	succeed(t, "", "adapt", "--model", hubtest.Encoder(t, "where is it when"), "--support", rows, "--out", bot)
	a, err := agent.Load(bot)
	if err != nil {
		t.Fatal(err)
	}
	chat := func(typed string) (replies, notes string) {
		var out, info bytes.Buffer
		if err := (responder{a, true, &out, &info}).chat(t.Context(), strings.NewReader(typed)); err != nil {
			t.Fatal(err)
		}
		return out.String(), info.String()
	}
	want, _ := chat("where is it\nwhen\n")
	for said, size := range map[string]int{"longer than 16 MiB": maxLineBytes + 1, "and the limit is": 1 << 20} {
		if got, notes := chat("where is it\n" + strings.Repeat("x", size) + "\nwhen\n"); got != want || !strings.Contains(notes, said) {
			t.Errorf("after %d bytes it notes %q, and replies\n%swhere it should reply\n%s", size, notes, got, want)
		}
	}
}

func TestBadInputGivesOneLine(t *testing.T) {
	run, dir := trainMicro(t), t.TempDir()
	last := fileText(t, run, "last", "manifest.json")
	train := func(args ...string) []string {
		return append([]string{"train", "--config", microConfig, "--out", run}, args...)
	}

	refuse(t, 2, "--config is needed", "train")
	refuse(t, 2, "train.rate", train("--set", "train.rat=1")...)
	refuse(t, 2, "auto, cpu or cuda", train("--device", "tpu")...)
	refuse(t, 1, "neither a file nor a preset", "train", "--config", "smal")
	refuse(t, 1, "layers", "train", "--config", writeText(t, "model:\n  layer: 2\n", dir, "typo.yaml"))
	refuse(t, 1, "data fetch", "train", "--config", "small", "--data", dir, "--out", filepath.Join(dir, "out"))
	refuse(t, 1, "already holds a run", train()...)
	refuse(t, 1, "train.rate: 0.01 -> 0.5", train("--resume", "--set", "train.rate=0.5")...)
	refuse(t, 1, "missing.txt", "adapt", "--model", run, "--support", "missing.txt", "--out", filepath.Join(dir, "a"))
	refuse(t, 1, "NaN", "adapt", "--model", run, "--support", microSupport, "--out", filepath.Join(dir, "b"), "--set", "adapt.rate=1e30", "--set", "adapt.steps=1")
	refuse(t, 1, "nowhere", "respond", "--model", filepath.Join(dir, "nowhere"))
	refuse(t, 1, "NaN", "train", "--config", microConfig, "--out", filepath.Join(dir, "nan"), "--set", "train.rate=1e30")
	if fileText(t, run, "last", "manifest.json") != last {
		t.Error("a refused call changed the run")
	}

	weights := fileText(t, run, "best", "model.safetensors")
	writeText(t, weights[:len(weights)-1], run, "best", "model.safetensors")
	refuse(t, 1, "truncated", "respond", "--model", run)
	writeText(t, weights[:len(weights)-4]+"oops", run, "best", "model.safetensors")
	refuse(t, 1, "altered", "respond", "--model", run)
	if err := os.RemoveAll(filepath.Join(run, "last")); err != nil {
		t.Fatal(err)
	}
	refuse(t, 1, "no last/ to resume from", train("--resume")...)
	refuse(t, 1, "no parameter starts so", train("--overwrite", "--set", "adapt.frozen=wet")...)
	succeed(t, "", train("--overwrite")...)
	succeed(t, oneHistory, "respond", "--model", run)
}

func TestOwnDialoguesJoinTrainingAndMayNotChange(t *testing.T) {
	own := writeText(t, fileText(t, microSupport), t.TempDir(), "own.txt")
	other := writeText(t, strings.ReplaceAll(fileText(t, own), "Lighthouse", "Harbour"), t.TempDir(), "same-ids.txt")
	mix := []string{"--set", "data.dialogues=" + own + "," + other}
	run := trainMicro(t, mix...)
	if config := fileText(t, run, "best", "config.json"); !strings.Contains(config, `"own"`) || !strings.Contains(config, `"demo"`) {
		t.Errorf("want both corpora in %s", config)
	}
	if _, stderr, _ := callVerb(t, "", "eval", "--model", run, "--dialogues", own, "--out", t.TempDir()); !strings.Contains(stderr, "not few-shot") {
		t.Errorf("no warning that the model trained on its test: %s", stderr)
	}
	writeText(t, strings.Replace(fileText(t, own), "storm", "flood", 1), own)
	refuse(t, 1, "the data changed: "+own, append([]string{"train", "--config", microConfig, "--out", run, "--resume"}, mix...)...)
}

func TestPrintedConfigurationReadsBack(t *testing.T) {
	for _, name := range configs.Presets() {
		printed, err := configs.Load(writeText(t, succeed(t, "", "config", name), t.TempDir(), "c.yaml"))
		preset, _ := configs.Load(name)
		if diff := settings.Diff(preset, printed); err != nil || len(diff) > 0 {
			t.Errorf("%s: %v %v", name, err, diff)
		}
	}
}

func TestBenchCountsItsTokens(t *testing.T) {
	var r experiment.Timing
	err := json.Unmarshal([]byte(succeed(t, "", "bench", "--config", microConfig, "--steps", "3", "--json")), &r)
	if err != nil || r.Steps != 3 || r.Tokens < 3*2*30 || !(r.TokensPerSecond > 0) {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestDemo(t *testing.T) {
	dir, args := t.TempDir(), []string{"demo"}
	for _, assignment := range []string{"model.layers=1", "model.width=8", "train.steps=2", "adapt.steps=1", "reply.samples=1", "reply.max_tokens=2"} {
		args = append(args, "--set", assignment)
	}
	shown := succeed(t, "", append(args, "--out", dir)...) + fileText(t, dir, "report.html")
	for _, want := range []string{"generated corpus", "BLEU-4", "before:", "after:", "<svg"} {
		if !strings.Contains(shown, want) {
			t.Errorf("the demo shows no %q", want)
		}
	}
}

func TestEveryVerbHasAnExample(t *testing.T) {
	for verbs := newRootCommand().Commands(); len(verbs) > 0; verbs = append(verbs[1:], verbs[0].Commands()...) {
		if !strings.Contains(verbs[0].Example, verbs[0].CommandPath()) {
			t.Errorf("%s has no example", verbs[0].CommandPath())
		}
	}
}
