package agent

import (
	"cmp"
	"context"
	"fmt"

	"metatrain/episodes"
	"metatrain/model"
	"metatrain/model/matcher"
	"metatrain/train"
)

// matcherFor returns an encoder, by default the English one, with the agent's own matcher or else its built-in one.
// If it has neither, the matcher is nil or, if one is needed, both are those that suit the support set.
func (a *Agent) matcherFor(ctx context.Context, name string, needed bool) (encoder, *matcher.Matcher, error) {
	e, err := a.encoder(ctx, cmp.Or(name, matcher.English))
	if err != nil {
		return e, nil, err
	} else if a.matcher != nil && a.matcher.Encoder() == e.Encoder {
		return e, a.matcher, nil
	} else if m, err := e.builtIn(); m != nil || err != nil || !needed {
		return e, m, err
	} else if name, err = a.suitedEncoder(ctx); err != nil {
		return e, nil, err
	}
	return a.matcherFor(ctx, name, false)
}

func (a *Agent) suitedEncoder(ctx context.Context) (string, error) {
	return matcher.EncoderFor(a.Support(), func() (*model.Encoder, error) {
		e, err := a.encoder(ctx, matcher.English)
		return e.Encoder, err
	})
}

// isBot reports whether the agent plays the system as one.
func (a *Agent) isBot() bool {
	return a.settings.Reply.IsBot() && a.settings.Speaker.Includes(episodes.System)
}

// chooseEncoder has a new agent's settings name the encoder that it needs, if any, in a way that holds
// from any folder. A bot that has been given none takes the one that suits its support set.
func (a *Agent) chooseEncoder(ctx context.Context) (err error) {
	name := a.settings.Reply.Encoder
	if name == "" && (a.isBot() || a.model == nil) {
		name, err = a.suitedEncoder(ctx)
	}
	if name == "" || err != nil {
		return err
	}
	e, err := a.encoder(ctx, name)
	if err != nil {
		return err
	}
	if a.settings.Reply.Encoder = e.Source().Name; a.model == nil {
		a.origin = a.origin.under(e.Source().Licences...)
	}
	if a.isBot() && a.matcher == nil && !a.settings.Reply.ReadsAsTable(a.Support()) {
		a.origin = a.origin.under(matcher.Licence())
	}
	return nil
}

// Matcher returns the agent's trained matcher, or else the built-in one of its encoder.
func (a *Agent) Matcher(ctx context.Context) (*matcher.Matcher, error) {
	_, m, err := a.matcherFor(ctx, a.settings.Reply.Encoder, false)
	if m == nil && err == nil {
		err = fmt.Errorf("%s has no matcher: choose %s, %s or a run of the preset matcher", cmp.Or(a.settings.Reply.Encoder, matcher.English), matcher.English, matcher.Multilingual)
	}
	return m, err
}

// ReadLabelled returns annotated dialogues as the matcher reads them, once it has learned from their
// labels: all of it by adapt.labels, and then its heads by adapt.matcher.
func (a *Agent) ReadLabelled(ctx context.Context, support []episodes.Dialogue) (*matcher.Support, error) {
	m, err := a.Matcher(ctx)
	if err == nil {
		m, err = a.settings.Adapt.Labels.Tune(ctx, m, support, a.settings.Seed, (*matcher.Matcher).LabelGradient)
	}
	if err != nil {
		return nil, err
	}
	return train.AdaptMatcher(ctx, m, support, a.settings.Recipe(), nil)
}

// MatcherEncoder returns the name of the encoder whose matcher answers, or "" if none does. It differs
// from reply.encoder where that has no matcher, and the support set is no table.
func (a *Agent) MatcherEncoder(ctx context.Context) (string, error) {
	if !a.isBot() || a.settings.Reply.ReadsAsTable(a.Support()) {
		return "", nil
	}
	e, _, err := a.matcherFor(ctx, a.settings.Reply.Encoder, true)
	if err != nil {
		return "", err
	}
	return e.Source().Name, nil
}
