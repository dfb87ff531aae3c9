package model

import (
	"math/rand/v2"
	"slices"
	"testing"

	"metatrain/episodes"
)

func TestRequestsJoinABatchThatNeverEnds(t *testing.T) {
	m := newVariant(t, asLlama)
	const samples, tokens, requests = 16, 20, 12
	request := func(i int, seen *[]float32) Request {
		return Request{
			Speaker: episodes.User, Samples: samples, Temperature: 1, TopP: 1, MaxTokens: tokens, Rand: rand.New(rand.NewPCG(1, uint64(i))),
			Mask: func(_ []int32, weights []float32) {
				*seen = append(*seen, weights['e'])
				m.format.bar(weights, false) // so that every reply runs to the limit
			},
		}
	}
	var together [requests][]float32
	var j *search
	for i := range requests { // each comes when the one before is half done
		j = must(m.enqueue(request(i, &together[i])))
		if m.advance(t.Context(), j); len(together[i]) == 0 {
			t.Fatalf("request %d waits behind %d rows", i, len(m.decoder.forest.Sees))
		}
		for range tokens/2 - 1 {
			m.advance(t.Context(), j)
		}
		if rows := len(m.decoder.forest.Sees); rows > spareRows+3*samples*tokens {
			t.Fatalf("after request %d the caches hold %d rows", i, rows)
		}
	}
	for m.advance(t.Context(), j) {
	}
	for i := range requests {
		var alone []float32
		if must(m.Generate(t.Context(), request(i, &alone))); !slices.Equal(alone, together[i]) {
			t.Errorf("request %d has other probabilities than it has alone", i)
		}
	}
}
