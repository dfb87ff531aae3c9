package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"metatrain/cli"
)

func TestTheLossIsRecordedAndFalls(t *testing.T) {
	dir := t.TempDir()
	var out bytes.Buffer
	args := strings.Fields("train --config tiny --threads 1 --set train.learner=prototypes --set train.episodes=4 --set train.episode_size=3" +
		" --set model.layers=1 --set model.width=32 --set train.steps=60 --set train.warmup=5 --set adapt.steps=0 --out")
	if cli.Main(append(args, dir), nil, &out, &out) != 0 {
		t.Fatal(&out)
	}
	logged, err := os.ReadFile(filepath.Join(dir, "record", "metrics.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var thirds [3]float64
	for line := range bytes.Lines(logged) {
		var row struct {
			Step   int
			Values map[string]float64
		}
		if err := json.Unmarshal(line, &row); err != nil {
			t.Fatal(err)
		}
		thirds[(row.Step-1)/20] += row.Values["learner/prototype_loss"] / 20
	}
	if !(thirds[2] < thirds[0]/2) {
		t.Errorf("the loss went %v", thirds)
	}
}
