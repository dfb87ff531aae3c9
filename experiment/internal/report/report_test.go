package report

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"metatrain/episodes"
	"metatrain/eval"
	"metatrain/experiment/internal/study"
	"metatrain/experiment/internal/track"
)

const hostile = "<script>alert(1)</script>\"&\x00\uffff你好"

// result has one target, to which the model's reply has some bits a byte and TF-IDF's has 5.
func result(model, testSet string, size int, bits float64) *eval.Result {
	scores, name := eval.Scores{"bits_per_byte": {}}, fmt.Sprintf("%s-k%d", testSet, size)
	m := eval.Metrics{
		FormatVersion: 1, System: eval.Adapted, Model: model, Overall: scores, Warnings: []string{hostile},
		Baselines: map[string]eval.Baseline{eval.TFIDF: {Overall: scores, Gain: scores}},
		TestSet:   eval.TestSet{Name: name, Fingerprint: name, SupportSize: size, Targets: 1, Domains: map[string]eval.TestDomain{hostile: {}}},
	}
	reply := eval.Reply{Text: "the winner", Source: "retrieved", Bits: 16 * bits, Tokens: 1, Candidates: []eval.Candidate{
		{Text: hostile, Source: "generated", Score: 0.1}, {Text: "the winner", Source: "retrieved", Score: 0.9}, {Text: hostile, Source: "generated", Score: 0.1},
	}}
	return &eval.Result{Metrics: m, Records: []eval.Record{{
		Dialogue: hostile, Domain: hostile, Context: []episodes.Turn{{Speaker: episodes.System, Text: hostile}},
		Reference: "a private remark", Replies: map[string]eval.Reply{eval.Adapted: reply, eval.TFIDF: {Bits: 16 * 5, Tokens: 1}},
	}}}
}

func evaluated(system, testSet string, size int, bits float64) study.Run {
	return study.Run{System: system, Result: result(system, testSet, size, bits)}
}

func laidOut(t *testing.T, runs []study.Run, private bool) *Report {
	t.Helper()
	r, err := New(runs, private)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func render(t *testing.T, r *Report) string {
	t.Helper()
	var html bytes.Buffer
	if err := page.Execute(&html, r); err != nil {
		t.Fatal(err)
	}
	for _, p := range r.Plots() {
		svg := p.SVG()
		for d := xml.NewDecoder(bytes.NewReader(svg)); ; {
			if _, err := d.Token(); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("%s is not XML: %v", p.Name, err)
			}
		}
		if bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("Inf")) || !filepath.IsLocal(p.Name) {
			t.Errorf("%s cannot be drawn or saved:\n%s", p.Name, svg)
		}
	}
	return html.String()
}

func contains(t *testing.T, page string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	runs := []study.Run{
		evaluated(hostile, hostile, 1, 7), evaluated(hostile, hostile, 4, 6),
		{
			Name: hostile, Record: &track.Record{Kind: "train", Status: track.Failed, Error: hostile}, Params: map[string]string{hostile: hostile},
			Curves: map[string][]track.Point{"validation/" + hostile + "/after": {{Step: 1, Value: 2}}, "../" + hostile: {{Step: 1, Value: 2}}},
		},
	}
	page := render(t, laidOut(t, runs, false))
	if strings.Contains(page, "<script") || strings.Contains(page, "ZgotmplZ") {
		t.Error("markup got through, or a value was dropped")
	}
	contains(t, page, "&lt;script&gt;alert(1)", "你好", "is incomplete: failed", "a private remark", "generated ×2",
		"the winner</span> <small>chosen", "7.000 <small>7.000 to 7.000", "−2.000 <small>−2.000 to −2.000")
	if strings.Contains(render(t, laidOut(t, runs, true)), "a private remark") {
		t.Error("a report without examples quotes a dialogue")
	}
}

func at(x, y float64) point { return point{x, y, y, y} }

func TestSupportCurve(t *testing.T) {
	runs := []study.Run{evaluated("a", "pure", 8, 2), evaluated("a", "cross", 4, 1), evaluated("b", "pure", 8, 3), evaluated("a", "pure", 0, 4)}
	want := []series{{"a", 0, 0, []point{at(0, 4), at(8, 2)}}, {"b", 1, 0, []point{at(8, 3)}}, {"TF-IDF", 2, 1, []point{at(0, 5), at(8, 5)}}}
	plots := laidOut(t, runs, false).Support
	if len(plots) != 1 || !reflect.DeepEqual(plots[0].series, want) {
		t.Fatalf("got %+v", plots)
	}
	bars := regexp.MustCompile(`M([\d.]+),`).FindAllString(string(plots[0].SVG()), -1)
	if slices.Sort(bars); len(slices.Compact(bars)) != 5 {
		t.Errorf("error bars cover each other: %q", bars)
	}
}

func TestSystemsThatDifferInLengthMakeALine(t *testing.T) {
	runs := []study.Run{evaluated("train.tokens=300", "pure", 1, 2), evaluated("train.tokens=100", "pure", 1, 3)}
	runs[0].ModelTokens, runs[1].ModelTokens = 300, 100
	comparisons, err := study.CompareRuns(runs)
	if plots := scoresByTokens(comparisons); err != nil || len(plots) != 1 || !reflect.DeepEqual(plots[0].series[0].points, []point{at(100, 3), at(300, 2)}) {
		t.Errorf("got %+v (%v)", plots, err)
	}
}

func TestSeedsAreAveragedByTokens(t *testing.T) {
	seed := func(tokensAStep float64, losses ...float64) study.Run {
		curves := map[string][]track.Point{}
		for i, loss := range losses {
			curves["train/tokens"] = append(curves["train/tokens"], track.Point{Step: i + 1, Value: float64(i+1) * tokensAStep})
			curves["loss"] = append(curves["loss"], track.Point{Step: i + 1, Value: loss})
		}
		return study.Run{Curves: curves, ModelTokens: 100}
	}
	got := thin(byTokens([]study.Run{seed(30, 6, 2), seed(20, 8, 4)}, "loss"), 2)
	if want := []point{{125, 7, 6, 8}, {150, 3, 2, 4}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestALegendBreaksBetweenWords(t *testing.T) {
	p := Plot{series: []series{{label: "checkpoints/one-model-with-a-long-name/best, metalwoz-test-pure: adapted"}}}
	contains(t, string(p.SVG()), ">checkpoints/one-model-with-a-long-name/best, <", ">metalwoz-test-pure: adapted<")
}

func TestAwkwardCurves(t *testing.T) {
	curves := map[string][]track.Point{}
	for key, values := range map[string][]float64{
		"train/loss": {1, math.NaN(), math.Inf(1)}, "none": {math.NaN()}, "flat": {3, 3}, "zero": {0}, "nearly flat": {1, 1 + 1e-15},
		"huge": {-1e38, 1e38, math.MaxFloat64}, "tiny": {5e-324, 1e-323}, "Tiny": {1e-9, 2e-9},
	} {
		for step, v := range values {
			curves[key] = append(curves[key], track.Point{Step: step, Value: v})
		}
	}
	runs := []study.Run{{Name: "run", Curves: curves}}
	contains(t, render(t, laidOut(t, runs, false)), "train/loss of run is not finite at 2 steps, from step 1.", `"tiny.svg"`, `"tiny_2.svg"`, ">1.2e-9<")
	if n := len(laidOut(t, runs, false).Plots()); n != len(curves) {
		t.Errorf("%d plots of %d metrics", n, len(curves))
	}
}

func TestALongCurveKeepsItsSpike(t *testing.T) {
	points := make([]track.Point, 100_000)
	for i := range points {
		points[i] = track.Point{Step: i, Value: 1}
	}
	points[54_321].Value = 77
	got := thin(points, 1)
	if len(got) > maxPoints || !slices.ContainsFunc(got, func(p point) bool { return p.high == 77 && p.y < 2 && math.Abs(p.x-54_321) < 200 }) {
		t.Errorf("%d points, or the spike is gone", len(got))
	}
}

func TestTicks(t *testing.T) {
	for want, span := range map[string][2]float64{
		"0.1 0.2 0.3 0.4 0.5": {0.12, 0.47}, "0 20k 40k 60k 80k": {0, 75_000}, "-2 -1 0 1 2": {-1.6, 1.6}, "0 0.0005 0.001 0.0015 0.002": {0, 0.002},
	} {
		var labels []string
		for _, tick := range roundTicks(span[0], span[1], 0) {
			labels = append(labels, tickLabel(tick))
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("%v: got %s, want %s", span, got, want)
		}
	}
}

func TestSettingsThatDiffer(t *testing.T) {
	run := func(name, kind, rate string) study.Run {
		return study.Run{Name: name, Record: &track.Record{Kind: kind}, Params: map[string]string{"rate": rate, "steps": "5"}}
	}
	r := laidOut(t, []study.Run{run("b", "train", "2"), run("c", "eval", "3"), run("a", "train", "1")}, false)
	if got := fmt.Sprint(r.Differences); got != "[[[setting that differs b a] [rate 2 1]]]" {
		t.Errorf("the differences are %s", got)
	}
}
