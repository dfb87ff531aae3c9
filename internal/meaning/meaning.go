// Package meaning compares texts by a sentence encoder's vectors, and encodes none twice.
package meaning

import (
	"context"
	"fmt"
	"slices"

	"metatrain/internal/list"

	"gonum.org/v1/gonum/blas/blas32"
)

// Encoder returns a unit vector for each text.
type Encoder interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Space holds the vectors of one piece of work. After a failure every likeness is 0, and Err has
// the cause. It is not safe for concurrent use, unless it has all the texts already.
type Space struct {
	ctx     context.Context
	encoder Encoder
	vectors map[string][]float32
	err     error
}

// New returns an empty space.
func New(ctx context.Context, e Encoder) *Space {
	return &Space{ctx: ctx, encoder: e, vectors: map[string][]float32{}}
}

// Err returns the encoder's first failure.
func (s *Space) Err() error { return s.err }

// Add encodes texts in one batch, which is faster than leaving them to be met one by one.
func (s *Space) Add(texts ...string) {
	texts = slices.DeleteFunc(list.Set(texts), func(text string) bool { return text == "" || s.vectors[text] != nil })
	if len(texts) == 0 || s.err != nil {
		return
	}
	vectors, err := s.encoder.Embed(s.ctx, texts)
	if err == nil && len(vectors) != len(texts) {
		err = fmt.Errorf("the encoder gave %d vectors for %d texts", len(vectors), len(texts))
	}
	if s.err = err; err == nil {
		for i, text := range texts {
			s.vectors[text] = vectors[i]
		}
	}
}

// Vector returns a text's, which must not be changed, or nil for the empty text.
func (s *Space) Vector(text string) []float32 {
	s.Add(text)
	return s.vectors[text]
}

// Likeness returns the cosine between two texts. The empty text is like itself alone. With no encoder, nothing is alike.
func (s *Space) Likeness(a, b string) float64 {
	if s.encoder == nil || (a == "") != (b == "") {
		return 0
	} else if a == b {
		return 1
	}
	s.Add(a, b)
	return Cosine(s.vectors[a], s.vectors[b])
}

// Cosine compares two of a space's vectors. Nil is like nothing.
func Cosine(u, v []float32) float64 {
	return float64(blas32.Implementation().Sdot(min(len(u), len(v)), u, 1, v, 1))
}
