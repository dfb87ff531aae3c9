package loglinear

import (
	"maps"
	"math"
	"slices"
	"testing"
)

// tosses returns choices between an option with one input and an option with none.
func tosses(heads, tails int) []Choice {
	options := []Option{Named(map[string]float64{"heads": 1}), nil}
	return slices.Concat(slices.Repeat([]Choice{Only(0, options)}, heads), slices.Repeat([]Choice{Only(1, options)}, tails))
}

func TestFitFindsTheMostProbableWeight(t *testing.T) {
	for _, f := range []Fitting{{}, {Precision: 5}, {Precision: 50, Prior: Weighing(map[string]float64{"heads": -2, "other": 3})}} {
		f.Rate, f.Passes = 0.5, 300
		r := f.Fit(tosses(30, 10))
		w := r.Weight("heads")
		if slope := 30 - 40/(1+math.Exp(-w)) - f.Precision*(w-f.Prior.Weight("heads")); math.Abs(slope) > 0.2 {
			t.Errorf("at precision %v the weight is %.3f, where the objective's slope is %.3f", f.Precision, w, slope)
		}
		if r.Weight("other") != f.Prior.Weight("other") || !maps.Equal(r, f.Fit(tosses(30, 10))) {
			t.Errorf("at precision %v, a weight of the prior was lost or a second fit differs", f.Precision)
		}
	}
}

func TestCrossedInputsHaveWeightsOfTheirOwn(t *testing.T) {
	optionsFor := func(word string) []Option {
		options := make([]Option, 2)
		for i, label := range []string{"cat", "dog"} {
			options[i].Cross(Named(map[string]float64{word: 1}), label)
		}
		return options
	}
	useless := Choice{optionsFor("purr"), []float64{0, 0}}
	r := Fitting{Rate: 0.5, Passes: 5}.Fit([]Choice{Only(0, optionsFor("purr")), Only(1, optionsFor("bark")), useless, {}})
	if r.Best(optionsFor("purr")) != 0 || r.Best(optionsFor("bark")) != 1 || slices.Max(r.Scores(optionsFor("moo"))) != 0 {
		t.Errorf("the scores are %v, %v and %v", r.Scores(optionsFor("purr")), r.Scores(optionsFor("bark")), r.Scores(optionsFor("moo")))
	}
}
