package eval

import (
	"maps"
	"math"
	"slices"
	"strings"
)

// The overlap scores follow the tools that published figures come from, quirks included:
// pycocoevalcap, whose scorers DSTC8 used, and sacreBLEU. No Go library equals either.

// bleu is corpus BLEU up to n-grams of the given order (Papineni et al., 2002). A row holds the
// two lengths, then for each order the matching and the written n-grams.
func bleu(order int) measure {
	row := func(s segment) ([]float64, bool) {
		row := []float64{float64(len(s.written)), float64(len(s.wanted))}
		for n := 1; n <= order; n++ {
			written := ngrams(s.written, n)
			row = append(row, matches(written, ngrams(s.wanted, n)), float64(len(written)))
		}
		return row, true
	}
	return func(all []segment) statistics {
		if all[0].byCharacter {
			return summed(row, sacreBLEU)(all)
		}
		return summed(row, cocoBLEU)(all)
	}
}

// cocoBLEU keeps clear of zero by two small constants.
func cocoBLEU(sum []float64) float64 {
	var precisions []float64
	for c := range slices.Chunk(sum[2:], 2) {
		precisions = append(precisions, (c[0]+1e-15)/(c[1]+1e-9))
	}
	return combineBLEU(precisions, sum[0], sum[1])
}

// sacreBLEU gives the first order without a match half a match, the next a quarter, and so on.
func sacreBLEU(sum []float64) float64 {
	var precisions []float64
	consolation := 1.0
	for c := range slices.Chunk(sum[2:], 2) {
		matched, written := c[0], c[1]
		if sum[2] == 0 || written == 0 {
			return 0
		}
		if matched == 0 {
			consolation /= 2
			matched = consolation
		}
		precisions = append(precisions, matched/written)
	}
	return combineBLEU(precisions, sum[0], sum[1])
}

// combineBLEU is the geometric mean of the precisions, less a penalty for writing too little.
func combineBLEU(precisions []float64, written, wanted float64) float64 {
	if written == 0 {
		return 0
	}
	logScore := min(0, 1-wanted/written)
	for _, p := range precisions {
		logScore += math.Log(p) / float64(len(precisions))
	}
	return 100 * math.Exp(logScore)
}

// rougeL is the mean F-score of the longest common subsequence (Lin, 2004). pycocoevalcap cuts at
// every single space here, so that two in a row make an empty token.
func rougeL(s segment) ([]float64, bool) {
	if s.byCharacter {
		s.Text, s.truth = strings.Join(s.written, " "), strings.Join(s.wanted, " ")
	}
	h, r := strings.Split(s.Text, " "), strings.Split(s.truth, " ")
	common := float64(longestCommonSubsequence(h, r))
	return []float64{fScore(common/float64(len(h)), common/float64(len(r)), 1.2), 1}, true
}

func longestCommonSubsequence(a, b []string) int {
	above, row := make([]int, len(b)+1), make([]int, len(b)+1)
	for _, x := range a {
		for j, y := range b {
			if x == y {
				row[j+1] = above[j] + 1
			} else {
				row[j+1] = max(row[j], above[j+1])
			}
		}
		above, row = row, above
	}
	return above[len(b)]
}

// fScore weighs recall beta times as much as precision.
func fScore(precision, recall, beta float64) float64 {
	if precision == 0 || recall == 0 {
		return 0
	}
	return (1 + beta*beta) * precision * recall / (beta*beta*precision + recall)
}

// cider is CIDEr-D (Vedantam et al., 2015): the clipped cosine between TF-IDF vectors of n-grams,
// damped by the difference in length. The domain's true replies are the documents of the IDF, and
// stay so in a resample.
func cider(all []segment) statistics {
	const orders, sigma, scale = 4, 6, 10
	if !slices.ContainsFunc(all, func(s segment) bool { return !slices.Equal(s.wanted, all[0].wanted) }) {
		return statistics{} // with one true reply every IDF is 0, and so would CIDEr be
	}
	holders := map[string]float64{}
	for _, s := range all {
		for n := 1; n <= orders; n++ {
			for g := range counts(ngrams(s.wanted, n)) {
				holders[g]++
			}
		}
	}
	idf := func(g string) float64 { return math.Log(float64(len(all)) / max(1, holders[g])) }
	return summed(func(s segment) ([]float64, bool) {
		var similarity float64
		for n := 1; n <= orders; n++ {
			similarity += clippedCosine(counts(ngrams(s.written, n)), counts(ngrams(s.wanted, n)), idf) / orders
		}
		gap := float64(max(len(s.written), 1) - max(len(s.wanted), 1)) // pycocoevalcap measures length in bigrams
		return []float64{scale * similarity * math.Exp(-gap*gap/(2*sigma*sigma)), 1}, true
	}, percent)(all)
}

// clippedCosine gives no credit for using an n-gram more often than the true reply does.
func clippedCosine(h, r map[string]float64, idf func(string) float64) float64 {
	dot := func(a, b map[string]float64) (sum float64) {
		for _, g := range slices.Sorted(maps.Keys(a)) { // in a map's order the last digits would vary
			sum += min(a[g], b[g]) * b[g] * idf(g) * idf(g)
		}
		return sum
	}
	return ratio([]float64{dot(h, r), math.Sqrt(dot(h, h) * dot(r, r))})
}

// characterGrams counts, for each order up to 6, the matching, the written and the wanted n-grams of
// characters, white space left out.
func characterGrams(s segment) (row []float64, _ bool) {
	letters := func(text string) []string { return strings.Split(strings.Join(splitWords(text), ""), "") }
	h, r := letters(s.Text), letters(s.truth)
	for n := 1; n <= 6; n++ {
		written, wanted := ngrams(h, n), ngrams(r, n)
		if len(wanted) == 0 {
			written = nil // nothing could have matched, so nothing is held against it
		}
		row = append(row, matches(written, wanted), float64(len(written)), float64(len(wanted)))
	}
	return row, true
}

// chrF is the F-score of those (Popović, 2015).
func chrF(sum []float64) float64 {
	var precision, recall, orders float64
	for c := range slices.Chunk(sum, 3) {
		if c[1] > 0 {
			precision, recall, orders = precision+c[0]/c[1], recall+c[0]/c[2], orders+1
		}
	}
	orders = max(orders, 1)
	return 100 * fScore(precision/orders, recall/orders, 2)
}
