package agent

import (
	"context"
	"sync"

	"metatrain/episodes"
	"metatrain/model"
	"metatrain/model/matcher"
	"metatrain/retrieval"
	"metatrain/train"
)

// support is a support set, with an index for each way in which it has been asked.
type support struct {
	dialogues []episodes.Dialogue
	corrections

	listTools sync.Once
	tools     []string

	mu        sync.Mutex
	memory    *model.Memory
	cachePath string  // of the folder that it was loaded from
	reading   reading // its own if hasRead, and else that of the support set that it corrects
	hasRead   bool
	indexes   map[indexKey]*retrieval.Index
}

type indexKey struct {
	retrieval.Needs
	speaker    episodes.Speaker
	encoder    string
	model      *model.Model
	bot, table bool
}

// built gives a new agent the index of each of its speakers.
func (a *Agent) built(ctx context.Context, observers ...func(train.Report)) (_ *Agent, err error) {
	a.indexes = map[episodes.Speaker]*retrieval.Index{}
	for _, speaker := range []episodes.Speaker{episodes.User, episodes.System} {
		if !a.settings.Speaker.Includes(speaker) {
			continue
		} else if a.indexes[speaker], err = a.index(ctx, speaker, observers...); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// index returns the support set as a speaker's replies need it. A bot is spared the model's pass over
// it, unless a stage reads the model.
func (a *Agent) index(ctx context.Context, speaker episodes.Speaker, observers ...func(train.Report)) (*retrieval.Index, error) {
	s := a.settings.Reply
	key := indexKey{Needs: s.Needs(speaker), speaker: speaker, model: a.model, bot: s.IsBot() && speaker == episodes.System && len(a.Support()) > 0}
	if len(a.Support()) > 0 {
		key.encoder = a.encoderFor(speaker)
	}
	if key.table = key.bot && s.ReadsAsTable(a.Support()); key.bot && !s.Improvise && s.Sources+s.Features == "" {
		key.model = nil
	}
	return a.indexOf(ctx, key, observers...)
}

func (a *Agent) indexOf(ctx context.Context, key indexKey, observers ...func(train.Report)) (_ *retrieval.Index, err error) {
	s := a.support
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.indexes[key] != nil {
		return s.indexes[key], nil
	} else if s.indexes == nil {
		s.indexes = map[indexKey]*retrieval.Index{}
	}
	parts, settings := retrieval.Parts{Speaker: key.speaker, Model: key.model, Support: s.dialogues, Verdicts: s.Verdicts}, a.settings.Reply
	if key.bot {
		if parts.Matcher, err = a.matcherFor(ctx, key.encoder, !key.table); err != nil {
			return nil, err
		}
		parts.Read = func(dialogues []episodes.Dialogue) (*matcher.Support, error) {
			return a.read(ctx, parts.Matcher, dialogues, key.table, observeAll(observers))
		}
	} else {
		settings.Choice = ""
	}
	if key.bot && !key.table {
		parts.Encoder = parts.Matcher.Encoder()
		if parts.Generator, err = a.generator(parts.Matcher); err != nil {
			return nil, err
		}
	} else if key.encoder != "" {
		if parts.Encoder, err = a.encoder(ctx, key.encoder); err != nil {
			return nil, err
		}
	}
	if !key.bot && a.model == nil && key.encoder != "" {
		if parts.Replies, err = a.readReplies(ctx, key.encoder, key.speaker); err != nil {
			return nil, err
		}
	} else if key.model != nil {
		if parts.Memory, err = a.remembered(ctx); err != nil {
			return nil, err
		}
	}
	s.indexes[key], err = retrieval.Build(ctx, parts, settings)
	return s.indexes[key], err
}

// generator returns the model that words what no support turn says, or nil if the bot has none.
func (a *Agent) generator(m *matcher.Matcher) (*model.Model, error) {
	if a.model == nil || train.Refines(a.model) {
		return a.model, nil
	}
	return m.Generator(a.model)
}

// remembered returns the support set as the model reads it. The caller holds the support's lock.
func (a *Agent) remembered(ctx context.Context) (_ *model.Memory, err error) {
	if a.support.memory == nil {
		a.support.memory, err = a.model.RememberWith(ctx, a.Support(), a.settings.Adapt.Reading())
	}
	return a.support.memory, err
}

func observeAll(observers []func(train.Report)) func(train.Report) {
	return func(r train.Report) {
		for _, observe := range observers {
			observe(r)
		}
	}
}
