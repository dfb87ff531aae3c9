package slots

import (
	"slices"
	"strings"

	"metatrain/episodes"
)

// State is where a dialogue stands when the system is to speak. It never changes.
type State struct {
	Values   []Held   // by slot
	Given    []int    // the slots that the user's last turn has filled
	Changed  []int    // those of them, among the slots that matter, that have a new value
	Rejected []string // the values that those had

	Said     string   // the user's last turn
	Last     string   // the same, masked
	Bare     string   // and without its values
	Topics   []string // its words that say what it is about, values aside
	Asking   bool     // it holds a question
	Stance   Stance
	Previous string // the system's last turn, masked
	Before   Act    // its act
	Asked    []int  // the slots that it was after
	Open     bool   // a read-back has had no outcome yet, and nothing has changed since
	Ended    bool   // a request has had its outcome, and nothing has changed since
	Revising bool   // the user has said no to a read-back, and has yet to say what is wrong
	Undoing  bool   // the request is to take something back, which to an encoder is much like making it
	Goal     string // the user's turn that began the request under way, masked

	unasked *State // as it would be without the values in the user's questions
	pending *Turn  // the question or read-back that an aside has interrupted

	Result *Result  // that has just come, if one has
	Calls  []string // each tool so far, followed by its arguments
	fields []field  // of all results so far
}

// Held is the value that a slot has.
type Held struct {
	Text    string // "" if it has none
	Fresh   bool   // it has not been read back
	Settled bool   // a request that had it has succeeded

	chain *chain
}

func (s *Schema) start() State { return State{Values: make([]Held, len(s.slots))} }

func (st State) with(r *Result) State {
	st.Result, st.fields, st.Calls = r, withResult(st.fields, r), append(slices.Clip(st.Calls), r.api+r.arguments)
	return st
}

// after returns the state that a turn leads to.
func (s *Schema) after(st State, t *Turn) State {
	if t.Speaker == episodes.User {
		unasked, told := st, *t
		told.mentions = slices.DeleteFunc(slices.Clone(t.mentions), func(m *Mention) bool { return asks(m.sentence) })
		if s.afterUser(&st, t); len(told.mentions) < len(t.mentions) {
			s.afterUser(&unasked, &told)
			st.unasked = &unasked
		}
		return st
	}
	// "Are you open on Sunday?" changes no booking, if a plain answer is all that it gets.
	if st.unasked != nil && t.Act == Statement && st.Result == nil && s.answersOnly(t) {
		st = *st.unasked
	}
	st.Values, st.Result, st.unasked = slices.Clone(st.Values), nil, nil
	aside := t.Act == Statement && st.pending != nil && len(st.Given) == 0 && st.Stance == Neutral
	if !aside {
		st.pending = nil
	}
	if t.Act == ReadBack || len(t.Asks) > 0 {
		st.pending = t
	}
	st.Given, st.Changed, st.Rejected, st.Said, st.Last, st.Asking, st.Stance = nil, nil, nil, "", "", false, Neutral
	st.Bare, st.Topics, st.Ended = "", nil, st.Ended || t.Act.Outcome()
	st.Previous, st.Before, st.Asked = t.Masked, t.Act, t.Asks
	if aside {
		st.Asked = st.pending.Asks
	}
	st.Revising = st.Revising && t.Act == Question
	st.Undoing = st.Undoing && t.Act != ReadBack || (t.Act == ReadBack || t.proposes) && undoes.MatchString(t.Text)
	st.Open = t.Act == ReadBack || st.Open && !t.Act.Outcome()
	for _, m := range t.mentions {
		if slot := m.chain.slot; slot != noSlot && t.holds(m) && (t.Act == ReadBack || st.Values[slot].chain != m.chain || m.Kind == Words) {
			if held := &st.Values[slot]; held.chain != m.chain || t.Act == ReadBack {
				*held = Held{Text: m.Text, Fresh: t.Act != ReadBack, chain: m.chain}
			} else if len(m.Text) > len(held.Text) {
				held.Text = m.Text
			}
		}
	}
	for i := range st.Values {
		held := &st.Values[i]
		held.Fresh = held.Fresh && !t.Act.Outcome()
		held.Settled = held.Settled || t.Act == Success && held.Text != ""
	}
	return st
}

// answersOnly reports whether a statement is about the business, and not about something of this customer's.
func (s *Schema) answersOnly(t *Turn) bool {
	return !theirs.MatchString(t.Text) && !slices.ContainsFunc(t.mentions, func(m *Mention) bool {
		stated := ours.MatchString(m.sentence) || slices.ContainsFunc(s.facts, func(o *Mention) bool { return o.key == m.key })
		return m.proper && m.chain.slot != noSlot || !m.echo && m.Kind != Words && !stated
	})
}

func (s *Schema) afterUser(st *State, t *Turn) {
	st.Values, st.Result, st.unasked = slices.Clone(st.Values), nil, nil
	if st.Said == "" {
		st.Said, st.Last = t.Text, t.Masked
	} else {
		st.Said, st.Last = st.Said+" "+t.Text, st.Last+" "+t.Masked
	}
	st.Asking, st.Stance = Asks(t.Text), stanceOf(t.Text)
	st.Bare = strings.TrimSpace(st.Bare + " " + t.bare())
	st.Topics = Topics(st.Bare)
	for _, m := range t.mentions {
		slot := m.chain.slot
		if slot == noSlot {
			continue
		}
		held := &st.Values[slot]
		if m.denied {
			if held.chain == m.chain {
				st.Rejected, *held = append(slices.Clip(st.Rejected), held.Text), Held{}
			}
			continue
		}
		st.Given = union(st.Given, []int{slot})
		fuller := m.Kind == Words && st.Before == ReadBack && st.Stance == Refusal && len(m.key) > len(Key(held.Text))
		if held.chain == m.chain && !fuller {
			held.Settled = false
			continue
		}
		if s.slots[slot].matters {
			st.Changed, st.Open, st.Ended = union(st.Changed, []int{slot}), false, false
			if held.Text != "" && !held.Settled {
				st.Rejected = append(slices.Clip(st.Rejected), held.Text)
			}
		}
		*held = Held{Text: m.chain.formBefore(m), Fresh: true, chain: m.chain}
	}
	if p := st.pending; p != nil && st.Before == Statement && (len(st.Given) > 0 && !st.Asking || st.Stance != Neutral && p.Act == ReadBack) {
		st.Previous, st.Before = p.Masked, p.Act
	}
	if len(st.Topics) > 0 && (st.Goal == "" || len(st.Asked) == 0 && !st.Open && st.Before != ReadBack && !st.Revising && st.Stance == Neutral && (len(st.Known()) == len(st.Given) || st.Ended || st.Before == Statement && st.pending == nil)) {
		st.Goal, st.Undoing = st.Last, false
	}
	st.Undoing = st.Undoing || st.Before != ReadBack && Undoes(t.Text)
	if st.Before == ReadBack && (len(st.Changed) > 0 || len(st.Rejected) > 0) {
		st.Stance = Refusal
	}
	st.Open = st.Open && st.Stance != Refusal
	st.Revising = (st.Revising || st.Before == ReadBack && st.Stance == Refusal) && len(st.Changed) == 0 && !abandons.MatchString(straight(t.Text))
}

// formBefore returns the wording of a mention's value: its own, unless it is short for an earlier one.
func (c *chain) formBefore(m *Mention) string {
	form := m.Text
	for _, earlier := range c.mentions[:slices.Index(c.mentions, m)] {
		if m.Kind == Words && len(earlier.key) > len(Key(form)) {
			form = earlier.Text
		}
	}
	return form
}

// Matters reports whether read-backs or calls hold a slot.
func (s *Schema) Matters(slot int) bool { return s.slots[slot].matters }

// Together reports whether some read-back or call holds a slot along with any of the others.
func (s *Schema) Together(slot int, others []int) bool {
	return slices.ContainsFunc(s.Steps, func(step Step) bool {
		var held []int
		if step.Call != nil {
			held = step.Call.Slots()
		} else if step.Reply.Act == ReadBack {
			held = step.Reply.Slots()
		}
		return slices.Contains(held, slot) && slices.ContainsFunc(others, func(other int) bool { return slices.Contains(held, other) })
	})
}

// Knows reports whether a slot has a value for the request that is under way.
func (st State) Knows(slot int) bool { return st.Values[slot].Text != "" && !st.Values[slot].Settled }

// Known returns the slots that it knows.
func (st State) Known() (known []int) {
	for slot := range st.Values {
		if st.Knows(slot) {
			known = append(known, slot)
		}
	}
	return known
}

// Fresh reports whether a value has yet to be read back.
func (st State) Fresh() bool {
	return slices.ContainsFunc(st.Values, func(h Held) bool { return h.Fresh })
}

// Requests reports whether the user's last turn is more than a courtesy.
func (st State) Requests() bool {
	return st.Asking || len(st.Given)+len(st.Topics) > 0 || retries.MatchString(st.Said)
}

// Declines reports whether the user has said no to a read-back, and given nothing in its place.
func (st State) Declines() bool {
	return st.Before == ReadBack && st.Stance == Refusal && len(st.Changed) == 0
}
