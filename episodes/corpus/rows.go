package corpus

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// findRecords returns the index of a header whose rows each hold an exchange or a whole dialogue,
// rather than a turn, or -1.
func (p *parser) findRecords(rows []row) int {
	flagged := p.options.QuestionColumn+p.options.AnswerColumn+p.options.TurnsColumn != ""
	if at, _ := p.findHeader(rows); !flagged && len(rows) > 0 && p.matches(speakerField, rows[at]) != nil && p.matches(textField, rows[at]) != nil {
		return -1
	}
	doc := &document{parser: p, fixedLine: 1}
	heads := func(header, r row) bool {
		if header.width() > maxRecordKeys || header.width() == 1 && r.width() > 1 {
			return false
		}
		_, ok := doc.findRecord(p.columnKeys(header, 0).with(r), r.line)
		return ok
	}
	var above []int
	for i, r := range rows[:min(len(rows), headerRows)] {
		if r.width() == 0 {
			continue
		}
		if name, _ := splitLabel(firstLine(r.cell(0))); p.roleOf(name) != unknownRole && !p.holdsDialogue(member{value: stringValue(r.cell(0))}) {
			break // a transcript
		}
		if n := len(above); n > 0 && heads(rows[above[n-1]], r) {
			// A cell that is a dialogue is one under any header, even under a faulty row.
			for n > 1 && !p.matchesAny(rows[above[n-1]]) && heads(rows[above[n-2]], r) {
				n--
			}
			return above[n-1]
		}
		above = append(above, i)
	}
	if n := len(above); n > 0 && !slices.ContainsFunc(rows[above[n-1]+1:], row.filled) && p.matchesAny(rows[above[n-1]]) && heads(rows[above[n-1]], rows[above[n-1]]) {
		return above[n-1] // with no rows below it
	}
	return -1
}

// readRecordRows reads a table with an exchange or a whole dialogue in each row below the header.
func (p *parser) readRecordRows(t *table, at int) error {
	l := layout{header: t.rows[at], width: len(t.rows[at].cells)}
	keys, body, doc := p.columnKeys(l.header, 0), t.rows[at+1:], &document{parser: p, fixedLine: l.header.line}
	keys = keys[:min(len(keys), maxRecordKeys)]
	// Where flags gave the columns by number, or a cell is a dialogue, the top row may be no header.
	top, isRecord := doc.findRecord(keys.with(l.header), l.header.line)
	_, notNumber := strconv.Atoi(cmp.Or(top.question.folded, top.turns.folded))
	if named := p.matchesAny(l.header); isRecord && !named && (notNumber == nil || top.turns.exists()) {
		p.warn(l.header.line, "the first row was read as data; if it is a header, give the columns by name")
		l.header, body = row{}, t.rows[at:]
	}
	if slices.ContainsFunc(t.rows[:at], row.filled) {
		p.warn(t.rows[0].line, "left out the rows above the header")
	}
	for _, r := range body {
		if r.width() == 0 || l.header.cells != nil && slices.EqualFunc(r.cells, l.header.cells, func(a, b string) bool { return fold(a) == fold(b) }) {
			continue // or the header again, where files were joined
		}
		doc.fixedLine = r.line
		doc.records++
		if last := r.cells[len(r.cells)-1]; t.delimiter != 0 && len(r.cells) < l.width && strings.Contains(last, "\n") &&
			strings.Count(firstLine(last), string(t.delimiter)) >= l.width-len(r.cells) && keys.with(r).name(answerField.keys...) == "" {
			return p.errorf(r.line, swallowed)
		}
		found, ok := doc.findRecord(keys.with(r), r.line)
		if !ok {
			return p.errorf(r.line, "this row holds no dialogue, unlike the others; repair or remove it")
		}
		column := slices.IndexFunc(keys, func(m member) bool { return m.key == cmp.Or(found.answer.key, found.turns.key) })
		if err := cmp.Or(p.checkSpill(t, l, r, column), doc.readRecord(found, gjson.Result{}, "", r.line)); err != nil {
			return err
		}
	}
	if doc.records == 0 {
		return p.errorf(l.header.line, noRows)
	}
	return p.addDrafts(doc.grouped...)
}

// matchesAny reports whether a row has the usual name of any field of a record.
func (p *parser) matchesAny(header row) bool {
	return slices.ContainsFunc(header.cells, func(cell string) bool {
		name := fold(cell)
		return questionField.has(name) || answerField.has(name) || turnsField.has(name) || labelField.has(name) || name == "id"
	})
}
