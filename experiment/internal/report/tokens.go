package report

import (
	"cmp"
	"errors"
	"io/fs"
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/interp"

	"metatrain/experiment/internal/study"
	"metatrain/experiment/internal/track"
)

// training is the curves of one system's seeds.
type training struct {
	seeds  []map[string][]track.Point
	before float64 // the tokens of the runs that it started from
}

// readTrainings returns the finished training runs of each system.
func readTrainings(cells []study.Cell, comparisons study.Comparisons) (map[string]training, error) {
	all := map[string]training{}
	for _, c := range cells {
		record, err := track.Open(c.ModelDir())
		if errors.Is(err, fs.ErrNotExist) || err == nil && record.Status != track.Finished {
			continue
		} else if err != nil {
			return nil, err
		}
		curves, err := record.Curves()
		if err != nil {
			return nil, err
		}
		if len(curves["train/tokens"]) > 0 {
			all[c.System] = training{seeds: append(all[c.System].seeds, curves)}
		}
	}
	for _, c := range comparisons {
		for _, s := range c.Systems {
			if t := all[s.Name]; len(t.seeds) == len(s.Runs) {
				t.before = s.TrainingTokens
				for _, curves := range t.seeds {
					t.before -= curves["train/tokens"][len(curves["train/tokens"])-1].Value / float64(len(t.seeds))
				}
				all[s.Name] = training{t.seeds, max(0, t.before)}
			}
		}
	}
	return all, nil
}

// curvesByTokens plots against tokens, since a step of one learner costs several of another.
func curvesByTokens(trainings map[string]training, systems []string) (plots []Plot) {
	for _, c := range []chart{
		{"Validation by tokens", "bits a byte after adaptation", []line{{key: "validation/after"}}},
		{"Training loss by tokens", "loss", []line{{key: "train/loss"}}},
	} {
		p := Plot{title: c.title, xLabel: "training tokens", yLabel: c.yLabel, note: "Line: mean over seeds. Band: their range."}
		for i, system := range systems {
			p.add(trainings[system].mean(c.lines[0].key), system, i, i/len(colours))
		}
		if len(p.series) > 0 {
			plots = append(plots, p)
		}
	}
	return plots
}

// mean returns a metric's mean and range over the seeds. Their steps hold different numbers of
// tokens, so each is read between its own points, at the places of the first.
func (t training) mean(key string) (points []point) {
	var seeds []interp.Predictor
	for _, curves := range t.seeds {
		xs, ys := byTokens(curves, key)
		if len(xs) == 0 {
			continue
		}
		if seeds == nil {
			for _, x := range xs {
				points = append(points, point{x: x, low: math.Inf(1), high: math.Inf(-1)})
			}
		}
		if line := new(interp.PiecewiseLinear); len(xs) > 1 && line.Fit(xs, ys) == nil {
			seeds = append(seeds, line)
		} else {
			seeds = append(seeds, interp.Constant(ys[0]))
		}
	}
	for i := range points {
		p := &points[i]
		for _, seed := range seeds {
			y := seed.Predict(p.x)
			p.y, p.low, p.high = p.y+y/float64(len(seeds)), min(p.low, y), max(p.high, y)
		}
		p.x += t.before
	}
	return points
}

// byTokens returns a curve, thinned, with the tokens so far in place of its steps. They rise strictly.
func byTokens(curves map[string][]track.Point, key string) (xs, ys []float64) {
	tokens := curves["train/tokens"]
	points, _ := finite(curves[key])
	for _, p := range thin(points) {
		i, _ := slices.BinarySearchFunc(tokens, p.x, func(t track.Point, step float64) int { return cmp.Compare(float64(t.Step), step) })
		if x := tokens[min(i, len(tokens)-1)].Value; len(xs) == 0 || x > xs[len(xs)-1] {
			xs, ys = append(xs, x), append(ys, p.y)
		}
	}
	return xs, ys
}

// lengthInName is the part of a system's name that a grid over the length of training gives it.
var lengthInName = regexp.MustCompile(`\btrain\.(tokens|steps|passes)=\S+ ?`)

// scoresByTokens joins the systems that differ only in how long they were trained.
func scoresByTokens(comparisons study.Comparisons, systems []string) (plots []Plot) {
	family := func(system string) string { return strings.TrimSpace(lengthInName.ReplaceAllString(system, "")) }
	var families []string
	for _, system := range systems {
		if !slices.Contains(families, family(system)) {
			families = append(families, family(system))
		}
	}
	for _, c := range comparisons {
		for _, m := range plottedMetrics() {
			byFamily := lines{}
			for _, s := range c.Systems {
				byFamily.add(family(s.Name), s.TrainingTokens, s.Overall, m.Name)
			}
			plots = append(plots, byFamily.drawn(Plot{
				title: capital(m.Label) + " by tokens", xLabel: "training tokens", yLabel: withDirection(m),
				note: "On the test " + c.Name + ", with 95% intervals.", intervals: true,
			}, families)...)
		}
	}
	return plots
}
