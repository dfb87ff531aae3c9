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
