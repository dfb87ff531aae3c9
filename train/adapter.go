package train

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"metatrain/episodes"
	"metatrain/model"
)

// Adapter is a Learner that replaces fine-tuning at test time. A model that it has trained calls it
// wherever that model is adapted, with the options, state and parameters that it had when it was saved.
type Adapter interface {
	Learner
	// Adapt returns the adapted weights. The episode has the whole support set and no query, and its
	// own Adapt runs under the settings adapt.*.
	Adapt(e *Episode) (Vector, error)
}

// learnerRecord is what a model keeps of the learner that trained it.
type learnerRecord struct {
	Name       string                `json:"name"`
	Adapts     bool                  `json:"adapts"`
	Options    map[string]string     `json:"options,omitempty"`
	State      any                   `json:"state,omitempty"`
	Parameters map[string]*parameter `json:"parameters,omitempty"` // without their moments
}

// recordLearner gives the model what it needs of an Adapter, and a learner's own parameters.
func (t *Trainer) recordLearner() error {
	_, adapts := t.learner.(Adapter)
	if !adapts && len(t.parameters) == 0 && t.schedule.Learner != Refine {
		return nil
	} else if generatorOf(t.model) == nil {
		return fmt.Errorf("the learner %s keeps something with the model: %w", t.schedule.Learner, errNoGenerator)
	}
	record := learnerRecord{t.schedule.Learner, adapts, t.schedule.Options, stateOf(t.learner), map[string]*parameter{}}
	for name, p := range t.parameters {
		record.Parameters[name] = &parameter{Rows: p.Rows, Cols: p.Cols, Values: p.Values}
	}
	data, err := json.Marshal(record)
	generatorOf(t.model).SetLearner(data)
	return err
}

// adapterOf returns the learner that adapts m and its parameters, or nil if plain fine-tuning does.
func adapterOf(m *model.Model) (Adapter, map[string]*parameter, error) {
	if m.Learner() == nil {
		return nil, nil, nil
	}
	var state json.RawMessage
	record := learnerRecord{State: &state}
	if err := json.Unmarshal(m.Learner(), &record); err != nil || !record.Adapts {
		return nil, nil, err
	}
	learner, err := newLearner(record.Name, record.Options)
	if err != nil {
		return nil, nil, fmt.Errorf("the model adapts by its learner %.60q: use the program that trained it, or adapt.steps=0 for the memory alone (%w)", record.Name, err)
	}
	adapter, ok := learner.(Adapter)
	if !ok {
		return nil, nil, fmt.Errorf("the model adapts by its learner %.60q, which here has no method Adapt", record.Name)
	}
	if into := stateOf(learner); into != nil && state != nil {
		err = json.Unmarshal(state, into)
	}
	return adapter, record.Parameters, err
}

// adaptBy returns the copy m of a model with the weights that an Adapter finds.
func (r Recipe) adaptBy(ctx context.Context, adapter Adapter, e *Episode, m *model.Model, support []episodes.Dialogue) (*model.Model, error) {
	inner, err := newInnerLoop(m)
	if err != nil {
		return nil, err
	}
	rng := r.rand(adaptationStream, 0)
	e.Dialogues, e.Support, e.Start = episodes.Episode{Support: support}, r.trees(m, support, support, rng), inner.begin()
	e.ctx, e.loop, e.seed = ctx, inner, rng.Uint64()
	adapted, err := adapter.Adapt(e)
	if err := cmp.Or(err, inner.owns(adapted)); err != nil {
		return nil, err
	}
	inner.load(adapted)
	return generatorOf(inner.model), inner.err
}
