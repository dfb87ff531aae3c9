package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"metatrain/eval"
)

// table holds scores: some columns of labels, then one for each metric.
type table struct {
	Labels  []string
	Metrics []string
	Rows    []row
}

// Parts cuts a table into some that fit the page beside their labels.
func (t table) Parts() (parts []table) {
	const mostMetrics = 6
	for start := 0; start < len(t.Metrics); start += mostMetrics {
		end := min(start+mostMetrics, len(t.Metrics))
		part := table{t.Labels, t.Metrics[start:end], slices.Clone(t.Rows)}
		for i, r := range part.Rows {
			part.Rows[i].Cells = r.Cells[start:end]
		}
		parts = append(parts, part)
	}
	return parts
}

type row struct {
	Labels []string
	Cells  []cell
	Class  string // "lead" for the evaluated system, "gain" for a difference

	scores eval.Scores
	spread map[string]float64 // among seeds
}

// cell is a score and its interval. Both are empty where the metric does not apply.
type cell struct{ Value, Interval string }

// Overlap scores flatter short and safe replies, so length and distinctness stand beside them.
var headline = append([]string{"bleu1", "bleu4", "rouge_l", "bits_per_byte", "distinct2", "reply_length"}, taskMetrics()...)

func taskMetrics() (names []string) {
	for _, task := range eval.Tasks() {
		for _, m := range task.Metrics {
			names = append(names, m.Name)
		}
	}
	return names
}

func pickMetrics(names ...string) []eval.Metric {
	return slices.DeleteFunc(eval.AllMetrics(), func(m eval.Metric) bool { return !slices.Contains(names, m.Name) })
}

func otherMetrics() []eval.Metric {
	return slices.DeleteFunc(eval.AllMetrics(), func(m eval.Metric) bool { return slices.Contains(headline, m.Name) })
}

func lowerIsBetter(metric string) bool { return metric == "bits_per_byte" || metric == "perplexity" }

func withDirection(m eval.Metric) string {
	if lowerIsBetter(m.Name) {
		return m.Label + " (lower is better)"
	}
	return m.Label
}

func capital(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + s[size:]
}

// newTable fills in the cells of the rows, for those metrics that any of them has.
func newTable(labels []string, metrics []eval.Metric, rows []row) table {
	t := table{Labels: labels, Rows: rows}
	for _, m := range metrics {
		if !slices.ContainsFunc(rows, func(r row) bool { _, ok := r.scores[m.Name]; return ok }) {
			continue
		}
		t.Metrics = append(t.Metrics, strings.Replace(withDirection(m), "(lower is better)", "↓", 1))
		for i, r := range rows {
			rows[i].Cells = append(r.Cells, r.cell(m.Name))
		}
	}
	return t
}

func (r row) cell(metric string) cell {
	e, ok := r.scores[metric]
	if !ok {
		return cell{}
	}
	format := "%.1f"
	if metric == "bits_per_byte" {
		format = "%.3f"
	}
	if r.Class == "gain" {
		format = "%+" + format[1:]
	}
	minus := strings.NewReplacer("-", "−")
	value := fmt.Sprintf(format, e.Value)
	if spread, ok := r.spread[metric]; ok {
		value += fmt.Sprintf(" ± "+format, spread)
	}
	return cell{minus.Replace(value), minus.Replace(fmt.Sprintf(format+" to "+format, e.Low, e.High))}
}

// comparisonTable has one row for each evaluation.
func comparisonTable(runs []Run) table {
	var rows []row
	for _, r := range runs {
		m := r.Result.Metrics
		set := fmt.Sprintf("%s (%.6s)", m.TestSet.Name, m.TestSet.Fingerprint)
		rows = append(rows, row{Labels: []string{r.Name, set, strconv.Itoa(m.TestSet.SupportSize)}, scores: m.Overall})
	}
	return newTable([]string{"evaluation", "test set (fingerprint)", "support"}, pickMetrics(headline...), rows)
}

// systemsTable sets the evaluated system against its baselines.
func systemsTable(m eval.Metrics, metrics []eval.Metric) table {
	systems := systemsOf(m)
	rows := []row{{Labels: []string{systemLabel(m.System)}, Class: "lead", scores: m.Overall}}
	for _, name := range systems[1:] {
		rows = append(rows, row{Labels: []string{systemLabel(name)}, scores: m.Baselines[name].Overall})
	}
	for _, name := range systems[1:] {
		rows = append(rows, row{Labels: []string{"gain over " + systemLabel(name)}, Class: "gain", scores: m.Baselines[name].Gain})
	}
	return newTable([]string{"system"}, metrics, rows)
}

func domainTable(m eval.Metrics) table {
	var rows []row
	for _, domain := range slices.Sorted(maps.Keys(m.Domains)) {
		for i, system := range systemsOf(m) {
			r := row{Labels: []string{"", "", systemLabel(system)}, scores: scoresOf(m, system).Domains[domain]}
			if i == 0 {
				r.Labels[0], r.Labels[1], r.Class = domain, strconv.Itoa(m.TestSet.Domains[domain].Targets), "lead"
			}
			rows = append(rows, r)
		}
	}
	return newTable([]string{"domain", "targets", "system"}, pickMetrics(headline...), rows)
}

// differences lists the settings in which runs of one kind differ: a heading, then a row a key.
func differences(runs []Run, kind string) [][]string {
	runs = slices.DeleteFunc(slices.Clone(runs), func(r Run) bool { return r.Record == nil || r.Record.Kind != kind })
	heading, keys := []string{"setting"}, map[string]string{}
	for _, r := range runs {
		heading = append(heading, r.Name)
		maps.Copy(keys, r.Params)
	}
	rows := [][]string{heading}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		values := []string{key}
		for _, r := range runs {
			values = append(values, r.Params[key])
		}
		if slices.Min(values[1:]) != slices.Max(values[1:]) {
			rows = append(rows, values)
		}
	}
	if len(rows) == 1 {
		return nil
	}
	return rows
}
