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
	"metatrain/model/internal/engine"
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
	j, err := m.enqueue(r)
	if err != nil {
		return Candidates{}, err
	}
	for m.advance(ctx, j) {
	}
	if j.err != nil {
		return Candidates{}, j.err
	}
	var texts []string
	for _, tokens := range j.search.Results {
		texts = append(texts, m.format.decode(tokens))
	}
	return Candidates{
		Greedy: texts[0], Samples: texts[1:],
		Nearest: r.Memory.replies(r.Speaker).nearest(j.attention, r.Nearest),
	}, nil
}

// job is a request that is being decoded.
type job struct {
	model     *Model
	search    *engine.Search
	memory    ops.Group
	attention []float32 // that the speaker's mark pays to the memory
	err       error
}

func (j *job) done() bool { return j.err != nil || j.search.Beams() == 0 }

// decoder is the requests of a workspace. Whichever caller holds its lock takes a step for all that
// are active, which are of one model.
type decoder struct {
	waiting, active []*job
	rows            engine.Rows // of the last step
	live            int         // how many of them were in use when they were last compacted
	caches          engine.Caches
	weights         []float32 // downloaded for sampling
}

const (
	batchBeams = 128  // a batch admits requests while it has fewer
	spareRows  = 1024 // after this many new rows, the caches drop those of finished replies
)

// enqueue encodes a request's history, and has it wait for a place in the batch.
func (m *Model) enqueue(r Request) (_ *job, err error) {
	defer kernel.Recover(&err)
	m.mu.Lock()
	defer m.mu.Unlock()
	l := m.layout(m.start(r.Memory))
	limit := min(max(r.MaxTokens, r.Memory.replies(r.Speaker).longest), l.room/2)
	history, mark := l.prompt(m.Tree(r.History), Segment{Speaker: r.Speaker}, l.room-limit)
	after, err := m.extend(l, history)
	if err != nil {
		return nil, err
	}
	q := engine.Query{
		After: after.Prefix, Lead: slices.Concat(mark.label, mark.Tokens), Speaker: speakerIndex(r.Speaker),
		Samples: r.Samples, Limit: limit, TopP: r.TopP, Rand: r.Rand, Ends: l.ends,
		Mask: func(prefix []int32, weights []float32) {
			if l.bar(weights, len(prefix) > 0); r.Mask != nil {
				r.Mask(prefix, weights)
			}
		},
	}
	side := l.side(r.Speaker)
	j := &job{model: m, search: engine.NewSearch(q), memory: r.Memory.side(side).and(after.own[side]).group()}
	j.memory.Power = 1 / r.Temperature
	m.decoder.waiting = append(m.decoder.waiting, j)
	return j, nil
}

// advance takes a step unless the job is done, and reports whether it needs more.
func (w *workspace) advance(ctx context.Context, j *job) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	d := &w.decoder
	if !j.done() {
		j.err = ctx.Err()
	}
	if !j.done() {
		d.admit()
		if err := d.active[0].model.step(); err != nil {
			for _, failed := range d.active {
				failed.err = err
			}
		}
	}
	d.waiting, d.active = slices.DeleteFunc(d.waiting, (*job).done), slices.DeleteFunc(d.active, (*job).done)
	if len(d.active) == 0 {
		d.rows, d.live = engine.Rows{}, 0
	}
	return !j.done()
}

// admit makes waiting jobs active, in their order.
func (d *decoder) admit() {
	beams := 0
	for _, j := range d.active {
		beams += len(j.search.Results)
	}
	for len(d.waiting) > 0 && beams < batchBeams {
		j := d.waiting[0]
		if len(d.active) > 0 && j.model != d.active[0].model {
			return
		}
		d.waiting, d.active, beams = slices.Delete(d.waiting, 0, 1), append(d.active, j), beams+len(j.search.Results)
	}
}

// step draws the next token of every active job's replies.
func (m *Model) step() (err error) {
	defer kernel.Recover(&err)
	d, b := &m.decoder, &m.in
	*b = batch{Rows: d.rows.Next(), memory: ops.Memory{KeepWeights: true}}
	for _, j := range d.active {
		j.memory.Rows.Lo = len(b.Kept)
		j.search.Feed(&b.Rows)
		j.memory.Rows.Hi = len(b.Kept)
		b.memory.Groups = append(b.memory.Groups, j.memory)
	}
	for i := range b.Kept {
		b.predicting = append(b.predicting, int32(i))
	}
	b.memory.Targets, b.memory.Hidden, d.rows = make([]int32, len(b.Kept)), make([]kernel.Span, len(b.Kept)), b.Rows
	out, err := m.run(decoding)
	if err != nil {
		return err
	}
	d.weights = out.weights.Read(d.weights)
	for i, j := range d.active {
		g, size := b.memory.Groups[i], m.tokenizer.Size()
		if j.attention == nil {
			j.attention = make([]float32, len(g.Tokens))
			m.params.Device.Download(j.attention, g.Weights.Buf[:len(g.Tokens)])
		}
		j.step(d.weights[g.Rows.Lo*size : g.Rows.Hi*size])
	}
	d.compact(m.params.Device)
	return nil
}

// compact bounds the caches of a batch that requests keep joining, and which so never ends.
func (d *decoder) compact(dev kernel.Device) {
	var searches []*engine.Search
	for _, j := range d.active {
		if !j.done() {
			searches = append(searches, j.search)
		}
	}
	if len(searches) > 0 && d.rows.Len() >= d.live+spareRows {
		d.rows = d.caches.Compact(dev, d.rows, searches)
		d.live = d.rows.Len()
	}
}

// step keeps a panic in one caller's mask from the other callers, on whose goroutine it may run.
func (j *job) step(weights []float32) {
	defer func() {
		if cause := recover(); cause != nil {
			j.err = fmt.Errorf("the request's mask or grammar panicked: %v", cause)
		}
	}()
	j.err = j.search.Step(weights)
}
