package agent

import (
	"context"
	"fmt"
	"sync"

	"metatrain/episodes"
	"metatrain/model"
	"metatrain/retrieval"
)

// support is a support set, indexed when it is first needed.
type support struct {
	dialogues []episodes.Dialogue
	corrections

	mu      sync.Mutex
	memory  *model.Memory
	indexes map[indexKey]*retrieval.Index
}

type indexKey struct {
	encoder string
	model   *model.Model
}

// index returns the support set as a speaker's replies need it.
func (a *Agent) index(ctx context.Context, speaker episodes.Speaker) (*retrieval.Index, error) {
	return a.indexOf(ctx, indexKey{a.settings.Reply.EncoderFor(speaker), a.model})
}

// botIndex returns it as the ranker reads it, which spares the model's pass over it.
func (a *Agent) botIndex(ctx context.Context) (*retrieval.Index, error) {
	return a.indexOf(ctx, indexKey{encoder: a.settings.Reply.ForBot().EncoderFor(episodes.System)})
}

func (a *Agent) indexOf(ctx context.Context, key indexKey) (_ *retrieval.Index, err error) {
	s := a.support
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.indexes[key] != nil {
		return s.indexes[key], nil
	}
	parts := retrieval.Parts{Model: key.model, Support: s.dialogues, Verdicts: s.Verdicts}
	if key.encoder != "" {
		if parts.Encoder, err = a.encoder(ctx, key.encoder); err != nil {
			return nil, err
		}
	}
	if s.memory == nil && key.model != nil {
		if s.memory, err = key.model.RememberWith(ctx, s.dialogues, a.settings.Adapt.Reading()); err != nil {
			return nil, err
		}
	}
	if parts.Memory = s.memory; s.indexes == nil {
		s.indexes = map[indexKey]*retrieval.Index{}
	}
	s.indexes[key] = retrieval.Build(parts)
	return s.indexes[key], nil
}

// encoders are those that the process has opened. They never change, so all its agents share them.
var encoders = struct {
	sync.Mutex
	open map[encoderKey]*model.Encoder
}{open: map[encoderKey]*model.Encoder{}}

type encoderKey struct {
	name   string
	device model.Device
}

func (a *Agent) openEncoder(ctx context.Context, name string, observers ...func(model.Download)) (*model.Encoder, error) {
	encoders.Lock()
	defer encoders.Unlock()
	key := encoderKey{name, a.device}
	if encoders.open[key] == nil {
		e, err := model.OpenEncoder(ctx, name, a.device, observers...)
		if err != nil {
			return nil, fmt.Errorf("the sentence encoder (reply.encoder): %w", err)
		}
		encoders.open[key], encoders.open[encoderKey{e.Source().Name, a.device}] = e, e
	}
	return encoders.open[key], nil
}

// Values lists the names, amounts, dates and the like of the support set, and says which the guards
// take for customers'. [Agent.Correct] changes a verdict.
func (a *Agent) Values(ctx context.Context) ([]retrieval.Value, error) {
	index, err := a.botIndex(ctx)
	if err != nil {
		return nil, err
	}
	if a.settings.Reply.ReadsAsTable(a.Support()) { // all is the business's own, unless the owner has said otherwise
		values := []retrieval.Value{}
		for _, text := range a.support.Private {
			values = append(values, retrieval.Value{Text: text, Kind: "marked", Private: true})
		}
		return values, nil
	}
	return index.Values(ctx)
}

// LeaveOut answers the support set's own dialogues, each from the others. [retrieval.Threshold]
// makes a threshold of the trials.
func (a *Agent) LeaveOut(ctx context.Context) ([]retrieval.Trial, error) {
	index, err := a.botIndex(ctx)
	if err != nil {
		return nil, err
	}
	return index.LeaveOut(ctx, a.settings.Reply)
}

// Try answers the system's turns of dialogues, with no threshold, and judges the replies. A dialogue
// without such a turn is a question that is out of scope.
func (a *Agent) Try(ctx context.Context, dialogues []episodes.Dialogue) ([]retrieval.Trial, error) {
	index, err := a.index(ctx, episodes.System)
	if err != nil {
		return nil, err
	}
	return index.Try(ctx, dialogues, a.settings.Reply)
}
