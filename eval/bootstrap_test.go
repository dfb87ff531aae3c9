package eval

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// coverage returns the share of trials whose interval holds the mean of all trials' scores.
func coverage(trials int, trial func(rng *rand.Rand) Estimate) float64 {
	rng := rand.New(rand.NewPCG(1, 2))
	estimates, values := make([]Estimate, trials), make([]float64, trials)
	for i := range estimates {
		estimates[i] = trial(rng)
		values[i] = estimates[i].Value
	}
	truth, held := stat.Mean(values, nil), 0
	for _, e := range estimates {
		if e.Low <= truth && truth <= e.High {
			held++
		}
	}
	return float64(held) / float64(trials)
}

// Half of the variance lies between episodes here. Resampling single targets would miss it.
func TestIntervalsCoverWithFewEpisodes(t *testing.T) {
	for _, domains := range []int{1, 4} {
		got := coverage(600/domains, func(rng *rand.Rand) Estimate {
			var all []replicates
			for range domains {
				var records []Record
				s := statistics{score: ratio}
				for episode := range 5 {
					luck := rng.NormFloat64()
					for range 10 {
						records = append(records, Record{Episode: episode})
						s.rows = append(s.rows, []float64{luck + rng.NormFloat64(), 1})
					}
				}
				all = append(all, bootstrapOf(records, rng)(s))
			}
			return meanOf(all...)
		})
		if got < 0.925 || got > 0.985 {
			t.Errorf("with %d domains the 95%% interval covers %.1f%%", domains, 100*got)
		}
	}
}

func TestDistinctIntervalCovers(t *testing.T) {
	got := coverage(300, func(rng *rand.Rand) Estimate {
		vocabulary := rand.NewZipf(rng, 1.2, 2, 2000)
		records := make([]Record, 40)
		for i := range records {
			words := make([]string, 6)
			for j := range words {
				words[j] = fmt.Sprint(vocabulary.Uint64())
			}
			records[i] = record("d", "", Reply{Text: strings.Join(words, " ")})
			records[i].Episode = i / 8
		}
		return meanOf(bootstrapOf(records, rng)(distinct(1)(segmentsOf(records, Adapted))))
	})
	if got < 0.9 || got > 0.99 {
		t.Errorf("the 95%% interval of distinct-1 covers %.1f%%", 100*got)
	}
}

func TestGainIsPaired(t *testing.T) {
	var records []Record
	for i := range 12 {
		r := record("d", "x", Reply{Bits: float64(i), Tokens: 1})
		r.Episode, r.Replies[Unadapted] = i, Reply{Bits: float64(i) + 0.25, Tokens: 1}
		records = append(records, r)
	}
	m := scoreRecords(records, Adapted, Unadapted)
	if gain := m.Baselines[Unadapted].Gain["bits_per_byte"]; !near(gain.Low, -0.25) || !near(gain.High, -0.25) {
		t.Errorf("a constant gain of -0.25 is estimated as %v", gain)
	}
	margin := 2.201 * math.Sqrt(13.0/12) // Student's t for 11 degrees, times the standard error of 0 to 11
	if e := m.Overall["bits_per_byte"]; math.Abs((e.High-e.Value)/margin-1) > 0.07 {
		t.Errorf("got %v, want about 5.5 ± %.2f", e, margin)
	}
}

func TestResampledUnit(t *testing.T) {
	for want, records := range map[string][]Record{
		"episodes":  {{Dialogue: "a"}, {Dialogue: "b", Episode: 1}, {Dialogue: "c", Episode: 1}},
		"dialogues": {{Dialogue: "a"}, {Dialogue: "b"}, {Dialogue: "b"}},
		"targets":   {{Dialogue: "a"}, {Dialogue: "a"}},
	} {
		if name, units := (TestSet{}).units(records); name != want || len(units) != 2 {
			t.Errorf("got %d %s, want 2 %s", len(units), name, want)
		}
	}
}

func bootstrapOf(records []Record, rng *rand.Rand) func(statistics) replicates {
	_, units := TestSet{}.units(records)
	return bootstrap(units, rng)
}
