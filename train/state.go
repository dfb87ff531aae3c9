package train

import (
	"cmp"
	"encoding/json"
	"fmt"

	"metatrain/internal/checkpoint"
	"metatrain/internal/settings"
)

// The trainer's files in a checkpoint.
const (
	stateFile     = "state.json"
	optimizerFile = "optimizer.safetensors"
)

type state struct {
	Step        int      `json:"step"`
	Best        *float64 `json:"best"`
	Unvalidated bool     `json:"unvalidated"`
	Tokens      int      `json:"tokens"`

	// Format 1 began without these, when the learner was memory and the optimiser adam.
	Method  settings.Identity `json:"method"`
	Learner any               `json:"learner,omitempty"`

	Parameters map[string]*parameter `json:"parameters,omitempty"`
}

// method returns the settings that give the saved state its meaning.
func (t *Trainer) method() map[string]string {
	method := map[string]string{"train.learner": cmp.Or(t.schedule.Learner, defaultLearner), "train.optimizer": cmp.Or(t.schedule.Optimizer, byAdam)}
	for key, value := range settings.Flatten(t.learner) {
		method["train.options."+key] = value
	}
	return method
}

// State adds to a checkpoint of the model all else that the run needs to go on exactly as it would
// have: the optimiser's moments and the place in the schedule.
func (t *Trainer) State(c checkpoint.Contents) (err error) {
	c.Tensors[optimizerFile] = append(t.model.Params().Export("m.", t.optimizer.m), t.model.Params().Export("v.", t.optimizer.v)...)
	c.Files[stateFile], err = json.Marshal(state{t.Done(), t.best, t.unvalidated, t.tokens, t.method(), stateOf(t.learner), t.parameters})
	return err
}

// Resume is the reverse of State. The trainer's model must come from the same checkpoint.
func (t *Trainer) Resume(c checkpoint.Contents) error {
	s := state{Method: map[string]string{"train.learner": defaultLearner, "train.optimizer": byAdam}, Learner: stateOf(t.learner), Parameters: t.parameters}
	if err := json.Unmarshal(c.Files[stateFile], &s); err != nil {
		return fmt.Errorf("%s: %w", stateFile, err)
	}
	if changes := s.Method.Changes(t.method(), nil); changes != "" {
		return fmt.Errorf("cannot resume, since the settings changed: %s", changes)
	}
	moments := c.Tensors[optimizerFile]
	if err := cmp.Or(t.model.Params().Import(t.optimizer.m, "m.", moments), t.model.Params().Import(t.optimizer.v, "v.", moments)); err != nil {
		return fmt.Errorf("%s: %w", optimizerFile, err)
	}
	t.optimizer.steps, t.best, t.unvalidated, t.tokens = s.Step, s.Best, s.Unvalidated, s.Tokens
	return nil
}
