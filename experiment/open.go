package experiment

import (
	"cmp"
	"context"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/model"
)

// pretrainedPresets give their settings to a pretrained model that --model names, by its family.
var pretrainedPresets = map[string]string{model.FamilyLlama: "smollm2"}

// Open opens a checkpoint, a training run, a folder that transformers saved, or a model on the hub.
func (r Runner) Open(ctx context.Context, name string) (*agent.Agent, error) {
	if name == "" {
		return nil, invalidf("--model is needed")
	}
	family, err := agent.PretrainedFamily(ctx, name)
	if err != nil {
		return nil, err
	}
	c, err := configs.Load(cmp.Or(pretrainedPresets[family], "gpt2"))
	if err != nil {
		return nil, err
	}
	// Copying takes meta-training: until then the speakers look alike, and it repeats the last turn.
	c.Model.Copy = false
	return agent.Open(ctx, name, c.Model, c.Agent(), r.Device, orIgnore(r.Download))
}

// OpenWith is Open with other settings, in three layers: the model's own, then those that tune makes
// for the job at hand, and last the user's assignments. tune may be nil.
func (r Runner) OpenWith(ctx context.Context, name string, tune func(*agent.Settings), assignments ...string) (*agent.Agent, error) {
	a, err := r.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	s := a.Settings()
	orIgnore(tune)(&s)
	if err := Set(&s, assignments...); err != nil {
		return nil, err
	}
	return a.With(s)
}
