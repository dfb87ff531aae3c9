package eval

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"metatrain/tasks"
)

const (
	resamples  = 1000
	confidence = 0.95
)

// bootstrap resamples one domain's targets in units that are independent of each other. Every metric
// and system gets the same draws, which is what makes a difference between systems paired.
type bootstrap struct {
	units   [][]int    // the targets of each
	weights *mat.Dense // [1+resamples, units]: how often each unit is drawn; row 0 is the sample itself
}

// units returns what to resample: episodes, since targets that share a support set do well or badly together.
// Where there is only one, it falls back on dialogues, and then on single targets. The dialogues that a
// task's view has made of one stay together.
func (t TestSet) units(records []Record) (name string, units [][]int) {
	if units = groups(len(records), func(i int) int { return records[i].Episode }); len(units) > 1 && !t.ByDialogue {
		return "episodes", units
	}
	units = groups(len(records), func(i int) string {
		if t.Task != "" {
			return tasks.Source(records[i].Dialogue)
		}
		return records[i].Dialogue
	})
	if len(units) > 1 {
		return "dialogues", units
	}
	return "targets", groups(len(records), func(i int) int { return i })
}

func newBootstrap(units [][]int, rng *rand.Rand) bootstrap {
	n := len(units)
	b := bootstrap{units, mat.NewDense(1+resamples, n, nil)}
	floats.AddConst(1, b.weights.RawRowView(0))
	for i := 1; i <= resamples; i++ {
		// Drawing n units understates the variance by (n−1)/n, a fifth for five episodes.
		// Drawing one fewer makes up for it.
		for range max(1, n-1) {
			b.weights.RawRowView(i)[rng.IntN(n)]++
		}
	}
	return b
}

// replicates is a score in one domain, and the same score in each resample.
type replicates struct {
	value     float64
	resampled []float64
	units     int
}

func (b bootstrap) replicate(s statistics) replicates {
	if s.rows == nil {
		return replicates{}
	}
	byUnit := mat.NewDense(len(b.units), len(s.rows[0]), nil)
	for unit, targets := range b.units {
		for _, i := range targets {
			floats.Add(byUnit.RawRowView(unit), s.rows[i])
		}
	}
	var sums mat.Dense
	sums.Mul(b.weights, byUnit)
	scores := make([]float64, 1+resamples)
	for i := range scores {
		scores[i] = s.score(sums.RawRowView(i))
	}
	return replicates{scores[0], scores[1:], len(b.units)}
}

func (r replicates) minus(other replicates) replicates {
	return replicates{r.value - other.value, floats.SubTo(make([]float64, resamples), r.resampled, other.resampled), r.units}
}

// meanOf estimates the plain mean of a score over domains. The interval is the bootstrap's standard
// error times Student's t, with Welch and Satterthwaite's degrees of freedom. Percentiles of the
// resamples would be too narrow: with five episodes they cannot reach past the best and the worst.
func meanOf(domains ...replicates) Estimate {
	var sum, variance, spread float64
	for _, d := range domains {
		v := stat.Variance(d.resampled, nil)
		sum, variance, spread = sum+d.value, variance+v, spread+v*v/float64(max(1, d.units-1))
	}
	mean, margin := sum/float64(len(domains)), 0.0
	if spread > 0 {
		t := distuv.StudentsT{Sigma: 1, Nu: variance * variance / spread}.Quantile((1 + confidence) / 2)
		margin = t * math.Sqrt(variance) / float64(len(domains))
	}
	return Estimate{mean, mean - margin, mean + margin}
}

// within cuts an interval to the range that a score can take.
func (e Estimate) within(floor, ceiling float64) Estimate {
	cut := func(x float64) float64 { return min(max(x, floor), ceiling) }
	return Estimate{cut(e.Value), cut(e.Low), cut(e.High)}
}
