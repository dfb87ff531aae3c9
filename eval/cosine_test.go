package eval

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"metatrain/retrieval"
)

// brackets puts the witness's replies, which have them, at a cosine of 0.6 from all other texts.
type brackets struct{}

func (brackets) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		if vectors = append(vectors, []float32{1, 0}); strings.Contains(text, "[") {
			vectors[len(vectors)-1] = []float32{0.6, 0.8}
		}
	}
	return vectors, nil
}

func TestTheCosineScoresEverySystem(t *testing.T) {
	ds, w := madeUp(20, "ferry"), newWitness()
	o := Options{Metrics: []string{"minilm_cosine"}, OpenEncoder: func(context.Context, string) (retrieval.Encoder, error) { return nil, errors.New("gone") }}
	_, err := run(t.Context(), w, ds, drawn(t, ds), o)
	if wantError(t, err, "minilm_cosine: gone"); *w.adaptations > 0 {
		t.Error("work began without the encoder")
	}
	o.OpenEncoder = func(context.Context, string) (retrieval.Encoder, error) { return brackets{}, nil }
	m := mustRun(t, w, ds, drawn(t, ds), o).Metrics
	if own, gain := m.Overall["minilm_cosine"].Value, m.Baselines[TFIDF].Gain["minilm_cosine"].Value; math.Abs(own-60) > 1e-4 || math.Abs(gain+40) > 1e-4 {
		t.Errorf("the cosine is %v, and its gain %v", own, gain)
	}
	if _, unasked := m.Overall["multilingual_cosine"]; unasked {
		t.Error("the other encoder's cosine is there too")
	}
}
