package report

import (
	"cmp"
	"maps"
	"slices"

	"metatrain/episodes"
	"metatrain/eval"
	"metatrain/experiment/internal/study"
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
}

type answer struct {
	System string
	Lead   bool // it is no baseline
	eval.Reply
	Ranked []candidate // best first
}

type candidate struct {
	eval.Candidate
	Chosen bool
	Count  int // of times that it was proposed
}

// pickExamples takes targets from each domain in turn, spread evenly from early turns to late
// ones. It never looks at a reply, so the examples flatter no one.
func pickExamples(c study.Comparison) []example {
	byDomain := map[string][]eval.Record{}
	for _, r := range c.Systems[0].Results[0].Records {
		byDomain[r.Domain] = append(byDomain[r.Domain], r)
	}
	var examples []example
	for _, domain := range slices.Sorted(maps.Keys(byDomain)) {
		records := byDomain[domain]
		slices.SortStableFunc(records, func(a, b eval.Record) int { return cmp.Compare(a.Turn, b.Turn) })
		n := min(len(records), max(1, maxExamples/len(byDomain)))
		for i := 0; i < n && len(examples) < maxExamples; i++ {
			examples = append(examples, newExample(records[(2*i+1)*len(records)/(2*n)], c))
		}
	}
	return slices.DeleteFunc(examples, func(e example) bool { return e.Answers == nil })
}

// newExample shows the reply of each system's first run.
func newExample(target eval.Record, c study.Comparison) example {
	cut := max(0, len(target.Context)-contextTurns)
	e := example{Record: target, Earlier: target.Context[:cut], Recent: target.Context[cut:]}
	for i, s := range c.All() {
		result := s.Results[0]
		at := slices.IndexFunc(result.Records, func(r eval.Record) bool { // the comparison has checked that all were asked it
			return r.Dialogue == target.Dialogue && r.Turn == target.Turn && r.Episode == target.Episode
		})
		if reply := result.Records[at].Replies[result.Metrics.System]; !result.Metrics.BitsOnly {
			e.Answers = append(e.Answers, answer{s.Name, i < len(c.Systems), reply, ranked(reply)})
		}
	}
	return e
}

func ranked(reply eval.Reply) (all []candidate) {
	for _, c := range reply.Candidates {
		i := slices.IndexFunc(all, func(o candidate) bool { return o.Text == c.Text && o.Source == c.Source })
		if i < 0 {
			i, all = len(all), append(all, candidate{Candidate: c, Chosen: c.Text == reply.Text && c.Source == reply.Source})
		}
		all[i].Count++
		all[i].Score = max(all[i].Score, c.Score)
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.Score, a.Score) })
	return all
}
