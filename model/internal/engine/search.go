package engine

import (
	"errors"
	"math/rand/v2"
	"slices"
)

// Query asks for continuations of a prefix: the greedy one, then samples.
type Query struct {
	After   *Prefix
	Lead    []int32 // at least one token, which all of them follow
	Speaker int32
	Samples int
	Limit   int // tokens in one
	TopP    float32
	Rand    *rand.Rand
	Mask    func(prefix []int32, weights []float32) // zeroes the weights of the tokens that may not follow
	Ends    func(token int32) bool
}

// Search decodes all the continuations at once, as branches. Feed and Step take turns until it is done.
type Search struct {
	Query
	Results [][]int32 // in the Query's order, with the tokens that ended them
	beams   []beam
}

// beam is a beginning that some of the results share, so that it is computed once.
type beam struct {
	tokens  []int32
	row     int32 // of the last token that was fed
	results []int
}

// NewSearch returns a search that has taken no step.
func NewSearch(q Query) *Search {
	root := beam{row: -1}
	for i := range 1 + q.Samples {
		root.results = append(root.results, i)
	}
	return &Search{Query: q, Results: make([][]int32, 1+q.Samples), beams: []beam{root}}
}

// Beams returns how many next tokens the coming step predicts, which is 0 once the search is done.
func (s *Search) Beams() int { return len(s.beams) }

// Feed adds a tree of the tokens that have yet to be run, and keeps the last row of each beam. That is
// the lead at first, and after that each beam's newest token.
func (s *Search) Feed(r *Rows) {
	start := r.Len()
	for i := range s.beams {
		b, fresh, position := &s.beams[i], s.Lead, s.After.Len()
		if n := len(b.tokens); n > 0 {
			fresh, position = b.tokens[n-1:], position+len(s.Lead)+n-1
		}
		for j, token := range fresh {
			b.row = r.Add(token, int32(position+j), s.Speaker, 0, b.row)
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
			if result > 0 {
				token = next.sample(s.Rand, s.TopP)
			}
			at := first + slices.IndexFunc(children[first:], func(b beam) bool { return b.tokens[len(parent.tokens)] == token })
			if at < first {
				at, children = len(children), append(children, beam{tokens: append(slices.Clip(parent.tokens), token), row: parent.row})
			}
			children[at].results = append(children[at].results, result)
		}
	}
	s.beams = slices.DeleteFunc(children, func(b beam) bool {
		for _, result := range b.results {
			s.Results[result] = b.tokens
		}
		return len(b.tokens) >= s.Limit || s.Ends(b.tokens[len(b.tokens)-1])
	})
	return nil
}
