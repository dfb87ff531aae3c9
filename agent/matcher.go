package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"metatrain/episodes"
	"metatrain/model"
	"metatrain/model/matcher"
	"metatrain/retrieval"
	"metatrain/train"
)

// matcherFile holds a trained matcher's weights. A bot with a built-in matcher has none.
const matcherFile = "matcher.safetensors"

// opened are the encoders that the process has opened, and their built-in matchers. They never change,
// so all its agents share them.
var opened = struct {
	sync.Mutex
	encoders map[encoderKey]*model.Encoder
	matchers map[*model.Encoder]*matcher.Matcher
}{encoders: map[encoderKey]*model.Encoder{}, matchers: map[*model.Encoder]*matcher.Matcher{}}

type encoderKey struct {
	name, prompt string
	device       model.Device
}

func (a *Agent) openEncoder(ctx context.Context, name string, observers ...func(model.Download)) (*model.Encoder, error) {
	opened.Lock()
	defer opened.Unlock()
	key := encoderKey{name, a.settings.Reply.Prompt, a.device.ForEncoder()}
	if opened.encoders[key] == nil {
		e, err := model.OpenEncoder(ctx, name, key.device, append(observers, a.downloads...)...)
		if err == nil && key.prompt != "" {
			err = e.SetPrompt(key.prompt)
		}
		if err != nil {
			return nil, fmt.Errorf("the sentence encoder (reply.encoder): %w", err)
		}
		opened.encoders[key], opened.encoders[encoderKey{e.Source().Name, key.prompt, key.device}] = e, e
	}
	return opened.encoders[key], nil
}

// matcherFor returns the agent's own matcher, or else the built-in one of an encoder. If that has none,
// it returns nil or, if one is needed, the built-in one that suits the support set.
func (a *Agent) matcherFor(ctx context.Context, encoder string, needed bool) (*matcher.Matcher, error) {
	e, err := a.openEncoder(ctx, encoder)
	if err != nil {
		return nil, err
	} else if a.matcher != nil && a.matcher.Encoder() == e {
		return a.matcher, nil
	}
	if m, err := builtInMatcher(e); m != nil || err != nil || !needed {
		return m, err
	}
	if encoder, err = a.suitedEncoder(ctx, a.Support()); err != nil {
		return nil, err
	}
	return a.matcherFor(ctx, encoder, false)
}

// readReplies returns the support set as the reply scorer reads it, after its inner loop.
func (a *Agent) readReplies(ctx context.Context, encoder string, speaker episodes.Speaker) (*matcher.Replies, error) {
	m, err := a.matcherFor(ctx, encoder, false)
	if err != nil {
		return nil, err
	}
	e, err := a.encoder(ctx, encoder)
	if err != nil {
		return nil, err
	}
	kept, _ := cmp.Or(a.cache, new(sync.Map)).LoadOrStore(e.Encoder, new(sync.Map))
	replies, err := matcher.ReadReplies(ctx, a.Support(), e, m, kept.(*sync.Map))
	if err != nil {
		return nil, err
	}
	return train.AdaptReplies(ctx, replies, speaker, a.settings.Adapt.Matcher)
}

func builtInMatcher(e *model.Encoder) (_ *matcher.Matcher, err error) {
	opened.Lock()
	defer opened.Unlock()
	if opened.matchers[e] == nil {
		opened.matchers[e], err = matcher.BuiltIn(e)
	}
	return opened.matchers[e], err
}

func (a *Agent) suitedEncoder(ctx context.Context, support []episodes.Dialogue) (string, error) {
	return matcher.EncoderFor(support, func() (*model.Encoder, error) { return a.openEncoder(ctx, matcher.English) })
}

// encoderFor returns the name of the encoder that a speaker's replies need, or "" if they need none.
func (a *Agent) encoderFor(speaker episodes.Speaker) string {
	if a.settings.Reply.IsBot() && speaker.Includes(episodes.System) {
		return cmp.Or(a.settings.Reply.Encoder, retrieval.DefaultEncoder)
	}
	return a.settings.Reply.Encoder
}

// MatcherEncoder returns the name of the encoder whose matcher answers, or "" if none does. It differs
// from reply.encoder where that has no matcher, and the support set is no table.
func (a *Agent) MatcherEncoder(ctx context.Context) (string, error) {
	s := a.settings.Reply
	if !s.IsBot() || !a.settings.Speaker.Includes(episodes.System) || s.ReadsAsTable(a.Support()) {
		return "", nil
	}
	m, err := a.matcherFor(ctx, a.encoderFor(episodes.System), true)
	if err != nil {
		return "", err
	}
	return m.Encoder().Source().Name, nil
}

// choosingEncoder returns a copy of the agent whose settings name the encoder that it needs, if any, in a
// way that holds from any folder. A bot that has been given none takes the one that suits the dialogues.
func (a *Agent) choosingEncoder(ctx context.Context, dialogues []episodes.Dialogue) (_ *Agent, err error) {
	chosen, s := *a, a.settings.Reply
	name, bot := a.encoderFor(a.settings.Speaker), s.IsBot() && a.settings.Speaker.Includes(episodes.System)
	if s.Encoder == "" && (bot || a.model == nil) {
		name, err = a.suitedEncoder(ctx, dialogues)
	}
	if name == "" || err != nil {
		return &chosen, err
	}
	encoder, err := a.openEncoder(ctx, name)
	if err != nil {
		return nil, err
	}
	chosen.settings.Reply.Encoder = encoder.Source().Name
	if a.model == nil {
		chosen.origin = chosen.origin.and(origin{licences: encoder.Source().Licences})
	}
	if bot && a.matcher == nil && !s.ReadsAsTable(dialogues) {
		chosen.origin = chosen.origin.and(origin{licences: []string{matcher.Licence()}})
	}
	return &chosen, nil
}

// startMatcher returns the agent that a run begins with, from an encoder or a trained matcher. Heads alone,
// with no rank for LoRA, start from the encoder's built-in matcher. Dialogues with no labels then train a reply scorer.
func (a *Agent) startMatcher(ctx context.Context, c model.Config, s Settings, trainedOn []episodes.Dialogue) (*Agent, error) {
	if a.model != nil {
		return nil, fmt.Errorf("model.init is %s, but a matcher needs a sentence encoder, such as %s", c.Init, retrieval.DefaultEncoder)
	}
	started := &Agent{matcher: a.matcher, origin: a.origin.and(originOf(trainedOn)), support: new(support), device: a.device}
	s.Reply.Encoder = a.settings.Reply.Encoder
	encoder, err := a.openEncoder(ctx, s.Reply.Encoder)
	if err == nil && a.matcher == nil && c.LoRA.Rank == 0 {
		if started.matcher, err = matcher.BuiltIn(encoder); started.matcher != nil {
			started.origin = started.origin.and(origin{licences: []string{matcher.Licence()}})
		}
	}
	if err == nil && started.matcher == nil {
		started.matcher, err = matcher.New(encoder, c.LoRA.Rank, s.Seed)
	}
	if err == nil && c.LoRA.Rank == 0 && !slices.ContainsFunc(trainedOn, matcher.IsLabelled) {
		started.matcher, err = started.matcher.WithReplyScorer(s.Seed)
	}
	if err != nil {
		return nil, err
	}
	return started.With(s)
}
