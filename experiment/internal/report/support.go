package report

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"metatrain/eval"
)

// supportCurve is evaluations of one model on one kind of test set that differ in their support size.
type supportCurve struct {
	model, testSet string
	domains        string
	runs           []Run
}

// A spec's name may carry its support size, as test-pure-k10.jsonl does.
var sizeInName = regexp.MustCompile(`[-_ ,]*\bk=?\d+|_k\d+`)

func supportSize(r Run) int { return r.Result.Metrics.TestSet.SupportSize }

// supportCurves groups the evaluations. A size that is there twice starts another curve.
func supportCurves(runs []Run) []supportCurve {
	var all []supportCurve
	for _, r := range runs {
		if r.Result == nil {
			continue
		}
		m := r.Result.Metrics
		s := supportCurve{m.Model, sizeInName.ReplaceAllString(m.TestSet.Name, ""), fmt.Sprint(slices.Sorted(maps.Keys(m.Domains))), nil}
		i := slices.IndexFunc(all, func(o supportCurve) bool {
			return o.model == s.model && o.testSet == s.testSet && o.domains == s.domains &&
				!slices.ContainsFunc(o.runs, func(other Run) bool { return supportSize(other) == supportSize(r) })
		})
		if i < 0 {
			i, all = len(all), append(all, s)
		}
		all[i].runs = append(all[i].runs, r)
	}
	for _, s := range all {
		slices.SortFunc(s.runs, func(a, b Run) int { return cmp.Compare(supportSize(a), supportSize(b)) })
	}
	return slices.DeleteFunc(all, func(s supportCurve) bool { return len(s.runs) < 2 })
}

func plottedMetrics() []eval.Metric { return pickMetrics("bleu1", "bleu4", "bits_per_byte") }

// supportPlots plots the headline scores against the support size. One curve is shown with its
// baselines, and several against each other.
func supportPlots(runs []Run) []Plot {
	all := supportCurves(runs)
	var plots []Plot
	for _, m := range plottedMetrics() {
		p := Plot{title: capital(m.Label) + " by support size", xLabel: "support dialogues", yLabel: withDirection(m), sizes: true, intervals: true}
		for i, s := range all {
			first := s.runs[0].Result.Metrics
			if len(all) > 1 {
				p.add(s.line(m.Name, first.System), s.name(all), i, i/len(colours))
				continue
			}
			for j, system := range systemsOf(first) {
				p.add(s.line(m.Name, system), systemLabel(system), j, j)
			}
		}
		if len(p.series) > 0 {
			plots = append(plots, p)
		}
	}
	return plots
}

func (p *Plot) add(points []point, label string, colour, dash int) {
	if len(points) > 0 {
		p.series = append(p.series, series{label, colour, dash, points})
	}
}

func (s supportCurve) line(metric, system string) []point {
	var points []point
	for _, r := range s.runs {
		if e, ok := scoresOf(r.Result.Metrics, system).Overall[metric]; ok {
			points = append(points, point{float64(supportSize(r)), e.Value, e.Low, e.High})
		}
	}
	return points
}

// name says what sets the curve apart from the others.
func (s supportCurve) name(all []supportCurve) string {
	var parts []string
	if slices.ContainsFunc(all, func(o supportCurve) bool { return o.model != s.model }) {
		parts = append(parts, s.model)
	}
	if slices.ContainsFunc(all, func(o supportCurve) bool { return o.testSet != s.testSet }) {
		parts = append(parts, s.testSet)
	}
	return cmp.Or(strings.Join(parts, ", "), s.runs[0].Name+" …")
}

// systemsOf lists the evaluated system and then its baselines.
func systemsOf(m eval.Metrics) []string {
	baselines := slices.Sorted(maps.Keys(m.Baselines))
	slices.Reverse(baselines) // the model itself, unadapted, is the nearer comparison
	return append([]string{m.System}, baselines...)
}

func scoresOf(m eval.Metrics, system string) eval.Baseline {
	if system == m.System {
		return eval.Baseline{Overall: m.Overall, Domains: m.Domains}
	}
	return m.Baselines[system]
}

func systemLabel(system string) string {
	switch system {
	case eval.TFIDF:
		return "TF-IDF retrieval"
	case eval.TFIDFLastTurn:
		return "TF-IDF, last turn"
	}
	return system
}
