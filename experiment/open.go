package experiment

import (
	"cmp"
	"context"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/model"
)

// pretrainedPresets give their settings to a pretrained model that --model names, by its family.
var pretrainedPresets = map[string]string{model.FamilyLlama: "smollm2"}

// Open opens a checkpoint, a training run, a folder that transformers saved, or a model on the hub.
// With no name it opens a bot of the built-in matchers, which has yet to be adapted.
func (r Runner) Open(ctx context.Context, name string) (*agent.Agent, error) {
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
	s := c.Agent()
	if family == model.FamilyBERT {
		s.Speaker = episodes.System
	}
	return agent.Open(ctx, name, c.Model, s, r.Device, orIgnore(r.Download))
}

// OpenWith is Open with other settings, in three layers: the model's own, then those that tune makes
// for the job at hand, and last the user's assignments. tune may be nil.
func (r Runner) OpenWith(ctx context.Context, name string, tune func(*agent.Settings), assignments ...string) (*agent.Agent, error) {
	a, err := r.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	s := a.Settings()
	if orIgnore(tune)(&s); a.Model() == nil {
		s.Adapt.Steps = 0 // An encoder alone has nothing to fine-tune.
	}
	if err := Set(&s, assignments...); err != nil {
		return nil, err
	}
	if a, err = a.With(s); err != nil {
		return nil, err
	}
	return a.Set(assignments...)
}

// notePrefix says so if a support set is too long for the prefix of the agent that is to adapt to it,
// and reports whether it is.
func (r Runner) notePrefix(a *agent.Agent, support []episodes.Dialogue) bool {
	tokens := a.Settings().Adapt.Prefix
	if tokens == 0 || a.Model() == nil {
		return false
	}
	held := len(a.Model().InPrefix(support, tokens))
	if held < len(support) {
		r.complete().notef("note: a support set is longer than the prefix (adapt.prefix), which holds a spread of %d of its %d dialogues; retrieval and the memory draw on all",
			held, len(support))
	}
	return held < len(support)
}

// Announce says what the device "auto" has chosen for an agent. It comes once a run has passed its
// checks, so that a call which fails before then prints only its error.
func (r Runner) Announce(a *agent.Agent) {
	if r.Device.Kind != "auto" {
		return
	}
	if choice, err := r.deviceOf(a).Describe(); err == nil { // else the model would not be there
		r.complete().Note("computing on " + choice)
	}
}

// deviceOf returns the runner's device as an agent uses it, which may have a precision of its own.
func (r Runner) deviceOf(a *agent.Agent) model.Device {
	if a.Model() == nil {
		return r.Device.ForEncoder()
	}
	return r.Device.For(a.Model().Config())
}
