package tasks

import (
	"math"
	"strings"
	"testing"
)

func TestMetrics(t *testing.T) {
	items := MicroF1("f1", "F1", func(a Answered) (truth, answer []string) { return strings.Fields(a.Truth), strings.Fields(a.Answer) })
	for _, c := range []struct {
		metric          Metric
		truths, answers string
		want            float64
	}{
		{Exact("accuracy", "accuracy"), "a,a,a,b", "a,a,b,c", 50},
		{WeightedF1(), "a,a,a,b,b", "a,a,b,b,c", (3*80 + 2*50) / 5.0},
		{items, "a b,c,", "a a,c d,e", 100 * 4 / 7.0},
	} {
		var given, perfect []Answered
		for i, truth := range strings.Split(c.truths, ",") {
			given = append(given, Answered{Truth: truth, Answer: strings.Split(c.answers, ",")[i]})
			perfect = append(perfect, Answered{Truth: truth, Answer: truth})
		}
		if got, best := c.metric.Score(given), c.metric.Score(perfect); math.Abs(got-c.want) > 1e-9 || best != 100 {
			t.Errorf("%s is %v, and %v for the truth; want %v and 100", c.metric.Name, got, best, c.want)
		}
	}
}
