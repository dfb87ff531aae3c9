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
	hypothesis, reference sentence
	context               []episodes.Turn
}

// domainReplies holds one system's segments in one domain, which is what a score is computed over.
type domainReplies struct {
	segments    []segment
	byCharacter bool
}

func newDomainReplies(records []Record, system string) domainReplies {
	d := domainReplies{byCharacter: mostlyChinese(records)}
	for _, r := range records {
		reply := r.Replies[system]
		d.segments = append(d.segments,
			segment{reply, newSentence(reply.Text, d.byCharacter), newSentence(r.Reference, d.byCharacter), r.Context})
	}
	return d
}

// statistics is a metric taken apart: a row of numbers for each segment, and the function that turns
// a sum of rows into a score. A resample is then only another sum. Without rows, the metric does not apply.
type statistics struct {
	rows  [][]float64
	score func(sum []float64) float64
}

// Metric is a kind of score.
type Metric struct {
	Name  string // its key in [Scores]
	Label string // its heading in a table

	measure        func(domainReplies) statistics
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
	{"rouge_l", "ROUGE-L", rougeL, 0, 100},
	{"cider", "CIDEr", cider, 0, 1000},
	{"chrf", "chrF", chrF, 0, 100},
	{"bits_per_byte", "bits a byte", bitsPerByte, 0, math.Inf(1)},
	{"perplexity", "perplexity", perplexity, 0, math.Inf(1)},
	{"recall_at_1", "recall at 1 of 20", recallAt1, 0, 100},
	{"distinct1", "distinct-1", distinct(1), 0, 100},
	{"distinct2", "distinct-2", distinct(2), 0, 100},
	{"reply_length", "reply length", replyLength, 0, math.Inf(1)},
	{"share_retrieved", "share retrieved", shareRetrieved, 0, 100},
}

func metricsNamed(names ...string) []Metric {
	return slices.DeleteFunc(AllMetrics(), func(m Metric) bool { return !slices.Contains(names, m.Name) })
}

// tabulate takes a row from each segment. One that gives nil leaves the domain without the metric.
func (d domainReplies) tabulate(score func(sum []float64) float64, row func(segment) []float64) statistics {
	rows := make([][]float64, len(d.segments))
	for i, s := range d.segments {
		if rows[i] = row(s); rows[i] == nil {
			return statistics{}
		}
	}
	return statistics{rows, score}
}

// ratio scores rows of the form {numerator, denominator}.
func ratio(sum []float64) float64 {
	if sum[1] == 0 {
		return 0
	}
	return sum[0] / sum[1]
}

func percent(sum []float64) float64 { return 100 * ratio(sum) }

// share is the row of a segment that has some property or not, and nil where that is not known.
func share(known, has bool) []float64 {
	switch {
	case !known:
		return nil
	case has:
		return []float64{1, 1}
	default:
		return []float64{0, 1}
	}
}

func bitsPerByte(d domainReplies) statistics {
	return d.tabulate(ratio, func(s segment) []float64 { return s.bitsOver(len(s.reference.text)) })
}

func perplexity(d domainReplies) statistics {
	return d.tabulate(func(sum []float64) float64 { return math.Exp2(ratio(sum)) },
		func(s segment) []float64 { return s.bitsOver(s.Tokens) })
}

func (s segment) bitsOver(length int) []float64 {
	if s.Tokens == 0 {
		return nil
	}
	return []float64{s.Bits, float64(length)}
}

func recallAt1(d domainReplies) statistics {
	return d.tabulate(percent, func(s segment) []float64 { return share(s.Rank > 0, s.Rank == 1) })
}

func shareRetrieved(d domainReplies) statistics {
	return d.tabulate(percent, func(s segment) []float64 { return share(s.Source != "", s.Source == retrieval.Retrieved) })
}

func replyLength(d domainReplies) statistics {
	return d.tabulate(ratio, func(s segment) []float64 { return []float64{float64(len(s.hypothesis.tokens)), 1} })
}

// distinct is the share of different n-grams among all that a system wrote in a domain. Counting
// them anew in a resample would always find fewer, since a resample repeats replies. So each
// different n-gram's one point is divided among its uses beforehand, which sums to the same score.
func distinct(n int) func(domainReplies) statistics {
	return func(d domainReplies) statistics {
		var all []string
		for _, s := range d.segments {
			all = append(all, ngrams(s.hypothesis.tokens, n)...)
		}
		uses := counts(all)
		return d.tabulate(percent, func(s segment) []float64 {
			grams, points := ngrams(s.hypothesis.tokens, n), 0.0
			for _, g := range grams {
				points += 1 / uses[g]
			}
			return []float64{points, float64(len(grams))}
		})
	}
}
