package eval

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
)

// seeded returns a generator that depends on its labels alone. Folds, subsamples, distractors and
// resamples all come from it and none from the model's seed, so that every model sits the same test.
func seeded(labels ...string) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%q", labels))))
}

func shuffle[T any](items []T, rng *rand.Rand) {
	rng.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}
