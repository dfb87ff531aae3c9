package matcher

import "metatrain/internal/text"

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
		if p.Field != "" && !p.WasSaid {
			slots = slots.with(p.Slot)
		}
	}
	for _, field := range e.implied {
		slots = slots.with(field.Slot)
	}
	return slots
}
