package study

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"metatrain/eval"
)

// table is plain text in rows, the first of them headings, which a format then escapes.
type table struct {
	caption string
	rows    [][]string
}

// metrics lists those that some system has, in their usual order.
func (c Comparison) metrics() []eval.Metric {
	return slices.DeleteFunc(eval.AllMetrics(), func(m eval.Metric) bool {
		return !slices.ContainsFunc(c.Systems, func(s System) bool { _, has := s.Overall[m.Name]; return has })
	})
}

// tables returns the scores, and the differences if there are several systems.
func (c Comparison) tables() []table {
	title := fmt.Sprintf("%s, %d targets in %d episodes", c.TestSet.Name, c.TestSet.Targets, c.TestSet.Episodes)
	if c.Name != "" {
		title = c.Name + ": " + title
	}
	scores := table{title + ". In brackets, the 95% interval over " + c.resampled() + ".", [][]string{{"", "runs", "training tokens"}}}
	if slices.ContainsFunc(c.Systems, func(s System) bool { return len(s.Runs) > 1 }) {
		scores.caption += " Several runs give their mean ± their standard deviation."
	}
	differences := table{"Paired differences from " + c.Systems[0].Name + ". One whose interval holds 0 may be chance.", [][]string{{""}}}
	for _, m := range c.metrics() {
		scores.rows[0], differences.rows[0] = append(scores.rows[0], m.Label), append(differences.rows[0], m.Label)
	}
	for i, s := range c.Systems {
		own, gaps := []string{s.Name, strconv.Itoa(len(s.Runs)), millions(s.TrainingTokens)}, []string{s.Name}
		for _, m := range c.metrics() {
			own, gaps = append(own, cell(m.Name, "%.*f", s.Overall, s.Spread)), append(gaps, cell(m.Name, "%+.*f", s.Difference, nil))
		}
		if scores.rows = append(scores.rows, own); i > 0 {
			differences.rows = append(differences.rows, gaps)
		}
	}
	if len(c.Systems) == 1 {
		return []table{scores.narrowed()}
	}
	return []table{scores.narrowed(), differences.narrowed()}
}

// tuning lists the settings that were chosen for each system, which are the same in every test.
func (cs Comparisons) tuning() table {
	t := table{"Chosen on validation, run by run.", [][]string{{"", "settings"}}}
	for _, c := range cs {
		for _, s := range c.Systems {
			if len(s.Tuned) == 0 || slices.ContainsFunc(t.rows, func(row []string) bool { return row[0] == s.Name }) {
				continue
			}
			chosen := s.Tuned
			if same := slices.Compact(slices.Clone(chosen)); len(same) == 1 {
				chosen = same
			}
			t.rows = append(t.rows, []string{s.Name, strings.Join(chosen, "; ")})
		}
	}
	return t
}

func (cs Comparisons) tables() (all []table) {
	for _, c := range cs {
		all = append(all, c.tables()...)
	}
	if t := cs.tuning(); len(t.rows) > 1 {
		all = append(all, t)
	}
	return all
}

func cell(metric, format string, scores eval.Scores, spread map[string]float64) string {
	e, has := scores[metric]
	if !has {
		return ""
	}
	decimals := 2
	if metric == "bits_per_byte" {
		decimals = 3
	}
	number := func(x float64) string { return fmt.Sprintf(format, decimals, x) }
	value := number(e.Value)
	if deviation, has := spread[metric]; has {
		value += " ± " + number(deviation)
	}
	return fmt.Sprintf("%s (%s, %s)", value, number(e.Low), number(e.High))
}

func millions(tokens float64) string {
	switch {
	case tokens == 0:
		return ""
	case tokens < 1e5:
		return fmt.Sprintf("%.0f", tokens)
	default:
		return fmt.Sprintf("%.2fM", tokens/1e6)
	}
}

// narrowed drops the empty columns, and turns the table on its side if it would be too wide for a page
// and is narrower that way.
func (t table) narrowed() table {
	const widest = 7
	columns := slices.DeleteFunc(transpose(t.rows), func(column []string) bool { return strings.Join(column[1:], "") == "" })
	if len(columns) > max(widest, len(t.rows)) {
		return table{t.caption, columns}
	}
	return table{t.caption, transpose(columns)}
}

func transpose(rows [][]string) [][]string {
	columns := make([][]string, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			columns[i] = append(columns[i], cell)
		}
	}
	return columns
}

// resampled names the units of the bootstrap, which may differ between domains.
func (c Comparison) resampled() string {
	if c.TestSet.Pooled { // then all targets were resampled as one domain
		switch {
		case !c.TestSet.ByDialogue && c.TestSet.Episodes > 1:
			return "episodes"
		case len(c.TestSet.Domains) > 1:
			return "dialogues"
		}
	}
	var units []string
	for _, d := range c.TestSet.Domains {
		units = append(units, d.Resampled)
	}
	return cmp.Or(strings.Join(slices.Compact(slices.Sorted(slices.Values(units))), " or "), "episodes")
}
