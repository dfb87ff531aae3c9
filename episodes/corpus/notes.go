package corpus

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
)

// maxLabels is the most acts and spans that one turn may have.
const maxLabels = 1000

// describeAnnotated adds what a record in one of the annotated corpora's formats says of its dialogue.
func describeAnnotated(d *episodes.Dialogue, o object, fileName string) {
	switch {
	case o.has("goal") && o.has("sysusr"):
		describeCrossWOZ(d, o, fileName)
	case isMultiWOZ(o):
		describeMultiWOZ(d, o, fileName)
	case o.has("services") && o.has("dialogueid"):
		describeSGD(d, fileName)
	case o.has("dataset") && o.has("datasplit") && o.has("dialogueid"):
		describeConvLab(d, o)
	}
}

// makersPart returns the split that a file or a folder is named after, or "".
func makersPart(path string) string {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	return map[string]string{"train": "train", "dev": "validation", "val": "validation", "test": "test"}[name]
}

// readNotes gives m, the next message of d, the labels among its fields.
func (p *parser) readNotes(d *draft, m *message, o object) (err error) {
	// Each format's spans count characters at first.
	var notes *episodes.Notes
	fromActs := true
	switch own := structured(o.get("notes")); {
	case members(own).has("acts", "spans", "belief"):
		notes, err = ownNotes(own)
		fromActs = false
	case o.get("frames").IsArray() && firstElement(o.get("frames")).Get("service").Exists():
		notes = frameNotes(o.get("frames"))
	case members(o.get("dialogueacts")).has("categorical", "noncategorical", "binary"):
		notes = convLabNotes(o)
	case d.Corpus == crosswoz && d.Goal != nil:
		notes = crossWOZNotes(o)
		d.setBelief(o.get("sysstateinit"))
	case o.get("metadata").IsObject() && d.Goal != nil:
		notes, err = multiWOZNotes(o, m.text, strings.HasSuffix(d.ID, ".json"))
		d.setBelief(o.get("metadata"))
	default:
		return nil
	}
	if m.notes = notes; err == nil {
		err = p.checkSpans(m, fromActs)
	}
	return p.labelError(d, m.line, err)
}

// ownNotes reads labels in the form that Write gives them.
func ownNotes(v gjson.Result) (*episodes.Notes, error) {
	var own struct {
		episodes.Notes
		Spans []json.RawMessage `json:"spans"` // read below, where a missing offset is not 0
	}
	if json.Unmarshal([]byte(v.Raw), &own) != nil {
		return nil, errors.New(`the notes are not like {"acts": [{"intent": "inform"}], "spans": [{"start": 0, "end": 6, "slot": "day"}], "belief": [{"slot": "day", "values": ["Monday"]}]}`)
	}
	for _, raw := range own.Spans {
		o := members(gjson.ParseBytes(raw))
		span := episodes.Span{Start: offset(o.get("start")), End: offset(o.get("end")), Domain: o.name("domain"), Slot: o.name("slot"), Normal: scalar(o.get("normal"))}
		own.Notes.Spans = append(own.Notes.Spans, span)
	}
	return &own.Notes, nil
}

// readRowNotes is readNotes for a table's row. Labels count in its text's cell, before that is trimmed.
func (p *parser) readRowNotes(d *draft, m *message, row object, cell string) error {
	if isMultiDoGO(row) {
		return p.readSlotLabels(d, m, row, cell)
	}
	if members(structured(row.get("notes"))).has("spans") {
		m.text = cell
	}
	return p.readNotes(d, m, row)
}

func (p *parser) labelError(d *draft, line int, err error) error {
	if err == nil {
		return nil
	}
	name := fmt.Sprintf("dialogue %.40q", d.ID)
	if d.ID == "" {
		name = fmt.Sprintf("dialogue %d", len(p.found)+1)
	}
	return p.errorf(line, "%s, turn %d: %v; repair it", name, len(d.messages)+1, err)
}

// checkSpans checks a message's spans, and puts them in bytes and in order. With fromActs, the acts
// complete them.
func (p *parser) checkSpans(m *message, fromActs bool) error {
	notes := m.notes
	if slices.ContainsFunc(notes.Spans, func(s episodes.Span) bool { return s.Start < 0 || s.End < 0 }) {
		return errors.New("a span's start or end is missing, or is not a whole number from 0 up")
	}
	if err := cmp.Or(checkLabels(notes), episodes.SpansToBytes(m.text, notes.Spans)); err != nil {
		return err
	}
	// Of two spans that overlap, the one that starts first is kept, or else the longer.
	spans := notes.Spans
	slices.SortStableFunc(spans, func(a, b episodes.Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	notes.Spans = nil
	for _, s := range spans {
		switch last := len(notes.Spans) - 1; {
		case s.Slot == "":
			return errors.New(`a span has no "slot"`)
		case s.Start >= s.End:
			p.warn(m.line, "left out a span that holds no text")
		case last >= 0 && s == notes.Spans[last]:
		case last >= 0 && s.Start < notes.Spans[last].End:
			p.warn(m.line, "left out a span that overlaps another")
		default:
			notes.Spans = append(notes.Spans, s)
		}
	}
	if fromActs && len(m.text) <= maxTurnBytes {
		notes.Spans = completed(notes.Spans, notes.Acts, m.text)
	}
	return checkLabels(notes)
}

func checkLabels(notes *episodes.Notes) error {
	if n := len(notes.Acts) + len(notes.Spans); n > maxLabels {
		return fmt.Errorf("it has %d acts and spans, and the limit is %d", n, maxLabels)
	}
	return nil
}

// setBelief gives the last message the state that a corpus notes on the reply to it.
func (d *draft) setBelief(state gjson.Result) {
	if last := len(d.messages) - 1; last >= 0 && d.messages[last].notes != nil {
		d.messages[last].notes.Belief = beliefOf(state)
	}
}

// beliefOf returns the filled slots of a state that is keyed by domain and then by slot. MultiWOZ
// groups a domain's slots once more, and a bar parts the ways to say a value.
func beliefOf(state gjson.Result) (belief []episodes.SlotValue) {
	for _, domain := range members(state) {
		for _, entry := range members(domain.value) {
			slots := object{entry}
			if entry.value.IsObject() {
				slots = members(entry.value)
			}
			for _, slot := range slots {
				if value := scalar(slot.value); value != "" && value != "not mentioned" && value != "none" {
					belief = append(belief, episodes.SlotValue{Domain: strings.Clone(domain.key), Slot: strings.Clone(slot.key), Values: strings.Split(value, "|")})
				}
			}
		}
	}
	return belief
}

func scalars(list gjson.Result) (texts []string) {
	for _, item := range elements(list) {
		texts = append(texts, scalar(item))
	}
	return texts
}

// offset returns a span's start or end, or -1, which no text has, if v is not a whole number.
func offset(v gjson.Result) int {
	if n, err := json.Number(strings.TrimSuffix(scalar(v), ".0")).Int64(); err == nil {
		return int(min(n, math.MaxInt32))
	}
	return -1
}
