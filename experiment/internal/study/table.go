package study

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"metatrain/eval"
	"metatrain/experiment/internal/track"
	"metatrain/internal/table"
)

// column is one metric at one size of a curve.
type column struct {
	heading string
	metric  eval.Metric
	size    int // an index
}

// Tables returns a table of scores with a column for each of some metrics, and one of their differences.
func (c Comparison) Tables(metrics []eval.Metric) []table.Table {
	title := fmt.Sprintf("%s, %d targets in %d episodes", c.TestSet.Name, c.TestSet.Targets, c.TestSet.Episodes)
	if c.Name != "" {
		title = c.Name + ": " + title
	}
	var columns []column
	for _, m := range metrics {
		columns = append(columns, column{m.Label, m, 0})
	}
	return Curve{c}.tables(title, "", columns)
}

// Tables returns, for each metric, tables with a column for each support size: of the scores, of their
// differences, and of the dialogues that the first system needs to match them.
func (curve Curve) Tables() (all []table.Table) {
	first, targets := curve[0].Systems[0], fmt.Sprintf("the same %d targets at each size", curve[0].TestSet.Targets)
	var largest int // that the first system was tested at
	for _, c := range curve {
		if !c.Systems[0].Results[0].SameTargets(first.Results[0]) {
			targets = "targets that differ between the sizes"
		}
		if c.Systems[0].Name == first.Name {
			largest = c.TestSet.SupportSize
		}
	}
	needed := func(dialogues track.Value) string { // is known only within the sizes that were tested
		if smallest := curve[0].TestSet.SupportSize; dialogues <= track.Value(smallest) {
			return fmt.Sprint("≤", smallest)
		} else if math.IsInf(float64(dialogues), 1) {
			return fmt.Sprint(">", largest)
		}
		return fmt.Sprintf("%.1f", dialogues)
	}
	for _, m := range curve.Headline() {
		var columns []column
		for i, c := range curve {
			columns = append(columns, column{strconv.Itoa(c.TestSet.SupportSize), m, i})
		}
		title := fmt.Sprintf("%s: %s by the number of support dialogues, on %s", curve.Title(), m.Label, targets)
		caption := fmt.Sprintf("Support dialogues that %s needs to match each system's %s at the column's size, with the 95%% interval.", first.Name, m.Label)
		all = slices.Concat(all, curve.tables(title, " in "+m.Label, columns), curve.table(caption, 1, columns, func(_ column, s System) table.Entry {
			if match, has := s.Match[m.Name]; has {
				return table.Entry{Text: needed(match.Value), Low: needed(match.Low), High: needed(match.High)}
			}
			return table.Entry{}
		}))
	}
	return all
}

func (curve Curve) tables(title, in string, columns []column) []table.Table {
	title += ". Each score has its 95% interval over " + curve.resampled() + "."
	if slices.ContainsFunc(curve, func(c Comparison) bool {
		return slices.ContainsFunc(c.All(), func(s System) bool { return len(s.Runs) > 1 })
	}) {
		title += " Several runs give their mean ± their standard deviation."
	}
	for _, c := range columns {
		if note := " Lower is better for " + c.metric.Label + "."; c.metric.LowerIsBetter() && !strings.Contains(title, note) {
			title += note
		}
	}
	first := curve[0].Systems[0].Name
	return slices.Concat(
		curve.table(title, 3, columns, func(c column, s System) table.Entry { return score(c.metric, "%.*f", s.Overall, s.Spread) }),
		curve.table("Paired differences from "+first+in+". One whose interval holds 0 may be chance.", 1, columns, func(c column, s System) table.Entry {
			if curve[c.size].Systems[0].Name != first { // which was not tested at this size
				return table.Entry{}
			}
			return score(c.metric, "%+.*f", s.Difference, nil)
		}))
}

// table has a row for each system and baseline. Its labels are the first few of the name, the runs and the training tokens.
func (curve Curve) table(caption string, labels int, columns []column, entry func(column, System) table.Entry) []table.Table {
	t := table.Table{Caption: caption, Labels: labels, Rows: [][]table.Entry{table.Labels("system", "runs", "training tokens")[:labels]}}
	for _, c := range columns {
		t.Rows[0] = append(t.Rows[0], table.Entry{Text: c.heading})
	}
	for _, l := range curve.Lines() {
		var runs []string
		var tokens float64
		for _, s := range l.Sizes {
			if len(s.Runs) > 0 {
				runs, tokens = append(runs, strconv.Itoa(len(s.Runs))), s.TrainingTokens
			}
		}
		row := table.Labels(l.Name, anyOf(runs), millions(tokens))[:labels]
		for _, c := range columns {
			row = append(row, entry(c, l.Sizes[c.size]))
		}
		t.Rows = append(t.Rows, row)
	}
	return table.Trimmed(t)
}

// ByDomain returns a table of some metrics with a row for each domain and system.
func (c Comparison) ByDomain(metrics []eval.Metric) []table.Table {
	t := table.Table{Labels: 3, Rows: [][]table.Entry{table.Labels("domain", "targets", "system")}}
	for _, m := range metrics {
		t.Rows[0] = append(t.Rows[0], table.Entry{Text: m.Label})
	}
	for _, domain := range slices.Sorted(maps.Keys(c.TestSet.Domains)) {
		heading := table.Labels(domain, strconv.Itoa(c.TestSet.Domains[domain].Targets))
		for _, s := range c.All() {
			row := append(heading, table.Entry{Text: s.Name})
			for _, m := range metrics {
				row = append(row, score(m, "%.*f", s.Domains[domain], nil))
			}
			t.Rows, heading = append(t.Rows, row), table.Labels("", "")
		}
	}
	return table.Trimmed(t)
}

// tuning lists the settings that were chosen for each system, which are the same in every test.
func (cs Comparisons) tuning() []table.Table {
	t := table.Table{Caption: "Chosen on validation, run by run.", Labels: 1, Rows: [][]table.Entry{table.Labels("system", "settings")}}
	for _, c := range cs {
		for _, s := range c.Systems {
			if slices.ContainsFunc(t.Rows[1:], func(row []table.Entry) bool { return row[0].Text == s.Name }) {
				continue
			}
			chosen := s.Tuned
			if same := slices.Compact(slices.Clone(chosen)); len(same) == 1 {
				chosen = same
			}
			t.Rows = append(t.Rows, table.Labels(s.Name, strings.Join(chosen, "; ")))
		}
	}
	return table.Trimmed(t)
}

func score(m eval.Metric, format string, scores eval.Scores, spread map[string]float64) table.Entry {
	e, has := scores[m.Name]
	if !has {
		return table.Entry{}
	}
	number := func(x float64) string { return fmt.Sprintf(format, m.Decimals(2), x) }
	entry := table.Entry{Text: number(e.Value), Low: number(e.Low), High: number(e.High)}
	if deviation, has := spread[m.Name]; has {
		entry.Text += " ± " + number(deviation)
	}
	return entry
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

// resampled names the units of the bootstrap, which may differ between domains and sizes.
func (curve Curve) resampled() string {
	var units []string
	for _, c := range curve {
		switch t := c.TestSet; { // the targets of a pooled set were resampled as one domain
		case t.Pooled && !t.ByDialogue && t.Episodes > 1:
			units = append(units, "episodes")
		case t.Pooled && len(t.Domains) > 1:
			units = append(units, "dialogues")
		default:
			for _, d := range t.Domains {
				units = append(units, d.Resampled)
			}
		}
	}
	return cmp.Or(anyOf(units), "episodes")
}

func anyOf(words []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(words))), " or ")
}
