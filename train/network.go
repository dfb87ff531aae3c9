package train

import (
	"errors"
	"fmt"
	"slices"

	"metatrain/internal/ops"
	"metatrain/model"
	"metatrain/model/matcher"
)

// Network is anything with parameters and a loss on episodes: a [model.Model], which generates, or a
// [matcher.Matcher], which retrieves.
type Network interface {
	Params() *ops.Params
	// Gradient sets the parameters' gradients to those of a batch's mean loss.
	Gradient(batch [][]model.Tree, o model.Objective, seed uint64) (model.Loss, error)
	// Rates are factors on the inner loop's rate, by parameter.
	Rates() map[string]float64
	SetRates(map[string]float64)
}

var errNoGenerator = errors.New("this needs a language model, and the run trains a matcher")

// cloneOf returns a copy to train, with the same parameters frozen.
func cloneOf(n Network) (Network, error) {
	if m, ok := n.(*matcher.Matcher); ok {
		return m.Clone(nil), nil
	}
	return generatorOf(n).ForTuning(model.Tuning{Frozen: func(name string) bool {
		return slices.ContainsFunc(n.Params().List, func(p *ops.Param) bool { return p.Name == name && p.Frozen })
	}})
}

// generatorOf returns nil for a matcher.
func generatorOf(n Network) *model.Model {
	m, _ := n.(*model.Model)
	return m
}

func (t *Trainer) needsGenerator() error {
	if generatorOf(t.model) == nil {
		return fmt.Errorf("train.learner is %s: %w", t.schedule.Learner, errNoGenerator)
	}
	return nil
}
