package agent

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"sync"

	"metatrain/episodes"
	"metatrain/internal/checkpoint"
	"metatrain/internal/version"
	"metatrain/model"
	"metatrain/model/matcher"
	"metatrain/retrieval"
	"metatrain/train"
)

// support is a support set, with an index for each way in which it has been asked.
type support struct {
	dialogues []episodes.Dialogue
	corrections
	cachePath string // of the folder that it was loaded from

	mu      sync.Mutex
	memory  *model.Memory
	reading reading // its own if hasRead, and else that of the support set that it corrects
	hasRead bool
	indexes map[indexKey]*retrieval.Index
}

type indexKey struct {
	speaker episodes.Speaker
	retrieval.Settings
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

// keepingWithheld is built for a new support set. It notes what is withheld, so that no later edit, setting or overwrite can release it.
func (a *Agent) keepingWithheld(ctx context.Context, observers ...func(train.Report)) (*Agent, error) {
	a, err := a.built(ctx, observers...)
	if err == nil && a.settings.Speaker == episodes.System {
		a.support.Verdicts = a.indexes[episodes.System].Keeping(false)
	}
	return a, err
}

// index returns the support set as a speaker's replies need it.
func (a *Agent) index(ctx context.Context, speaker episodes.Speaker, observers ...func(train.Report)) (*retrieval.Index, error) {
	s, key := a.support, indexKey{speaker, a.settings.Reply.Indexed()}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.indexes[key] != nil {
		return s.indexes[key], nil
	} else if s.indexes == nil {
		s.indexes = map[indexKey]*retrieval.Index{}
	}
	parts, err := a.parts(ctx, key, observeAll(observers))
	if err == nil {
		s.indexes[key], err = retrieval.Build(ctx, parts, key.Settings)
	}
	return s.indexes[key], err
}

// parts opens what an index is built from. A bot is spared the model's pass over the support set, unless a stage may read the model.
func (a *Agent) parts(ctx context.Context, key indexKey, observe func(train.Report)) (p retrieval.Parts, err error) {
	p = retrieval.Parts{Speaker: key.speaker, Support: a.Support(), Verdicts: a.support.Verdicts}
	bot, table := key.IsBot() && key.speaker == episodes.System && len(p.Support) > 0, key.ReadsAsTable(p.Support)
	if a.model != nil && (!bot || key.Sources+key.Features != "") {
		p.Model = a.model
		p.Memory, err = a.remembered(ctx)
	}
	if err != nil || !bot && (key.Encoder == "" || len(p.Support) == 0) {
		return p, err
	}
	e, m, err := a.matcherFor(ctx, key.Encoder, bot && !table)
	switch p.Encoder = e; {
	case err != nil:
	case bot:
		p.Matcher = m
		p.Read = func(some []episodes.Dialogue) (*matcher.Support, error) { return a.read(ctx, m, some, table, observe) }
		if !table && a.model != nil && train.Refines(a.model) {
			p.Generator = a.model
		} else if !table && a.model != nil {
			p.Generator, err = m.Generator(a.model)
		}
	case a.model == nil:
		kept, _ := cmp.Or(a.cache, new(sync.Map)).LoadOrStore(e.Encoder, new(sync.Map))
		if p.Replies, err = matcher.ReadReplies(ctx, p.Support, e, m, kept.(*sync.Map)); err == nil {
			p.Replies, err = train.AdaptReplies(ctx, p.Replies, key.speaker, a.settings.Adapt.Matcher)
		}
	}
	return p, err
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

// reading is the support set, or a table's rows, as a matcher has read them.
type reading struct {
	*matcher.Support
	by    *matcher.Matcher // before its inner loop
	inner train.Tuning
}

func (r reading) cacheKey() []byte {
	hash := sha256.New()
	fmt.Fprintln(hash, version.String(), r.by.Encoder().Source().Digest, r.inner)
	checkpoint.Contents{Tensors: map[string][]checkpoint.Tensor{matcherFile: r.by.Weights()}}.HashTensors(hash)
	return hash.Sum(nil)
}

// read returns dialogues as a matcher reads them, with its inner loop unless they are a table's. What the
// bot's folder, or the bot that it corrects, has read already is not encoded again. The caller holds the support's lock.
func (a *Agent) read(ctx context.Context, m *matcher.Matcher, dialogues []episodes.Dialogue, table bool, observe func(train.Report)) (_ *matcher.Support, err error) {
	s, recipe := a.support, a.settings.Recipe()
	if table {
		recipe.Adapt.Matcher = train.Tuning{}
	}
	r := reading{by: m, inner: recipe.Adapt.Matcher}
	if s.reading.by == r.by && s.reading.inner == r.inner {
		r = s.reading
	} else if data, err := os.ReadFile(s.cachePath); err == nil {
		r.Support, _ = m.Load(r.cacheKey(), data) // Without it, all is read again.
	}
	if r.Support != nil {
		r.Support, err = r.Update(ctx, dialogues)
	}
	if r.Support == nil && err == nil {
		r.Support, err = train.AdaptMatcher(ctx, m, dialogues, recipe, observe)
	}
	if err == nil {
		s.reading, s.hasRead = r, true
	}
	return r.Support, err
}

// inherit lets a bot go on with the open conversations of the one that it replaces.
func (s *support) inherit(old *support) {
	old.mu.Lock()
	defer old.mu.Unlock()
	if s.hasRead && old.hasRead {
		s.reading.Inherit(old.reading.Support)
	}
}
