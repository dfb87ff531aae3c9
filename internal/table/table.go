// Package table lays out scores for a terminal, Markdown or LaTeX. A name stays text in each.
package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"metatrain/internal/text"
)

// Table is plain text, which a format or a page then escapes. Its first row is the headings.
type Table struct {
	Caption string
	Labels  int // the number of columns that come before the scores
	Rows    [][]Entry
}

// Entry is a label, or a score with the ends of its interval.
type Entry struct{ Text, Low, High string }

// Labels returns an entry for each text.
func Labels(texts ...string) (row []Entry) {
	for _, text := range texts {
		row = append(row, Entry{Text: text})
	}
	return row
}

// Trimmed returns the tables without their empty rows and columns, and leaves out those that have no score.
func Trimmed(tables ...Table) (kept []Table) {
	empty := func(entries []Entry) bool {
		return !slices.ContainsFunc(entries, func(e Entry) bool { return e.Text != "" })
	}
	unused := func(column []Entry) bool { return empty(column[1:]) }
	for _, t := range tables {
		rows := append(t.Rows[:1], slices.DeleteFunc(t.Rows[1:], func(row []Entry) bool { return empty(row[t.Labels:]) })...)
		if len(rows) > 1 {
			columns := Transpose(rows)
			names, scores := slices.DeleteFunc(columns[:t.Labels], unused), slices.DeleteFunc(columns[t.Labels:], unused)
			kept = append(kept, Table{t.Caption, len(names), Transpose(slices.Concat(names, scores))})
		}
	}
	return kept
}

// Transpose returns the columns of some rows.
func Transpose[T any](rows [][]T) [][]T {
	columns := make([][]T, len(rows[0]))
	for _, row := range rows {
		for i, entry := range row {
			columns[i] = append(columns[i], entry)
		}
	}
	return columns
}

func (e Entry) interval() string {
	if e.Low == "" {
		return ""
	}
	return "(" + e.Low + ", " + e.High + ")"
}

func (e Entry) whole() string { return strings.TrimSuffix(e.Text+" "+e.interval(), " ") }

// aligned writes the entries, and pads them to the width of their column on a screen. text/tabwriter
// counts characters, of which Chinese ones take two columns.
func (t Table) aligned(write func(Entry) string) [][]string {
	var columns [][]string
	for _, entries := range Transpose(t.Rows) {
		column, width := make([]string, len(entries)), 3 // Markdown's shortest rule
		for i, e := range entries {
			column[i] = write(e)
			width = max(width, uniseg.StringWidth(column[i]))
		}
		for i := range column {
			column[i] += strings.Repeat(" ", width-uniseg.StringWidth(column[i]))
		}
		columns = append(columns, column)
	}
	return Transpose(columns)
}

// Text returns the rows for a terminal.
func (t Table) Text() (lines string) {
	for _, row := range t.aligned(func(e Entry) string { return text.OneLine(e.whole()) }) {
		lines += strings.TrimRight(strings.Join(row, "  "), " ") + "\n"
	}
	return lines
}

var (
	markdownMarks = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&$#]")
	markdownList  = regexp.MustCompile(`^(\d*)([-+.)] )`)
)

func escapeMarkdown(s string) string { return markdownMarks.ReplaceAllString(text.OneLine(s), `\$0`) }

// Markdown returns the caption and the table.
func (t Table) Markdown() string {
	var b strings.Builder
	b.WriteString(markdownList.ReplaceAllString(escapeMarkdown(strings.TrimSpace(t.Caption)), `$1\$2`) + "\n\n")
	for i, row := range t.aligned(func(e Entry) string { return escapeMarkdown(strings.TrimSpace(e.whole())) }) {
		b.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			for _, heading := range row {
				b.WriteString("|" + strings.Repeat("-", 2+uniseg.StringWidth(heading)))
			}
			b.WriteString("|\n")
		}
	}
	return b.String()
}

// A bracket or a star that opens a row would be read as an option of the \\ before it.
var latexMarks = strings.NewReplacer(
	`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `%`, `\%`, `_`, `\_`,
	`^`, `\textasciicircum{}`, `~`, `\textasciitilde{}`, `<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`,
	`[`, `{[}`, `]`, `{]}`, `*`, `{*}`, `±`, `$\pm$`, `≤`, `$\leq$`,
)

var minusSign = regexp.MustCompile(`(^|[ (])-(\d)`)

func escapeLaTeX(s string) string {
	return minusSign.ReplaceAllString(latexMarks.Replace(text.OneLine(s)), `$1$$-$$$2`)
}

// LaTeX needs the package booktabs. The intervals go under their scores, so that a table fits a page.
func (t Table) LaTeX() string {
	var b strings.Builder
	fmt.Fprintf(&b, "\\begin{table}\n\\centering\\small\n\\caption{%s}\n\\begin{tabular}{l%s}\n\\toprule\n",
		escapeLaTeX(t.Caption), strings.Repeat("r", len(t.Rows[0])-1))
	intervals := t.aligned(func(e Entry) string {
		if e.Low == "" {
			return ""
		}
		return `\scriptsize ` + escapeLaTeX(e.interval())
	})
	for i, row := range t.aligned(func(e Entry) string { return escapeLaTeX(e.Text) }) {
		if b.WriteString(strings.Join(row, " & ") + " \\\\\n"); i == 0 {
			b.WriteString("\\midrule\n")
		} else if below := strings.Join(intervals[i], " & "); strings.Trim(below, " &") != "" {
			b.WriteString(below + " \\\\\n")
		}
	}
	return b.String() + "\\bottomrule\n\\end{tabular}\n\\end{table}\n"
}
