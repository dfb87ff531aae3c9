package matcher

import (
	"strings"
	"testing"
)

func TestAWordOnTheEdgeOfAValueIsSaidOnce(t *testing.T) {
	m := randomMatcher(t, tinyEncoder(t))
	turn := encoded(m, said("a kite on red paper"))[0]
	turn.Acts = Acts{Confirm: 1}
	place := turn.mention(3, 4)
	place.Slot = 0
	example := &Example{Turn: turn, Places: []Place{{Mention: place}}, Before: State{Turns: []*Turn{turn}}}
	for value, want := range map[string]string{"blue": "blue", "On blue": "blue", "blue paper": "blue", "only blue": "only blue"} {
		state := State{Values: []*Mention{{Text: value, folded: strings.ToLower(value)}}}
		if got := new(Support).fill(example, state); got.Text != "a kite on "+want+" paper" || got.mentions[0].Text != value {
			t.Errorf("%q gives %q, with the value %q", value, got.Text, got.mentions[0].Text)
		}
	}
}
