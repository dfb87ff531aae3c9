package train

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"metatrain/model"
	"metatrain/train/autodiff"
)

type trackedStates struct {
	trees []model.Tree
	means *autodiff.Tensor
}

// parameter is a learner's own matrix, with Adam's moments.
type parameter struct {
	Rows, Cols   int
	Values, M, V []float64
	Steps        int
}

// States returns a row for each tree, [trees, width]: the mean of the model's final states over its
// turns that have a weight. A term's gradient flows through it into the model.
func (s *Step) States(trees []model.Tree) *autodiff.Tensor {
	if s.Model() == nil {
		s.err = errNoGenerator
		return autodiff.New(0, 0)
	}
	means, err := s.Model().MeanStates(trees)
	var values []float64
	for _, x := range slices.Concat(means...) {
		values = append(values, float64(x))
	}
	states := autodiff.New(len(trees), s.Model().Config().Width, values...)
	s.states, s.err = append(s.states, trackedStates{trees, states}), cmp.Or(s.err, err)
	return states
}

// Parameter returns a matrix of the learner's own, which starts as initial when it is first asked for.
// The terms train it by Adam, at the run's rate. It is saved with the run and with the model.
func (s *Step) Parameter(name string, initial *autodiff.Tensor) *autodiff.Tensor {
	if s.trainer.parameters[name] == nil {
		if initial.Err() != nil {
			return initial
		}
		rows, cols := initial.Shape()
		s.trainer.parameters[name] = &parameter{rows, cols, slices.Clone(initial.Values()), make([]float64, rows*cols), make([]float64, rows*cols), 0}
	}
	if s.parameters[name] == nil {
		s.parameters[name] = s.trainer.parameters[name].tensor()
	}
	return s.parameters[name]
}

func (p *parameter) tensor() *autodiff.Tensor { return autodiff.New(p.Rows, p.Cols, p.Values...) }

// AddLoss adds a term to the step's loss, and logs it under the name. The term is one number, computed
// from States and from parameters. It may stand beside Train or Average, or alone.
func (s *Step) AddLoss(name string, term *autodiff.Tensor) error {
	if err := cmp.Or(s.err, term.Err()); err != nil {
		return fmt.Errorf("the loss %s: %w", name, err)
	} else if rows, cols := term.Shape(); rows*cols != 1 {
		return fmt.Errorf("the loss %s is %d×%d, but must be one number: end it with Sum or Mean", name, rows, cols)
	} else if !finite(term.Values()[0]) {
		return fmt.Errorf("%w in the term %s at step %d", ErrDiverged, name, s.number+1)
	}
	s.Log(name, term.Values()[0])
	s.terms = term.Add(cmp.Or(s.terms, autodiff.New(1, 1, 0)))
	return nil
}

// Log sends a scalar of this step to the run's record and to every tracker, as learner/NAME.
func (s *Step) Log(name string, value float64) { s.scalars[name] = value }

// addTerms adds the terms' gradient to the model's. Every rank has computed the same terms, so each
// gives its share.
func (s *Step) addTerms() error {
	if s.terms == nil {
		return nil
	}
	if !s.learned {
		s.learned = true
		s.Network().Params().ZeroGrad()
	}
	if err := s.terms.Backward(); err != nil {
		return err
	}
	for name, p := range s.parameters {
		if !finite(p.Gradient()...) {
			return fmt.Errorf("%w in the gradient of %s at step %d", ErrDiverged, name, s.number+1)
		}
	}
	for _, tracked := range s.states {
		gradient, width := make([][]float32, len(tracked.trees)), s.Model().Config().Width
		for i, x := range tracked.means.Gradient() {
			gradient[i/width] = append(gradient[i/width], float32(x)/float32(s.trainer.team.Size()))
		}
		if tracked.means.Gradient() == nil {
			continue
		}
		if err := s.Model().AddStateGradient(tracked.trees, gradient); err != nil {
			return err
		}
		for _, segment := range slices.Concat(tracked.trees...) {
			if s.trainer.team.Rank() == 0 {
				s.loss.Tokens += len(segment.Tokens)
			}
		}
	}
	return nil
}

// descend takes Adam's step, if the parameter had a gradient.
func (p *parameter) descend(gradient []float64, rate, beta1, beta2 float64) {
	if gradient != nil {
		p.Steps++
	}
	for i, g := range gradient {
		p.M[i], p.V[i] = beta1*p.M[i]+(1-beta1)*g, beta2*p.V[i]+(1-beta2)*g*g
		p.Values[i] -= rate * p.M[i] / (1 - math.Pow(beta1, float64(p.Steps))) / (math.Sqrt(p.V[i]/(1-math.Pow(beta2, float64(p.Steps)))) + 1e-8)
	}
}
