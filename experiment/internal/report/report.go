// Package report writes one self-contained HTML page about some runs.
//
// The page has no script and fetches nothing, so it can be mailed, and opened inside MLflow.
package report

import (
	"bytes"
	"cmp"
	_ "embed" // for the page
	"fmt"
	"html/template"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"metatrain/episodes"
	"metatrain/eval"
	"metatrain/experiment/internal/study"
	"metatrain/experiment/internal/track"
	"metatrain/internal/output"
	"metatrain/internal/table"
	"metatrain/internal/text"
)

// Report is a page about some runs. Its fields are for the template.
type Report struct {
	Title, Warning                       string
	Runs                                 []study.Run
	Support, Curves, ByDomain, Secondary []Plot
	BySize                               []table.Table
	Tests                                []test
	Differences                          [][][]string
	Private                              bool // it quotes no dialogue
}

// New lays out a report of some runs. A private one quotes no dialogue.
func New(runs []study.Run, private bool) (*Report, error) {
	r := &Report{Title: fmt.Sprintf("%d runs", len(runs)), Runs: runs, Private: private}
	if len(runs) == 1 {
		r.Title = runs[0].Name
	}
	r.Curves, r.ByDomain, r.Secondary = curvePlots(runs)
	for _, kind := range []string{"train", "adapt", "eval"} {
		if d := differences(runs, kind); len(d) > 1 {
			r.Differences = append(r.Differences, d)
		}
	}
	evaluations := slices.DeleteFunc(slices.Clone(runs), func(r study.Run) bool { return r.Result == nil })
	if len(evaluations) == 1 { // then there is no other to tell it from by its folder
		evaluations[0].System = cmp.Or(evaluations[0].System, evaluations[0].Result.Metrics.System)
	}
	comparisons, err := study.CompareRuns(evaluations)
	r.addScores(comparisons)
	r.namePlots()
	return r, err
}

// OfSweep lays out a report that compares a sweep's systems, each as the mean over its seeds.
func OfSweep(trainings []study.Run, comparisons study.Comparisons) *Report {
	r := &Report{Title: "a sweep", Curves: append(curvesByTokens(trainings), scoresByTokens(comparisons)...)}
	r.addScores(comparisons)
	r.namePlots()
	return r
}

// differences lists the settings in which runs of one kind differ: a heading, then a row a key.
func differences(runs []study.Run, kind string) [][]string {
	runs = slices.DeleteFunc(slices.Clone(runs), func(r study.Run) bool { return r.Record == nil || r.Record.Kind != kind })
	heading, keys := []string{"setting that differs"}, map[string]string{}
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
	return rows
}

var notInFileName = regexp.MustCompile(`[^\pL\pN]+`)

func (r *Report) namePlots() {
	taken := map[string]bool{}
	for _, plots := range [][]Plot{r.Support, r.Curves, r.ByDomain, r.Secondary} {
		for i, p := range plots {
			base := fmt.Sprintf("%.60s", strings.Trim(notInFileName.ReplaceAllString(strings.ToLower(p.title), "-"), "-"))
			name := base
			for n := 2; taken[name] || name == ""; n++ {
				name = fmt.Sprintf("%s_%d", base, n)
			}
			plots[i].Name, taken[name] = name+".svg", true
		}
	}
}

// Plots returns every plot on the page.
func (r *Report) Plots() []Plot { return slices.Concat(r.Support, r.Curves, r.ByDomain, r.Secondary) }

//go:embed page.html
var pageSource string

// html/template escapes whatever a dialogue, a name or an error holds.
var page = template.Must(template.New("page").Funcs(template.FuncMap{
	"printable": text.Printable,
	"words":     words,
	"parts":     parts,
	"minus":     strings.NewReplacer("-", "−").Replace,
	"printed": func(m eval.Metrics) (string, error) {
		var b strings.Builder
		err := m.WriteTable(&b)
		return b.String(), err
	},
	"lasted": func(r *track.Record) string {
		if r.Ended.IsZero() {
			return ""
		}
		return r.Ended.Sub(r.Started).Round(time.Second).String()
	},
}).Parse(pageSource))

// Save writes the page to a file.
func (r *Report) Save(path string) error {
	var html bytes.Buffer
	if err := page.Execute(&html, r); err != nil {
		return err
	}
	return output.WriteFile(path, html.Bytes())
}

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

const (
	maxExamples  = 8
	contextTurns = 4 // shown at once; earlier ones are folded away
)

// example is one target, and what the systems replied.
type example struct {
	eval.Record
	Earlier, Recent []episodes.Turn
	Answers         []answer
}

type answer struct {
	System string
	Lead   bool // it is no baseline
	eval.Reply
	Ranked []candidate // best first
}

type candidate struct {
	eval.Candidate
	Chosen bool
	Count  int // of times that it was proposed
}

// pickExamples takes targets from each domain in turn, spread evenly from early turns to late
// ones. It never looks at a reply, so the examples flatter no one.
func pickExamples(c study.Comparison) []example {
	byDomain := map[string][]eval.Record{}
	for _, r := range c.Systems[0].Results[0].Records {
		byDomain[r.Domain] = append(byDomain[r.Domain], r)
	}
	var examples []example
	for _, domain := range slices.Sorted(maps.Keys(byDomain)) {
		records := byDomain[domain]
		slices.SortStableFunc(records, func(a, b eval.Record) int { return cmp.Compare(a.Turn, b.Turn) })
		n := min(len(records), max(1, maxExamples/len(byDomain)))
		for i := 0; i < n && len(examples) < maxExamples; i++ {
			examples = append(examples, newExample(records[(2*i+1)*len(records)/(2*n)], c))
		}
	}
	return slices.DeleteFunc(examples, func(e example) bool { return e.Answers == nil })
}

// newExample shows the reply of each system's first run.
func newExample(target eval.Record, c study.Comparison) example {
	cut := max(0, len(target.Context)-contextTurns)
	e := example{Record: target, Earlier: target.Context[:cut], Recent: target.Context[cut:]}
	for i, s := range c.All() {
		result := s.Results[0]
		at := slices.IndexFunc(result.Records, func(r eval.Record) bool { // the comparison has checked that all were asked it
			return r.Dialogue == target.Dialogue && r.Turn == target.Turn && r.Episode == target.Episode
		})
		if reply := result.Records[at].Replies[result.Metrics.System]; !result.Metrics.BitsOnly {
			e.Answers = append(e.Answers, answer{s.Name, i < len(c.Systems), reply, ranked(reply)})
		}
	}
	return e
}

func ranked(reply eval.Reply) (all []candidate) {
	for _, c := range reply.Candidates {
		i := slices.IndexFunc(all, func(o candidate) bool { return o.Text == c.Text && o.Source == c.Source })
		if i < 0 {
			i, all = len(all), append(all, candidate{Candidate: c, Chosen: c.Text == reply.Text && c.Source == reply.Source})
		}
		all[i].Count++
		all[i].Score = max(all[i].Score, c.Score)
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.Score, a.Score) })
	return all
}
