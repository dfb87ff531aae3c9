package corpus

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"metatrain/episodes"
)

// readNotes gives m, the next message of d, the labels among its fields. Each format's spans count
// characters at first.
func (p *parser) readNotes(d *draft, m *message, o object) {
	var err error
	switch own := o.get("notes").structured(); {
	case own.members().has("acts", "spans", "belief"):
		m.notes, err = ownNotes(own)
		p.failLabels(d, m, cmp.Or(err, p.checkSpans(m)))
		return
	case o.get("frames").first().Get("service").Exists():
		m.notes = frameNotes(o.get("frames"))
	case o.get("dialogueacts").members().has("categorical", "noncategorical", "binary"):
		m.notes = convLabNotes(o)
	// These two note the state after a user's turn on the reply to it.
	case d.Corpus == crosswoz && d.Goal != nil:
		m.notes = crossWOZNotes(o)
		cmp.Or(d.last().notes, new(episodes.Notes)).Belief = beliefOf(o.get("sysstateinit"))
	case o.get("metadata").IsObject() && d.Goal != nil:
		m.notes, err = multiWOZNotes(o, m.text, strings.HasSuffix(d.ID, ".json"))
		cmp.Or(d.last().notes, new(episodes.Notes)).Belief = beliefOf(o.get("metadata"))
	default:
		return
	}
	if err = cmp.Or(err, p.checkSpans(m)); err == nil && len(m.text) <= maxTurnBytes {
		m.notes.Spans = completed(m.notes.Spans, m.notes.Acts, m.text)
	}
	p.failLabels(d, m, err)
}

// failLabels refuses m, the next message of d, if its labels have this fault or are too many.
func (p *parser) failLabels(d *draft, m *message, err error) {
	if err = cmp.Or(err, checkCount(m.notes)); err != nil && d.ID == "" {
		p.fail(m.line, "dialogue %d, turn %d: %v; repair it", len(p.found)+1, len(d.messages)+1, err)
	} else if err != nil {
		p.fail(m.line, "dialogue %.40q, turn %d: %v; repair it", d.ID, len(d.messages)+1, err)
	}
}

func checkCount(notes *episodes.Notes) error {
	if n := len(notes.Acts) + len(notes.Spans); n > maxLabels {
		return fmt.Errorf("it has %d acts and spans, and the limit is %d", n, maxLabels)
	}
	return nil
}

// ownNotes reads labels in the form that Write gives them.
func ownNotes(v value) (*episodes.Notes, error) {
	var own struct {
		episodes.Notes
		Spans []json.RawMessage `json:"spans"` // read below, where a missing offset is not 0
	}
	if json.Unmarshal([]byte(v.Raw), &own) != nil {
		return &own.Notes, errors.New(`the notes are not like {"acts": [{"intent": "inform"}], "spans": [{"start": 0, "end": 6, "slot": "day"}], "belief": [{"slot": "day", "values": ["Monday"]}]}`)
	}
	for _, raw := range own.Spans {
		o := parse(raw).members()
		span := episodes.Span{Start: offset(o.get("start")), End: offset(o.get("end")), Domain: o.name("domain"), Slot: o.name("slot"), Normal: o.get("normal").text()}
		own.Notes.Spans = append(own.Notes.Spans, span)
	}
	return &own.Notes, nil
}

// offset returns a span's start or end, or -1, which no text has, if v is not a whole number.
func offset(v value) int {
	if n, err := strconv.ParseInt(strings.TrimSuffix(v.text(), ".0"), 10, 64); err == nil {
		return int(min(n, math.MaxInt32))
	}
	return -1
}

// checkSpans checks a message's spans, and puts them in bytes and in order.
func (p *parser) checkSpans(m *message) error {
	spans, kept := m.notes.Spans, []episodes.Span(nil)
	if slices.ContainsFunc(spans, func(s episodes.Span) bool { return s.Start < 0 || s.End < 0 }) {
		return errors.New("a span's start or end is missing, or is not a whole number from 0 up")
	} else if err := cmp.Or(checkCount(m.notes), episodes.SpansToBytes(m.text, spans)); err != nil {
		return err
	}
	// Of two spans that overlap, the one that starts first is kept, or else the longer.
	slices.SortStableFunc(spans, func(a, b episodes.Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	for _, s := range spans {
		switch last := len(kept) - 1; {
		case s.Slot == "":
			return errors.New(`a span has no "slot"`)
		case s.Start >= s.End:
			p.warn(m.line, "left out a span that holds no text")
		case last < 0 || s.Start >= kept[last].End:
			kept = append(kept, s)
		case s != kept[last]:
			p.warn(m.line, "left out a span that overlaps another")
		}
	}
	m.notes.Spans = kept
	return nil
}
