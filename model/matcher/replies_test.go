package matcher

import (
	"math"
	"testing"

	"metatrain/episodes"
)

func utterances(texts ...string) (all []*utterance) {
	for _, text := range texts {
		all = append(all, utteranceOf(episodes.Turn{Speaker: episodes.User, Text: text}, nil, all))
	}
	return all
}

func TestTheReplyLossHasItsGradient(t *testing.T) {
	var options []option
	for _, u := range utterances("a table for two", "a table", "no thanks", "for two for two", "") {
		options = append(options, option{utterance: u, prior: 0.5})
	}
	truth, x, dx := utterances("a table for three")[0], []float32{0.25, -0.5, 1, 0, 0.5}, make([]float32, len(options))
	replyLoss(truth, options, x, dx, 2)
	for i := range x {
		at := func(step float32) float64 {
			x[i] += step
			defer func() { x[i] -= step }()
			return replyLoss(truth, options, x, make([]float32, len(x)), 2)
		}
		if want := (at(1.0/128) - at(-1.0/128)) * 64; !(math.Abs(want-float64(dx[i])) < 1e-3) {
			t.Errorf("the slope of %q is %g, want %g", options[i].Text, dx[i], want)
		}
	}
	if dx[0] >= 0 || dx[2] <= 0 {
		t.Errorf("the slopes are %v, want the likest turn raised and the unlike one lowered", dx)
	}
}

func TestAQuotedNameGivesWayToTheHistorys(t *testing.T) {
	own := utterances("Try the Crimson Lion.", "Where is the Crimson Lion?")
	own[1].values.Store(&[]*Mention{{Text: "Crimson Lion", Start: 13, End: 25, folded: "crimson lion", vector: []float32{1, 0}}})
	r := repliesOf([][]*utterance{own})
	r.matcher = new(Matcher)
	for _, c := range []struct {
		name   string
		vector []float32
		want   string
	}{
		{"Golden Goblet", []float32{0.8, 0.6}, "Where is the Golden Goblet?"},
		{"Wednesday", []float32{0, 1}, "Where is the Crimson Lion?"}, // of another slot
	} {
		q := quoter{r, utterances("Try " + c.name), []*Turn{{Mentions: []*Mention{{Text: c.name, folded: c.name, vector: c.vector}}}}}
		if got, err := q.fill(t.Context(), option{utterance: own[1], index: 1}); got != c.want || err != nil {
			t.Errorf("after %s it says %q (%v)", c.name, got, err)
		}
	}
}
