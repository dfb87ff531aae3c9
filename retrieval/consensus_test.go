package retrieval

import (
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestConsensus(t *testing.T) {
	const same = 2 * 2 / 2.5 // two equal texts, over both orders
	for _, c := range []struct {
		name               string
		candidates, voters []string
		want               []float64
	}{
		{"the formula", []string{"a b c"}, []string{"a b d e"}, []float64{2*2/(3+1.5*4) + 2*1/(2+1.5*3)}},
		{"repeats are clipped", []string{"a a a"}, []string{"b a"}, []float64{2 * 1 / (3 + 1.5*2)}},
		{"word order counts", []string{"b a"}, []string{"a b"}, []float64{same / 2}},
		{"no vote for itself", []string{"a b", "c d", "a b"}, []string{"a b", "c d"}, []float64{0, 0, same / 2}},
		{"a twin's vote counts", []string{"a b", "a b"}, []string{"a b", "a b"}, []float64{same, same}},
		{"Chinese by characters", []string{"好的"}, []string{"好 的"}, []float64{same}},
		{"a lone voter", []string{"a"}, []string{"a"}, []float64{0}},
		{"empty texts", []string{"", "a"}, []string{" "}, []float64{0, 0}},
	} {
		if got := Consensus(c.candidates, c.voters); !floats.EqualApprox(got, c.want, 1e-12) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
