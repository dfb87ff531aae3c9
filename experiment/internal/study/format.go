package study

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"metatrain/eval"
	"metatrain/internal/table"
	"metatrain/internal/text"
)

// Write writes the comparisons as markdown, latex, csv or json. A name stays text in each.
func (cs Comparisons) Write(w io.Writer, format string) error {
	switch format {
	case "markdown":
		return cs.writeTables(w, table.Table.Markdown)
	case "latex":
		return cs.writeTables(w, table.Table.LaTeX)
	case "csv":
		return cs.writeCSV(w)
	case "json":
		return text.WriteIndented(w, map[string]any{"format_version": 1, "comparisons": cs})
	}
	return fmt.Errorf("there is no format %q", format)
}

func (cs Comparisons) writeTables(w io.Writer, render func(table.Table) string) error {
	var tables []table.Table
	for _, curve := range cs.Curves() {
		if len(curve) > 1 {
			tables = append(tables, curve.Tables()...)
		} else {
			tables = append(tables, curve[0].Tables(curve.Metrics())...)
		}
	}
	var parts []string
	for _, t := range append(tables, cs.tuning()...) {
		const widest = 7
		if len(t.Rows[0]) > max(widest, len(t.Rows)) { // too wide for a page, and narrower on its side
			t.Rows = table.Transpose(t.Rows)
		}
		parts = append(parts, render(t))
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n"))
	return err
}

// writeCSV writes a row for each test set, system and metric, with the numbers in full.
func (cs Comparisons) writeCSV(w io.Writer) error {
	rows := [][]string{strings.Fields(`test test_set system runs training_tokens tuned metric mean low high spread
		baseline difference difference_low difference_high support_size match match_low match_high`)}
	for _, c := range cs {
		for _, s := range c.All() {
			for _, m := range eval.AllMetrics() {
				if _, has := s.Overall[m.Name]; has {
					rows = append(rows, c.csvRow(s, m.Name))
				}
			}
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func (c Comparison) csvRow(s System, metric string) []string {
	numbers := func(known bool, values ...float64) []string {
		written := make([]string, len(values))
		for i, x := range values {
			if known {
				written[i] = strings.TrimPrefix(strconv.FormatFloat(x, 'f', -1, 64), "+") // +Inf would be a formula
			}
		}
		return written
	}
	overall := s.Overall[metric]
	spread, several := s.Spread[metric]
	difference, differs := s.Difference[metric]
	match, matched := s.Match[metric]
	return slices.Concat(
		[]string{inert(c.Name), inert(c.TestSet.Name), inert(s.Name), strconv.Itoa(len(s.Runs))},
		numbers(s.TrainingTokens > 0, s.TrainingTokens), []string{inert(strings.Join(s.Tuned, "; ")), metric},
		numbers(true, overall.Value, overall.Low, overall.High), numbers(several, spread),
		[]string{inert(c.Systems[0].Name)}, numbers(differs, difference.Value, difference.Low, difference.High),
		numbers(true, float64(c.TestSet.SupportSize)), numbers(matched, float64(match.Value), float64(match.Low), float64(match.High)),
	)
}

// formulaStart matches where a spreadsheet would begin a formula: at the start of a cell, which in many
// countries is also what follows a semicolon.
var formulaStart = regexp.MustCompile(`(^|;)([\s"]*[=+\-@＝＋－＠])`)

// inert keeps text from being run by a spreadsheet.
func inert(s string) string { return formulaStart.ReplaceAllString(text.OneLine(s), "$1'$2") }
