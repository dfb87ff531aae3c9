package matcher

import (
	"slices"
	"strings"
	"testing"
)

func TestAValueThatAllLikelyRepliesLackIsAskedFor(t *testing.T) {
	lacking := func(score float64, slots ...int) Proposal {
		return Proposal{Example: &Example{Turn: &Turn{Role: System}}, Filled: Filled{missing: slots}, Score: score}
	}
	asking := func(score float64, slots ...int) Proposal {
		p := lacking(score)
		p.Acts[Request], p.asked = 1, slots
		return p
	}
	for name, c := range map[string]struct {
		third Proposal
		want  []float64
	}{
		"all lack it":           {lacking(3, 7), []float64{1, 5, 4, -2}},
		"one can do without it": {lacking(3), []float64{1, 0, -1, -2}},
	} {
		all := []Proposal{lacking(5, 7, 8), lacking(4, 7), c.third, asking(1, 8), asking(0, 7), asking(-1, 7), asking(-2, 7, 9)}
		askForMissing(all)
		var got []float64
		for _, p := range all[3:] {
			got = append(got, p.Score)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the questions score %v, want %v", name, got, c.want)
		}
	}
}

func TestTheSystemsOwnWordingIsNoValueOfAClosedSlot(t *testing.T) {
	m := randomMatcher(t, tinyEncoder(t))
	s := must(m.Read(t.Context(), orders()[:6], nil))
	colour := s.slots[s.keys["colour"]]
	colour.closed = 2.5
	for words, want := range map[string]string{"red": "red", "red kite": "red", "kite": ""} {
		turn := encoded(m, said(words))[0]
		value := turn.mention(0, len(strings.Fields(words)))
		value.vector, value.certain, turn.Mentions = colour.mentions[0].vector, 5, []*Mention{value}
		for _, other := range s.slots { // so that no other slot draws it
			if other != colour {
				other.closed = 100
			}
		}
		colour.mentions = slices.Repeat(colour.mentions[:1], nearestMentions)
		got := ""
		if s.assign(turn, State{}); value.Slot == s.keys["colour"] {
			got = value.Text
		}
		if got != want {
			t.Errorf("%q gives the colour %q, want %q", words, got, want)
		}
	}
}
