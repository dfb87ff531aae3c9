package report

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"sort"
	"strings"

	"metatrain/experiment/internal/study"
	"metatrain/experiment/internal/track"
)

// chart says which metrics go into one plot.
type chart struct {
	title, yLabel string
	lines         []line
}

type line struct{ key, label string }

func validationChart(title, prefix string) chart {
	return chart{title, "bits a byte (lower is better)", []line{
		{prefix + "after", "after adaptation"}, {prefix + "before", "before adaptation"},
	}}
}

var mainCharts = []chart{
	{"Training loss", "loss", []line{{"train/loss", ""}}},
	validationChart("Validation on unseen domains", "validation/"),
	{"Loss while adapting", "loss on the support set", []line{{"adapt/loss", ""}}},
}

var otherCharts = []chart{
	{"Parts of the training loss", "loss", []line{{"train/lm_loss", "next token"}, {"train/choice_loss", "next utterance"}}},
	{"Gradient norm", "norm", []line{{"train/grad_norm", ""}}},
	{"Learning rate", "rate", []line{{"train/rate", ""}}},
	{"Speed", "tokens a second", []line{{"train/tokens_per_second", ""}}},
}

// curvePlots plots every metric of the runs once: the main ones, those of each validation domain,
// and the rest, among them any that a learner of someone else's logs.
func curvePlots(runs []study.Run) (main, domains, other []Plot) {
	left := map[string]bool{}
	for _, r := range runs {
		for key := range r.Curves {
			left[key] = true
		}
	}
	draw := func(charts ...chart) (plots []Plot) {
		for _, c := range charts {
			if slices.ContainsFunc(c.lines, func(l line) bool { return left[l.key] }) {
				plots = append(plots, c.plot(runs))
			}
			for _, l := range c.lines {
				delete(left, l.key)
			}
		}
		return plots
	}
	main, other = draw(mainCharts...), draw(otherCharts...)
	for _, key := range slices.Sorted(maps.Keys(left)) {
		if rest, ok := strings.CutPrefix(key, "validation/"); ok && strings.HasSuffix(rest, "/after") {
			domains = append(domains, draw(validationChart(strings.TrimSuffix(rest, "/after"), strings.TrimSuffix(key, "after")))...)
		} else {
			other = append(other, draw(chart{key, "", []line{{key, ""}}})...)
		}
	}
	return main, domains, other
}

func (c chart) plot(all []study.Run) Plot {
	p := Plot{title: c.title, xLabel: "step", yLabel: c.yLabel}
	runs := slices.DeleteFunc(slices.Clone(all), func(r study.Run) bool {
		return !slices.ContainsFunc(c.lines, func(l line) bool { return len(r.Curves[l.key]) > 0 })
	})
	var notes []string
	for i, r := range runs {
		for j, l := range c.lines {
			s := series{label: l.label, colour: j, dash: j}
			if len(runs) > 1 { // then a colour is a run
				s.label, s.colour, s.dash = strings.TrimSuffix(r.Name+": "+l.label, ": "), i, j+2*(i/len(colours))
			}
			points, bad := finite(r.Curves[l.key])
			if len(bad) > 0 {
				notes = append(notes, fmt.Sprintf("%s of %s is not finite at %d steps, from step %d.", l.key, r.Name, len(bad), bad[0]))
			}
			if len(points) > maxPoints && !slices.Contains(notes, thinned) {
				notes = append(notes, thinned)
			}
			if s.points = thin(points, 1); len(points) > 0 {
				p.series = append(p.series, s)
			}
		}
	}
	p.Note = strings.Join(notes, " ")
	return p
}

// finite returns the points that can be drawn, and the steps of the others.
func finite(points []track.Point) (good []track.Point, bad []int) {
	for _, p := range points {
		if math.Abs(p.Value) <= math.MaxFloat32 {
			good = append(good, p)
		} else {
			bad = append(bad, p.Step)
		}
	}
	return good, bad
}

const (
	maxPoints = 300
	thinned   = "Line: mean of nearby steps. Band: their range."
)

// thin keeps a page small however long the run. A spike still shows, in the range. Where the points
// are those of several runs, each mean takes a multiple of their number.
func thin(points []track.Point, runs int) []point {
	var out []point
	for group := range slices.Chunk(points, runs*max(1, (len(points)/runs+maxPoints-1)/maxPoints)) {
		p := point{low: math.Inf(1), high: math.Inf(-1)}
		for _, g := range group {
			p.x += float64(g.Step) / float64(len(group))
			p.y += g.Value / float64(len(group))
			p.low, p.high = min(p.low, g.Value), max(p.high, g.Value)
		}
		out = append(out, p)
	}
	return out
}

// curvesByTokens plots against tokens, since a step of one learner costs several of another.
func curvesByTokens(trainings []study.Run) (plots []Plot) {
	for _, c := range []chart{
		{"Validation by tokens", "bits a byte after adaptation", []line{{key: "validation/after"}}},
		{"Training loss by tokens", "loss", []line{{key: "train/loss"}}},
	} {
		p := Plot{title: c.title, xLabel: "training tokens", yLabel: c.yLabel, Note: "Line: mean over seeds and nearby steps. Band: their range."}
		for i, seeds := range study.BySystem(trainings) {
			if points := thin(byTokens(seeds, c.lines[0].key), len(seeds)); len(points) > 0 {
				p.series = append(p.series, series{seeds[0].System, i, i / len(colours), points})
			}
		}
		if len(p.series) > 0 {
			plots = append(plots, p)
		}
	}
	return plots
}

// byTokens merges a curve of several runs into one, whose steps are the tokens so far, those of the
// models that they started from included.
func byTokens(runs []study.Run, key string) (merged []track.Point) {
	for _, r := range runs {
		tokens := r.Curves["train/tokens"]
		if len(tokens) == 0 {
			continue
		}
		points, _ := finite(r.Curves[key])
		for _, p := range points {
			i := sort.Search(len(tokens)-1, func(i int) bool { return tokens[i].Step >= p.Step })
			merged = append(merged, track.Point{Step: int(r.ModelTokens + tokens[i].Value), Value: p.Value})
		}
	}
	slices.SortFunc(merged, func(a, b track.Point) int { return a.Step - b.Step })
	return merged
}

// lengthInName is the part of a system's name that a grid over the length of training gives it.
var lengthInName = regexp.MustCompile(`\btrain\.(tokens|steps|passes)=\S+ ?`)

// scoresByTokens joins the systems that differ only in how long they were trained.
func scoresByTokens(comparisons study.Comparisons) (plots []Plot) {
	for _, c := range comparisons {
		for _, m := range (study.Curve{c}).Headline() {
			p := scorePlot(m, "tokens", "training tokens", "On the test "+c.Name+", with 95% intervals.")
			for _, s := range c.Systems {
				p.addScore(strings.TrimSpace(lengthInName.ReplaceAllString(s.Name, "")), false, s.TrainingTokens, s.Overall, m)
			}
			if slices.ContainsFunc(p.series, func(s series) bool { return len(s.points) > 1 }) {
				plots = append(plots, p)
			}
		}
	}
	return plots
}
