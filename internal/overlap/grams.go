package overlap

import (
	"hash/crc32"
	"slices"
)

// Grams holds a text's runs of one to four [Words], each order as sorted hashes. A repeated run has a new hash each
// time, so two texts share as many hashes as BLEU counts matches.
type Grams [4][]uint64

// GramsOf returns a text's.
func GramsOf(text string) (g Grams) {
	const mix = 0x9e3779b97f4a7c15
	for i, word := range Words(text) {
		id := uint64(crc32.ChecksumIEEE([]byte(word)))
		g[0] = append(g[0], id*mix)
		for n := 1; n < len(g) && n <= i; n++ {
			g[n] = append(g[n], (g[n-1][i-n]*mix+id)*mix)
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
	for n := range 2 {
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
