package eval

import (
	"cmp"
	"math"
	"slices"

	"metatrain/episodes"
	"metatrain/retrieval"
)

// segment is one system's reply to one target, beside the true reply.
type segment struct {
	Reply
	truth           string
	context         []episodes.Turn
	written, wanted []string // the tokens of the reply, and of the truth
	byCharacter     bool     // which is alike for a whole domain
}

// segmentsOf returns a system's segments in one domain, which are what a score is computed over.
func segmentsOf(records []Record, system string) (all []segment) {
	split, byCharacter := splitWords, mostlyChinese(records)
	if byCharacter {
		split = splitCharacters
	}
	for _, r := range records {
		reply := r.Replies[system]
		all = append(all, segment{reply, r.Reference, r.Context, split(reply.Text), split(r.Reference), byCharacter})
	}
	return all
}

// statistics is a metric taken apart: a row of numbers for each segment, and the function that turns
// a sum of rows into a score. A resample is then only another sum. Without rows, the metric does not apply.
type statistics struct {
	rows  [][]float64
	score func(sum []float64) float64
}

type measure func([]segment) statistics

// Metric is a kind of score.
type Metric struct {
	Name  string // its key in [Scores]
	Label string // its heading in a table

	measure        measure
	floor, ceiling float64 // no score lies beyond them
}

func (m Metric) is(other Metric) bool { return m.Name == other.Name }

// Headline reports whether the metric belongs in a short table: it is a task's, a registered one, or
// one of the main metrics of replies.
func (m Metric) Headline() bool {
	return slices.Contains([]string{"bleu1", "bleu4", "rouge_l", "bits_per_byte"}, m.Name) || !slices.ContainsFunc(replyMetrics, m.is)
}

// LowerIsBetter reports whether the metric counts against a system.
func (m Metric) LowerIsBetter() bool {
	return slices.Contains([]string{"bits_per_byte", "perplexity", "wrong_transactions", "leaks"}, m.Name)
}

// Decimals returns how many a table gives the metric, where most get the usual number.
func (m Metric) Decimals(usual int) int {
	return cmp.Or(map[string]int{"bits_per_byte": 3}[m.Name], usual)
}

// replyMetrics lists the metrics of replies, in the order of a table.
var replyMetrics = []Metric{
	{"bleu1", "BLEU-1", bleu(1), 0, 100},
	{"bleu2", "BLEU-2", bleu(2), 0, 100},
	{"bleu3", "BLEU-3", bleu(3), 0, 100},
	{"bleu4", "BLEU-4", bleu(4), 0, 100},
	{"rouge_l", "ROUGE-L", summed(rougeL, percent), 0, 100},
	{"cider", "CIDEr", cider, 0, 1000},
	{"chrf", "chrF", summed(characterGrams, chrF), 0, 100},
	{"bits_per_byte", "bits a byte", summed(bitsAndBytes, ratio), 0, math.Inf(1)},
	{"perplexity", "perplexity", summed(bitsAndTokens, perplexity), 0, math.Inf(1)},
	{"recall_at_1", "recall at 1 of 20", summed(rankedFirst, percent), 0, 100},
	{"distinct1", "distinct-1", distinct(1), 0, 100},
	{"distinct2", "distinct-2", distinct(2), 0, 100},
	{"reply_length", "reply length", summed(length, ratio), 0, math.Inf(1)},
	{"share_retrieved", "share retrieved", summed(retrieved, percent), 0, 100},
}

// summed is the measure that takes a row from each segment. One whose row is not known leaves the domain without the metric.
func summed(row func(segment) (_ []float64, known bool), score func(sum []float64) float64) measure {
	return func(all []segment) statistics {
		var rows [][]float64
		for _, s := range all {
			numbers, known := row(s)
			if !known {
				return statistics{}
			}
			rows = append(rows, numbers)
		}
		return statistics{rows, score}
	}
}

// ratio scores rows of the form {numerator, denominator}.
func ratio(sum []float64) float64 {
	if sum[1] == 0 {
		return 0
	}
	return sum[0] / sum[1]
}

func percent(sum []float64) float64    { return 100 * ratio(sum) }
func perplexity(sum []float64) float64 { return math.Exp2(ratio(sum)) }

// share is the row of a segment that has some property or not.
var share = map[bool][]float64{false: {0, 1}, true: {1, 1}}

func bitsAndBytes(s segment) ([]float64, bool) {
	return []float64{s.Bits, float64(len(s.truth))}, s.Tokens > 0
}
func bitsAndTokens(s segment) ([]float64, bool) {
	return []float64{s.Bits, float64(s.Tokens)}, s.Tokens > 0
}
func rankedFirst(s segment) ([]float64, bool) { return share[s.Rank == 1], s.Rank > 0 }
func retrieved(s segment) ([]float64, bool) {
	return share[s.Source == retrieval.Retrieved], s.Source != ""
}
func length(s segment) ([]float64, bool) { return []float64{float64(len(s.written)), 1}, true }

// distinct is the share of different n-grams among all that a system wrote in a domain. Counting
// them anew in a resample would always find fewer, since a resample repeats replies. So each
// different n-gram's one point is divided among its uses beforehand, which sums to the same score.
func distinct(n int) measure {
	return func(all []segment) statistics {
		var grams []string
		for _, s := range all {
			grams = append(grams, ngrams(s.written, n)...)
		}
		uses := counts(grams)
		return summed(func(s segment) ([]float64, bool) {
			own, points := ngrams(s.written, n), 0.0
			for _, g := range own {
				points += 1 / uses[g]
			}
			return []float64{points, float64(len(own))}, true
		}, percent)(all)
	}
}
