package agent

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"metatrain/model"
	"metatrain/model/matcher"
	"metatrain/retrieval"
)

// encoder is a sentence encoder with its matcher, and with the vectors of some texts, which it does not compute again.
type encoder struct {
	*model.Encoder
	builtIn func() (*matcher.Matcher, error) // which gives nil, if none was trained on it
	vectors map[string][]float32             // which never change
	cache   *sync.Map                        // by cacheKey; if there is one, it gets every new vector
}

type cacheKey struct {
	encoder *model.Encoder
	text    string
}

// opened are the encoders that the process has opened. They never change, so all its agents share them.
var opened = struct {
	sync.Mutex
	encoders map[encoderKey]encoder
}{encoders: map[encoderKey]encoder{}}

type encoderKey struct {
	name, prompt string
	device       model.Device
}

// encoder opens one, with the vectors that the agent holds if they are its own.
func (a *Agent) encoder(ctx context.Context, name string) (encoder, error) {
	opened.Lock()
	defer opened.Unlock()
	key := encoderKey{name, a.settings.Reply.Prompt, a.device.ForEncoder()}
	e, open := opened.encoders[key]
	if !open {
		network, err := model.OpenEncoder(ctx, name, key.device, a.downloads...)
		if err == nil && key.prompt != "" {
			err = network.SetPrompt(key.prompt)
		}
		if err != nil {
			return e, fmt.Errorf("the sentence encoder (reply.encoder): %w", err)
		}
		e = encoder{Encoder: network, builtIn: sync.OnceValues(func() (*matcher.Matcher, error) { return matcher.BuiltIn(network) })}
		opened.encoders[key], opened.encoders[encoderKey{e.Source().Name, key.prompt, key.device}] = e, e
	}
	if e.cache = a.cache; e.Encoder == a.table.Encoder {
		e.vectors = a.table.vectors
	}
	return e, nil
}

func (e encoder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	all, cache := make([][]float32, len(texts)), cmp.Or(e.cache, new(sync.Map))
	var unknown []string
	for i, text := range texts {
		if vector, ok := cache.Load(cacheKey{e.Encoder, text}); ok {
			all[i] = vector.([]float32)
		} else if all[i] = e.vectors[text]; all[i] == nil {
			unknown = append(unknown, text)
		}
	}
	fresh, err := e.Encoder.Embed(ctx, unknown)
	if err != nil {
		return nil, err
	}
	for i, text := range texts {
		if all[i] == nil {
			all[i], fresh = fresh[0], fresh[1:]
			cache.Store(cacheKey{e.Encoder, text}, all[i])
		}
	}
	return all, nil
}

// Caching returns the same agent, except that it and those adapted from it keep the vector of every
// text that they encode, without bound. It is for many support sets drawn from the same dialogues.
func (a *Agent) Caching() *Agent {
	caching := *a
	caching.cache = cmp.Or(a.cache, new(sync.Map))
	return &caching
}

// tableTexts returns the distinct questions and answers, sorted, if the support set is a table.
func (a *Agent) tableTexts() (texts []string) {
	if (retrieval.Settings{}).ForBot().ReadsAsTable(a.Support()) {
		for _, d := range a.Support() {
			texts = append(texts, d.Turns[0].Text, d.Turns[1].Text)
		}
	}
	return union(texts)
}

// encodeTable returns the agent's encoder with the vectors of its table and of nothing else, and those in the order of tableTexts.
func (a *Agent) encodeTable(ctx context.Context) (e encoder, vectors [][]float32, err error) {
	texts := a.tableTexts()
	if e, err = a.encoder(ctx, a.settings.Reply.Encoder); err == nil {
		vectors, err = e.Embed(ctx, texts)
	}
	e.vectors = make(map[string][]float32, len(texts))
	for i, vector := range vectors {
		e.vectors[texts[i]] = vector
	}
	return e, vectors, err
}
