package matcher

import (
	"cmp"
	"slices"

	"metatrain/internal/text"
)

// Example is a turn or a call of the system's in the support set.
type Example struct {
	*Turn
	Dialogue int // its place in the support set
	Before   State
	Places   []Place

	slots   slotSet    // of the places
	implied []*Mention // the fields that it was asked for and tells without their values, as "Yes, they do" does
	topic   []word     // that it repeats from the user's last turn, values aside
}

// Place is a value in an example, with where it came from.
type Place struct {
	*Mention
	wasSaid bool   // the dialogue had a value for its slot
	field   string // the key of the result's field that it words, if any
}

// Grounded reports whether the value came from the dialogue, and not from the system itself.
func (p Place) Grounded() bool { return p.wasSaid || p.field != "" }

// placeOf tells where a mention of the example came from.
func (e *Example) placeOf(m *Mention) Place {
	p := Place{Mention: m, wasSaid: e.Before.known.has(m.Slot)}
	if lead := e.Acts.Lead(); e.Role == System && lead != Confirm && lead != Request { // what is told may be of a slot's kind, and yet news
		p.wasSaid = slices.ContainsFunc(e.Before.Turns, func(t *Turn) bool { return t.said() && text.Holds(t.Text, m.Text) })
	}
	field := cmp.Or(
		find(e.Before.fields, func(f *Mention) bool { return f.folded == m.folded && f.Slot == m.Slot }),
		find(e.Before.fields, func(f *Mention) bool {
			return f.folded == m.folded && len(m.folded) > 2 || f.Slot == m.Slot && !p.wasSaid
		}),
	)
	if field == nil {
		return p
	} else if p.field = field.Key; e.Role == System && m.hi-m.lo > 1 && text.IsMark(m.Text) && !text.IsMark(field.Text) { // the "$" of "$95" is the wording's
		p.Mention = new(*m)
		p.Start, p.Text = e.words[m.lo+1].Start, e.Text[e.words[m.lo+1].Start:m.End]
	}
	return p
}

// sameSense is the cosine from which two words count as forms of one.
const sameSense = 0.7

func exampleOf(t *Turn, dialogue int, before State) *Example {
	e := &Example{Turn: t, Dialogue: dialogue, Before: before}
	for _, m := range e.Mentions {
		e.Places, e.slots = append(e.Places, e.placeOf(m)), e.slots.with(m.Slot)
	}
	if e.Role == System {
		e.template = e.Template()
		e.implied = where(before.fields, func(f *Mention) bool {
			return before.requested.has(f.Slot) && !e.slots.has(f.Slot) && e.Acts.Has(Inform) && !e.Pinned()
		})
		e.topic = where(before.User.plainWords(), func(w word) bool { return e.hasLike(w, sameSense) })
	}
	return e
}

// hasLike reports whether one of a turn's words has a higher cosine than that with another.
func (t *Turn) hasLike(w word, cosine float32) bool {
	return slices.ContainsFunc(t.words, func(own word) bool { return dot(own.sense, w.sense) > cosine })
}

// Pinned reports whether the example states something that no look-up told it, whose values must stay as they are.
func (e *Example) Pinned() bool {
	lead := e.Acts.Lead()
	return e.Role == System && (lead == Fact || lead == Inform && e.Before.Result == nil)
}

// CallsOff reports whether an example lets a request go that had been read back, as "Then I won't book it" does.
// One that came after a success itself lets only some further offer go.
func (e *Example) CallsOff() bool {
	waited := e.Role == System && e.Before.confirming() && !e.Before.Settled()
	return waited && e.Before.Last().Acts[No]+e.Before.Last().Acts[Abandon] > 0.5 && (e.Acts.Lead() == Acknowledge || e.Acts.Lead() == Failure)
}

// Own returns the values that a turn keeps in any dialogue, because they came from the system itself.
func (e *Example) Own() (values []string) {
	for _, p := range e.Places {
		if !p.Grounded() && e.Role == System && e.Acts.Lead() != Confirm {
			values = append(values, p.Text)
		}
	}
	return values
}

// WordsResult reports whether an example tells what a result held, which another dialogue's own must then bear out.
func (e *Example) WordsResult() bool {
	if len(e.implied) > 0 || slices.ContainsFunc(e.Places, func(p Place) bool { return p.field != "" }) {
		return true
	}
	last, lead := e.Before.Last(), e.Acts.Lead()
	return last.Role == Result && (lead != Inform && lead != Fact && lead != Offer || slices.ContainsFunc(last.Mentions, func(m *Mention) bool { return text.Holds(e.Text, m.Text) }))
}

// Untold returns the slots of the fields that the user has clearly asked for, or has named in a question, and that an example does not tell.
func (s *Support) Untold(state State, e *Example) []int {
	var untold slotSet
	for _, field := range state.fields {
		asked := state.requested.has(field.Slot) && s.slots[field.Slot].likeness(state.User.asks) > surelyAsked
		named := state.User.Acts.Has(Request) && !state.known.has(field.Slot) && text.Holds(state.User.Text, spaced(field.Key))
		if (asked || named) && !e.tells().has(field.Slot) {
			untold = untold.with(field.Slot)
		}
	}
	return untold
}

// TellsOnly reports whether an example tells some of the slots, and does nothing else.
func (e *Example) TellsOnly(slots []int) bool {
	told := e.tells()
	return e.Role == System && e.Acts.Lead() == Inform && !e.Acts.Has(Request) && !e.Acts.Has(More) && len(told) > 0 && told.notIn(slots) == 0
}

// tells returns the slots of the fields that an example words, or answers for without their values.
func (e *Example) tells() (slots slotSet) {
	for _, p := range e.Places {
		if p.field != "" && !p.wasSaid {
			slots = slots.with(p.Slot)
		}
	}
	for _, field := range e.implied {
		slots = slots.with(field.Slot)
	}
	return slots
}

// Echoes returns the words of an example that the tagger took for no value, but that may be one all
// the same: no other dialogue has them, they repeat this customer or a tool, and they look like a name
// or a number, or were the answer to a question.
func (s *Support) Echoes(e *Example) (echoes []string) {
	for _, w := range e.plainWords() {
		if by := s.lexicon.words[w.folded].by; slices.Max(by[:]) > 1 {
			continue
		}
		written := e.Text[w.Start:w.End]
		odd := w.Hi-w.Lo > 1 && !e.Pinned() || text.LooksNamed(e.Text, w.Word)
		for i, t := range e.Before.Turns {
			answer := t.Role == User && i > 0 && len(t.Mentions) == 0 && !t.Acts.Has(Request) && e.Before.Turns[i-1].Acts.Has(Request)
			if t.Role != System && (odd || answer) && slices.ContainsFunc(t.content(), func(said word) bool { return said.folded == w.folded }) {
				echoes = append(echoes, written)
				break
			}
		}
	}
	return echoes
}

// OtherRequest reports whether a confirmation is for another request than this dialogue's, as "Shall I cancel it?" is for
// someone who is ordering. The user has then given values that its own customer never did, and has said nothing
// like a word that it repeats from that customer's request, and that few customers use.
func (s *Support) OtherRequest(state State, e *Example) bool {
	const alike = 0.45
	if e.Role != System || e.Acts.Lead() != Confirm || !slices.ContainsFunc(state.unspent, func(slot int) bool { return !e.Before.known.has(slot) && !e.slots.has(slot) }) {
		return false
	}
	return slices.ContainsFunc(e.Before.goal.plainWords(), func(w word) bool {
		repeats := func(own word) bool { return own.folded == w.folded }
		says := func(t *Turn) bool { return t.Role == User && t.hasLike(w, alike) }
		rare := 4*s.lexicon.words[w.folded].by[User] <= s.lexicon.dialogues
		return rare && len(w.folded) > 4 && slices.ContainsFunc(e.words, repeats) && !slices.ContainsFunc(state.Turns, says)
	})
}
