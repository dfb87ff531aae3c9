package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"metatrain/internal/checkpoint"
	"metatrain/internal/output"
	"metatrain/model"
	"metatrain/model/matcher"
	"metatrain/retrieval"
)

// ErrOnlyRetrieves is returned for what takes a language model, by an agent that is a sentence encoder alone.
var ErrOnlyRetrieves = errors.New("this model is a sentence encoder, which only retrieves: choose a language model, such as HuggingFaceTB/SmolLM2-135M")

// vectorsFile spares a table's bot from encoding all its questions whenever it is loaded.
const vectorsFile = "vectors.safetensors"

// openAlone returns an agent with an encoder and no language model. With no name, Adapt chooses the encoder.
func openAlone(ctx context.Context, name string, s Settings, device model.Device, observers ...func(model.Download)) (*Agent, error) {
	a := &Agent{support: new(support), device: device}
	if a.origin = originOf(nil); name != "" {
		encoder, err := a.openEncoder(ctx, name, observers...)
		if err != nil {
			return nil, err
		}
		a.origin, name = a.origin.and(origin{licences: encoder.Source().Licences}), encoder.Source().Name
	}
	s.Reply, s.Adapt.Steps = s.Reply.ForBot(), 0
	s.Reply.Encoder, s.Reply.Precedents, s.Reply.Coverage = name, 0, matcher.UsualCoverage // in place of a language model's
	return a.With(s)
}

// checkAlone refuses settings that an agent without a language model cannot follow.
func checkAlone(s Settings) error {
	switch {
	case s.Adapt.Steps > 0:
		return fmt.Errorf("adapt.steps must be 0, since %w", ErrOnlyRetrieves)
	case s.Reply.Choice == "head":
		return fmt.Errorf("reply.choice cannot be head, since %w", ErrOnlyRetrieves)
	}
	return nil
}

// encoded is an encoder with the vectors of some texts, which it does not compute again.
type encoded struct {
	*model.Encoder
	vectors map[string][]float32 // which never change
	cache   *sync.Map            // by cacheKey; if there is one, it gets every new vector
}

type cacheKey struct {
	encoder *model.Encoder
	text    string
}

func (e encoded) Embed(ctx context.Context, texts []string) ([][]float32, error) {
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

// encoder opens one, with the vectors that the agent holds if they are its own.
func (a *Agent) encoder(ctx context.Context, name string) (encoded, error) {
	e, err := a.openEncoder(ctx, name)
	if e == a.encoded.Encoder {
		return encoded{e, a.encoded.vectors, a.cache}, err
	}
	return encoded{e, nil, a.cache}, err
}

// tableTexts returns the distinct questions and answers, sorted, if the support set is a table.
func (a *Agent) tableTexts() []string {
	texts := map[string]bool{}
	if (retrieval.Settings{}).ForBot().ReadsAsTable(a.Support()) {
		for _, d := range a.Support() {
			texts[d.Turns[0].Text], texts[d.Turns[1].Text] = true, true
		}
	}
	return slices.Sorted(maps.Keys(texts))
}

// encodeTable returns the agent's encoder with the vectors of its table, and of nothing else.
func (a *Agent) encodeTable(ctx context.Context) (encoded, error) {
	e, err := a.encoder(ctx, a.settings.Reply.Encoder)
	if err != nil {
		return e, err
	}
	texts := a.tableTexts()
	vectors, err := e.Embed(ctx, texts)
	e.vectors = make(map[string][]float32, len(texts))
	for i, vector := range vectors {
		e.vectors[texts[i]] = vector
	}
	return e, err
}

// contentsAlone always points to the encoder, whose name it returns. dir is where it will be saved, or "".
func (a *Agent) contentsAlone(dir string) (c checkpoint.Contents, baseName string, err error) {
	e, err := a.encodeTable(context.Background()) // which encodes only what corrections have added
	if err != nil {
		return c, "", err
	}
	c = checkpoint.Contents{Files: map[string][]byte{}, Tensors: map[string][]checkpoint.Tensor{}}
	if texts := a.tableTexts(); len(texts) > 0 {
		t := checkpoint.Tensor{Name: "vectors", Shape: []int{len(texts), e.Width()}}
		for _, text := range texts {
			t.Data = append(t.Data, e.vectors[text]...)
		}
		c.Tensors[vectorsFile] = []checkpoint.Tensor{t}
	}
	if a.matcher != nil {
		c.Tensors[matcherFile] = a.matcher.Weights()
	}
	source := e.Source()
	to := link{Pretrained: source.Name, Digest: source.Digest}
	if dir != "" {
		to.Relative = relativeTo(dir, source.Name)
	}
	if c.Files[baseFile], err = json.MarshalIndent(to, "", "  "); err != nil {
		return c, "", err
	}
	c, err = a.describe(c, model.Config{Family: model.FamilyBERT})
	return c, source.Name, err
}

// restoreEncoder is the reverse of contentsAlone, for an agent that has all else.
func (a *Agent) restoreEncoder(ctx context.Context, dir string, c checkpoint.Contents) error {
	var to link
	if err := json.Unmarshal(c.Files[baseFile], &to); err != nil {
		return fmt.Errorf("%s: %w", baseFile, err)
	}
	if _, err := os.Stat(to.Pretrained); err != nil && to.Relative != "" { // both folders may have moved
		moved := filepath.Join(output.Resolve(dir), filepath.FromSlash(to.Relative))
		if _, err := os.Stat(moved); err == nil && a.settings.Reply.Encoder == to.Pretrained {
			to.Pretrained, a.settings.Reply.Encoder = moved, moved
		}
	}
	e, err := a.openEncoder(ctx, to.Pretrained)
	if err != nil {
		return err
	} else if e.Source().Digest != to.Digest {
		return changed(to.Pretrained)
	}
	a.encoded = encoded{Encoder: e, vectors: map[string][]float32{}}
	if weights := c.Tensors[matcherFile]; weights != nil {
		if a.matcher, err = matcher.Restore(e, weights); err != nil {
			return fmt.Errorf("%s: %w", matcherFile, err)
		}
	}
	for _, t := range c.Tensors[vectorsFile] {
		texts := a.tableTexts()
		if !slices.Equal(t.Shape, []int{len(texts), e.Width()}) {
			return fmt.Errorf("%s does not fit %s", vectorsFile, supportFile)
		}
		for i, text := range texts {
			a.encoded.vectors[text] = t.Data[i*e.Width():][:e.Width()]
		}
	}
	return nil
}
