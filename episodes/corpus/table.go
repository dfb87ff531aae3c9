package corpus

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// table is a CSV file, a sheet or a data frame with one turn a row.
type table struct {
	rows      []row
	delimited bool // A text that holds the delimiter and is not quoted spills into further cells.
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
	last   *draft               // of the row above; nil after an empty row that parts dialogues
	order  map[*draft][]float64 // each message's turn number, where the table has them
}

func (p *parser) readTable(t *table) error {
	l, body, err := p.findLayout(t.rows)
	if err != nil {
		return err
	}
	tr := &tableReader{parser: p, layout: l, byID: map[string]*draft{}, order: map[*draft][]float64{}}
	for _, r := range body {
		spills := r.width() > l.width || r.cell(l.text+1) != "" && l.header.cells != nil && l.header.cell(l.text+1) == ""
		if t.delimited && spills {
			return p.errorf(r.line, "this row has a field that the header does not name; put a text that holds the delimiter in double quotes, or name the column")
		}
		if err := tr.readRow(r); err != nil {
			return err
		}
	}
	if len(tr.drafts) == 0 {
		return p.errorf(l.header.line, "the table has a header but no turns")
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
		tr.sortTurns(d)
	}
	return p.addDrafts(tr.drafts...)
}

func (tr *tableReader) readRow(r row) error {
	speaker, words := r.cell(tr.speaker), r.cell(tr.text)
	switch {
	case r.width() == 0:
		if tr.dialogue < 0 {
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
	if words == "" {
		tr.warn(r.line, "a turn has no text")
	}
	d.Domain, d.Task = cmp.Or(d.Domain, r.cell(tr.domain)), cmp.Or(d.Task, r.cell(tr.task))
	d.messages = append(d.messages, message{speaker: speaker, text: lineFeeds.Replace(words), line: r.line})
	if number, err := strconv.ParseFloat(r.cell(tr.turn), 64); err == nil {
		tr.order[d] = append(tr.order[d], number)
	}
	return nil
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
	id := strings.Map(narrow, r.cell(tr.dialogue))
	if wholeNumber.MatchString(id) {
		id = strings.TrimSuffix(id, ".0")
	}
	switch {
	case id == "" && tr.last != nil:
		if tr.dialogue >= 0 {
			tr.warn(r.line, "a row names no dialogue, so it continues the one above")
		}
		return tr.last, nil
	case id == "" && tr.dialogue >= 0:
		return nil, tr.errorf(r.line, "the first row names no dialogue; fill it in, or name the right column with --dialogue-column")
	case id != "" && tr.byID[id] != nil:
		if tr.byID[id] != tr.last && tr.turn < 0 {
			tr.warn(r.line, "a dialogue's rows are not adjacent, and were joined by their id")
		}
		tr.last = tr.byID[id]
	default:
		tr.last = &draft{line: r.line}
		tr.last.ID = id
		tr.byID[id], tr.drafts = tr.last, append(tr.drafts, tr.last)
	}
	return tr.last, nil
}

// sortTurns puts a dialogue in the order of its turn numbers, if each turn has one of its own.
func (tr *tableReader) sortTurns(d *draft) {
	numbers := tr.order[d]
	if len(numbers) != len(d.messages) || slices.IsSorted(numbers) {
		return
	}
	sorted := slices.Compact(slices.Sorted(slices.Values(numbers)))
	if len(sorted) != len(numbers) || slices.ContainsFunc(sorted, math.IsNaN) {
		tr.warn(d.line, fmt.Sprintf("column %.40q repeats within a dialogue, so its turns stay in the order of the rows", tr.header.cell(tr.turn)))
		return
	}
	messages := make([]message, len(numbers))
	for i, number := range numbers {
		at, _ := slices.BinarySearch(sorted, number)
		messages[at] = d.messages[i]
	}
	d.messages = messages
}
