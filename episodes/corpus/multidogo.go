package corpus

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"metatrain/episodes"
)

// isMultiDoGO reports whether a table has MultiDoGO's columns: customers' turns, with a label a word.
func isMultiDoGO(columns object) bool {
	return columns.named("slotlabels") && columns.named("utterance") && !columns.named("speaker") && !columns.named("role")
}

// readSlotLabels makes m the customer's turn of such a row, whose text is in the cell given. The
// file's name tells the part, and its folder the domain.
func (p *parser) readSlotLabels(d *draft, m *message, row object, cell string) error {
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
	if len(words) != len(labels) {
		return p.labelError(d, m.line, fmt.Errorf("it has %d words and %d slot labels", len(words), len(labels)))
	}
	m.text, m.notes = labelledText(words, labels, d.Domain)
	m.role, d.next = userRole, ""
	for intent := range strings.SplitSeq(row.name("intent"), "<div>") {
		if intent != "" {
			m.notes.Acts = append(m.notes.Acts, episodes.Act{Intent: intent, Domain: d.Domain})
		}
	}
	return p.labelError(d, m.line, checkLabels(m.notes))
}

// labelledText joins words with spaces, and makes a span of each run of one label other than O.
func labelledText(words, labels []string, domain string) (string, *episodes.Notes) {
	var said strings.Builder
	notes, last := &episodes.Notes{}, "O"
	for i, word := range words {
		if word = strings.TrimSpace(word); word == "" {
			last = "O"
			continue
		}
		if said.Len() > 0 {
			said.WriteByte(' ')
		}
		if labels[i] != "O" && labels[i] != last {
			notes.Spans = append(notes.Spans, episodes.Span{Start: said.Len(), Domain: domain, Slot: labels[i]})
		}
		said.WriteString(word)
		if last = labels[i]; last != "O" {
			notes.Spans[len(notes.Spans)-1].End = said.Len()
		}
	}
	return said.String(), notes
}
