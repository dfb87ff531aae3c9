package cli

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"metatrain/internal/checkpoint"
	"metatrain/internal/mpi/mpitest"
)

const asRank = "METATRAIN_TEST_PROCESS=rank"

var sharedRun = []string{
	"train", "--config", microConfig, "--device", "cpu", "--resume", "--set", "data.corpora.demo=0", "--set", "data.dialogues=" + microSupport,
	"--set", "train.episodes=4", "--set", "train.steps=120", "--set", "train.rate=1e-3", "--set", "train.save_every=5",
}

func sharedArgs(dir string, more ...string) []string {
	return slices.Concat(sharedRun, more, []string{"--out", dir})
}

func TestABatchScriptNeedsNoMPI(t *testing.T) {
	t.Setenv("SLURM_NTASKS", "4")
	t.Setenv("METATRAIN_MPI", "no-such-library")
	trainMicro(t, "--set", "train.steps=1")
	t.Setenv("SLURM_STEP_NUM_TASKS", "4")
	refuse(t, 1, "srun started 4 ranks, but", sharedArgs(t.TempDir())...)
}

func TestTrainingUnderLaunchers(t *testing.T) {
	mpitest.Each(t, func(t *testing.T, l mpitest.Launcher) {
		alone, shared, broken := t.TempDir(), t.TempDir(), t.TempDir()
		succeed(t, "", sharedArgs(alone)...)
		out, err := l.Job(t, 2, asRank, sharedArgs(shared)...).CombinedOutput()
		if err != nil || bytes.Count(out, []byte("training ")) != 1 || !bytes.Contains(out, []byte("on 2 ranks")) {
			t.Fatalf("%v: %s", err, out)
		}
		sameWeights(t, shared, alone)

		out, err = l.Job(t, 2, "METATRAIN_TEST_PROCESS=until saved", sharedArgs(broken)...).CombinedOutput()
		if err == nil || !bytes.Contains(out, []byte("continue with --resume")) {
			t.Fatalf("stopping at the first checkpoint: %v: %s", err, out)
		}
		if out, err := l.Job(t, 3, asRank, sharedArgs(broken)...).CombinedOutput(); err != nil || bytes.Contains(out, []byte("from step 0 ")) {
			t.Fatalf("resuming on three ranks: %v: %s", err, out)
		}
		sameWeights(t, broken, alone)

		llama := []string{"--set", "model.family=llama", "--set", "train.learner=incontext", "--set", "train.steps=4"}
		alone, shared = t.TempDir(), t.TempDir()
		succeed(t, "", sharedArgs(alone, llama...)...)
		if out, err := l.Job(t, 2, asRank, sharedArgs(shared, llama...)...).CombinedOutput(); err != nil {
			t.Fatalf("a Llama: %v: %s", err, out)
		}
		sameWeights(t, shared, alone)
	})
}

func TestSignalsUnderLaunchers(t *testing.T) {
	mpitest.Each(t, func(t *testing.T, l mpitest.Launcher) {
		dir := t.TempDir()
		for i, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
			out, err := signalRankOne(t, l, dir, signal)
			if err == nil || i > 0 && strings.Contains(out, "from step 0 ") || signal == syscall.SIGTERM && strings.Count(out, "continue with --resume") != 1 {
				t.Errorf("after %v: %v: %s", signal, err, out)
			}
		}
	})
}

// signalRankOne starts two ranks on a run too long to end by itself, and signals the second once the first has saved.
func signalRankOne(t *testing.T, l mpitest.Launcher, dir string, signal syscall.Signal) (string, error) {
	var out bytes.Buffer
	manifest := filepath.Join(dir, "last", "manifest.json")
	before, _ := os.ReadFile(manifest) // there may be none yet
	job, done := l.Job(t, 2, asRank, sharedArgs(dir, "--set", "train.steps=1000000")...), make(chan error, 1)
	job.Stdout, job.Stderr = &out, &out
	go func() { done <- job.Run() }()
	for now, _ := os.ReadFile(manifest); now == nil || bytes.Equal(now, before); now, _ = os.ReadFile(manifest) {
		select {
		case err := <-done:
			t.Fatalf("the job ended without saving: %v: %s", err, &out)
		case <-time.After(time.Millisecond):
		}
	}
	if err := syscall.Kill(rankOne(t, dir), signal); err != nil {
		t.Fatal(err)
	}
	err := <-done
	return out.String(), err
}

// rankOne finds the process of the second rank that writes to this test's folder.
func rankOne(t *testing.T, dir string) int {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		if args, _ := os.ReadFile(process + "/cmdline"); !bytes.HasSuffix(args, []byte(dir+"\x00")) {
			continue
		}
		environment, _ := os.ReadFile(process + "/environ")
		if pid, err := strconv.Atoi(filepath.Base(process)); err == nil && bytes.Contains(environment, []byte("_RANK=1\x00")) {
			return pid
		}
	}
	t.Fatal("the job has no second rank")
	return 0
}

func sameWeights(t *testing.T, a, b string) {
	t.Helper()
	var weights [2][]float32
	for i, dir := range []string{a, b} {
		saved, err := checkpoint.Read(filepath.Join(dir, "last"))
		if err != nil {
			t.Fatal(err)
		}
		for _, tensor := range saved.Tensors["model.safetensors"] {
			weights[i] = append(weights[i], tensor.Data...)
		}
	}
	// A mean, since Adam turns the rounding of a gradient that should be 0 into whole steps.
	apart := 0.0
	for i, w := range weights[0] {
		apart += math.Abs(float64(w-weights[1][i])) / float64(len(weights[0]))
	}
	if t.Logf("the weights are %.1e apart", apart); !(apart < 1e-5) || len(weights[0]) == 0 {
		t.Error("the ranks' weights are not those of one process")
	}
}

func TestEvaluatingUnderLaunchers(t *testing.T) {
	mpitest.Each(t, func(t *testing.T, l mpitest.Launcher) {
		model, alone, shared := trainMicro(t), t.TempDir(), t.TempDir()
		args := []string{"eval", "--model", model, "--device", "cpu", "--suite", "demo", "--limit", "20", "--out"}
		succeed(t, "", append(args, alone)...)
		if out, err := l.Job(t, 2, asRank, append(args, shared)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		if fileText(t, shared, "metrics.json") != fileText(t, alone, "metrics.json") {
			t.Error("two ranks' metrics differ from one's")
		}
	})
}

func TestTheWrongLibraryUnderLaunchers(t *testing.T) {
	mpitest.Each(t, func(t *testing.T, l mpitest.Launcher) {
		wrong, dir := "libmpi.so.40", filepath.Join(t.TempDir(), "run")
		if strings.Contains(l[0], "openmpi") {
			wrong = "libmpich.so.12"
		}
		job := l.Job(t, 2, asRank, sharedArgs(dir)...)
		job.Env = append(job.Env, "METATRAIN_MPI="+wrong)
		out, err := job.CombinedOutput()
		if _, missing := os.Stat(dir); err == nil || missing == nil || !bytes.Contains(out, fmt.Appendf(nil, "started 2 ranks, but %s finds 1", wrong)) {
			t.Errorf("%v, and the folder: %v: %s", err, missing, out)
		}
	})
}
