package agent

import (
	"context"
	"fmt"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/checkpoint"
	"metatrain/internal/hub"
	"metatrain/model"
	"metatrain/model/matcher"
)

// Open is LoadOn that also takes a pretrained model, as model.Base names them. Such a model
// has no settings of its own, so it gets c and s; a checkpoint keeps those that it was saved with.
// A sentence encoder gives a bot that only retrieves. So does no name, for which Adapt chooses between
// the two built-in matchers.
func Open(ctx context.Context, name string, c model.Config, s Settings, device model.Device, observers ...func(model.Download)) (*Agent, error) {
	a := &Agent{origin: originOf(nil), support: new(support), device: device, downloads: observers}
	switch family, err := PretrainedFamily(ctx, name); {
	case err != nil:
		return nil, err
	case name != "" && !isPretrained(name):
		return newLoader(ctx, device, observers...).load(name)
	case family == model.FamilyBERT:
		s.Reply, s.Adapt.Steps = s.Reply.ForBot(), 0
		s.Reply.Encoder, s.Reply.Precedents, s.Reply.Coverage = name, 0, matcher.UsualCoverage // in place of a language model's
		if name != "" {
			e, err := a.encoder(ctx, name)
			if err != nil {
				return nil, err
			}
			a.origin, s.Reply.Encoder = a.origin.under(e.Source().Licences...), e.Source().Name
		}
	default:
		c.Init = name
		m, source, err := model.Base(ctx, c, device, s.Seed, observers...)
		if err != nil {
			return nil, err
		}
		a.model, a.origin, a.base = m, a.origin.under(source.Licences...), &base{link{Pretrained: source.Name, Digest: source.Digest}, m}
	}
	return a.With(s)
}

// PretrainedFamily returns the model.Config.Family of the pretrained model that name stands for, so
// that Open can be given settings that suit it. For a checkpoint it returns "".
func PretrainedFamily(ctx context.Context, name string) (string, error) {
	if name == "" {
		return model.FamilyBERT, nil
	} else if !isPretrained(name) {
		return "", nil
	}
	return model.FamilyOf(ctx, name)
}

// isPretrained is also true of a name that is nothing at all, for which package hub has the words.
func isPretrained(name string) bool {
	return !checkpoint.Exists(checkpointIn(name)) && hub.Claims(name)
}

// Start returns the agent that a training run on the dialogues begins with. Its weights are random
// if c.Init is empty, and else those of the pretrained model or the checkpoint that c.Init names,
// which also decides the shape. What a checkpoint had learned from stays on record.
func Start(ctx context.Context, c model.Config, s Settings, trainedOn []episodes.Dialogue, device model.Device, observers ...func(model.Download)) (*Agent, error) {
	if c.Init == "" {
		m, err := model.New(c, trainedOn, device, s.Seed)
		if err != nil {
			return nil, err
		}
		return New(m, s, trainedOn)
	}
	from, err := Open(ctx, c.Init, c, s, device.ForTraining(c), observers...)
	switch {
	case err != nil:
		return nil, err
	case c.Family == model.FamilyMatcher:
		return from.startMatcher(ctx, c, s, trainedOn)
	case from.model == nil:
		return nil, fmt.Errorf("model.init: %w", ErrOnlyRetrieves)
	}
	a := &Agent{model: from.model, origin: from.origin.and(originOf(slices.Concat(from.Support(), trainedOn))), support: new(support), device: device}
	llama := a.model.Config().Family == model.FamilyLlama
	if llama || !isPretrained(c.Init) {
		if a.model, err = a.model.ForTraining(c, s.Seed); err != nil {
			return nil, err
		}
	}
	if llama && from.base.Pretrained != "" && a.model.SharesTransformer(from.base.model) { // with LoRA, the run's checkpoints point to it
		a.base = from.base
	}
	return a.With(s)
}

// startMatcher returns the agent that a run begins with, from an encoder or a trained matcher. Heads alone,
// with no rank for LoRA, start from the encoder's built-in matcher. Dialogues with no labels then train a reply scorer.
func (a *Agent) startMatcher(ctx context.Context, c model.Config, s Settings, trainedOn []episodes.Dialogue) (*Agent, error) {
	if a.model != nil {
		return nil, fmt.Errorf("model.init is %s, but a matcher needs a sentence encoder, such as %s", c.Init, matcher.English)
	}
	started := &Agent{matcher: a.matcher, origin: a.origin.and(originOf(trainedOn)), support: new(support), device: a.device}
	s.Reply.Encoder = a.settings.Reply.Encoder
	e, err := a.encoder(ctx, s.Reply.Encoder)
	if err == nil && a.matcher == nil && c.LoRA.Rank == 0 {
		if started.matcher, err = matcher.BuiltIn(e.Encoder); started.matcher != nil {
			started.origin = started.origin.under(matcher.Licence())
		}
	}
	if err == nil && started.matcher == nil {
		started.matcher, err = matcher.New(e.Encoder, c.LoRA.Rank, s.Seed)
	}
	if err == nil && c.LoRA.Rank == 0 && !slices.ContainsFunc(trainedOn, matcher.IsLabelled) {
		started.matcher, err = started.matcher.WithReplyScorer(s.Seed)
	}
	if err != nil {
		return nil, err
	}
	return started.With(s)
}
