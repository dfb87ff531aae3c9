package ngram

import (
	"math"
	"testing"
)

func TestExpectedAgreement(t *testing.T) {
	var e Expected
	e.Add(new(GramsOf("a b c")), 0.6)
	e.Add(new(GramsOf("a a")), 0.2) // the chances need not sum to 1
	const length = 0.75*3 + 0.25*2
	for text, want := range map[string]float64{
		"a b":   (1 + 0.75 + 0.75) / (2 + length),
		"a a a": (1 + 0.25 + 0.25) / (3 + length), // a repeat counts only as often as it is expected
		"d":     0,
		"":      0,
	} {
		if got := e.Agreement(new(GramsOf(text)), 1); math.Abs(got-want) > 1e-12 {
			t.Errorf("%q has %g, want %g", text, got, want)
		}
	}
}
