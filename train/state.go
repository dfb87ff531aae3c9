package train

import (
	"cmp"
	"encoding/json"
	"fmt"

	"metatrain/internal/checkpoint"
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
}

// State adds to a checkpoint of the model all else that the run needs to go on exactly as it would
// have: the optimiser's moments and the place in the schedule.
func (t *Trainer) State(c checkpoint.Contents) (err error) {
	c.Tensors[optimizerFile] = append(t.model.Export("m.", t.optimizer.m), t.model.Export("v.", t.optimizer.v)...)
	c.Files[stateFile], err = json.Marshal(state{t.Done(), t.best, t.unvalidated})
	return err
}

// Resume is the reverse of State. The trainer's model must come from the same checkpoint.
func (t *Trainer) Resume(c checkpoint.Contents) error {
	var s state
	if err := json.Unmarshal(c.Files[stateFile], &s); err != nil {
		return fmt.Errorf("%s: %w", stateFile, err)
	}
	moments := c.Tensors[optimizerFile]
	if err := cmp.Or(t.model.Import(t.optimizer.m, "m.", moments), t.model.Import(t.optimizer.v, "v.", moments)); err != nil {
		return fmt.Errorf("%s: %w", optimizerFile, err)
	}
	t.optimizer.steps, t.best, t.unvalidated = s.Step, s.Best, s.Unvalidated
	return nil
}
