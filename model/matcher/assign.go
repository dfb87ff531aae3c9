package matcher

import (
	"cmp"
	"slices"
	"strings"

	"metatrain/internal/text"
)

// follow gives slots to the turns of a dialogue that is not the support set's, and returns the state after each.
func (s *Support) follow(state State, turns []*Turn) (states []State) {
	all := slices.Concat(state.Turns, turns)
	for _, t := range turns {
		if !s.recognise(t, state) {
			s.assign(t, state)
			t.asked = s.askedBy(t, nil)
		}
		state = state.after(all[:len(state.Turns)+1])
		states = append(states, state)
	}
	return states
}

// recognise reports whether a turn is an example as this dialogue would fill it, as the bot's own turns
// are. Its acts and values are then known exactly.
func (s *Support) recognise(t *Turn, before State) bool {
	if t.Role != System {
		return false
	}
	for _, e := range s.wordings {
		if len(e.Mentions) > 0 && !strings.HasPrefix(t.Text, e.Text[:e.Mentions[0].Start]) || len(e.Mentions) == 0 && e.Text != t.Text {
			continue
		}
		if f := s.fill(e, before); f.Text == t.Text && f.Lacking == 0 {
			t.Acts, t.asked, t.Mentions = e.Acts, e.asked, nil
			for _, m := range f.mentions {
				m.lo, m.hi = t.wordsWithin(m.Start, m.End)
				t.Mentions = append(t.Mentions, &m)
			}
			return true
		}
	}
	return false
}

// What its dialogue adds to the logit that a new mention fills a slot, beside the structure that clusters go by.
const (
	sameValue = 2   // for each of two dialogues in which the slot has had it
	replaces  = -4  // what the user has given, with no sign of a correction
	rejected  = -3  // what is in force, in a correction such as "the brakes, not the gears"
	unused    = 3   // against a new value, if only users mention the slot and no one asks for it
	doubt     = 1.5 // for each unit by which the tagger's logit falls short
	answers   = 3   // a question for the slot

	leastFit = -1.5 // the logit from which it does
)

// fit returns the logit that a new turn's mention, in some frame of the system's, fills slot n.
func (s *Support) fit(t *Turn, m *Mention, frame string, n int, before State) float32 {
	slot, earlier, user := s.slots[n], before.Value(n), t.Role == User
	logit := slot.likeness(m.vector) + sameValue*float32(min(slot.values[m.folded], 2))*one(len(m.folded) > 2) + sameKey*one(slot.keys[m.Key])
	logit += sameFrame*one(slot.frames[frame]) + answers*one(user && before.awaited.has(n))
	if t.said() && slot.values[m.folded] == 0 {
		logit -= slot.closed + unused*one(len(slot.turns) == 0 && !s.asked.has(n) && slot.label == "")
	}
	switch again := earlier != nil && earlier.folded == m.folded; {
	case t.Role == System && slices.ContainsFunc(before.fields, func(f *Mention) bool { return f.Slot == n && f.folded == m.folded }) && before.Last().Role == Result:
		logit += sameCall
	case again && user && (t.Acts.Has(No) || t.Acts.Has(Abandon) || before.confirming() && !t.Acts.Has(Yes)):
		logit += rejected
	case again:
		logit += sameWords
	case user && before.unspent.has(n) && !before.awaited.has(n) && !t.Acts.Has(No):
		logit += replaces
	}
	return logit + min(m.certain, 4)/8 + doubt*min(m.certain-leastSpan, 0)
}

// assign gives the mentions of a new turn their slots, the surest first, and no two the same.
func (s *Support) assign(t *Turn, before State) {
	type option struct {
		mention *Mention
		slot    int
		logit   float32
	}
	var options []option
	for i, m := range t.Mentions {
		if n, known := s.keys[m.Key]; known && !t.said() {
			m.Slot = n
		} else if m.Slot = -1; m.vector != nil {
			frame := t.frame(i)
			for n, slot := range s.slots {
				if !slot.isOdd(m) || before.awaited.has(n) || !s.lexicon.isWording(t.words[m.lo:m.hi]...) {
					options = append(options, option{m, n, s.fit(t, m, frame, n, before)})
				}
			}
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.logit, a.logit) })
	var taken slotSet
	for _, o := range options {
		if o.logit > leastFit && o.mention.Slot < 0 && !taken.has(o.slot) {
			o.mention.Slot, taken = o.slot, taken.with(o.slot)
		}
	}
	// In "Yes. Do you have vegetarian food?" the value is the question's, and changes nothing that was confirmed.
	agrees := t.Role == User && t.Acts.Has(Yes) && before.confirming()
	t.Mentions = slices.DeleteFunc(slices.Clone(t.Mentions), func(m *Mention) bool {
		return m.Slot < 0 && m.certain < leastSpan || agrees && m.Slot >= 0 && !s.confirmed.has(m.Slot)
	})
	for _, m := range t.Mentions {
		s.mendEdges(t, m, before)
	}
}

// mendEdges takes a word of the system's off the end of a value, and makes whole a known value that is said again.
func (s *Support) mendEdges(t *Turn, m *Mention, before State) {
	if m.Slot >= 0 && m.hi-m.lo > 1 && s.slots[m.Slot].isOdd(m) && s.lexicon.isWording(t.words[m.hi-1]) {
		if bare := t.mention(m.lo, m.hi-1); s.slots[m.Slot].fields[bare.folded] { // "window seat", where the tool takes "window"
			m.Text, m.folded, m.End, m.hi = bare.Text, bare.folded, bare.End, bare.hi
		}
	}
	for _, whole := range slices.Concat(before.Values, before.fields) {
		inside := func(other *Mention) bool {
			return other.Slot >= 0 && other.Slot != m.Slot && text.Holds(whole.Text, other.Text)
		}
		if t.said() && whole.Slot == m.Slot && len(whole.Text) > len(m.Text) && text.Holds(whole.Text, m.Text) && text.Holds(t.Text, whole.Text) && !slices.ContainsFunc(t.Mentions, inside) {
			m.Text, m.folded = whole.Text, text.Key(whole.Text)
		}
	}
}

// surelyAsked is the logit from which a turn asks for a slot, whatever else it asks for.
const surelyAsked = 1

// askedBy returns the slots that a turn asks for. given are those that the next turn gives, if any.
func (s *Support) askedBy(t *Turn, given slotSet) (asked slotSet) {
	if t.Acts[Request] < 0.3 {
		return nil
	}
	best, top := -1, float32(leastFit)
	for n, slot := range s.slots {
		logit := slot.likeness(t.asks) + one(len(given) > 0)*answers*(2*one(given.has(n))-1)
		if logit > surelyAsked {
			asked = asked.with(n)
		} else if logit > top {
			best, top = n, logit
		}
	}
	if len(asked) == 0 && best < 0 && len(given) == 1 {
		return given
	} else if len(asked) == 0 {
		return asked.with(best)
	}
	return asked
}
