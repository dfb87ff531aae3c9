package matcher

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"metatrain/episodes"
	"metatrain/internal/checkpoint"
	"metatrain/internal/kernel"
	"metatrain/internal/kernel/cpu"
	"metatrain/internal/ops"
	"metatrain/model"
)

// maskRecorder notes what dropout multiplies by. The three places that have it differ in size.
type maskRecorder struct {
	*cpu.Device
	masks map[int][]float32
}

func (r maskRecorder) Dropout(y, x kernel.Buf, rate float32, seed uint64) {
	if r.masks[len(x)] == nil { // the forward pass's
		r.masks[len(x)] = make([]float32, len(x))
		r.Device.Dropout(r.masks[len(x)], slices.Repeat([]float32{1}, len(x)), rate, seed)
	}
	r.Device.Dropout(y, x, rate, seed)
}

// TestWriteAStepForPyTorch serves interop/tests/test_matcher.py, which does the comparing.
func TestWriteAStepForPyTorch(t *testing.T) {
	out := os.Getenv("METATRAIN_MATCHER_STEP")
	if out == "" {
		t.Skip("METATRAIN_MATCHER_STEP names no folder")
	}
	encoder := tinyEncoder(t)
	if err := os.CopyFS(filepath.Join(out, "encoder"), os.DirFS(encoder)); err != nil {
		t.Fatal(err)
	}
	trees := Trees(orders()[:5], orders(), rand.New(rand.NewPCG(1, 1)))
	trees[0][0].Annotated = append(trees[0][0].Annotated[:1], upTo(orders()[6], 1))
	trees[1][0].Weight = 0.5
	trees[2][0].Annotated[0].Turns = append(trees[2][0].Annotated[0].Turns, episodes.Turn{Speaker: episodes.User, Text: strings.Repeat("thanks, yes. ", 6)})
	for _, trained := range []string{"all", "heads"} {
		m := randomMatcher(t, encoder)
		if trained == "heads" {
			m.FreezeEncoder()
		}
		writeStep(t, m, trees, filepath.Join(out, trained))
	}
}

// TestPackTheRacesSteps serves interop/events_encoder.py. It writes a step for each batch of a plan, beside that.
func TestPackTheRacesSteps(t *testing.T) {
	path := os.Getenv("METATRAIN_MATCHER_PLAN")
	if path == "" {
		t.Skip("METATRAIN_MATCHER_PLAN names no file")
	}
	var plan struct {
		Batches [][][]model.Tree
		Model   model.Config
		Seed    uint64
	}
	must(0, json.Unmarshal(must(os.ReadFile(path)), &plan))
	encoder := must(model.OpenEncoder(t.Context(), plan.Model.Init, model.Device{Kind: "cpu"}.ForEncoder()))
	m := must(New(encoder, plan.Model.LoRA.Rank, plan.Seed))
	for n, batch := range plan.Batches {
		writeStep(t, m.Clone(nil), batch[0], filepath.Join(filepath.Dir(path), fmt.Sprint("step", n)))
	}
}

func writeStep(t *testing.T, m *Matcher, trees []model.Tree, path string) {
	step, tensors := recordStep(m, trees)
	file := slices.Concat(must(checkpoint.EncodeTensors(tensors, nil))...)
	if err := errors.Join(os.WriteFile(path+".json", must(json.Marshal(step)), 0o666), os.WriteFile(path+".safetensors", file, 0o666)); err != nil {
		t.Fatal(err)
	}
}

type object = map[string]any

// recordStep returns what Gradient read and what it computed.
func recordStep(m *Matcher, trees []model.Tree) (step object, tensors []checkpoint.Tensor) {
	add := func(name string, data []float32, shape ...int) {
		tensors = append(tensors, checkpoint.Tensor{Name: name, Shape: shape, Data: slices.Clone(data)})
	}
	recorder, b := maskRecorder{m.params.Device.(*cpu.Device), map[int][]float32{}}, &m.in
	m.arena = ops.NewArena(recorder)
	loss := must(m.Gradient([][]model.Tree{trees}, model.Objective{}, 7))
	for _, w := range m.Weights() {
		add("weight/"+w.Name, w.Data, w.Shape...)
	}
	for p := range m.params.Trainable() {
		add("gradient/"+p.Name, p.Grad.Buf, p.Shape...)
	}
	for size, mask := range recorder.masks {
		add(fmt.Sprint("dropout/", size), mask, size)
	}
	losses := object{"total": loss.Mixed, "scorer": b.scorer.sum}
	for name, t := range map[string]term{"spans": b.values, "acts": b.acts, "same_slot": b.sameSlot, "asked": b.asked, "same_move": b.sameMove, "next": b.next} {
		losses[name] = t.sum
		add("targets/"+name, t.targets, len(t.targets))
		add("shares/"+name, t.weights, len(t.weights))
	}
	add("features", b.features, len(b.features)/featureWidth, featureWidth)
	var choices []object
	for _, c := range b.scorer.choices {
		choices = append(choices, object{"fits": c.fits, "in_scope": c.inScope, "weight": c.weight})
	}

	// The scorer's turn has laid out other mentions, so the episode is read again.
	e := must(m.episodeOf(trees, 1))
	must(0, m.learnReading(e))
	var dialogues [][]object
	var states, meanings []float32
	pieces, width := b.all.Forest.Trees, m.network.frozen.Width
	for _, r := range e.readings {
		var dialogue []object
		for _, t := range r.turns {
			states, meanings = append(states, t.states...), append(meanings, slices.Concat(t.meanings...)...)
			for range m.pieces(t) {
				lo, hi := pieces[0].Start, pieces[0].End
				dialogue, pieces = append(dialogue, object{"tokens": b.all.Tokens[lo:hi], "shapes": b.shapes[lo:hi], "role": t.Role}), pieces[1:]
			}
		}
		dialogues = append(dialogues, dialogue)
	}
	add("states", states, len(states)/width, width)
	add("meanings", meanings, len(meanings)/width, width)
	return object{
		"dialogues": dialogues, "hints": b.hints, "choices": choices, "losses": losses,
		"ranges": object{"words": b.words, "spans": b.spans, "mentions": b.mentions, "turns": b.turns, "before": b.before, "replies": b.replies},
	}, tensors
}
