package main

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"metatrain/cli"
	"metatrain/eval"
)

func TestTheTaskIsTrainedOnAndScored(t *testing.T) {
	t.Chdir(t.TempDir())
	var out, log bytes.Buffer
	for _, line := range []string{
		"train --config tiny --set data.view=intent --speaker system --set model.layers=1 --set model.width=16 --set train.steps=10 --set adapt.steps=0",
		"eval --model checkpoints/tiny --suite intent --out results --json",
	} {
		if out.Reset(); cli.Main(append(strings.Fields(line), "--threads=1"), nil, &out, &log) != 0 {
			t.Fatal(&log)
		}
	}
	var m eval.Metrics
	if err := json.Unmarshal(out.Bytes(), &m); err != nil {
		t.Fatal(err)
	}
	f1, nearest := m.Overall["label_f1"], m.Baselines["tfidf"].Overall["label_f1"]
	if m.TestSet.Name != "intent-k10" || m.TestSet.Targets != 40 || !(f1.Low < f1.Value && f1.Value >= m.Overall["accuracy"].Value) || !(nearest.Value > 50) {
		t.Errorf("it scores %v, and TF-IDF %v, on %+v", m.Overall, nearest, m.TestSet)
	}
}
