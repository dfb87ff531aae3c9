package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"metatrain/internal/text"
)

// matches returns the indices of the header's cells that may be the field. A flag gives it by
// name, or by number from 1.
func (p *parser) matches(f *field, header row) []int {
	for _, names := range p.ranks(f) {
		var found []int
		for i, cell := range header.cells {
			if len(cell) < 200 && slices.Contains(names, fold(cell)) {
				found = append(found, i)
			}
		}
		if found != nil {
			return found
		}
	}
	if n, err := strconv.Atoi(p.chosen(f)); err == nil && n >= 1 && n <= len(header.cells) {
		return []int{n - 1}
	}
	return nil
}

// layout is where a table has each column, or -1.
type layout struct {
	header                  row // no cells if the table has none
	width                   int
	dialogue, speaker, text int
	linked                  bool // Only their links join the rows into dialogues.
}

// headerRows is how far down a header is looked for, below titles and empty rows.
const headerRows = 50

// findHeader returns the index of the row that is most like a header, and how many of the
// dialogue, speaker and text columns it names.
func (p *parser) findHeader(rows []row) (at, named int) {
	for i, r := range rows[:min(len(rows), headerRows)] {
		if r.width() < 2 {
			continue
		}
		n := min(1, len(p.matches(dialogueField, r))) + min(1, len(p.matches(speakerField, r))) + min(1, len(p.matches(textField, r)))
		if n > named {
			at, named = i, n
		}
	}
	return at, named
}

// findLayout returns a table's columns and the rows below its header.
func (p *parser) findLayout(rows []row) (l layout, body []row, err error) {
	at, named := p.findHeader(rows)
	if named == 0 {
		at = max(0, slices.IndexFunc(rows, func(r row) bool { return r.width() > 1 }))
	}
	l.header, l.width, body = rows[at], len(rows[at].cells), rows[at+1:]
	for _, f := range []*field{questionField, answerField, turnsField, orderField} {
		if chosen := p.chosen(f); chosen != "" && chosen != "none" && (f == orderField || p.matches(speakerField, l.header) == nil) {
			if _, err := p.require(f, l.header); err != nil {
				return l, nil, err
			}
		}
	}
	takeTurns := p.options.FirstSpeaker != "" && p.options.SpeakerColumn == "" && p.matches(speakerField, l.header) == nil
	if l.speaker = -1; !takeTurns && !isMultiDoGO(p.columnKeys(l.header, 0)) {
		if l.speaker, err = p.require(speakerField, l.header); err != nil {
			return l, nil, err
		}
	}
	if l.text, err = p.require(textField, l.header); err != nil {
		return l, nil, err
	}
	if l.dialogue, l.linked = -1, p.onlyLinked(l.header, body); p.options.DialogueColumn != "none" && !l.linked {
		if l.dialogue, err = p.require(dialogueField, l.header); err != nil {
			return l, nil, err
		}
	}

	// Where flags gave the columns by number, the supposed header may be the first turn.
	if p.roleOf(l.header.cell(l.speaker)) != unknownRole {
		l.header, body = row{}, rows[at:]
	}
	for _, r := range rows[:at] {
		if p.roleOf(r.cell(l.speaker)) != unknownRole && r.cell(l.text) != "" {
			return l, nil, p.errorf(r.line, "a turn stands above the header on line %d; move the header to the top", rows[at].line)
		}
	}
	return l, body, nil
}

// onlyLinked reports whether rows have ids of their own and name the one that they reply to, but no dialogue.
func (p *parser) onlyLinked(header row, body []row) bool {
	own, dialogue := p.matches(ownIDField, header), p.matches(dialogueField, header)
	if p.options.DialogueColumn != "" || own == nil || p.matches(parentField, header) == nil && p.matches(replyToField, header) == nil {
		return false
	}
	if dialogue == nil {
		return true
	}
	ids := map[string]bool{}
	return slices.Contains(own, dialogue[0]) && !slices.ContainsFunc(body, func(r row) bool {
		id := r.cell(dialogue[0])
		repeated := ids[id] || id == "" && r.width() > 0
		ids[id] = id != ""
		return repeated
	})
}

func (p *parser) require(c *field, header row) (int, error) {
	found := p.matches(c, header)
	if len(found) == 1 {
		return found[0], nil
	}
	flag := "--" + c.what + "-column"
	if len(found) > 1 {
		return 0, p.errorf(header.line, "columns %d (%q) and %d (%q) could both be the %s; choose one with %s",
			found[0]+1, header.cell(found[0]), found[1]+1, header.cell(found[1]), c.what, flag)
	}
	var headers []string
	for i := range header.width() {
		headers = append(headers, fmt.Sprintf("%.30q", header.cell(i)))
	}
	fix := "give its name or number with " + flag
	switch c {
	case dialogueField:
		fix += ", or pass " + flag + " none to part dialogues at empty rows"
	case speakerField:
		fix += ", or pass --first-speaker if the sides take turns, --question-column and --answer-column if a row is an exchange, or --turns-column if a cell is a dialogue"
	}
	return 0, p.errorf(header.line, "no %s column among %s; %s", cmp.Or(strings.TrimSpace(p.chosen(c)), c.what), text.Some(headers, 10), fix)
}

// columnKeys returns a header as the members of an empty record. A column that a flag gives by
// number goes by that number.
func (p *parser) columnKeys(header row, width int) object {
	keys := make(object, max(width, len(header.cells)))
	for i := range keys {
		if len(header.cell(i)) < 200 {
			keys[i] = member{key: cmp.Or(header.cell(i), strconv.Itoa(i+1)), folded: fold(header.cell(i))}
		}
	}
	for _, f := range []*field{dialogueField, orderField, turnsField, questionField, answerField} {
		if n, err := strconv.Atoi(p.chosen(f)); err == nil && n >= 1 && n <= len(keys) && !keys.named(p.chosen(f)) {
			keys[n-1].folded = p.chosen(f)
		}
	}
	return keys
}

func (o object) named(folded string) bool {
	return slices.ContainsFunc(o, func(m member) bool { return m.folded == folded })
}

// with returns the members with a row's cells for their values. It reuses o.
func (o object) with(r row) object {
	for i := range o {
		o[i].value = stringValue(lineFeeds.Replace(r.cell(i)))
	}
	return o
}
