package cli

import (
	"math"
	"testing"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/model"
)

// testdata/format3/llama is of format 3: a Llama trained on the generated demo corpus, which reads its
// support set as a prefix of plain text. Every later version must open it and give this result: never
// write it again.
func TestFormat3GivesItsRecordedOutput(t *testing.T) {
	a, err := agent.LoadOn("testdata/format3/llama", model.Device{Precision: "fp32", CPUPrecision: "fp32"})
	if err != nil {
		t.Fatal(err)
	}
	history := []episodes.Turn{{Speaker: episodes.System, Text: "Lighthouse desk, how can I help?"}}
	likelihood, err := a.Score(t.Context(), history, episodes.Turn{Speaker: episodes.User, Text: "The lamp is silent."})
	if want := 66.5422; err != nil || !(math.Abs(likelihood.Bits-want) < 1e-3) {
		t.Errorf("%.4f bits (%v), want %.4f", likelihood.Bits, err, want)
	}
}

// testdata/format3/corrected is the same model after a correction, and is never written again either.
func TestFormat3KeepsItsCorrections(t *testing.T) {
	const dir = "testdata/format3/corrected"
	a, err := agent.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	saved := t.TempDir()
	if err := a.Save(saved); err != nil || len(a.Support()) != 3 || fileText(t, saved, "corrections.json") != fileText(t, dir, "corrections.json") {
		t.Errorf("it has %d dialogues, or has lost its corrections (%v)", len(a.Support()), err)
	}
}
