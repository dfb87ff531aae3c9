package corpus

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/list"
)

// isMultiDoGO reports whether a table has MultiDoGO's columns: customers' turns, with a label a word.
func isMultiDoGO(columns object) bool {
	return columns.has("slotlabels") && columns.has("utterance") && !columns.has("speaker", "role")
}

// readSlotLabels makes m the customer's turn of such a row, whose text is in the cell given. Each run of
// one label other than O is a span. The file's name tells the part, and its folder the domain.
func (p *parser) readSlotLabels(d *draft, m *message, row object, cell string) {
	if d.Part = cmp.Or(d.Part, makersPart(p.name)); strings.HasPrefix(row.name("utteranceid"), "<CONV>") {
		if d.Corpus = multidogo; d.Part != "" {
			d.Domain = strings.Trim(filepath.Base(filepath.Dir(p.name)), "./")
		}
	}
	// A line break stands between spaces, and has a label like a word.
	words, labels := strings.Split(cell, " "), strings.Fields(row.name("slotlabels"))
	if len(words) != len(labels) {
		words = strings.Fields(cell)
	}
	if m.role, m.notes = userRole, new(episodes.Notes); len(words) != len(labels) {
		p.failLabels(d, m, fmt.Errorf("it has %d words and %d slot labels", len(words), len(labels)))
		return
	}
	var said []byte
	for i, word := range list.Map(words, strings.TrimSpace) {
		if word == "" {
			labels[i] = "O"
		} else if len(said) > 0 {
			said = append(said, ' ')
		}
		if said = append(said, word...); labels[i] != "O" && i > 0 && labels[i] == labels[i-1] {
			m.notes.Spans[len(m.notes.Spans)-1].End = len(said)
		} else if labels[i] != "O" {
			m.notes.Spans = append(m.notes.Spans, episodes.Span{Start: len(said) - len(word), End: len(said), Domain: d.Domain, Slot: labels[i]})
		}
	}
	for intent := range strings.SplitSeq(row.name("intent"), "<div>") {
		if intent != "" {
			m.notes.Acts = append(m.notes.Acts, episodes.Act{Intent: intent, Domain: d.Domain})
		}
	}
	m.text = string(said)
	p.failLabels(d, m, nil)
}
