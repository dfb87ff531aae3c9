package model

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
)

// Request asks for candidate replies.
type Request struct {
	History []episodes.Turn
	Speaker episodes.Speaker
	Memory  *Memory

	Samples     int
	Temperature float32
	TopP        float32
	// MaxTokens bounds a reply. It rises to the length of the memory's longer replies, which a
	// foreign script can make many times the usual, but never above half the context.
	MaxTokens int
	Nearest   int // support replies to retrieve
	Rand      *rand.Rand

	// Mask, if set, zeroes the weights of the tokens that may not follow prefix. It may be called on
	// another goroutine.
	Mask func(prefix []int32, weights []float32)
}

// Candidates are replies to one history.
type Candidates struct {
	Greedy  string
	Samples []string
	Nearest []string // the support replies whose contexts have the nearest states, nearest first
}

// Generate decodes all the replies at once, as branches of the history. Concurrent calls are decoded
// in one batch, which changes none of their results.
func (m *Model) Generate(ctx context.Context, r Request) (Candidates, error) {
	if !(r.Temperature > 0) || r.Samples < 0 || r.Samples > 0 && r.Rand == nil || r.Nearest < 0 {
		return Candidates{}, errors.New("a request needs a temperature above 0, no negative count, and a Rand if it samples")
	}
	s, err := m.enqueue(r)
	if err != nil {
		return Candidates{}, err
	}
	for m.advance(ctx, s) {
	}
	if s.err != nil {
		return Candidates{}, s.err
	}
	var texts []string
	for _, tokens := range s.results {
		texts = append(texts, m.format.decode(tokens))
	}
	return Candidates{texts[0], texts[1:], s.said.nearest(s.attention, r.Nearest)}, nil
}

// search is a request that is being decoded.
type search struct {
	Request
	model  *Model
	after  *past
	lead   []int32 // the label and the mark, which all the replies follow
	memory ops.Group
	said   replies

	beams     []beam
	results   [][]int32 // the greedy one and the samples, with the tokens that ended them
	attention []float32 // that the speaker's mark pays to the memory; nil before the first step
	err       error
}

// beam is a beginning that some of the results share, so that it is computed once.
type beam struct {
	tokens  []int32
	row     int32 // of the last token that was fed
	results []int
}

func (s *search) done() bool { return s.err != nil || len(s.beams) == 0 }

// decoder is the requests of a workspace. Whichever caller holds its lock takes a step for all that are active.
type decoder struct {
	queue   []*search
	forest  kernel.Forest // of the steps so far, without their trees
	live    int           // how many of its rows were in use when it was last compacted
	caches  []ops.Cache
	weights []float32 // downloaded for sampling
}

const (
	batchBeams = 128  // a batch admits requests while it has fewer
	spareRows  = 1024 // after this many new rows, the caches drop those of finished replies
)

// enqueue encodes a request's history, and has it wait for a place in the batch.
func (m *Model) enqueue(r Request) (_ *search, err error) {
	defer kernel.Recover(&err)
	m.mu.Lock()
	defer m.mu.Unlock()
	l := m.layout(r.Memory)
	s := &search{Request: r, model: m, said: l.memory.speakers[speakerIndex(r.Speaker)], beams: []beam{{row: -1}}}
	s.MaxTokens = min(max(r.MaxTokens, s.said.longest), l.room/2)
	history, mark := l.prompt(m.Tree(r.History), r.Speaker, l.room-s.MaxTokens)
	if s.after, err = m.extend(l, history); err != nil {
		return nil, err
	}
	s.lead, s.memory = slices.Concat(mark.label, mark.Tokens), joined(l.memory.sides[l.side(r.Speaker)], s.after.own)
	s.memory.Power = 1 / r.Temperature
	for i := range 1 + r.Samples {
		s.results, s.beams[0].results = append(s.results, nil), append(s.beams[0].results, i)
	}
	m.decoder.queue = append(m.decoder.queue, s)
	return s, nil
}

// advance takes a step unless the search is done, and reports whether it needs more.
func (w *workspace) advance(ctx context.Context, s *search) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	d := &w.decoder
	if !s.done() {
		s.err = ctx.Err()
	}
	if active := d.active(); !s.done() {
		if err := active[0].model.step(active); err != nil {
			for _, failed := range active {
				failed.err = err
			}
		}
	}
	if d.queue = slices.DeleteFunc(d.queue, (*search).done); len(d.queue) == 0 || d.queue[0].attention == nil { // none is under way
		d.forest, d.live = kernel.Forest{}, 0
	}
	return !s.done()
}

// active returns the first of the queue, as far as they are of one model and the batch has room.
// One that is among them stays so until it is done.
func (d *decoder) active() []*search {
	n := 0
	for beams := 0; n < len(d.queue) && beams < batchBeams && d.queue[n].model == d.queue[0].model; n++ {
		beams += len(d.queue[n].results)
	}
	return d.queue[:n]
}

// step draws the next token of every reply of the searches.
func (m *Model) step(searches []*search) (err error) {
	defer kernel.Recover(&err)
	d, b := &m.decoder, &m.in
	*b = batch{memory: ops.Memory{KeepWeights: true}}
	b.Forest = d.forest
	for _, s := range searches {
		s.feed(b)
	}
	b.memory.Targets, b.memory.Hidden = make([]int32, len(b.Kept)), make([]kernel.Span, len(b.Kept))
	d.forest.Sees, d.forest.Prev = b.Forest.Sees, b.Forest.Prev
	out, err := m.run(decoding)
	if err != nil {
		return err
	}
	d.weights = out.weights.Read(d.weights)
	for i, s := range searches {
		g, size := b.memory.Groups[i], m.tokenizer.Size()
		if s.attention == nil {
			s.attention = kernel.Read(m.params.Device, g.Weights.Buf[:len(g.Tokens)])
		}
		s.choose(d.weights[g.Rows.Lo*size : g.Rows.Hi*size])
	}
	if left := slices.DeleteFunc(slices.Clone(searches), (*search).done); len(left) > 0 && len(d.forest.Sees) >= d.live+spareRows {
		d.compact(m.params.Device, left)
	}
	return nil
}

// feed adds a tree of the tokens that have yet to be run, and keeps the last row of each beam. That is
// the lead at first, and after that each beam's newest token.
func (s *search) feed(in *batch) {
	start := in.Len()
	s.memory.Rows = kernel.Span{Lo: len(in.Kept), Hi: len(in.Kept) + len(s.beams)}
	for i := range s.beams {
		b, fresh, position := &s.beams[i], s.lead, s.after.length
		if n := len(b.tokens); n > 0 {
			fresh, position = b.tokens[n-1:], position+len(s.lead)+n-1
		}
		for j, token := range fresh {
			b.row = in.Add(token, int32(position+j), speakerIndex(s.Speaker), 0, b.row)
		}
		in.predicting, in.Kept = append(in.predicting, int32(len(in.Kept))), append(in.Kept, int32(len(in.Tokens)-1))
	}
	in.EndTree(start, start)
	in.pasts, in.memory.Groups = append(in.pasts, s.after), append(in.memory.Groups, s.memory)
}

// choose draws the next token of every result, given a row of weights for each beam. It keeps a panic
// in one caller's mask from the other callers, on whose goroutine it may run.
func (s *search) choose(weights []float32) {
	defer func() {
		if cause := recover(); cause != nil {
			s.err = fmt.Errorf("the request's mask or grammar panicked: %v", cause)
		}
	}()
	var children []beam
	var next distribution
	f, size := s.model.format, len(weights)/len(s.beams)
	for i, parent := range s.beams {
		row := weights[i*size:][:size]
		if f.bar(row, len(parent.tokens) > 0); s.Mask != nil {
			s.Mask(parent.tokens, row)
		}
		if !next.set(row) {
			s.err = errors.New("no token can follow: the mask allows none, or the weights are not numbers")
			return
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
			children[at].results, s.results[result] = append(children[at].results, result), children[at].tokens
		}
	}
	s.beams = slices.DeleteFunc(children, func(b beam) bool {
		return len(b.tokens) >= s.MaxTokens || slices.Contains(f.ending, b.tokens[len(b.tokens)-1])
	})
}

// compact drops the rows that none of the searches can see any more. That bounds the caches of a batch
// that requests keep joining, and which so never ends.
func (d *decoder) compact(dev kernel.Device, searches []*search) {
	var kept, prev []int32
	moved := map[int32]int32{-1: -1}
	var move func(row int32) int32
	move = func(row int32) int32 {
		if _, done := moved[row]; !done {
			before := move(d.forest.Prev[row])
			moved[row] = int32(len(kept))
			kept, prev = append(kept, row), append(prev, before)
		}
		return moved[row]
	}
	for _, s := range searches {
		for i := range s.beams {
			s.beams[i].row = move(s.beams[i].row)
		}
	}
	for i := range d.caches {
		d.caches[i].Keep(dev, kept)
	}
	d.forest, d.live = kernel.Forest{Sees: make([]int32, len(kept)), Prev: prev}, len(kept) // a search has no trunk
}
