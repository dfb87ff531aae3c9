package report

import (
	"cmp"
	"maps"
	"slices"

	"metatrain/episodes"
	"metatrain/eval"
)

const (
	maxExamples  = 8
	contextTurns = 4 // shown at once; earlier ones are folded away
)

// example is one target, and what the systems replied.
type example struct {
	eval.Record
	Earlier, Recent []episodes.Turn
	Answers         []answer
	Candidates      []candidate // best first
}

type answer struct {
	System string
	Lead   bool // the evaluated system, beside its baselines
	eval.Reply
}

type candidate struct {
	eval.Candidate
	Chosen bool
	Count  int // of times that it was proposed
}

// pickExamples takes targets from each domain in turn, spread evenly from early turns to late
// ones. It never looks at a reply, so the examples flatter no one.
func pickExamples(result *eval.Result) []example {
	byDomain := map[string][]eval.Record{}
	for _, r := range result.Records {
		byDomain[r.Domain] = append(byDomain[r.Domain], r)
	}
	var examples []example
	for _, domain := range slices.Sorted(maps.Keys(byDomain)) {
		records := byDomain[domain]
		slices.SortStableFunc(records, func(a, b eval.Record) int { return cmp.Compare(a.Turn, b.Turn) })
		n := min(len(records), max(1, maxExamples/len(byDomain)))
		for i := 0; i < n && len(examples) < maxExamples; i++ {
			examples = append(examples, newExample(records[(2*i+1)*len(records)/(2*n)], result.Metrics))
		}
	}
	return examples
}

func newExample(r eval.Record, m eval.Metrics) example {
	cut := max(0, len(r.Context)-contextTurns)
	e := example{Record: r, Earlier: r.Context[:cut], Recent: r.Context[cut:]}
	for _, system := range systemsOf(m) {
		if reply, ok := r.Replies[system]; ok {
			e.Answers = append(e.Answers, answer{systemLabel(system), system == m.System, reply})
		}
	}
	winner := r.Replies[m.System]
	for _, c := range winner.Candidates {
		i := slices.IndexFunc(e.Candidates, func(o candidate) bool { return o.Text == c.Text && o.Source == c.Source })
		if i < 0 {
			i = len(e.Candidates)
			e.Candidates = append(e.Candidates, candidate{Candidate: c, Chosen: c.Text == winner.Text && c.Source == winner.Source})
		}
		e.Candidates[i].Count++
		e.Candidates[i].Score = max(e.Candidates[i].Score, c.Score)
	}
	slices.SortStableFunc(e.Candidates, func(a, b candidate) int { return cmp.Compare(b.Score, a.Score) })
	return e
}
