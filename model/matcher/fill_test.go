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
		if got := new(Support).fill(example, state).Text; got != "a kite on "+want+" paper" {
			t.Errorf("%q gives %q", value, got)
		}
	}
}
