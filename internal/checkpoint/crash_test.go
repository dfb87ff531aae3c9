package checkpoint

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"metatrain/internal/output"
)

func TestInterruptedAtEveryStep(t *testing.T) {
	for _, replacing := range []bool{false, true} {
		for taken, more := 0, true; more; taken++ {
			dir := t.TempDir()
			if replacing {
				must(t, Write(dir, sample(1)))
			}
			put(t, dir, stagingName+"/config.json", "left by an earlier crash")
			if replacing {
				wantSample(t, dir, 1)
			} else if Exists(dir) {
				t.Fatal("a half-written save counts as a checkpoint")
			}
			must(t, Writable(dir))

			m, files, err := layOut(sample(2))
			must(t, err)
			must(t, commit(dir, m, files))
			steps := settlingSteps(dir)
			for _, step := range steps[:taken] {
				must(t, step())
			}
			wantSample(t, dir, 2)
			must(t, Write(dir, sample(3)))
			wantOnly(t, dir, 3)
			more = taken < len(steps)
		}
	}
}

const saverVariable = "CHECKPOINT_TEST_SAVER"

// TestMain lets the test binary stand in for a process that saves until it is killed.
func TestMain(m *testing.M) {
	if dir := os.Getenv(saverVariable); dir != "" {
		fmt.Fprintln(os.Stderr, saveForEver(dir))
		os.Exit(1)
	}
	m.Run()
}

func saveForEver(dir string) error {
	unlock, err := output.Lock(dir)
	if err != nil {
		return err
	}
	defer unlock()
	for n := 0; ; n++ {
		if err := Write(dir, sample(n)); err != nil {
			return err
		}
		if _, err := fmt.Println(n); err != nil { // the test is gone
			return err
		}
	}
}

func TestKilledWhileSaving(t *testing.T) {
	dir := t.TempDir()
	wantAnySample := func() {
		t.Helper()
		c, err := Read(dir)
		must(t, err)
		n, err := strconv.Atoi(string(c.Files["config.json"]))
		must(t, err)
		if first := c.Tensors["model.safetensors"][0].Data[0]; first != float32(n) {
			t.Fatalf("the config of save %d came with the weights of save %v", n, first)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		saver := exec.CommandContext(t.Context(), os.Args[0])
		saver.Env, saver.Stderr = append(os.Environ(), saverVariable+"="+dir), os.Stderr
		out, err := saver.StdoutPipe()
		must(t, err)
		must(t, saver.Start())
		_, err = bufio.NewReader(out).ReadString('\n') // it has the lock and has saved once
		must(t, err)

		_, err = output.Lock(dir)
		wantError(t, err, "in use by another process")
		for range 3 { // while it goes on saving
			wantAnySample()
		}
		time.Sleep(time.Duration(random.IntN(10_000)) * time.Microsecond)
		must(t, saver.Process.Kill())
		_ = saver.Wait() // reports the kill
		wantAnySample()
	}
	unlock, err := output.Lock(dir)
	must(t, err)
	defer unlock()
	must(t, Write(dir, sample(7)))
	wantOnly(t, dir, 7, output.LockName)
}
