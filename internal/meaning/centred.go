package meaning

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"metatrain/internal/list"
)

// Centred returns an encoder whose vectors have lost what some unrelated texts share. Some encoders put any two
// texts at a cosine of 0.7, and no threshold would hold for them and for MiniLM alike.
func Centred(ctx context.Context, e Encoder, unrelated []string) (Encoder, error) {
	vectors, err := e.Embed(ctx, unrelated)
	if err != nil {
		return nil, err
	}
	mean := make([]float32, len(vectors[0]))
	for _, v := range vectors {
		blas32.Implementation().Saxpy(len(v), 1/float32(len(vectors)), v, 1, mean, 1)
	}
	return centred{e, mean}, nil
}

type centred struct {
	Encoder
	mean []float32
}

func (c centred) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, err := c.Encoder.Embed(ctx, texts)
	return list.Map(vectors, func(v []float32) []float32 {
		v, blas := slices.Clone(v), blas32.Implementation()
		blas.Saxpy(len(v), -1, c.mean, 1, v, 1)
		blas.Sscal(len(v), 1/max(blas.Snrm2(len(v), v, 1), 1e-9), v, 1)
		return v
	}), err
}
