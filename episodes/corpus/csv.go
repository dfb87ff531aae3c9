package corpus

import (
	"slices"
	"strings"

	"metatrain/internal/text"
)

func (p *parser) readCSV(content string, delimiter byte) {
	if rows := p.splitRows(content, delimiter, -1); p.err == nil {
		p.readTable(rows, delimiter)
	}
}

// findDelimiter returns the delimiter under which the header names the most of the three columns,
// and how many that is; a header of records is as good as three. Among equals it takes the one that
// gives the most cells. A table with no known header is told by a cell such as "user" near the top.
func (p *parser) findDelimiter(content string) (delimiter byte, named int, hasUser bool) {
	delimiter, cells := ',', 0
	for _, candidate := range []byte(",;\t|") {
		rows := new(parser).splitRows(content, candidate, headerRows) // The rows before a fault will do.
		at, n := p.findHeader(rows)
		if header := p.findRecords(rows); header >= 0 {
			at, n = header, 3
		}
		if len(rows) > 0 && (n > named || n == named && len(rows[at].cells) > cells) {
			delimiter, named, cells = candidate, n, len(rows[at].cells)
		}
	}
	return delimiter, named, slices.ContainsFunc(new(parser).splitRows(content, delimiter, 5), func(r row) bool {
		return len(r.cells) > 1 && slices.ContainsFunc(r.cells, func(cell string) bool { return p.roleOf(cell) == userRole })
	})
}

// splitRows splits CSV, whose lines end in LF, into at most limit rows, or all if that is -1.
//
// It is not encoding/csv because that has no mode for files that people have typed: strict, it
// refuses `a 12" pizza`; lazy, it lets one stray quote swallow the rows below without a word. It
// also drops empty rows, which may part dialogues.
func (p *parser) splitRows(content string, delimiter byte, limit int) (rows []row) {
	cells, quoting := 0, delimiter != '\t' || !isUnquotedTSV(content, limit)
	for line := 1; content != "" && len(rows) != limit; line++ {
		r := row{line: line}
		for more := true; more; {
			cell, end, ok := splitCell(content, delimiter, quoting)
			if !ok {
				p.fail(line, `a quoted text is not closed properly; end it with ", and double any " inside it`)
			}
			if cells++; !p.checkTable(len(rows), cells, line) {
				return rows
			}
			r.cells = append(r.cells, cell)
			line += strings.Count(content[:end], "\n")
			more = end < len(content) && content[end] == delimiter
			content = content[min(end+1, len(content)):]
		}
		rows = append(rows, r)
	}
	return rows
}

// isUnquotedTSV reports whether every line is a whole row, and a quote opens that its line does not
// close. Many tools write tab-separated text with no quoting at all, and a quote is then just text.
func isUnquotedTSV(content string, limit int) (open bool) {
	tabs := 0
	for number, line := range text.Lines(content) {
		if n := strings.Count(line, "\t"); number == limit {
			break
		} else if tabs == 0 || blank(line) {
			tabs = max(tabs, n) // past a title
		} else if n != tabs {
			return false
		}
		for rest := line; tabs > 0 && !open && rest != ""; {
			_, end, ok := splitCell(rest, '\t', true)
			open, rest = !ok, rest[min(end+1, len(rest)):]
		}
	}
	return open
}

// splitCell returns the first cell of s and the offset of the delimiter or line feed after it.
func splitCell(s string, delimiter byte, quoting bool) (cell string, end int, ok bool) {
	boundary := func(from int) int {
		for from < len(s) && s[from] != delimiter && s[from] != '\n' {
			from++
		}
		return from
	}
	open := len(s) - len(strings.TrimLeft(s, " "))
	if !quoting || !strings.HasPrefix(s[open:], `"`) {
		end = boundary(0)
		return s[:end], end, true
	}
	for i := open + 1; i < len(s); i++ {
		if s[i] != '"' {
			continue
		}
		if strings.HasPrefix(s[i:], `""`) {
			i++
			continue
		}
		if end = boundary(i + 1); blank(s[i+1 : end]) {
			return strings.ReplaceAll(s[open+1:i], `""`, `"`), end, true
		}
		// More follows the closing quote, as in `"Dune" is out`: a text that was never quoted, as
		// long as the quotes enclose no delimiter or line break.
		return s[:end], end, boundary(0) == end
	}
	return "", 0, false
}
