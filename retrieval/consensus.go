package retrieval

import (
	"cmp"

	"metatrain/internal/ngram"
)

// usualCoverage makes a word of the voter that a candidate lacks cost more than a word too many.
// The lower it is, the shorter the replies that win.
const usualCoverage = 1.5

// Consensus returns each candidate's mean agreement in words with the voters; the highest is the choice of minimum
// Bayes risk. A candidate that equals the voter at its own index is that voter, and does not vote for itself.
func Consensus(candidates, voters []string) []float64 {
	return consensus(proposeAll(candidates, ""), proposeAll(voters, ""), usualCoverage)
}

func consensus(candidates, voters []Proposal, coverage float64) []float64 {
	grams, scores := make([]ngram.Grams, len(voters)), make([]float64, len(candidates))
	for j, v := range voters {
		grams[j] = ngram.GramsOf(v.Text)
	}
	for i, c := range candidates {
		own, total := ngram.GramsOf(c.Text), 0.0
		for j, v := range voters {
			if v.number != c.number || v.Text != c.Text || v.backsItself {
				scores[i] += v.Votes * own.Agreement(&grams[j], cmp.Or(coverage, usualCoverage))
				total += v.Votes
			}
		}
		scores[i] /= max(total, 1)
	}
	return scores
}

// agreement is 1 for two texts with the same words in the same order, and 0 for two that share none.
func agreement(a, b string) float64 {
	g, h := ngram.GramsOf(a), ngram.GramsOf(b)
	return g.Agreement(&h, 1) / 2
}
