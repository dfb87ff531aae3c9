package retrieval

import (
	"math/rand/v2"
	"testing"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
)

// The demo corpus is made of templates, so it has many ties.
func TestLexicalPoolAgreesWithLexical(t *testing.T) {
	ds, rng := corpus.Demo(), rand.New(rand.NewPCG(1, 2))
	var pool LexicalPool
	for trial := range 200 {
		var support []episodes.Dialogue
		for _, i := range rng.Perm(60)[:1+trial%20] {
			support = append(support, ds[i])
		}
		turns := ds[rng.IntN(len(ds))].Turns
		cut := rng.IntN(len(turns))
		history, speaker := turns[:cut], turns[cut].Speaker
		if got, want := pool.Index(support, speaker).Nearest(history, 1)[0], NewLexical(support, speaker).Nearest(history, 1)[0]; got != want {
			t.Fatalf("after %v the pool found %q, and the index %q", history, got, want)
		}
	}
	if got := pool.Index(nil, episodes.User).Nearest(ds[0].Turns, 1); len(got) > 0 {
		t.Errorf("found %q in no support", got)
	}
}

func TestLexicalPoolByTheLastTurn(t *testing.T) {
	support := []episodes.Dialogue{{Turns: alternating("Hello", "red bike red", "Size?", "large", "Colour?", "green")}}
	history := alternating("Hi", "red bike red", "Colour?")
	for last, want := range map[bool]string{false: "large", true: "green"} {
		if got := (&LexicalPool{LastTurn: last}).Index(support, episodes.User).Nearest(history, 1)[0]; got != want {
			t.Errorf("by the last turn: %v; got %q, want %q", last, got, want)
		}
	}
}
