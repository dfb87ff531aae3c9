// Package episodes holds dialogues and draws few-shot episodes from them.
package episodes

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"metatrain/internal/text"
)

// Speaker is one side of a dialogue.
type Speaker string

// The two sides of a dialogue. Both is a setting only: no turn has it.
const (
	User   Speaker = "user"
	System Speaker = "system"
	Both   Speaker = "both"
)

// Includes reports whether the setting s covers a turn spoken by other.
func (s Speaker) Includes(other Speaker) bool { return s == Both || s == other }

// Other returns the opposite side.
func (s Speaker) Other() Speaker {
	if s == User {
		return System
	}
	return User
}

// Turn is something that was said.
type Turn struct {
	Speaker Speaker `json:"speaker"`
	Text    string  `json:"text"`
	Notes   *Notes  `json:"notes,omitempty"` // nil where the corpus has none
}

// Lookup is a call that the system made to a tool or a knowledge base, with its result.
type Lookup struct {
	Before      int             `json:"before"`                // the index of the next turn, which may be len(Turns)
	API         string          `json:"api"`                   // the tool's name
	Constraints json.RawMessage `json:"constraints,omitempty"` // its arguments
	Result      json.RawMessage `json:"result,omitempty"`      // any JSON, a plain text as a string; empty if nothing matched or came back
	Total       int             `json:"total"`                 // the number of matches, or -1 if not a search
}

// Dialogue is one conversation, from any corpus. Only ID and Turns are always there.
type Dialogue struct {
	ID     string `json:"id"`
	Domain string `json:"domain"` // of a dialogue that spans several, Domains joined by "+"
	Task   string `json:"task"`   // likewise
	Turns  []Turn `json:"turns"`

	Corpus  string   `json:"corpus,omitempty"`  // the public corpus that it is from, if any
	Part    string   `json:"part,omitempty"`    // the makers' own split or subset, such as "val"
	Kind    string   `json:"kind,omitempty"`    // STAR: happy, unhappy or multi-task; CrossWOZ: the goal type
	Domains []string `json:"domains,omitempty"` // sorted, and only if there are several
	Tasks   []string `json:"tasks,omitempty"`   // likewise

	Instruction string          `json:"instruction,omitempty"` // a chat's system messages
	Goal        json.RawMessage `json:"goal,omitempty"`        // CrossWOZ and MultiWOZ: the user's goal
	Lookups     []Lookup        `json:"lookups,omitempty"`     // in the order in which they were made
}

// Digest tells a dialogue by what is said in it, whatever its id, case and spacing. Twins share one.
func (d Dialogue) Digest() string {
	hash := sha256.New()
	for _, turn := range d.Turns {
		fmt.Fprintf(hash, "%s %s\n", turn.Speaker, strings.Join(strings.Fields(strings.ToLower(turn.Text)), " "))
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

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
