package train

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"metatrain/internal/settings"
	"metatrain/model"
)

// Learner is a meta-learning algorithm. It is a pointer to a struct, whose fields with yaml tags are
// its settings, the keys of train.options. If it has a method Validate() error, that checks them.
// If it has a method State() any, what that points to is kept as JSON with the run, for resuming.
type Learner interface {
	// Learn gives the outer optimiser its gradient, by one call of s.Train or s.Average.
	Learn(s *Step) error
}

// checker is a learner that does not suit every model and inner loop.
type checker interface {
	check(m *model.Model, inner Adaptation) error
}

var learners = struct {
	sync.Mutex
	byName map[string]func() Learner
}{byName: map[string]func() Learner{
	"joint":     func() Learner { return &joint{} },
	"memory":    func() Learner { return &memory{} },
	"incontext": func() Learner { return &incontext{} },
	"reptile":   func() Learner { return &reptile{} },
	"fomaml":    func() Learner { return &fomaml{} },
	"anil":      newANIL,
	"metasgd":   newMetaSGD,
	"maml":      newMAML,
}}

const defaultLearner = "memory"

// Register adds a choice to train.learner. create returns the learner with its default settings.
// Register panics if the name is taken.
func Register(name string, create func() Learner) {
	learners.Lock()
	defer learners.Unlock()
	if name == "" || learners.byName[name] != nil {
		panic(fmt.Sprintf("train: the learner's name %q is empty or taken", name))
	}
	learners.byName[name] = create
}

func newLearner(name string, options map[string]string) (Learner, error) {
	learners.Lock()
	defer learners.Unlock()
	name = cmp.Or(name, defaultLearner)
	create := learners.byName[name]
	if create == nil {
		return nil, fmt.Errorf("train.learner is %q, but must be one of %s", name, strings.Join(slices.Sorted(maps.Keys(learners.byName)), ", "))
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
