package classify

import (
	"math"
	"slices"
	"strings"
	"testing"

	"metatrain/internal/meaning"
)

func unit(v ...float32) []float32 {
	length := float32(math.Sqrt(meaning.Cosine(v, v)))
	for i := range v {
		v[i] /= length
	}
	return v
}

func TestRepeatsDoNotOutvoteAndDifferencesCount(t *testing.T) {
	// Class 0 spreads along the second axis, and class 1 differs from it along the third.
	examples := []Example{{Vector: unit(1, 0.4, 0), Class: 0}, {Vector: unit(1, -0.4, 0), Class: 0}, {Vector: unit(1, 0.1, 0.1), Class: 0, Hint: true}}
	rival := slices.Repeat([]Example{{Vector: unit(1, 0, 0.35), Class: 1}}, 20)
	for _, known := range [][]Example{examples[:2], examples} {
		guesses := New(slices.Concat(known, rival)).Guesses(unit(1, 0.01, 0))
		if len(guesses) != 2 || guesses[0].Class != 0 || guesses[0].Nearest != 0 {
			t.Errorf("with %d examples of its class: %+v", len(known), guesses)
		}
	}
	if guesses := New(nil).Guesses(unit(1)); guesses != nil {
		t.Errorf("with no examples: %+v", guesses)
	}
}

func TestARareClassIsNotSwallowed(t *testing.T) {
	// Each example of class 0 strays from the first axis in a direction of its own, so together they
	// are sure of that axis. The query is nearer to the only example of class 1 than to any of them.
	const many = 30
	vector := func(axis int, start ...float32) []float32 {
		v := append(start, make([]float32, many+2)...)
		v[len(start)+axis] = 1
		return unit(v...)
	}
	examples := []Example{{Vector: vector(many, 0.6, 0.8), Class: 1}}
	for i := range many {
		examples = append(examples, Example{Vector: vector(i, 1, 0)})
	}
	c := New(examples)
	if g := c.Guesses(vector(many+1, 0.8, 1)); g[0].Class != 1 {
		t.Errorf("a rewording of the rare class: %+v", g)
	}
	if g := c.Guesses(vector(many+1, 1, 0)); g[0].Class != 0 {
		t.Errorf("a rewording of the large class: %+v", g)
	}
}

func TestOneExampleAClassTellsRewordingsFromStrangers(t *testing.T) {
	examples := []Example{{Vector: unit(1, 0, 0, 0)}, {Vector: unit(0, 1, 0, 0), Class: 1}, {Vector: unit(0, 0, 1, 0), Class: 2}}
	for n := 1; n <= len(examples); n++ {
		confidence := func(query []float32) float64 {
			g := append(New(examples[:n]).Guesses(query), Guess{})
			return Confidence(g[0].Score, g[1].Score, 1)
		}
		if rewording, stranger := confidence(unit(1, 0.1, 0.1, 1.3)), confidence(unit(0.08, 0.05, 0.05, 1)); !(rewording > 0.8 && stranger < 0.25) {
			t.Errorf("with %d classes, a rewording has %.2f and a stranger %.2f", n, rewording, stranger)
		}
	}
	if !(Confidence(0.5, 0.45, 1) < Confidence(0.5, 0.1, 1)) {
		t.Error("a close rival costs no confidence")
	}
}

func TestWordsDecideBetweenTwinsAlone(t *testing.T) {
	for _, test := range []struct {
		first, second, query string
		lean                 float32 // of the query's vector to the first
		want                 int
	}{
		{"may i fish with a permit", "may i fish without a permit", "fishing without permit", 0.02, 1},
		{"reset the model 20", "reset the model 30", "restart my 30", 0.02, 1},
		{"if i am not a member", "if i am a member", "i am a member", 0.02, 1},
		{"from oslo to kiel", "from kiel to oslo", "kiel to oslo ferry", 0.02, 1},
		{"reset the model 20", "reset the model 30", "reset the model", 0.02, 0},
		{"turn off the alarm", "turn on the alarm", "silence it on sundays", 0.2, 0},
		{"where is the pool", "when can i swim", "when can i swim there", 0.02, 0},
	} {
		c := New([]Example{
			{Vector: unit(1, 0.2, 0), Words: strings.Fields(test.first)},
			{Vector: unit(1, -0.2, 0), Words: strings.Fields(test.second), Class: 1},
		})
		if g := c.Guesses(unit(1, test.lean, 0.5), strings.Fields(test.query)...); g[0].Class != test.want {
			t.Errorf("%q between %q and %q: %+v", test.query, test.first, test.second, g)
		}
	}
}
