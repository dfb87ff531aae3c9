package eval

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"metatrain/internal/list"
	"metatrain/internal/table"
	"metatrain/internal/text"
)

// line is a row of a printed table.
type line struct {
	label  string
	scores Scores
}

// The ways to print a score.
const (
	plain  = "%.*f"
	signed = "%+.*f"
)

// scoreTable has a row for each line, and a column for each of the shown metrics.
func scoreTable(corner, format string, shown []Metric, lines []line) table.Table {
	t := table.Table{Labels: 1, Rows: [][]table.Entry{table.Labels(corner)}}
	for _, m := range shown {
		t.Rows[0] = append(t.Rows[0], table.Entry{Text: m.Label})
	}
	for _, l := range lines {
		row := append(table.Labels(l.label), make([]table.Entry, len(shown))...)
		for i, m := range shown {
			if e, has := l.scores[m.Name]; has {
				number := func(x float64) string { return fmt.Sprintf(format, m.Decimals(1), x) }
				row[1+i] = table.Entry{Text: fmt.Sprintf("%6s", number(e.Value)), Low: number(e.Low), High: number(e.High)}
			}
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// sideways gives each metric a row.
func sideways(t table.Table) table.Table {
	return table.Table{Labels: 1, Rows: table.Transpose(t.Rows)}
}

// WriteTable writes the scores for a person to read: the systems side by side, the gains over the
// baselines, and the domains and the groups if there are several.
func (m Metrics) WriteTable(w io.Writer) error {
	systems, gains := []line{{m.System, m.Overall}}, []line{}
	for _, name := range slices.Backward(baselinesOf(m)) {
		systems, gains = append(systems, line{SystemLabel(name), m.Baselines[name].Overall}), append(gains, line{"over " + SystemLabel(name), m.Baselines[name].Gain})
	}
	tables := []table.Table{sideways(scoreTable("", plain, AllMetrics(), systems)), sideways(scoreTable("gain", signed, m.headline(), gains))}
	if len(m.Domains) > 1 {
		tables = append(tables, m.domainTable())
	}
	for _, facet := range slices.Sorted(maps.Keys(m.Breakdown)) {
		if len(m.Breakdown[facet]) > 1 {
			tables = append(tables, m.groupTable(facet))
		}
	}
	t := m.TestSet
	return m.writeTables(w, fmt.Sprintf("%s, %s, %s of up to %s", plural(t.Targets, "target"),
		plural(len(t.Domains), "domain"), plural(t.Episodes, "support set"), plural(t.SupportSize, "dialogue")), tables)
}

func (m Metrics) writeTables(w io.Writer, title string, tables []table.Table) error {
	parts := []string{text.OneLine(m.TestSet.Name) + ": " + title + "\n"}
	for _, t := range table.Trimmed(tables...) {
		parts = append(parts, t.Text())
	}
	parts = append(parts, "In brackets, the 95% interval. A gain whose interval holds 0 may be chance.")
	if _, has := m.Overall["bits_per_byte"]; has {
		parts = append(parts, "For bits a byte and perplexity, lower is better.")
	}
	_, err := fmt.Fprintln(w, strings.Join(parts, "\n"))
	return err
}

// headline lists the metrics of a short table. CrossWOZ is reported in sacreBLEU's two.
func (m Metrics) headline() []Metric {
	if m.Breakdown["speaker"] != nil {
		return metricsNamed("bleu4", "chrf", "bits_per_byte")
	}
	return list.Where(list.Where(AllMetrics(), m.Overall.has), Metric.Headline)
}

// domainTable has no intervals, and only as many metrics as fit on a line.
func (m Metrics) domainTable() table.Table {
	var lines []line
	for _, domain := range slices.Sorted(maps.Keys(m.Domains)) {
		lines = append(lines, line{domain, m.Domains[domain]})
	}
	t := scoreTable(m.System, plain, m.headline()[:min(len(m.headline()), 8)], lines)
	for _, row := range t.Rows {
		for i := range row {
			row[i].Low = ""
		}
	}
	return t
}

// groupTable has a row for each group of a breakdown, with TF-IDF's scores under it.
func (m Metrics) groupTable(facet string) table.Table {
	var lines []line
	for _, name := range slices.Sorted(maps.Keys(m.Breakdown[facet])) {
		g := m.Breakdown[facet][name]
		lines = append(lines, line{name + ", " + plural(g.Targets, "target"), g.Overall})
		for _, system := range []string{TFIDF, tfidfLastTurn} {
			lines = append(lines, line{"  " + SystemLabel(system), g.Baselines[system].Overall})
		}
	}
	return scoreTable(strings.ReplaceAll(facet, "_", " "), plain, m.headline(), lines)
}

// WriteTable writes a table of each system's scores by support size. The unadapted model is one line
// of the first, since it is the same at every size.
func (c Curve) WriteTable(w io.Writer) error {
	last, lines := c[len(c)-1].Metrics, map[string][]line{}
	if c[0].Metrics.TestSet.SupportSize > 0 {
		lines[last.System] = []line{{Unadapted, last.Baselines[Unadapted].Overall}}
	}
	systems := append([]string{last.System}, slices.DeleteFunc(baselinesOf(last), func(name string) bool { return name == Unadapted })...)
	var tables []table.Table
	for _, system := range systems {
		for _, r := range c {
			lines[system] = append(lines[system], line{plural(r.Metrics.TestSet.SupportSize, "dialogue"), r.Metrics.Of(system).Overall})
		}
		if last.TestSet.Task == "" {
			tables = append(tables, scoreTable(SystemLabel(system), plain, last.headline(), lines[system]))
		} else { // a task may have many metrics
			tables = append(tables, sideways(scoreTable(SystemLabel(system), plain, AllMetrics(), lines[system])))
		}
	}
	return last.writeTables(w, fmt.Sprintf("the same %s in %s at each support size", plural(last.TestSet.Targets, "target"), plural(len(last.TestSet.Domains), "domain")), tables)
}

// SystemLabel returns the heading of a system in a table.
func SystemLabel(name string) string {
	return cmp.Or(map[string]string{TFIDF: "TF-IDF", tfidfLastTurn: "TF-IDF, last turn"}[name], name)
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
