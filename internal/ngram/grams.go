package ngram

import (
	"hash/crc32"
	"slices"
)

// Grams holds a text's [Words], and its pairs of neighbours, each order as sorted hashes. A repeated run has a new hash each
// time, so two texts share as many hashes as BLEU counts matches.
type Grams [2][]uint64

// GramsOf returns a text's.
func GramsOf(text string) (g Grams) {
	const mix = 0x9e3779b97f4a7c15
	for i, word := range Words(text) {
		id := uint64(crc32.ChecksumIEEE([]byte(word)))
		if g[0] = append(g[0], id*mix); i > 0 {
			g[1] = append(g[1], (g[0][i-1]*mix+id)*mix)
		}
	}
	for _, hashes := range g {
		slices.Sort(hashes)
		for i := 1; i < len(hashes); i++ {
			hashes[i] = max(hashes[i], hashes[i-1]+1)
		}
	}
	return g
}

// Shared yields the places in r of the hashes that h has too. Both are of one order.
func Shared(h, r []uint64) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for i, j := 0, 0; i < len(h) && j < len(r); {
			switch {
			case h[i] < r[j]:
				i++
			case h[i] > r[j]:
				j++
			case !yield(j):
				return
			default:
				i, j = i+1, j+1
			}
		}
	}
}

// Agreement is the sum, over single words and pairs, of
//
//	2 · overlap / (|g| + coverage · |r|)
//
// where |g| and |r| count the runs of that order. The lower the coverage, the shorter the texts that agree best.
func (g *Grams) Agreement(r *Grams, coverage float64) (sum float64) {
	for n := range g {
		shared := 0.0
		for range Shared(g[n], r[n]) {
			shared++
		}
		if shared > 0 {
			sum += 2 * shared / (float64(len(g[n])) + coverage*float64(len(r[n])))
		}
	}
	return sum
}

// Expected holds how often each word and pair is expected in a text that is not known yet. The zero value is ready to use.
type Expected struct {
	counts         map[uint64]float64
	length, chance float64
}

// Add notes a text that it may be.
func (e *Expected) Add(g *Grams, chance float64) {
	if e.counts == nil {
		e.counts = map[uint64]float64{}
	}
	for _, hash := range slices.Concat(g[:]...) {
		e.counts[hash] += chance
	}
	e.length, e.chance = e.length+chance*float64(len(g[0])), e.chance+chance
}

// Agreement returns the words and pairs that a text is expected to share with it, over |g| + coverage · its expected
// length. It is scaled so that a text which is certain has nearly 1.
func (e *Expected) Agreement(g *Grams, coverage float64) (shared float64) {
	for _, hash := range slices.Concat(g[:]...) {
		shared += e.counts[hash]
	}
	return shared * (1 + coverage) / 2 / max(e.chance*float64(len(g[0]))+coverage*e.length, 1e-9)
}
