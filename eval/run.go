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
	"metatrain/internal/list"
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
	if err != nil {
		return Result{}, err
	}
	ready, err := e.admit(base)
	if err != nil {
		return Result{}, err
	}
	if err := e.askAll(ctx, base, ready); err != nil {
		return Result{}, err
	}
	asked := list.Where(e.Baselines, func(name string) bool { return t.Task != nil || name != TFIDF })
	result, err := e.result(ctx, append([]string{Adapted}, asked...)...)
	if err == nil {
		settings.Walk(base.Settings(), func(key string, value reflect.Value) { result.Metrics.Settings[key] = value.Interface() })
	}
	return result, err
}

type (
	// A protocol readies the model and the baselines for the targets of a support set.
	protocol func(ctx context.Context, support []episodes.Dialogue) (asker, error)
	// An asker returns each system's reply to the target of that index.
	asker func(i int) (map[string]Reply, error)
)

// admit returns the way to test a model. It refuses one that speaks for the other side, or that was ever
// adapted to a target's dialogue, under whatever id.
func (e *evaluation) admit(base model) (protocol, error) {
	known, speaker := base.AdaptedTo(), base.Settings().Speaker
	for _, r := range e.records {
		if !speaker.Includes(r.Speaker) {
			return nil, fmt.Errorf("turn %d of dialogue %.40q is the %s's, and the model is set to speak as the %s: set the speaker to %[3]s or both",
				r.Turn, r.Dialogue, r.Speaker, speaker)
		}
		if _, found := slices.BinarySearch(known, e.digests[r.Dialogue]); found {
			return nil, fmt.Errorf("the model is already adapted to dialogue %.40q, so it knows the answers: evaluate the model that it was adapted from", r.Dialogue)
		}
	}
	if e.test.Task == nil {
		return e.replyProtocol(base), nil
	}
	a, t := base.(agentModel), e.test
	if t.Answer == nil && t.Rank == nil {
		return nil, fmt.Errorf("the exam %s has no Answer", t.Name)
	}
	if i := slices.IndexFunc(t.Unseen, a.TrainedOn); i >= 0 {
		return nil, fmt.Errorf("the model was trained on dialogue %.40q (%.60s), which %s holds out: train one without it, as docs/tasks.md shows",
			t.Unseen[i].ID, t.Unseen[i].Domain, t.Name)
	}
	if len(a.Support()) > 0 {
		e.warn("the model is already adapted, so it may know more than the support sets tell it")
	}
	return func(ctx context.Context, support []episodes.Dialogue) (asker, error) {
		return e.taskAsker(ctx, a, support)
	}, nil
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
