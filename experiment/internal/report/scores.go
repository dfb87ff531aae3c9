package report

import (
	"cmp"
	"slices"
	"unicode"

	"metatrain/eval"
	"metatrain/experiment/internal/study"
	"metatrain/internal/table"
)

// test is the systems on one test set.
type test struct {
	study.Comparison
	Open                    bool // unfolded when the page opens
	Warnings                []string
	Scores, Others, Domains []table.Table
	Examples                []example
}

// addScores adds a section for each test set, and plots and tables for those that make a curve.
func (r *Report) addScores(comparisons study.Comparisons) {
	for _, curve := range comparisons.Curves() {
		if len(curve) > 1 {
			r.Support, r.BySize = append(r.Support, supportPlots(curve)...), append(r.BySize, curve.Tables()...)
		}
		var main, others []eval.Metric
		for _, m := range curve.Metrics() {
			// Overlap scores flatter short and safe replies, so length and distinctness stand beside them.
			if m.Headline() || m.Name == "distinct2" || m.Name == "reply_length" {
				main = append(main, m)
			} else {
				others = append(others, m)
			}
		}
		for i, c := range curve {
			t := test{Comparison: c, Open: i == len(curve)-1, Scores: c.Tables(main), Others: c.Tables(others), Domains: c.ByDomain(main)}
			for _, s := range c.Systems {
				for _, result := range s.Results {
					for _, warning := range result.Metrics.Warnings {
						t.Warnings = append(t.Warnings, s.Name+": "+warning)
					}
				}
			}
			if t.Warnings = slices.Compact(slices.Sorted(slices.Values(t.Warnings))); !r.Private {
				t.Examples = pickExamples(c)
			}
			r.Tests = append(r.Tests, t)
		}
	}
}

// parts cuts a table into some that fit the page beside their labels.
func parts(t table.Table) (all []table.Table) {
	const mostScores = 6
	for start := t.Labels; start < len(t.Rows[0]); start += mostScores {
		part := table.Table{Labels: t.Labels}
		for _, row := range t.Rows {
			part.Rows = append(part.Rows, slices.Concat(row[:t.Labels], row[start:min(start+mostScores, len(row))]))
		}
		all = append(all, part)
	}
	return all
}

// supportPlots plots the main scores of every system and baseline against the support size.
func supportPlots(curve study.Curve) (plots []Plot) {
	for _, m := range curve.Headline() {
		p := scorePlot(m, "support size", "support dialogues", "On "+curve.Title()+".")
		p.sizes = true
		for _, l := range curve.Lines() {
			for i, s := range l.Sizes {
				p.addScore(l.Name, l.Baseline, float64(curve[i].TestSet.SupportSize), s.Overall, m)
			}
		}
		plots = append(plots, p)
	}
	return plots
}

func scorePlot(m eval.Metric, by, xLabel, note string) Plot {
	title := []rune(m.Label + " by " + by)
	title[0] = unicode.ToUpper(title[0])
	p := Plot{title: string(title), xLabel: xLabel, yLabel: m.Label, Note: note, intervals: true}
	if m.LowerIsBetter() {
		p.yLabel += " (lower is better)"
	}
	return p
}

// addScore puts a score, if there is one, on the line of a name. A baseline's line is dashed.
func (p *Plot) addScore(name string, baseline bool, x float64, scores eval.Scores, m eval.Metric) {
	e, has := scores[m.Name]
	if !has {
		return
	}
	i := slices.IndexFunc(p.series, func(s series) bool { return s.label == name })
	if i < 0 {
		i = len(p.series)
		p.series = append(p.series, series{label: name, colour: i, dash: 2 * (i / len(colours))})
		if baseline {
			p.series[i].dash++
		}
	}
	p.series[i].points = append(p.series[i].points, point{x, e.Value, e.Low, e.High})
	slices.SortFunc(p.series[i].points, func(a, b point) int { return cmp.Compare(a.x, b.x) })
}
