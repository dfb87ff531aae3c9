package eval

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/settings"
)

// Run evaluates an agent. It is adapted afresh to each support set, and is itself left as it was.
// Its raw replies are scored, with no guard and no threshold, as the result's settings show. A general
// task scores a bot as it is.
func (t Test) Run(ctx context.Context, a *agent.Agent, o Options) (Result, error) {
	if slices.ContainsFunc(t.Dialogues, func(d episodes.Dialogue) bool { return d.Part == "multiwoz" && a.Saw(d) }) {
		return Result{}, errors.New("the model was trained on MultiWOZ, which DSTC8's MultiWOZ test is drawn from: evaluate one that was not")
	}
	raw := a.Settings()
	if t.Task == nil || !t.Task.General {
		raw.Reply = raw.Reply.Unguarded()
	}
	a, err := a.With(raw)
	if err != nil {
		return Result{}, err
	}
	return t.run(ctx, agentModel{a.Caching()}, o)
}

func (t Test) run(ctx context.Context, base model, o Options) (Result, error) {
	e, err := t.begin(ctx, o)
	if err == nil {
		err = e.admit(base)
	}
	if err == nil {
		err = e.askAll(ctx, base)
	}
	if err != nil {
		return Result{}, err
	}
	asked := slices.DeleteFunc(slices.Clone(e.Baselines), func(name string) bool { return t.Task == nil && name == TFIDF })
	result, err := e.result(ctx, append([]string{Adapted}, asked...)...)
	if err != nil {
		return Result{}, err
	}
	settings.Walk(base.Settings(), func(key string, value reflect.Value) { result.Metrics.Settings[key] = value.Interface() })
	return result, nil
}

// admit refuses a model that speaks for the other side, or that was ever adapted to a target's
// dialogue, under whatever id.
func (e *evaluation) admit(base model) error {
	known, speaker := base.AdaptedTo(), base.Settings().Speaker
	for _, r := range e.records {
		if !speaker.Includes(r.Speaker) {
			return fmt.Errorf("turn %d of dialogue %.40q is the %s's, and the model is set to speak as the %s: set the speaker to %[3]s or both",
				r.Turn, r.Dialogue, r.Speaker, speaker)
		}
		if _, found := slices.BinarySearch(known, e.digest(r.Dialogue)); found {
			return fmt.Errorf("the model is already adapted to dialogue %.40q, so it knows the answers: evaluate the model that it was adapted from", r.Dialogue)
		}
	}
	if e.test.Task != nil {
		return e.admitToTask(base.(agentModel).Agent)
	}
	e.admitToReplies(base)
	return nil
}

// model is what the protocol needs of an agent.
type model interface {
	// adapt returns a new model and leaves its receiver as it was.
	adapt(ctx context.Context, support []episodes.Dialogue) (model, error)
	// identity tells this model from any that would answer otherwise.
	identity() (identity, error)
	Settings() agent.Settings
	RespondAs(ctx context.Context, speaker episodes.Speaker, history []episodes.Turn) (agent.Reply, error)
	Score(ctx context.Context, history []episodes.Turn, reply episodes.Turn) (agent.Likelihood, error)
	Rank(ctx context.Context, speaker episodes.Speaker, history []episodes.Turn, replies []string) ([]float64, error)
	Saw(d episodes.Dialogue) bool
	AdaptedTo() []string
}

// adaptTo leaves a model as it is for an empty support set.
func adaptTo(ctx context.Context, base model, support []episodes.Dialogue) (model, error) {
	if len(support) == 0 {
		return base, nil
	}
	return base.adapt(ctx, support)
}

// agentModel is an agent as the protocol sees it.
type agentModel struct{ *agent.Agent }

func (a agentModel) adapt(ctx context.Context, support []episodes.Dialogue) (model, error) {
	adapted, err := a.Adapt(ctx, support)
	return agentModel{adapted}, err
}

// identity is the agent's settings, and a hash of all that it would save.
func (a agentModel) identity() (identity, error) {
	contents, _, err := a.LinkedContents("")
	if err != nil {
		return nil, err
	}
	if link, ok := contents.Files["base.json"]; ok { // which stands for a base model by what it is, and not by where
		contents.Files["base.json"] = []byte(gjson.GetBytes(link, "sha256").Str)
	}
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(contents.Files)) {
		hash.Write(contents.Files[name])
	}
	contents.HashTensors(hash)
	id := settings.Flatten(a.Settings())
	id["model with settings"] = fmt.Sprintf("%.8x", hash.Sum(nil))
	return id, nil
}
