package loglinear

import (
	"maps"
	"math"
	"testing"
)

// toss chooses 30 times an option with one input, and 10 times an option with none.
func toss(choose Chooser) {
	options := make([]Option, 2)
	options[0].Add(1, "heads")
	for n := range 40 {
		choose(options, func(i int) bool { return i == n/30 })
	}
}

func TestFitFindsTheMostProbableWeight(t *testing.T) {
	for _, f := range []Fitting{{}, {Precision: 5}, {Precision: 50, Prior: map[string]float32{"heads": -2, "other": 3}}} {
		f.Rate, f.Passes = 0.5, 300
		weights := f.weights(toss)
		w := weights[keyOf([]string{"heads"})]
		if slope := 30 - 40/(1+math.Exp(float64(-w))) - float64(f.Precision*(w-f.Prior["heads"])); math.Abs(slope) > 0.2 {
			t.Errorf("at precision %v the weight is %.3f, where the objective's slope is %.3f", f.Precision, w, slope)
		}
		if weights[keyOf([]string{"other"})] != f.Prior["other"] || !maps.Equal(weights, f.weights(toss)) {
			t.Errorf("at precision %v, a weight of the prior was lost or a second fit differs", f.Precision)
		}
	}
}

func TestCrossedInputsHaveWeightsOfTheirOwn(t *testing.T) {
	optionsFor := func(word string) []Option {
		options := make([]Option, 3)
		options[2].Add(1, word)
		for i, label := range []string{"cat", "dog"} {
			options[i].Cross(options[2], label)
		}
		return options[:2]
	}
	choose := Fitting{Rate: 0.5, Passes: 5}.Fit(func(teach Chooser) {
		teach(optionsFor("purr"), func(i int) bool { return i == 0 })
		teach(optionsFor("bark"), func(i int) bool { return i == 1 })
		teach(optionsFor("purr"), func(int) bool { return false })
		teach(nil, nil)
	})
	for word, want := range map[string]int{"purr": 1, "bark": 2, "moo": 0} {
		if got := choose(append([]Option{nil}, optionsFor(word)...), nil); got != want {
			t.Errorf("%s is of option %d, want %d", word, got, want)
		}
	}
}
