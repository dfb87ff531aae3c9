package train

import (
	"fmt"
	"math"
	"slices"

	"metatrain/internal/limits"
)

// metaSGD (Li et al., 2017) learns the inner rates with the weights. It is first-order here, and has
// a rate for each tensor rather than each weight, as in MAML++ (Antoniou et al., 2019). The rates are
// factors on the inner loop's, learned as logarithms, and are saved with the model.
type metaSGD struct {
	Rate float64 `yaml:"rate"` // of the logarithms, under Adam without momentum

	state struct{ Logs, Squares []float64 }
}

func (l *metaSGD) Validate() error { return limits.Within("train.options.rate", l.Rate, 0, 1) }
func (l *metaSGD) State() any      { return &l.state }

func (l *metaSGD) Learn(s *Step) error {
	var names []string
	for p := range s.Network().Params().Trainable() {
		names = append(names, p.Name)
	}
	if len(l.state.Logs) == len(names) { // a resumed matcher has come without them
		l.setRates(s, names)
	}
	slopes := make([]float32, len(names))
	err := s.Average(func(e *Episode) (Vector, error) {
		adapted, err := e.Adapt(e.Support)
		if err != nil {
			return Vector{}, err
		}
		gradient, err := e.QueryGradient(adapted)
		// A tensor moves in proportion to its rate, so ∂loss/∂log rate = gradient · move.
		for name, slope := range gradient.Dots(adapted.Plus(-1, e.Start)) {
			slopes[slices.Index(names, name)] += float32(slope)
		}
		return gradient, err
	})
	if err != nil {
		return err
	}
	return l.update(s, names, slopes)
}

func (l *metaSGD) update(s *Step, names []string, slopes []float32) error {
	const beta, limit = 0.98, 4 // no factor goes beyond e^±4
	if err := s.Sum(slopes); err != nil {
		return err
	} else if !finite(slopes...) {
		return fmt.Errorf("%w at step %d", ErrDiverged, s.Number()+1)
	}
	if len(l.state.Logs) != len(names) {
		l.state.Logs, l.state.Squares = make([]float64, len(names)), make([]float64, len(names))
	}
	logs, squares := l.state.Logs, l.state.Squares
	for i := range names {
		slope := float64(slopes[i])
		squares[i] = beta*squares[i] + (1-beta)*slope*slope
		logs[i] -= l.Rate * slope / (math.Sqrt(squares[i]/(1-math.Pow(beta, float64(s.Number()+1)))) + 1e-12)
		logs[i] = min(max(logs[i], -limit), limit)
	}
	l.setRates(s, names)
	return nil
}

func (l *metaSGD) setRates(s *Step, names []string) {
	rates := map[string]float64{}
	for i, name := range names {
		rates[name] = math.Exp(l.state.Logs[i])
	}
	s.Network().SetRates(rates)
}
