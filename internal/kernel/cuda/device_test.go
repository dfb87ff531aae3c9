package cuda

import (
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"metatrain/internal/kernel"
	"metatrain/internal/kernel/kerneltest"
)

// OpenOrSkip skips a test where there is no GPU. If METATRAIN_TEST_CUDA is set, that is a failure.
func OpenOrSkip(t *testing.T, bf16 bool) *Device {
	t.Helper()
	d, err := Open(0, bf16)
	if err != nil && os.Getenv("METATRAIN_TEST_CUDA") == "" {
		t.Skip("this test needs a GPU: ", err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Log("on", d.Name())
	t.Cleanup(func() { // The devices of both precisions share the card, and neither frees the other's garbage.
		d.enter()
		defer d.leave()
		d.collect()
	})
	return d
}

func TestKernelsInFP32(t *testing.T) { kerneltest.Suite(t, OpenOrSkip(t, false)) }

func TestKernelsInBF16(t *testing.T) { kerneltest.SuiteWithin(t, OpenOrSkip(t, true), 0.02) }

func TestResultsRepeat(t *testing.T) {
	d := OpenOrSkip(t, true)
	kerneltest.Identical(t, d, d)
}

func TestABatchDoesNotChangeAttention(t *testing.T) {
	kerneltest.AloneAsInABatch(t, OpenOrSkip(t, false))
}

func TestTransfersLargerThanThePinnedMemory(t *testing.T) {
	d := OpenOrSkip(t, true)
	sent, fetched := make([]float32, pinnedBytes/4+77), make([]float32, pinnedBytes/4+77)
	for i := range sent {
		sent[i] = float32(i)
	}
	buf := d.Alloc(len(sent) + 3)[3:]
	d.Upload(buf, sent)
	if d.Download(fetched, buf); !slices.Equal(fetched, sent) {
		t.Error("what came back is not what was sent")
	}
}

func TestMemoryLastsAsLongAsAnySliceOfIt(t *testing.T) {
	d := OpenOrSkip(t, true)
	d.enter()
	total := int(d.capacity())
	d.leave()
	kept, got := d.Alloc(1000)[998:], make([]float32, 2)
	d.Upload(kept, []float32{3, 4})
	for range 12 { // three times all that there is
		d.Alloc(total / 4 / 4)
	}
	var err error
	func() {
		defer kernel.Recover(&err)
		d.Alloc(total/4 + 1)
	}()
	if !errors.As(err, new(kernel.Failure)) || !strings.Contains(err.Error(), "lower loss.token_budget") {
		t.Errorf("asking for more than there is gave %v", err)
	}
	if d.Download(got, kept); !slices.Equal(got, []float32{3, 4}) {
		t.Errorf("the kept slice holds %v", got)
	}
}

// The tests that call nvrtcOrSkip need no GPU.
func nvrtcOrSkip(t *testing.T) *library {
	t.Helper()
	nvrtc, _, err := openNVRTC(13)
	if err != nil && os.Getenv("METATRAIN_TEST_CUDA") == "" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return nvrtc
}

func TestNVRTCFindsItsBuiltins(t *testing.T) {
	p := program{names: []string{"all.cu"}, texts: []string{"__global__ void idle() {}"}, options: []string{"--std=c++17", "--gpu-architecture=sm_90"}}
	if _, err := p.compile(nvrtcOrSkip(t)); err != nil {
		t.Error(err)
	}
}

func TestEveryKernelCompiles(t *testing.T) {
	nvrtc := nvrtcOrSkip(t)
	for architecture, bf16 := range map[int]bool{75: false, 90: true} {
		if _, err := newProgram(architecture, bf16).compile(nvrtc); err != nil {
			t.Errorf("%s, sm_%d: %v", nvrtc.Name, architecture, err)
		}
	}
	if _, err := newProgram(990, true).compile(nvrtc); err == nil || !strings.Contains(err.Error(), "install a newer CUDA") {
		t.Errorf("a card of the future gave %v", err)
	}
}

// Attention's tiles must cover every pair of rows that sees each other, from both sides.
func TestTilesCoverWhatRowsSee(t *testing.T) {
	forest, tile := kerneltest.RandomForest(rand.New(rand.NewPCG(1, 2)), 1, 9, 150), 8
	rows := placeRows(forest, false)
	meets := func(jobs []job, own, other int32) bool {
		return slices.ContainsFunc(jobs, func(j job) bool {
			return j.lo <= own && own < j.hi && j.from <= other && other < j.to && (other < j.gapLo || other >= j.gapHi)
		})
	}
	queries, keys := queryJobs(forest, rows, 0, tile), keyJobs(forest, rows, tile)
	for _, tree := range forest.Trees {
		for i := int32(tree.Start); i < int32(tree.End); i++ {
			chain := forest.Chain(nil, tree, int(i))
			for j := int32(tree.Start); j < int32(tree.End); j++ {
				want := j < int32(tree.Start)+forest.Sees[i] || slices.Contains(chain, int(j))
				got := j < rows[i].trunkEnd || rows[j].enter <= rows[i].enter && rows[i].enter < rows[j].leave
				if got != want || want && (!meets(queries, i, j) || !meets(keys, j, i)) {
					t.Fatalf("row %d sees row %d: %v, but the plan says %v or leaves them apart", i, j, want, got)
				}
			}
		}
	}
}
