package train

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"metatrain/internal/registry"
	"metatrain/internal/settings"
)

// Learner is a meta-learning algorithm. It is a pointer to a struct, whose fields with yaml tags are
// its settings, the keys of train.options. If it has a method Validate() error, that checks them.
// If it has a method State() any, what that points to is kept as JSON with the run, for resuming.
type Learner interface {
	// Learn gives the outer optimiser its gradient, by one call of s.Train or s.Average, by terms
	// for s.AddLoss, or by both.
	Learn(s *Step) error
}

// checker is a learner that does not suit every model, data and inner loop.
type checker interface{ check(t *Trainer) error }

var learners = registry.Registry[func() Learner]{Kind: "learner"}

func init() {
	for name, create := range map[string]func() Learner{
		"joint":     func() Learner { return &joint{} },
		"memory":    func() Learner { return &memory{} },
		"incontext": func() Learner { return &incontext{} },
		Refine:      func() Learner { return &refine{} },
		"reptile":   func() Learner { return &reptile{} },
		"fomaml":    func() Learner { return &fomaml{} },
		"anil":      func() Learner { return &anil{} },
		"metasgd":   func() Learner { return &metaSGD{Rate: 0.02} },
		"maml":      func() Learner { return &maml{Nudge: 5e-6} },
	} {
		Register(name, create)
	}
}

const defaultLearner = "memory"

// Register adds a choice to train.learner. create returns the learner with its default settings.
// Register panics if the name is taken.
func Register(name string, create func() Learner) {
	if err := learners.Add(name, create); err != nil {
		panic("train: " + err.Error())
	}
}

func newLearner(name string, options map[string]string) (Learner, error) {
	name = cmp.Or(name, defaultLearner)
	create, err := learners.Get(name)
	if err != nil {
		return nil, fmt.Errorf("train.learner: %w", err)
	}
	learner := create()
	for _, key := range slices.Sorted(maps.Keys(options)) {
		if err := settings.Set(learner, key+"="+options[key]); err != nil {
			return nil, fmt.Errorf("train.options of the learner %s: %s", name, strings.TrimPrefix(err.Error(), "--set: "))
		}
	}
	if checked, ok := learner.(interface{ Validate() error }); ok {
		return learner, checked.Validate()
	}
	return learner, nil
}

// stateOf returns where a learner keeps what it carries from step to step, or nil.
func stateOf(l Learner) any {
	if stateful, ok := l.(interface{ State() any }); ok {
		return stateful.State()
	}
	return nil
}
