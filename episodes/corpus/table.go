package corpus

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// table is a CSV file, a sheet or a data frame with a turn, an exchange or a dialogue in each row.
type table struct {
	*parser
	delimiter byte // 0 if the cells were never text with delimiters, which can spill into the next
	header    row  // no cells if the table has none
	body      []row
	width     int
	columns   object // the header's keys, with the cells of the row that is being read

	// Where a row is a turn: the index of each column, or -1.
	dialogue, speaker, text int
	linked                  bool // Only their links join the rows into dialogues.

	// Of the rows with as many cells as the header: their widths, and whether a cell starts with a space.
	widths map[int]bool
	spaced bool
}

type row struct {
	line  int
	cells []string
}

// cell returns a cell's text, or "" if the row has no such column.
func (r row) cell(i int) string {
	if i < 0 || i >= len(r.cells) {
		return ""
	}
	return strings.TrimSpace(r.cells[i])
}

// width returns the number of cells up to the last that is not empty.
func (r row) width() int {
	n := len(r.cells)
	for n > 0 && r.cell(n-1) == "" {
		n--
	}
	return n
}

func (r row) filled() bool { return r.width() > 0 }

// with returns the members with a row's cells for their values. It reuses o.
func (o object) with(r row) object {
	for i := range o {
		o[i].Str = lineFeeds.Replace(r.cell(i))
	}
	return o
}

const (
	noRows    = "the table has a header but no turns; add rows below it"
	swallowed = `a quote that opens here swallows the rows below; put its text in double quotes and double the " inside`
)

// checkTable reports whether reading goes on at this size.
func (p *parser) checkTable(rows, cells, line int) bool {
	if rows > maxItems || cells > maxCells {
		p.fail(line, "more than %d rows or %d cells, the limits; split the table", maxItems, maxCells)
	}
	return p.err == nil
}

func (p *parser) readTable(rows []row, delimiter byte) {
	t := &table{parser: p, delimiter: delimiter}
	if at := p.findRecords(rows); at >= 0 {
		t.readRecords(rows, at)
	} else if t.findLayout(rows); p.err == nil {
		t.readTurnRows()
	}
}

// readRecords reads a table with an exchange or a whole dialogue in each row below the header.
func (t *table) readRecords(rows []row, at int) {
	t.setHeader(rows, at)
	// Where flags gave the columns by number, or a cell is a dialogue, the top row may be no header.
	top, isRecord := t.findRecord(t.columns.with(t.header))
	if _, notNumber := strconv.Atoi(cmp.Or(top.question.folded, top.turns.folded)); isRecord && !namesRecords(t.header) && (notNumber == nil || top.turns.Exists()) {
		t.warn(t.header.line, "the first row was read as data; if it is a header, give the columns by name")
		t.header, t.body = row{}, rows[at:]
	}
	if slices.ContainsFunc(rows[:at], row.filled) {
		t.warn(rows[0].line, "left out the rows above the header")
	}
	before := t.records
	for _, r := range t.body {
		if t.err != nil || !r.filled() || slices.EqualFunc(r.cells, t.header.cells, func(a, b string) bool { return fold(a) == fold(b) }) {
			continue // or the header again, where files were joined
		}
		o, last, missing := t.columns.with(r), r.cells[len(r.cells)-1], t.width-len(r.cells)
		found, ok := t.findRecord(o)
		if t.delimiter != 0 && missing > 0 && strings.Contains(last, "\n") && strings.Count(firstLine(last), string(t.delimiter)) >= missing && o.name(answerField.keys...) == "" {
			t.fail(r.line, swallowed)
		} else if !ok {
			t.fail(r.line, "this row holds no dialogue, unlike the others; repair or remove it")
		}
		t.checkSpill(r, slices.IndexFunc(o, func(m value) bool { return m.key == cmp.Or(found.answer.key, found.turns.key) }))
		t.readRecord(found, "", "", r.line)
		t.records++
	}
	if t.addJoined(); t.records == before {
		t.fail(t.header.line, noRows)
	}
}

// rounded is how a spreadsheet writes a long number.
var rounded = regexp.MustCompile(`^\d[.,]\d+[eE]\+\d+$`)

// readTurnRows reads a table with a turn in each row.
func (t *table) readTurnRows() {
	drafts := t.groupRows()
	if drafts == nil {
		t.fail(t.header.line, noRows)
	} else if len(drafts) > 1 && t.options.DialogueColumn == "" && !slices.ContainsFunc(drafts, func(d *draft) bool { return len(d.messages) > 1 }) {
		t.fail(t.header.line, "column %.40q differs in every row, so it does not seem to name dialogues; name the one that does with --dialogue-column", t.header.cell(t.dialogue))
	}
	for _, d := range drafts {
		if len(d.messages) == 1 {
			t.warn(d.line, "a dialogue has just one row; is its id right?")
		}
		if rounded.MatchString(d.ID) {
			t.warn(d.line, "an id is in scientific notation; if a spreadsheet rounded it, several dialogues may have become one")
		}
	}
	t.addDrafts(drafts...)
}

// groupRows gathers rows into dialogues. A row without an id continues the one above, as under merged
// cells, and rows of one id need not be adjacent.
func (t *table) groupRows() []*draft {
	var all groups
	last := &draft{} // of the row above
	for _, r := range t.body {
		t.checkSpill(r, t.text)
		t.checkQuotes(r)
		id, speaker, words := plainID(r.cell(t.dialogue)), r.cell(t.speaker), r.cell(t.text)
		switch {
		case t.err != nil:
			return nil
		case !r.filled():
			if !t.linked {
				delete(all.byID, "") // Where no column names the dialogues, it parts them.
			}
			continue
		case speaker == "" && words == "":
			t.warn(r.line, "left out a row that has neither a speaker nor a text")
			continue
		case fold(speaker) == fold(t.header.cell(t.speaker)) && fold(words) == fold(t.header.cell(t.text)):
			continue // the header again, where files were joined
		case t.dialogue < 0:
		case id == "" && last.ID == "":
			t.fail(r.line, "the first row names no dialogue; fill it in, or name the right column with --dialogue-column")
		case id == "":
			id = last.ID
			t.warn(r.line, "a row names no dialogue, so it continues the one above")
		case id != last.ID && all.byID[id] != nil && !t.columns.has(orderField.keys...):
			t.warn(r.line, "a dialogue's rows are not adjacent, and were joined by their id")
		}
		last = all.of(id, r.line, &draft{rows: true, tree: t.linked})
		t.readRow(last, r)
	}
	return all.drafts
}

func (t *table) readRow(d *draft, r row) {
	o, words := t.columns.with(r), r.cell(t.text)
	domain := o.name(domainField.keys...)
	if d.Domain = cmp.Or(d.Domain, domain); domain != "" && domain != d.Domain {
		t.warn(r.line, "a dialogue's rows disagree on its domain, and the first was taken; does a text need quotes?")
	}
	d.Task, d.Part = cmp.Or(d.Task, o.name(taskField.keys...)), cmp.Or(d.Part, o.name("datasplit"))
	if t.speaker < 0 && !isMultiDoGO(o) {
		d.next = t.options.FirstSpeaker
	}
	m := message{speaker: r.cell(t.speaker), text: lineFeeds.Replace(words), line: r.line}
	// Labels count in the text's cell, before that is trimmed.
	switch t.annotate(&m, o, textValue("", m.text)); {
	case words == "":
	case isMultiDoGO(o):
		t.readSlotLabels(d, &m, o, r.cells[t.text])
	case o.get("notes").structured().members().has("spans"):
		m.text = r.cells[t.text]
		fallthrough
	default:
		t.readNotes(d, &m, o)
	}
	if d.messages = append(d.messages, m); !d.tree {
		t.checkDraft(d)
	}
}

// checkSpill refuses a row whose text, in the given column, was cut at a delimiter for want of quotes.
func (t *table) checkSpill(r row, column int) {
	switch extra := len(r.cells) - t.width; {
	case t.delimiter == 0, r.width() <= t.width && r.cell(column+1) == "":
	case r.width() > t.width, t.header.cells != nil && t.header.cell(column+1) == "":
		t.fail(r.line, "this row has a field that the header does not name; put a text that holds the delimiter in double quotes, or name the column")
	case extra > 0 && t.spills(r, extra):
		t.fail(r.line, "this row has more delimiters than the header; put a text that holds one in double quotes")
	}
}

// spills tells a row whose empty last columns took up a cut text from one that merely ends in a
// delimiter: without its extra cells it is as wide as regular rows, or it alone has a comma and a space.
func (t *table) spills(r row, extra int) bool {
	spaced := func(r row) bool {
		return slices.ContainsFunc(r.cells, func(cell string) bool { return len(cell) > 1 && cell[0] == ' ' })
	}
	if t.widths == nil {
		t.widths = map[int]bool{}
		for _, other := range t.body {
			if len(other.cells) == t.width {
				t.widths[other.width()], t.spaced = true, t.spaced || spaced(other)
			}
		}
	}
	return t.widths[r.width()-extra] || len(t.widths) > 0 && !t.spaced && spaced(r)
}

// checkQuotes refuses a text that has swallowed rows, between a stray quote and the next.
func (t *table) checkQuotes(r row) {
	_, below, _ := strings.Cut(r.cell(t.text), "\n")
	for line := range strings.Lines(below) {
		inside := row{cells: strings.SplitN(line, string(t.delimiter), t.width+1)}
		if t.delimiter != 0 && len(inside.cells) > max(t.text, 2) && t.speaker != t.text && t.roleOf(inside.cell(t.speaker)).speaks() && line[0] != ' ' {
			t.fail(r.line, swallowed+", or indent those lines if they are part of it")
		}
	}
}
