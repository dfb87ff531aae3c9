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
	return input.IsObject() && input.Get("text").Exists() && len(o.filter(func(m value) bool { return m.folded != "labels" && m.folded != "context" })) == 1
}

// readSpanExample makes a dialogue of such a turn. Only the path tells the corpus and the part:
// train_0 is the whole training set, and each further number has half as much as the one before.
func (p *parser) readSpanExample(o object, line int) {
	d := &draft{line: line}
	if name := stem(p.name); filepath.Base(filepath.Dir(p.name)) == restaurant8k {
		d.Dialogue = episodes.Dialogue{ID: fmt.Sprintf("%s-%d", name, p.records+1), Domain: "restaurant", Corpus: restaurant8k, Part: strings.TrimSuffix(name, "_0")}
	}
	notes := &episodes.Notes{Asked: o.get("context").members().get("requestedslots").texts()}
	for label := range o.get("labels").objects {
		span := append(label.get("valuespan").members(), textValue("startindex", "0")) // A zero is left out.
		notes.Spans = append(notes.Spans, episodes.Span{Start: offset(span.get("startindex")), End: offset(span.get("endindex")), Domain: d.Domain, Slot: label.name("slot")})
	}
	m := message{role: userRole, text: o.get("userinput").at("text").text(), line: line, notes: notes}
	p.failLabels(d, &m, p.checkSpans(&m))
	d.messages = []message{m}
	p.addDrafts(d)
}
