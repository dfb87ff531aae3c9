package eval

import (
	"math"
	"reflect"
	"testing"
)

// scored is a run on 12 episodes of 5 one-byte targets, whose bits are given by episode.
func scored(tokens int, bits func(episode int) float64) Result {
	var records []Record
	for i := range 60 {
		r := record("d", "x", Reply{Bits: bits(i / 5), Tokens: tokens})
		r.Episode, r.Turn = i/5, i
		records = append(records, r)
	}
	return Result{scoreRecords(records, Adapted), records}
}

func TestCompare(t *testing.T) {
	shifted := func(by float64) Result { return scored(1, func(e int) float64 { return float64(e) + by }) }
	standings, err := Compare([][]Result{
		{shifted(0)},
		{shifted(0.1), shifted(0.2), shifted(0.6)},
		{scored(2, func(e int) float64 { return 2 * float64(e) })},
	})
	if err != nil {
		t.Fatal(err)
	}
	if first := standings[0]; !reflect.DeepEqual(first, Standing{Overall: shifted(0).Metrics.Overall, Domains: shifted(0).Metrics.Domains}) {
		t.Errorf("one run alone stands at %+v, which is not its own result", first)
	}
	seeds := standings[1]
	if d := seeds.Difference["bits_per_byte"]; !near(d.Low, 0.3) || !near(d.High, 0.3) || !near(seeds.Spread["bits_per_byte"], math.Sqrt(0.07)) {
		t.Errorf("runs that are 0.1, 0.2 and 0.6 worse in every episode stand at %+v", seeds)
	}
	// The differences are 0 to 11, by episode. Resampling the 60 targets would give less than half this margin.
	margin := 2.201 * math.Sqrt(13.0/12)
	if d := standings[2].Difference["bits_per_byte"]; !near(d.Value, 5.5) || math.Abs((d.High-d.Value)/margin-1) > 0.07 {
		t.Errorf("got the difference %v, want about 5.5 ± %.2f", d, margin)
	}
	_, across := standings[2].Difference["perplexity"]
	if _, within := seeds.Difference["perplexity"]; across || !within {
		t.Errorf("perplexity is compared across vocabularies: %v; within one: %v", across, within)
	}
}

func TestCompareRefusesOtherTestSets(t *testing.T) {
	ds := madeUp(12, "a")
	whole := mustRun(t, newWitness(), ds, drawn(t, ds), Options{})
	_, err := Compare([][]Result{{whole}, {mustRun(t, newWitness(), ds, limited(t, ds, drawn(t, ds), 11), Options{})}})
	wantError(t, err, "different test sets")
	_, err = Compare([][]Result{{whole, {whole.Metrics, whole.Records[1:]}}})
	wantError(t, err, "run eval again")
}

func TestMatch(t *testing.T) {
	// The curve saves a bit each time that 1+size doubles. Episodes differ far more than that, so only
	// a paired interval can be narrow.
	at := func(size int, bits float64, noise float64) []Result {
		r := scored(1, func(e int) float64 { return bits + 10*float64(e) + noise*float64(e%2*2-1) })
		r.Metrics.TestSet.SupportSize = size
		return []Result{r}
	}
	curve := [][]Result{at(0, 9, 0), at(3, 7, 0), at(15, 5, 0)}
	for i := range curve[0][0].Records { // as where there is no support
		curve[0][0].Records[i].Episode = 0
	}
	matches, err := Match(curve, [][]Result{at(3, 8, 0), at(3, 6, 0.5), at(3, 10, 0), at(3, 4, 0)}, "bits_per_byte")
	if err != nil {
		t.Fatal(err)
	}
	margin := 2.201 * 0.5 / math.Sqrt(11) // in bits, and so in doublings
	for i, want := range []Estimate{{1, 1, 1}, {7, 8/math.Exp2(margin) - 1, 8*math.Exp2(margin) - 1}, {0, 0, 0}} {
		if got := matches[i]["bits_per_byte"]; !near(got.Value, want.Value) || math.Abs(got.Low-want.Low)+math.Abs(got.High-want.High) > 0.3 {
			t.Errorf("system %d is matched at %v, want %v", i, got, want)
		}
	}
	if got := matches[3]["bits_per_byte"]; !math.IsInf(got.Low, 1) {
		t.Errorf("a system beyond the curve is matched at %v", got)
	}
	_, err = Match(curve, [][]Result{{{}}})
	wantError(t, err, "same domains")
}
