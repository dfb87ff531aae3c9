package matcher

import (
	"slices"
	"strings"

	"metatrain/internal/text"
)

// slotSet is a few slots, by number.
type slotSet []int

func (s slotSet) has(slot int) bool { return slices.Contains(s, slot) }

func (s slotSet) with(slot int) slotSet {
	if slot < 0 || s.has(slot) {
		return s
	}
	return append(slices.Clip(s), slot)
}

// in counts the slots that the other set has too.
func (s slotSet) in(other slotSet) (n int) {
	for _, slot := range s {
		n += int(one(other.has(slot)))
	}
	return n
}

func (s slotSet) notIn(other slotSet) int { return len(s) - s.in(other) }

// State is a dialogue so far, with the values that are in force.
type State struct {
	Turns []*Turn
	// The latest turn of each role. Any may be nil.
	User, System, Call, Result *Turn
	// Values has the latest that was said of each slot.
	Values []*Mention
	// Changed reports whether the user's last turn has replaced one of those, or added one.
	Changed bool
	// Open is the system's last turn that was no digression, and Stale whether a value has changed since.
	Open  *Turn
	Stale bool

	goal      *Turn      // the user's latest to name an intent
	results   []*Turn    // the latest of each tool, the newest first
	fields    []*Mention // of those
	known     slotSet    // of Values
	given     slotSet    // by the user
	fresh     slotSet    // by the user's last turn
	unspent   slotSet    // by the user, since the last call or outcome
	awaited   slotSet    // by the system's last question
	requested slotSet    // by the user's last turn

	halves map[half]float32 // while many examples are filled
}

// Last returns the latest turn.
func (s State) Last() *Turn { return s.Turns[len(s.Turns)-1] }

// Value returns the one in force for a slot, or nil.
func (s State) Value(slot int) *Mention {
	return find(s.Values, func(m *Mention) bool { return m.Slot == slot })
}

// after returns the state after one more turn, the last of those given, whose mentions have their slots.
func (s State) after(turns []*Turn) State {
	s.Turns = slices.Clip(turns)
	t := s.Last()
	switch t.Role {
	case User:
		if s.User, s.fresh, s.requested, s.Changed = t, nil, t.asked, false; s.goal == nil || t.Acts.Has(Intent) {
			s.goal = t
		}
	case System:
		if lead := t.Acts.Lead(); lead == Success || lead == Acknowledge {
			s.unspent = nil
		}
		if s.System = t; t.Acts.Lead() != Fact && t.Acts.Lead() != Fallback { // a question stays open through a digression
			s.awaited, s.Open, s.Stale = t.asked, t, false
		}
	case Call:
		s.Call, s.unspent, s.Open = t, nil, nil
		return s
	case Result:
		s.Result, s.results, s.fields = t, append([]*Turn{t}, where(s.results, func(r *Turn) bool { return r.Tool != t.Tool })...), nil
		for _, r := range s.results {
			s.fields = append(s.fields, r.Mentions...)
		}
		return s
	}
	// What a question or a fact names, as in "Chocolate or lemon?", is not the customer's choice.
	if t.Role == System && (t.Acts.Lead() == Request || t.Acts.Lead() == Fact) {
		return s
	}
	for _, m := range t.Mentions {
		if m.Slot < 0 {
			continue
		}
		if earlier := s.Value(m.Slot); t.Role == User {
			s.given, s.fresh, s.unspent = s.given.with(m.Slot), s.fresh.with(m.Slot), s.unspent.with(m.Slot)
			s.Changed = s.Changed || earlier == nil || earlier.folded != m.folded
			if s.Stale = s.Stale || s.Changed; earlier != nil && earlier.folded == m.folded {
				continue // said again, it is still the value that was read back
			}
		}
		s.Values = append(where(s.Values, func(old *Mention) bool { return old.Slot != m.Slot }), m)
		s.known = s.known.with(m.Slot)
	}
	return s
}

// confirming reports whether a confirmation waits for its answer.
func (s State) confirming() bool { return orEmpty(s.Open).Acts.Has(Confirm) }

// Settled reports whether the system has announced a success, and has begun no other request since.
func (s State) Settled() bool {
	for _, t := range slices.Backward(s.Turns) {
		if lead := t.Acts.Lead(); t.Role == System && slices.Contains([]Act{Success, Confirm, Offer, Request}, lead) {
			return lead == Success
		}
	}
	return false
}

// Gave reports whether the user has given a value for a slot.
func (s State) Gave(slot int) bool { return s.given.has(slot) }

// JustGave reports whether the user has given a value for a slot in the last turn, or in this request and has not just said no.
func (s State) JustGave(slot int) bool {
	return s.Last() == s.User && (s.fresh.has(slot) || s.unspent.has(slot) && len(s.fresh) > 0 && !s.User.Acts.Has(No))
}

// confirms reports whether a value is one that the system has read back.
func (s State) confirms(value *Mention) bool {
	return slices.ContainsFunc(s.Turns, func(t *Turn) bool {
		return t.Role == System && t.Acts.Has(Confirm) && slices.Contains(t.Mentions, value)
	})
}

// said reports whether the user has said some words.
func (s State) said(words string) bool {
	key := " " + text.Key(words) + " "
	return key != "  " && slices.ContainsFunc(s.Turns, func(t *Turn) bool { return strings.Contains(t.key, key) })
}

// ReadBack reports whether the system has confirmed or offered an argument's value, since the user last changed it.
func (s State) ReadBack(a Argument) bool {
	for _, t := range slices.Backward(s.Turns) {
		if t.Role == System && t.Acts.Lead() != Request && t.Acts.Lead() != Fact && text.Holds(t.Text, a.Value) {
			return true
		} else if t.Role == User && slices.Contains(t.Mentions, s.Value(a.Slot)) {
			break
		}
	}
	return false
}
