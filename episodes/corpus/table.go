package corpus

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// table is a CSV file, a sheet or a data frame with a turn, an exchange or a dialogue in each row.
type table struct {
	rows      []row
	delimiter byte // 0 if the cells were never text with delimiters, which can spill into the next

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

const noRows = "the table has a header but no turns; add rows below it"

func (p *parser) checkTable(rows, cells, line int) error {
	if rows > maxItems || cells > maxCells {
		return p.errorf(line, "more than %d rows or %d cells, the limits; split the table", maxItems, maxCells)
	}
	return nil
}

// tableReader gathers rows into dialogues.
type tableReader struct {
	*parser
	layout
	drafts []*draft
	byID   map[string]*draft
	last   *draft // of the row above; nil after an empty row that parts dialogues
	keys   object
}

func (p *parser) readTable(t *table) error {
	if at := p.findRecords(t.rows); at >= 0 {
		return p.readRecordRows(t, at)
	}
	l, body, err := p.findLayout(t.rows)
	if err != nil {
		return err
	}
	tr := &tableReader{parser: p, layout: l, byID: map[string]*draft{}, keys: p.columnKeys(l.header, l.width)}
	tr.keys = tr.keys[:min(len(tr.keys), maxRecordKeys)]
	for _, r := range body {
		if err := cmp.Or(p.checkSpill(t, l, r, l.text), tr.checkQuotes(t, r), tr.readRow(r)); err != nil {
			return err
		}
	}
	if len(tr.drafts) == 0 {
		return p.errorf(l.header.line, noRows)
	}
	single := !slices.ContainsFunc(tr.drafts, func(d *draft) bool { return len(d.messages) > 1 })
	if single && len(tr.drafts) > 1 && p.options.DialogueColumn == "" {
		return p.errorf(l.header.line, "column %.40q differs in every row, so it does not seem to name dialogues; name the one that does with --dialogue-column", l.header.cell(l.dialogue))
	}
	for _, d := range tr.drafts {
		if len(d.messages) == 1 {
			p.warn(d.line, "a dialogue has just one row; is its id right?")
		}
		if rounded.MatchString(d.ID) {
			p.warn(d.line, "an id is in scientific notation; if a spreadsheet rounded it, several dialogues may have become one")
		}
	}
	return p.addDrafts(tr.drafts...)
}

func (tr *tableReader) readRow(r row) error {
	speaker, words := r.cell(tr.speaker), r.cell(tr.text)
	switch {
	case r.width() == 0:
		if tr.dialogue < 0 && !tr.linked {
			tr.last = nil
		}
		return nil
	case speaker == "" && words == "":
		tr.warn(r.line, "left out a row that has neither a speaker nor a text")
		return nil
	case fold(speaker) == fold(tr.header.cell(tr.speaker)) && fold(words) == fold(tr.header.cell(tr.text)):
		return nil // the header again, where files were joined
	}
	d, err := tr.draftOf(r)
	if err != nil {
		return err
	}
	o := tr.keys.with(r)
	if domain := o.name(domainField.keys...); d.Domain != "" && domain != "" && domain != d.Domain {
		tr.warn(r.line, "a dialogue's rows disagree on its domain, and the first was taken; does a text need quotes?")
	}
	d.Domain, d.Task = cmp.Or(d.Domain, o.name(domainField.keys...)), cmp.Or(d.Task, o.name(taskField.keys...))
	d.Part = cmp.Or(d.Part, o.name("datasplit"))
	m := message{speaker: speaker, text: lineFeeds.Replace(words), line: r.line}
	if tr.annotate(&m, o, stringValue(m.text)); words != "" {
		err = tr.readRowNotes(d, &m, o, r.cells[tr.text])
	}
	if d.messages = append(d.messages, m); !d.tree {
		return cmp.Or(err, tr.checkDraft(d))
	}
	return err
}

// checkSpill refuses a row whose text, in the given column, was cut at a delimiter for want of quotes.
func (p *parser) checkSpill(t *table, l layout, r row, column int) error {
	next := r.cell(column + 1)
	if t.delimiter == 0 || r.width() <= l.width && next == "" {
		return nil
	}
	if r.width() > l.width || l.header.cells != nil && l.header.cell(column+1) == "" {
		return p.errorf(r.line, "this row has a field that the header does not name; put a text that holds the delimiter in double quotes, or name the column")
	}
	if extra := len(r.cells) - l.width; extra > 0 && t.spills(l, r, extra) {
		return p.errorf(r.line, "this row has more delimiters than the header; put a text that holds one in double quotes")
	}
	return nil
}

// spills tells a row whose empty last columns took up a cut text from one that merely ends in a
// delimiter: without its extra cells it is as wide as regular rows, or it alone has a comma and a space.
func (t *table) spills(l layout, r row, extra int) bool {
	spaced := func(r row) bool {
		return slices.ContainsFunc(r.cells, func(cell string) bool { return len(cell) > 1 && cell[0] == ' ' })
	}
	if t.widths == nil {
		t.widths = map[int]bool{}
		for _, other := range t.rows {
			if len(other.cells) == l.width && other.line > l.header.line {
				t.widths[other.width()], t.spaced = true, t.spaced || spaced(other)
			}
		}
	}
	return t.widths[r.width()-extra] || len(t.widths) > 0 && !t.spaced && spaced(r)
}

const swallowed = `a quote that opens here swallows the rows below; put its text in double quotes and double the " inside`

// checkQuotes refuses a text that has swallowed rows, between a stray quote and the next.
func (tr *tableReader) checkQuotes(t *table, r row) error {
	_, below, _ := strings.Cut(r.cell(tr.text), "\n")
	for line := range strings.Lines(below) {
		inside := row{cells: strings.SplitN(line, string(t.delimiter), tr.width+1)}
		if side := tr.roleOf(inside.cell(tr.speaker)); t.delimiter != 0 && len(inside.cells) > max(tr.text, 2) && tr.speaker != tr.text &&
			(side == userRole || side == systemRole) && !strings.HasPrefix(line, " ") {
			return tr.errorf(r.line, swallowed+", or indent those lines if they are part of it")
		}
	}
	return nil
}

// plainID undoes what keyboards and data frames do to an id.
func plainID(id string) string {
	if id = strings.Map(narrow, id); strings.HasSuffix(id, ".0") && wholeNumber.MatchString(id) {
		return strings.TrimSuffix(id, ".0")
	}
	return id
}

var (
	lineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// wholeNumber is how a data frame writes the ids of a column that has gaps.
	wholeNumber = regexp.MustCompile(`^\d+\.0$`)
	rounded     = regexp.MustCompile(`^\d[.,]\d+[eE]\+\d+$`)
)

// draftOf returns a row's dialogue. A row without an id continues the one above, as under merged
// cells, and rows of one id need not be adjacent.
func (tr *tableReader) draftOf(r row) (*draft, error) {
	id := plainID(r.cell(tr.dialogue))
	switch {
	case id == "" && tr.last != nil:
		if tr.dialogue >= 0 {
			tr.warn(r.line, "a row names no dialogue, so it continues the one above")
		}
		return tr.last, nil
	case id == "" && tr.dialogue >= 0:
		return nil, tr.errorf(r.line, "the first row names no dialogue; fill it in, or name the right column with --dialogue-column")
	case id != "" && tr.byID[id] != nil:
		if tr.byID[id] != tr.last && !slices.ContainsFunc(tr.keys, func(m member) bool { return orderField.has(m.folded) }) {
			tr.warn(r.line, "a dialogue's rows are not adjacent, and were joined by their id")
		}
		tr.last = tr.byID[id]
	default:
		tr.last = &draft{line: r.line, rows: true, tree: tr.linked}
		if tr.last.ID = id; tr.speaker < 0 {
			tr.last.next = tr.options.FirstSpeaker
		}
		tr.byID[id], tr.drafts = tr.last, append(tr.drafts, tr.last)
	}
	return tr.last, nil
}
