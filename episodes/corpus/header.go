package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"metatrain/internal/list"
	"metatrain/internal/text"
)

// headerRows is how far down a header is looked for, below titles and empty rows.
const headerRows = 50

// matches returns the indices of the header's cells that may be the field. A flag gives it by
// name, or by number from 1.
func (p *parser) matches(f *field, header row) (found []int) {
	for _, names := range p.ranks(f) {
		for i, cell := range header.cells {
			if len(cell) < 200 && slices.Contains(names, fold(cell)) {
				found = append(found, i)
			}
		}
		if found != nil {
			return found
		}
	}
	if n, err := strconv.Atoi(p.options.columns[f]); err == nil && n >= 1 && n <= len(header.cells) {
		return []int{n - 1}
	}
	return nil
}

// names returns how many of the fields a header has.
func (p *parser) names(header row, fields ...*field) (n int) {
	for _, f := range fields {
		n += min(1, len(p.matches(f, header)))
	}
	return n
}

// namesRecords reports whether a row has the usual name of any field of a record.
func namesRecords(header row) bool {
	return slices.ContainsFunc(list.Map(header.cells, fold), func(name string) bool {
		return questionField.has(name) || answerField.has(name) || turnsField.has(name) || labelField.has(name) || name == "id"
	})
}

// findHeader returns the index of the row that is most like a header, and how many of the
// dialogue, speaker and text columns it names.
func (p *parser) findHeader(rows []row) (at, named int) {
	for i, r := range rows[:min(len(rows), headerRows)] {
		if n := p.names(r, dialogueField, speakerField, textField); n > named && r.width() > 1 {
			at, named = i, n
		}
	}
	return at, named
}

// findRecords returns the index of a header whose rows each hold an exchange or a whole dialogue,
// rather than a turn, or -1.
func (p *parser) findRecords(rows []row) int {
	flagged := p.options.QuestionColumn+p.options.AnswerColumn+p.options.TurnsColumn != ""
	if at, _ := p.findHeader(rows); !flagged && len(rows) > 0 && p.names(rows[at], speakerField, textField) == 2 {
		return -1
	}
	heads := func(at int, r row) (ok bool) {
		if width := rows[at].width(); width <= maxRecordKeys && (width > 1 || r.width() == 1) {
			_, ok = p.findRecord(p.columnsOf(rows[at], 0).with(r))
		}
		return ok
	}
	var above []int
	for i, r := range rows[:min(len(rows), headerRows)] {
		if !r.filled() {
			continue
		} else if p.knows(labelOf(firstLine(r.cell(0)))) && !p.holdsDialogue(textValue("", r.cell(0))) {
			break // a transcript
		} else if n := len(above); n > 0 && heads(above[n-1], r) {
			// A cell that is a dialogue is one under any header, even under a faulty row.
			for n > 1 && !namesRecords(rows[above[n-1]]) && heads(above[n-2], r) {
				n--
			}
			return above[n-1]
		}
		above = append(above, i)
	}
	if n := len(above); n > 0 && !slices.ContainsFunc(rows[above[n-1]+1:], row.filled) && namesRecords(rows[above[n-1]]) && heads(above[n-1], rows[above[n-1]]) {
		return above[n-1] // with no rows below it
	}
	return -1
}

func (t *table) setHeader(rows []row, at int) {
	t.header, t.body, t.width, t.columns = rows[at], rows[at+1:], len(rows[at].cells), t.columnsOf(rows[at], 0)
}

// columnsOf returns a header as the members of an empty record. A column that a flag gives by
// number goes by that number.
func (p *parser) columnsOf(header row, width int) object {
	columns := make(object, min(max(width, len(header.cells)), maxRecordKeys))
	for i := range columns {
		if columns[i] = textValue("", ""); len(header.cell(i)) < 200 {
			columns[i].key, columns[i].folded = cmp.Or(header.cell(i), strconv.Itoa(i+1)), fold(header.cell(i))
		}
	}
	for _, f := range []*field{dialogueField, orderField, turnsField, questionField, answerField} {
		if n, err := strconv.Atoi(p.options.columns[f]); err == nil && n >= 1 && n <= len(columns) && !columns.has(p.options.columns[f]) {
			columns[n-1].folded = p.options.columns[f]
		}
	}
	return columns
}

// findLayout finds the header and the columns of a table of turns.
func (t *table) findLayout(rows []row) {
	at, named := t.findHeader(rows)
	if named == 0 {
		at = max(0, slices.IndexFunc(rows, func(r row) bool { return r.width() > 1 }))
	}
	t.setHeader(rows, at)
	nameless := t.matches(speakerField, t.header) == nil
	for _, f := range []*field{questionField, answerField, turnsField, orderField} {
		if chosen := t.options.columns[f]; chosen != "" && chosen != "none" && (f == orderField || nameless) {
			t.require(f)
		}
	}
	t.speaker, t.dialogue, t.linked = -1, -1, t.onlyLinked()
	if takeTurns := nameless && t.options.FirstSpeaker != "" && t.options.SpeakerColumn == ""; !takeTurns && !isMultiDoGO(t.columns) {
		t.speaker = t.require(speakerField)
	}
	if t.text = t.require(textField); t.options.DialogueColumn != "none" && !t.linked {
		t.dialogue = t.require(dialogueField)
	}
	// Where flags gave the columns by number, the supposed header may be the first turn.
	if t.knows(t.header.cell(t.speaker)) {
		t.header, t.body, t.columns = row{}, rows[at:], t.columnsOf(row{}, t.width)
	}
	for _, r := range rows[:at] {
		if t.knows(r.cell(t.speaker)) && r.cell(t.text) != "" {
			t.fail(r.line, "a turn stands above the header on line %d; move the header to the top", rows[at].line)
		}
	}
}

// onlyLinked reports whether rows have ids of their own and name the one that they reply to, but no dialogue.
func (t *table) onlyLinked() bool {
	own, dialogue := t.matches(ownIDField, t.header), t.matches(dialogueField, t.header)
	if t.options.DialogueColumn != "" || own == nil || t.names(t.header, parentField, replyToField) == 0 {
		return false
	}
	ids := map[string]bool{}
	return dialogue == nil || slices.Contains(own, dialogue[0]) && !slices.ContainsFunc(t.body, func(r row) bool {
		id := r.cell(dialogue[0])
		repeated := ids[id] || id == "" && r.filled()
		ids[id] = id != ""
		return repeated
	})
}

// otherWays are what to do if a table lacks a column, besides naming it.
var otherWays = map[*field]string{
	dialogueField: ", or pass --dialogue-column none to part dialogues at empty rows",
	speakerField:  ", or pass --first-speaker if the sides take turns, --question-column and --answer-column if a row is an exchange, or --turns-column if a cell is a dialogue",
}

// require returns the index of the one column that may be the field.
func (t *table) require(f *field) int {
	switch h, found := t.header, t.matches(f, t.header); len(found) {
	case 1:
		return found[0]
	case 0:
		headers := list.Map(h.cells[:h.width()], func(cell string) string { return fmt.Sprintf("%.30q", strings.TrimSpace(cell)) })
		t.fail(h.line, "no %s column among %s; give its name or number with --%s-column%s",
			cmp.Or(strings.TrimSpace(t.options.columns[f]), f.what), text.Some(headers, 10), f.what, otherWays[f])
	default:
		t.fail(h.line, "columns %d (%q) and %d (%q) could both be the %s; choose one with --%[5]s-column", found[0]+1, h.cell(found[0]), found[1]+1, h.cell(found[1]), f.what)
	}
	return -1
}
