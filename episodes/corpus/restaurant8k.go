package corpus

import (
	"fmt"
	"path/filepath"
	"strings"

	"metatrain/episodes"
)

// isSpanExample reports whether a record is a caller's turn in the format of Restaurants-8k.
func isSpanExample(o object) bool {
	input := o.get("userinput")
	return input.IsObject() && input.Get("text").Exists() && len(o.filter(func(m member) bool { return m.folded != "labels" && m.folded != "context" })) == 1
}

// readSpanExample makes a dialogue of such a turn. Only the path tells the corpus and the part:
// train_0 is the whole training set, and each further number has half as much as the one before.
func (doc *document) readSpanExample(o object, line int) error {
	d := &draft{line: line}
	if name, _, _ := strings.Cut(filepath.Base(doc.name), "."); filepath.Base(filepath.Dir(doc.name)) == restaurant8k {
		d.Dialogue = episodes.Dialogue{ID: fmt.Sprintf("%s-%d", name, doc.records), Domain: "restaurant", Corpus: restaurant8k, Part: strings.TrimSuffix(name, "_0")}
	}
	notes := &episodes.Notes{Asked: scalars(members(o.get("context")).get("requestedslots"))}
	for _, label := range elements(o.get("labels")) {
		span, start := members(members(label).get("valuespan")), 0
		if span.has("startindex") { // A zero is left out.
			start = offset(span.get("startindex"))
		}
		notes.Spans = append(notes.Spans, episodes.Span{Start: start, End: offset(span.get("endindex")), Domain: d.Domain, Slot: members(label).name("slot")})
	}
	m := message{role: userRole, text: scalar(o.get("userinput").Get("text")), line: line, notes: notes}
	if err := doc.checkSpans(&m, false); err != nil {
		return doc.labelError(d, line, err)
	}
	d.messages = []message{m}
	return doc.addDrafts(d)
}
