package engine

import (
	"errors"
	"math/rand/v2"
	"slices"
)

// Query asks for continuations of a prefix: the greedy one, then samples, then each opening with its
// greedy ending.
type Query struct {
	After    *Prefix
	Lead     []int32 // at least one token, which all of them follow
	Speaker  int32
	Samples  int
	Openings [][]int32 // each shorter than Limit
	Limit    int       // tokens in one
	TopP     float32
	Rand     *rand.Rand
	Mask     func(prefix []int32, weights []float32) // zeroes the weights of the tokens that may not follow
	Ends     func(token int32) bool
}

// Search decodes all the continuations at once, as branches. Feed and Step take turns until it is done.
type Search struct {
	Query
	Results [][]int32 // in the Query's order, with the tokens that ended them
	beams   []beam
	forked  bool
}

// beam is a beginning that some of the results share, so that it is computed once.
type beam struct {
	tokens  []int32
	fed     int   // how many of them have rows
	row     int32 // of the last of those
	results []int
}

// NewSearch returns a search that has taken no step.
func NewSearch(q Query) *Search {
	s := &Search{Query: q, Results: make([][]int32, 1+q.Samples+len(q.Openings)), beams: make([]beam, 1)}
	for i := range s.Results {
		at := 0
		if i > q.Samples {
			opening := q.Openings[i-q.Samples-1]
			if at = slices.IndexFunc(s.beams, func(b beam) bool { return slices.Equal(b.tokens, opening) }); at < 0 {
				at, s.beams = len(s.beams), append(s.beams, beam{tokens: opening})
			}
		}
		s.beams[at].results = append(s.beams[at].results, i)
	}
	return s
}

// Beams returns how many next tokens the coming step predicts, which is 0 once the search is done.
func (s *Search) Beams() int { return len(s.beams) }

// Feed adds a tree of the tokens that have yet to be run, and keeps the last row of each beam. The
// first time, the first beam is the one that has no token yet.
func (s *Search) Feed(r *Rows) {
	start, fork := r.Len(), s.After.Len()+len(s.Lead)
	if !s.forked {
		row := int32(-1)
		for i, token := range s.Lead {
			row = r.Add(token, int32(s.After.Len()+i), s.Speaker, 0, row)
		}
		for i := range s.beams {
			s.beams[i].row = row
		}
		s.forked = true
	}
	for i := range s.beams {
		b := &s.beams[i]
		for ; b.fed < len(b.tokens); b.fed++ {
			b.row = r.Add(b.tokens[b.fed], int32(fork+b.fed), s.Speaker, 0, b.row)
		}
		r.Kept = append(r.Kept, int32(len(r.Tokens)-1))
	}
	r.EndTree(start, start, s.After)
}

// Step chooses the next token of every result, given a row of weights for each beam.
func (s *Search) Step(weights []float32) error {
	var children []beam
	var next distribution
	size := len(weights) / len(s.beams)
	for i, parent := range s.beams {
		row := weights[i*size:][:size]
		if s.Mask(parent.tokens, row); !next.set(row) {
			return errors.New("no token can follow: the mask allows none, or the weights are not numbers")
		}
		first := len(children)
		for _, result := range parent.results {
			token := next.best
			if 0 < result && result <= s.Samples {
				token = next.sample(s.Rand, s.TopP)
			}
			at := first + slices.IndexFunc(children[first:], func(b beam) bool { return b.tokens[parent.fed] == token })
			if at < first {
				at, children = len(children), append(children, beam{tokens: append(slices.Clip(parent.tokens), token), fed: parent.fed, row: parent.row})
			}
			children[at].results = append(children[at].results, result)
		}
	}
	s.beams = slices.DeleteFunc(children, func(b beam) bool {
		for _, result := range b.results {
			s.Results[result] = b.tokens
		}
		return len(b.tokens) >= s.Limit || s.Ends(b.tokens[b.fed])
	})
	return nil
}
