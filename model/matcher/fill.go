package matcher

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"metatrain/internal/text"
)

// Filled is an example with another dialogue's values in its places.
type Filled struct {
	Text      string     // of a turn
	Arguments []Argument // of a call
	// Lacking counts the places for which that dialogue has no value. The text keeps the example's own there.
	Lacking int
	// Unlooked counts those of them that a result would give.
	Unlooked int

	mentions  []Mention // of the text
	slots     slotSet   // that were filled
	missing   slotSet   // that the user has yet to give
	defaulted int
}

// Argument is a value to call a tool with, as the dialogue has it.
type Argument struct {
	Name, Value string
	Slot        int
}

// fill puts a dialogue's values in an example's places.
func (s *Support) fill(e *Example, state State) (f Filled) {
	if e.Role == Call {
		return s.fillCall(e, state)
	}
	at := 0
	for _, p := range e.Places {
		m, end := *p.Mention, p.End
		if value := s.fillPlace(&f, p, e, state); value != nil {
			m.Text, m.folded, end = value.Text, value.folded, e.endOf(p, value, state)
		}
		before, written := e.Text[min(at, p.Start):p.Start], m.Text
		if first, rest, several := strings.Cut(m.Text, " "); several && strings.HasSuffix(strings.ToLower(before), " "+strings.ToLower(first)+" ") {
			written = rest // Spans differ on whether they hold the "the" of "The Ivy". The value stays whole, for a call.
		}
		f.Text += before
		if mark, size := utf8.DecodeRuneInString(written); unicode.IsSymbol(mark) && strings.HasSuffix(f.Text, written[:size]) {
			f.Text = f.Text[:len(f.Text)-size] // spans differ on whether they hold the "$"
		}
		m.Start, m.End, at = len(f.Text), len(f.Text)+len(written), end
		f.Text, f.mentions = f.Text+written, append(f.mentions, m)
	}
	f.Text += e.Text[at:]
	for _, then := range e.implied {
		if now := byKey(state.fields, then.Key); now == nil || now.folded != then.folded {
			f.Lacking++
		}
	}
	return f
}

// endOf returns where an example's text goes on after a value. Spans differ on whether they hold a unit,
// such as "Uhr", which must be neither doubled nor lost.
func (e *Example) endOf(p Place, value *Mention, state State) int {
	if p.hi < len(e.words) && !text.IsMark(e.words[p.hi].folded) && strings.HasSuffix(value.folded, " "+e.words[p.hi].folded) {
		return e.words[p.hi].End
	} else if p.hi-p.lo > 1 && !text.IsMark(e.words[p.hi-1].folded) && state.said(value.Text+e.Text[e.words[p.hi-2].End:p.End]) {
		return e.words[p.hi-2].End
	}
	return p.End
}

// fillPlace returns the value to put in a place, or nil to leave it as it is.
func (s *Support) fillPlace(f *Filled, p Place, e *Example, state State) *Mention {
	confirms := e.Acts.Lead() == Confirm
	switch value := s.valueFor(p, e, state, !confirms); {
	case e.Pinned() && p.Grounded():
		if !state.said(p.Text) { // it answered another question
			f.Lacking++
		}
	case value != nil && (p.Grounded() || confirms):
		f.slots = f.slots.with(p.Slot)
		return value
	case confirms && s.defaults[p.Slot] != nil:
		f.defaulted++
		return s.defaults[p.Slot]
	case p.Grounded() || confirms:
		f.Lacking, f.Unlooked = f.Lacking+1, f.Unlooked+int(one(p.field != ""))
		if p.field == "" || p.wasSaid {
			f.missing = f.missing.with(p.Slot)
		}
	}
	return nil
}

// valueFor returns what a dialogue has for a place. A place that worded a result takes the same field,
// before all else if fieldFirst.
func (s *Support) valueFor(p Place, e *Example, state State, fieldFirst bool) *Mention {
	fields := state.fields
	if last := e.Before.Last(); last.Role == Result && state.Last().Role == Result && byKey(last.Mentions, p.field) != nil {
		fields = state.Result.Mentions // an older result must not stand for the one that is being told
	}
	field, said := find(fields, func(m *Mention) bool { return m.Key == p.field && p.field != "" }), state.Value(p.Slot)
	switch {
	case field != nil && (fieldFirst || said == nil):
		return field
	case p.field != "" && !p.wasSaid && fieldFirst:
		return nil
	case said != nil:
		return said
	case p.Slot < 0:
		return nil
	}
	// The support set may have split one slot in two. The other half is then one that the example lacks.
	var best *Mention
	top := float32(0)
	for _, m := range state.Values {
		if logit := s.halfOf(half{m, p.Slot}, state.halves); logit > top && !e.slots.has(m.Slot) {
			best, top = m, logit
		}
	}
	return best
}

// half is a value, and another slot than its own that it might belong to.
type half struct {
	value *Mention
	slot  int
}

// halfOf returns the logit that it does, or 0 if the two slots have met in a turn. known, if not nil, keeps the answers.
func (s *Support) halfOf(h half, known map[half]float32) float32 {
	logit, met := known[h]
	if met {
		return logit
	} else if logit = s.slots[h.slot].likeness(h.value.vector); logit > 0 && overlap(s.slots[h.slot].turns, s.slots[h.value.Slot].turns) {
		logit = 0
	}
	if known != nil {
		known[h] = logit
	}
	return logit
}

// fillCall gives a call every argument that its tool is known to take and the dialogue has a value for.
func (s *Support) fillCall(e *Example, state State) (f Filled) {
	t := s.tools[e.Tool]
	for _, a := range t.arguments {
		required, value := a.uses == t.calls, s.valueFor(a.Place, e, state, false)
		if required && a.Slot >= 0 {
			value = s.orSibling(value, a.Slot, t, state)
		}
		switch {
		case value != nil && (required || state.given.has(value.Slot) || state.confirms(value)):
			f.Arguments, f.slots = append(f.Arguments, Argument{a.Key, value.Text, a.Slot}), f.slots.with(a.Slot)
		case !required:
		case s.defaults[a.Slot] != nil:
			f.Arguments, f.defaulted = append(f.Arguments, Argument{a.Key, s.defaults[a.Slot].Text, a.Slot}), f.defaulted+1
		default:
			f.Lacking, f.missing = f.Lacking+1, f.missing.with(a.Slot)
		}
	}
	return f
}

// orSibling returns the value for a tool's slot. Two slots may take the same values, as a payer's and a payee's account do.
// If the user has since said one of this slot's, and it went to a slot that the tool lacks, it was meant for this one.
func (s *Support) orSibling(value *Mention, slot int, t *tool, state State) *Mention {
	known := s.slots[slot].values
	for _, m := range slices.Backward(state.Values) {
		if m == value && (known[m.folded] > 0 || !state.fresh.has(m.Slot)) {
			break
		} else if m.role == User && len(m.folded) > 2 && known[m.folded] > 0 && !slices.ContainsFunc(t.arguments, func(a *argument) bool { return a.Slot == m.Slot }) &&
			(value == nil || !state.fresh.has(value.Slot) || state.fresh.has(m.Slot)) {
			return m
		}
	}
	return value
}

// Slots returns those whose values were put in.
func (f Filled) Slots() []int { return f.slots }
