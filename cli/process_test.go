//go:build unix

package cli

import (
	"bytes"
	"context"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"metatrain/internal/checkpoint"
)

// These tests need real processes, so the test binary stands in for metatrain when told to.
func TestMain(m *testing.M) {
	switch role := os.Getenv("METATRAIN_TEST_PROCESS"); role {
	case "":
		os.Exit(m.Run())
	case "full disk", "no disk": // a write past 20 kB, or past 100 bytes, fails part-way
		limit := &syscall.Rlimit{Cur: 20000, Max: 20000}
		if role == "no disk" {
			limit.Cur = 100
		}
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, limit); err != nil {
			panic(err)
		}
	case "until saved": // the last argument is --out
		os.Exit(execute(untilSaved{context.Background(), os.Args[len(os.Args)-1]}, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// untilSaved stops a training run at its first checkpoint, however fast it goes: the trainer asks before each step.
type untilSaved struct {
	context.Context
	out string
}

func (c untilSaved) Err() error {
	if checkpoint.Exists(filepath.Join(c.out, "last")) {
		return context.Canceled
	}
	return nil
}

// longRun has many short steps, so that most of its time goes to saving.
var longRun = []string{
	"--threads", "1", "--set", "data.corpora.demo=0", "--set", "data.dialogues=" + microSupport,
	"--set", "train.steps=600", "--set", "train.validate_every=10",
}

type process struct {
	*exec.Cmd
	stderr bytes.Buffer
	done   chan struct{}
}

func resumeArgs(dir string, saveEvery string) []string {
	return append([]string{"train", "--config", microConfig, "--out", dir, "--resume", "--set", "train.save_every=" + saveEvery}, longRun...)
}

func startTraining(t *testing.T, dir, role string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), os.Args[0], resumeArgs(dir, "1")...), done: make(chan struct{})}
	p.Env, p.Stderr = append(os.Environ(), "METATRAIN_TEST_PROCESS="+role), &p.stderr
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = p.Wait() // callers read ProcessState
		close(p.done)
	}()
	return p
}

// startAndSave returns once the process has saved a checkpoint, and so is in the midst of training.
func startAndSave(t *testing.T, dir string) *process {
	t.Helper()
	manifest := filepath.Join(dir, "last", "manifest.json")
	before, _ := os.ReadFile(manifest) // there may be none yet
	p := startTraining(t, dir, "plain")
	for {
		if now, err := os.ReadFile(manifest); err == nil && !bytes.Equal(now, before) {
			return p
		}
		select {
		case <-p.done:
			t.Fatalf("the run ended without saving: %s", &p.stderr)
		case <-time.After(time.Millisecond):
		}
	}
}

func (p *process) stop(t *testing.T, signal syscall.Signal) {
	t.Helper()
	if err := p.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	<-p.done
}

func TestInterruptedRunsResumeToTheSameWeights(t *testing.T) {
	whole := trainMicro(t, append(longRun, "--set", "train.save_every=0")...)
	dir, rng := t.TempDir(), rand.New(rand.NewPCG(1, 1))

	startTraining(t, dir, "plain").stop(t, syscall.SIGKILL) // before there is any checkpoint
	for range 20 {
		p := startAndSave(t, dir)
		time.Sleep(time.Duration(rng.IntN(8000)) * time.Microsecond)
		p.stop(t, syscall.SIGKILL)
	}

	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		p := startAndSave(t, dir)
		if p.stop(t, signal); p.ProcessState.ExitCode() != 1 || !strings.Contains(p.stderr.String(), "continue with --resume") || !strings.Contains(p.stderr.String(), "stopping;") {
			t.Errorf("after %v: %v: %s", signal, p.ProcessState, &p.stderr)
		}
	}

	p := startAndSave(t, dir)
	if err := p.Process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	refuse(t, 1, "another process", resumeArgs(dir, "0")...)
	p.stop(t, syscall.SIGKILL)

	p = startTraining(t, dir, "full disk")
	if <-p.done; p.ProcessState.ExitCode() != 1 || !strings.Contains(p.stderr.String(), "too large") {
		t.Errorf("on a full disk: %v: %s", p.ProcessState, &p.stderr)
	}

	succeed(t, "", resumeArgs(dir, "0")...)
	for _, name := range []string{"last", "best"} {
		if fileText(t, dir, name, "model.safetensors") != fileText(t, whole, name, "model.safetensors") {
			t.Errorf("%s differs from the unbroken run's", name)
		}
	}
}

func TestAReportOnAFullDiskLeavesTheOldPage(t *testing.T) {
	run, page := trainMicro(t, "--set", "train.steps=1"), writeText(t, "the old page", t.TempDir(), "old.html")
	call := exec.CommandContext(t.Context(), os.Args[0], "report", run, "--out", page)
	call.Env = append(os.Environ(), "METATRAIN_TEST_PROCESS=no disk")
	if said, err := call.CombinedOutput(); err == nil || !strings.Contains(string(said), "too large") || fileText(t, page) != "the old page" {
		t.Errorf("%v: %s, and the page is %.40q", err, said, fileText(t, page))
	}
}
