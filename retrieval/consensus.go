package retrieval

import (
	"hash/crc32"
	"slices"
)

// usualCoverage makes a word of the voter that a candidate lacks cost more than a word too many.
// The lower it is, the shorter the replies that win.
const usualCoverage = 1.5

// Consensus returns each candidate's mean agreement with the voters; the highest is the choice of
// minimum Bayes risk. The agreement of h with r is the sum, over unigrams and bigrams of [Words], of
//
//	2 · overlap / (|h| + 1.5 |r|)
//
// where |h| and |r| count the n-grams of that order. A candidate that equals the voter at its own
// index is that voter, and does not vote for itself. With no votes the agreement is 0.
func Consensus(candidates, voters []string) []float64 {
	return consensus(candidates, equals(voters), usualCoverage)
}

type voter struct {
	text        string
	weight      float64
	backsItself bool
}

// equals gives each text one vote.
func equals(texts []string) []voter {
	voters := make([]voter, len(texts))
	for i, text := range texts {
		voters[i] = voter{text: text, weight: 1}
	}
	return voters
}

func consensus(candidates []string, voters []voter, coverage float64) []float64 {
	votes := make([]grams, len(voters))
	for j, v := range voters {
		votes[j] = gramsOf(v.text)
	}
	scores := make([]float64, len(candidates))
	for i, c := range candidates {
		h, total := gramsOf(c), 0.0
		for j, v := range voters {
			if j != i || v.text != c || v.backsItself {
				scores[i] += v.weight * h.agreement(votes[j], coverage)
				total += v.weight
			}
		}
		scores[i] /= max(total, 1)
	}
	return scores
}

// confidence scales a text's agreement with the voters to the range from 0 to 1.
func confidence(text string, withVoters, coverage float64) float64 {
	g := gramsOf(text)
	return min(1, withVoters/max(1e-9, g.agreement(g, coverage)))
}

// grams holds a text's n-grams as sorted hashes, so that an overlap is one merge.
type grams struct{ unigrams, bigrams []uint64 }

func gramsOf(text string) grams {
	var g grams
	for i, word := range Words(text) {
		id := uint64(crc32.ChecksumIEEE([]byte(word)))
		g.unigrams = append(g.unigrams, id)
		if i > 0 {
			g.bigrams = append(g.bigrams, g.unigrams[i-1]<<32|id)
		}
	}
	slices.Sort(g.unigrams)
	slices.Sort(g.bigrams)
	return g
}

func (g grams) agreement(r grams, coverage float64) float64 {
	return agreement(g.unigrams, r.unigrams, coverage) + agreement(g.bigrams, r.bigrams, coverage)
}

func agreement(h, r []uint64, coverage float64) float64 {
	overlap := 0
	for i, j := 0, 0; i < len(h) && j < len(r); {
		switch {
		case h[i] < r[j]:
			i++
		case h[i] > r[j]:
			j++
		default:
			overlap, i, j = overlap+1, i+1, j+1
		}
	}
	if overlap == 0 {
		return 0
	}
	return 2 * float64(overlap) / (float64(len(h)) + coverage*float64(len(r)))
}
