package retrieval

import (
	"context"
	"slices"
	"sync"

	"metatrain/episodes"
	"metatrain/internal/meaning"
	"metatrain/model"
	"metatrain/retrieval/internal/slots"
)

// Encoder returns a unit vector for each text, as [model.Encoder] does.
type Encoder interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Parts are what an index is built from. It needs a model, an encoder or both.
type Parts struct {
	Model   *model.Model
	Memory  *model.Memory // the support set as the model reads it
	Encoder Encoder
	Support []episodes.Dialogue
	Verdicts
}

// Verdicts are an owner's corrections to [Index.Values].
type Verdicts struct {
	Public  []string `json:"public,omitempty"`  // the business's own, which anyone may be told
	Private []string `json:"private,omitempty"` // customers'
}

// Index is a model with a support set to draw on. It is safe for concurrent use.
type Index struct {
	parts   Parts
	lexical map[episodes.Speaker]lexicons

	mu       sync.Mutex     // guards the rest, each of which is made when it is first needed
	vectors  *meaning.Space // of the support set; it grows by children only
	service  *service
	table    *table
	contexts map[episodes.Speaker]*exchanges
}

// NewIndex encodes the support set, which may be empty.
func NewIndex(ctx context.Context, m *model.Model, support []episodes.Dialogue) (*Index, error) {
	memory, err := m.Remember(ctx, support)
	if err != nil {
		return nil, err
	}
	return Build(Parts{Model: m, Memory: memory, Support: support}), nil
}

// Build returns an index of the parts. What the encoder makes of them waits until it is needed.
func Build(p Parts) *Index {
	x := &Index{parts: p, contexts: map[episodes.Speaker]*exchanges{}, lexical: map[episodes.Speaker]lexicons{
		episodes.User: newLexicons(p.Support, episodes.User), episodes.System: newLexicons(p.Support, episodes.System),
	}}
	if p.Encoder != nil {
		x.vectors = meaning.New(context.Background(), p.Encoder)
	}
	return x
}

// Memory returns the support set as the model attends to it.
func (x *Index) Memory() *model.Memory { return x.parts.Memory }

// grow lets add encode more of the support set, and keeps that if all went well. x.mu is held.
func (x *Index) grow(ctx context.Context, add func(*meaning.Space)) error {
	if x.vectors == nil {
		return errNoEncoder
	}
	space := x.vectors.Child(ctx)
	if add(space); space.Err() == nil {
		x.vectors = space
	}
	return space.Err()
}

// space returns one in which a request can compare its own texts with the support set's.
func (x *Index) space(ctx context.Context) *meaning.Space {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.vectors.Child(ctx)
}

// service is the system's side of the support set.
type service struct {
	*slots.Schema
	said, bare []string       // the users' distinct turns
	topics     []string       // the words that the dialogues are about
	holders    map[string]int // how many of the users' turns have each
}

func (x *Index) learned(ctx context.Context) (*service, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.service != nil {
		return x.service, nil
	}
	s := &service{holders: map[string]int{}}
	err := x.grow(ctx, func(space *meaning.Space) {
		s.Schema = slots.Learn(x.parts.Support, x.parts.Public, x.parts.Private, space)
		var texts []string
		for _, step := range s.Steps {
			s.said, s.bare = append(s.said, step.State.Said), append(s.bare, step.State.Bare)
			for _, word := range distinct(step.State.Topics) {
				s.holders[word]++
			}
			s.topics = append(append(s.topics, step.State.Topics...), step.Topics...)
			texts = append(texts, step.State.Last, step.State.Previous, step.State.Goal, maskOf(&step))
		}
		s.said, s.bare, s.topics = distinct(s.said), distinct(s.bare), distinct(s.topics)
		space.Add(slices.Concat(texts, s.said, s.bare, s.topics)...)
	})
	if err != nil {
		return nil, err
	}
	x.service = s
	return s, nil
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// Value is a name, an amount, a date or the like that the support set mentions.
type Value struct {
	Text    string `json:"text"`
	Kind    string `json:"kind"`
	Private bool   `json:"private"` // it is taken for a customer's, and is told to no other
}

// Values lists the support set's values, by kind.
func (x *Index) Values(ctx context.Context) (values []Value, err error) {
	s, err := x.learned(ctx)
	if err != nil {
		return nil, err
	}
	for _, v := range s.Values() {
		values = append(values, Value(v))
	}
	return values, nil
}
