package study

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"metatrain/eval"
	"metatrain/internal/text"
)

// Comparisons is what compare and sweep print: one comparison for each test set.
type Comparisons []Comparison

// Formats lists what [Comparisons.Write] can write.
func Formats() []string { return []string{"markdown", "csv", "latex", "json"} }

// Write writes the comparisons in one of the Formats. A name stays text in each.
func (cs Comparisons) Write(w io.Writer, format string) error {
	switch format {
	case "markdown":
		return cs.writeTables(w, table.markdown)
	case "latex":
		return cs.writeTables(w, table.latex)
	case "csv":
		return cs.writeCSV(w)
	case "json":
		data, err := json.MarshalIndent(map[string]any{"format_version": 1, "comparisons": cs}, "", "  ")
		if err == nil {
			_, err = fmt.Fprintf(w, "%s\n", text.PrintableJSON(data))
		}
		return err
	}
	return fmt.Errorf("there is no format %q", format)
}

func (cs Comparisons) writeTables(w io.Writer, render func(table) string) error {
	var parts []string
	for _, t := range cs.tables() {
		parts = append(parts, render(t))
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n"))
	return err
}

// aligned escapes the cells, and pads them to the width of their column.
func (t table) aligned(escape func(string) string) [][]string {
	columns := transpose(t.rows)
	for _, column := range columns {
		width := 3 // Markdown's shortest rule
		for i := range column {
			column[i] = escape(column[i])
			width = max(width, uniseg.StringWidth(column[i]))
		}
		for i := range column {
			column[i] += strings.Repeat(" ", width-uniseg.StringWidth(column[i]))
		}
	}
	return transpose(columns)
}

var (
	markdownMarks = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&$#]")
	markdownList  = regexp.MustCompile(`^(\d*)([-+.)] )`)
)

func escapeMarkdown(s string) string { return markdownMarks.ReplaceAllString(text.OneLine(s), `\$0`) }

func (t table) markdown() string {
	var b strings.Builder
	b.WriteString(markdownList.ReplaceAllString(escapeMarkdown(strings.TrimSpace(t.caption)), `$1\$2`) + "\n\n")
	for i, row := range t.aligned(escapeMarkdown) {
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
	`[`, `{[}`, `]`, `{]}`, `*`, `{*}`, `±`, `$\pm$`,
)

var minusSign = regexp.MustCompile(`(^|[ (])-(\d)`)

func escapeLaTeX(s string) string {
	return minusSign.ReplaceAllString(latexMarks.Replace(text.OneLine(s)), `$1$$-$$$2`)
}

// latex needs no package.
func (t table) latex() string {
	var b strings.Builder
	fmt.Fprintf(&b, "\\begin{table}\n\\centering\n\\caption{%s}\n\\begin{tabular}{l%s}\n\\hline\n",
		escapeLaTeX(t.caption), strings.Repeat("r", len(t.rows[0])-1))
	for i, row := range t.aligned(escapeLaTeX) {
		if b.WriteString(strings.Join(row, " & ") + " \\\\\n"); i == 0 {
			b.WriteString("\\hline\n")
		}
	}
	return b.String() + "\\hline\n\\end{tabular}\n\\end{table}\n"
}

// writeCSV writes a row for each test set, system and metric, with the numbers in full.
func (cs Comparisons) writeCSV(w io.Writer) error {
	rows := [][]string{strings.Fields("test test_set system runs training_tokens tuned metric mean low high spread baseline difference difference_low difference_high")}
	for _, c := range cs {
		for _, s := range c.Systems {
			for _, m := range c.metrics() {
				if _, has := s.Overall[m.Name]; has {
					rows = append(rows, c.csvRow(s, m.Name))
				}
			}
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func (c Comparison) csvRow(s System, metric string) []string {
	number := func(x float64, known bool) string {
		if !known {
			return ""
		}
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	estimate := func(scores eval.Scores) []string {
		e, has := scores[metric]
		return []string{number(e.Value, has), number(e.Low, has), number(e.High, has)}
	}
	spread, several := s.Spread[metric]
	row := []string{
		inert(c.Name), inert(c.TestSet.Name), inert(s.Name), strconv.Itoa(len(s.Runs)),
		number(s.TrainingTokens, s.TrainingTokens > 0), inert(strings.Join(s.Tuned, "; ")), metric,
	}
	row = append(append(row, estimate(s.Overall)...), number(spread, several), inert(c.Systems[0].Name))
	return append(row, estimate(s.Difference)...)
}

// formulaStart matches where a spreadsheet would begin a formula: at the start of a cell, which in many
// countries is also what follows a semicolon.
var formulaStart = regexp.MustCompile(`(^|;)([\s"]*[=+\-@＝＋－＠])`)

// inert keeps text from being run by a spreadsheet.
func inert(s string) string { return formulaStart.ReplaceAllString(text.OneLine(s), "$1'$2") }
