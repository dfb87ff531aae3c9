package episodes

import (
	"encoding/json"
	"fmt"
	"slices"

	"metatrain/internal/text"
)

// Notes are the annotations of one turn. They were not said, and may give the turn away. A corpus
// has some of them.
type Notes struct {
	Acts   []Act       `json:"acts,omitempty"`
	Spans  []Span      `json:"spans,omitempty"`  // in order, and never overlapping
	Intent string      `json:"intent,omitempty"` // what the user is after at this point
	Belief []SlotValue `json:"belief,omitempty"` // the dialogue state after a user's turn
	Asked  []string    `json:"asked,omitempty"`  // the slots just asked for, in a corpus that lacks the question

	// What the benchmarks of STAR and CrossWOZ are defined on, in their makers' form.
	Action string          `json:"action,omitempty"` // STAR: the label of the wizard's reply
	Item   json.RawMessage `json:"item,omitempty"`   // STAR: the result that the wizard had selected
	State  json.RawMessage `json:"state,omitempty"`  // CrossWOZ: the speaker's user_state or sys_state
	// CrossWOZ: sys_state_init, the system's first query, before it relaxed any constraint.
	InitialState json.RawMessage `json:"initial_state,omitempty"`
}

// Act is a dialogue act. With CrossWOZ's "General", Domain holds a kind such as "greet" instead.
type Act struct {
	Intent string `json:"intent"` // the act's name, as its corpus spells it
	Domain string `json:"domain"`
	Slot   string `json:"slot"`
	Value  string `json:"value"`            // as it was said, where the corpus has that
	Normal string `json:"normal,omitempty"` // the value's normal form
}

// Span is where a turn says a slot's value. Start and End count bytes of the turn's text, so the
// value is Text[Start:End]. In a turn's JSON they count characters, as Python's slices do.
type Span struct {
	Start  int    `json:"start"`
	End    int    `json:"end"`
	Domain string `json:"domain,omitempty"`
	Slot   string `json:"slot"`
	Normal string `json:"normal,omitempty"` // the value's normal form, such as 18:30 for "half past six"
}

// SlotValue is one slot of a dialogue state.
type SlotValue struct {
	Domain string   `json:"domain,omitempty"`
	Slot   string   `json:"slot"`
	Values []string `json:"values"` // the ways to say its value, any of which is right
}

// turnFields is a Turn without its methods.
type turnFields Turn

// MarshalJSON counts the spans in characters.
func (t Turn) MarshalJSON() ([]byte, error) {
	if t.Notes != nil && t.Notes.Spans != nil {
		notes, offsets := *t.Notes, characterOffsets(t.Text)
		notes.Spans = slices.Clone(notes.Spans)
		for i, s := range notes.Spans {
			var starts, ends bool
			notes.Spans[i].Start, starts = slices.BinarySearch(offsets, s.Start)
			notes.Spans[i].End, ends = slices.BinarySearch(offsets, s.End)
			if !starts || !ends {
				return nil, fmt.Errorf("the span of %.40q, from byte %d to %d, is outside its text or cuts a character", s.Slot, s.Start, s.End)
			}
		}
		t.Notes = &notes
	}
	return text.JSON(turnFields(t)) // The caller's encoder escapes HTML, if it wants to.
}

// UnmarshalJSON counts the spans in bytes again.
func (t *Turn) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, (*turnFields)(t)); err != nil || t.Notes == nil {
		return err
	}
	return SpansToBytes(t.Text, t.Notes.Spans)
}

// SpansToBytes changes spans that count the characters of a text into spans that count its bytes.
// A span outside the text is an error.
func SpansToBytes(words string, spans []Span) error {
	if len(spans) == 0 {
		return nil
	}
	offsets := characterOffsets(words)
	for i, s := range spans {
		if min(s.Start, s.End) < 0 || max(s.Start, s.End) >= len(offsets) {
			return fmt.Errorf("the span of %.40q, from %d to %d, is outside its text of %d characters", s.Slot, s.Start, s.End, len(offsets)-1)
		}
		spans[i].Start, spans[i].End = offsets[s.Start], offsets[s.End]
	}
	return nil
}

// characterOffsets returns the byte at which each code point of s starts, and then len(s).
func characterOffsets(s string) (offsets []int) {
	for at := range s {
		offsets = append(offsets, at)
	}
	return append(offsets, len(s))
}
