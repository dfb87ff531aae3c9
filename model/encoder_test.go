package model

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"metatrain/internal/hub/hubtest"
)

func TestAVectorDependsOnItsOwnTextAlone(t *testing.T) {
	e, err := OpenEncoder(t.Context(), hubtest.Encoder(t, "the ferry leaves"), Device{Kind: "cpu", Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	long := strings.Repeat("ferry ", 14)
	texts := []string{"the ferry", "", long, long + "leaves", "ferry the"}
	together, err := e.Embed(t.Context(), slices.Repeat(texts, 20)) // several batches
	if err != nil || len(together) != 100 {
		t.Fatal(len(together), err)
	}
	gap := func(a, b []float32) (sum float64) {
		for i := range a {
			sum += float64((a[i] - b[i]) * (a[i] - b[i]))
		}
		return math.Sqrt(sum)
	}
	var group sync.WaitGroup
	for i, text := range texts {
		group.Go(func() {
			alone, err := e.Embed(t.Context(), []string{text})
			if err != nil || !(gap(alone[0], together[95+i]) < 1e-5) || math.Abs(gap(alone[0], make([]float32, e.Width()))-1) > 1e-5 {
				t.Errorf("%q alone is another vector, or not of length 1: %v", text, err)
			}
		})
	}
	group.Wait()
	if gap(together[2], together[3]) > 1e-5 || gap(together[0], together[4]) < 1e-3 {
		t.Error("it reads beyond its limit, or not in order")
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Embed(ended, texts); !errors.Is(err, context.Canceled) {
		t.Errorf("once cancelled: %v", err)
	}
}

func TestUnusableEncodersAreRefused(t *testing.T) {
	for want, file := range map[string][2]string{
		"not an encoder":         {"config.json", `{"model_type": "gpt2"}`},
		"config.json calls for":  {"config.json", `{"model_type": "bert"}`},
		`".Dense"`:               {"modules.json", `[{"type": "models.Dense"}]`},
		`pooling is "max"`:       {"1_Pooling/config.json", `{"pooling_mode": "max"}`},
		`"cls and mean"`:         {"1_Pooling/config.json", `{"pooling_mode_mean_tokens": true, "pooling_mode_cls_token": true}`},
		"no room":                {"sentence_bert_config.json", `{"max_seq_length": 2}`},
		"not a usable tokenizer": {"tokenizer.json", `{"model": {`},
		"not a whole":            {"model.safetensors", "half"},
	} {
		dir := hubtest.Encoder(t, "ferry")
		if err := os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := OpenEncoder(t.Context(), dir, Device{Kind: "cpu", Threads: 1}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
}
