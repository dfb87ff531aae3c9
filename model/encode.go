package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"metatrain/episodes"
)

// inferenceBudget is the number of rows in a run that takes no gradient.
const inferenceBudget = 2048

// encoding is what a model has computed for one tree.
type encoding struct {
	keys   [speakerCount][]float32 // by side, a row for each token
	tokens [speakerCount][]int32
	opens  []int     // for each turn, its first pair on its side
	state  []float32 // of a prompt's last token
}

// encodings keeps what the present weights have computed, since the official tests draw each
// target's support set from the same few hundred dialogues. When it is full it starts afresh.
type encodings struct {
	byTree          map[[sha256.Size]byte]*encoding
	version, floats int
	start           past // which is empty, and keeps the recent histories that follow no prefix
}

const maxKeptFloats = 256 << 20

// encodings returns what the present weights have computed. The caller holds m.mu.
func (m *Model) encodings() *encodings {
	if known := &m.known; known.byTree == nil || known.version != m.params.Version() || known.floats > maxKeptFloats {
		*known = encodings{byTree: map[[sha256.Size]byte]*encoding{}, version: m.params.Version()}
	}
	return &m.known
}

// readPairs takes the pairs of a run into the encodings of their dialogues.
func (m *Model) readPairs(out outputs, into []*encoding) {
	keys, width := out.keys.Read(nil), m.Config().Width
	for side, pairs := range m.in.pairs {
		for _, p := range pairs {
			if e := into[p.dialogue]; !p.context {
				e.keys[side], e.tokens[side] = append(e.keys[side], keys[:width]...), append(e.tokens[side], p.target)
			}
			keys = keys[width:]
		}
	}
}

// States returns the model's final state as speaker is about to answer each of the histories. The
// states must not be changed.
func (m *Model) States(ctx context.Context, histories [][]episodes.Turn, speaker episodes.Speaker) ([][]float32, error) {
	trees, width, l := make([]Tree, len(histories)), m.Config().Width, m.layout(nil)
	for i, history := range histories {
		turns, mark := l.prompt(m.Tree(history), Segment{Speaker: speaker}, l.room/2)
		mark.Tokens, mark.Weight = append(mark.Tokens, l.end), 1 // so that the mark's row is kept
		trees[i] = append(turns, mark)
	}
	encoded, err := m.encode(ctx, "state", trees, func(out outputs, into []*encoding) {
		states := out.states.Read(nil)
		for _, pairs := range m.in.pairs {
			for _, p := range pairs {
				if p.weight > 0 {
					into[p.dialogue].state = append([]float32(nil), states[:width]...)
				}
				states = states[width:]
			}
		}
	})
	states := make([][]float32, len(encoded))
	for i, e := range encoded {
		states[i] = e.state
	}
	return states, err
}

// encode returns one kind of encoding for each tree. It runs those that are new, and has read take
// each run's results into the encodings that its pairs' dialogues index.
func (m *Model) encode(ctx context.Context, kind string, trees []Tree, read func(out outputs, into []*encoding)) ([]*encoding, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	known, l := m.encodings(), m.layout(nil)
	var all, fresh []*encoding
	var unknown []Tree
	added := map[[sha256.Size]byte]*encoding{} // known only once they are whole
	for _, tree := range trees {
		id := tree.digest(kind)
		if known.byTree[id] == nil && added[id] == nil {
			added[id] = newEncoding(tree, m.Config())
			fresh, unknown = append(fresh, added[id]), append(unknown, tree)
		}
		all = append(all, cmp.Or(known.byTree[id], added[id]))
	}
	for _, run := range l.runs(unknown, inferenceBudget) {
		m.in.pack(run, l)
		out, err := m.run(remembering)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		read(out, fresh)
	}
	for id, e := range added {
		known.byTree[id] = e
		known.floats += cap(e.keys[0]) + cap(e.keys[1]) + len(e.state)
	}
	return all, nil
}

func newEncoding(t Tree, c Config) *encoding {
	e := new(encoding)
	var pairs [speakerCount]int
	for _, s := range t {
		side := c.side(s.Speaker)
		e.opens = append(e.opens, pairs[side])
		pairs[side] += len(s.Tokens) - 1
	}
	return e
}

// digest identifies one kind of encoding of a tree that has no rivals.
func (t Tree) digest(kind string) [sha256.Size]byte {
	data := []byte(kind)
	for _, s := range t {
		data = append(data, byte(speakerIndex(s.Speaker)), byte(s.Weight), byte(len(s.label)))
		data = binary.LittleEndian.AppendUint32(data, uint32(len(s.Tokens)))
		for _, token := range slices.Concat(s.label, s.Tokens) {
			data = binary.LittleEndian.AppendUint32(data, uint32(token))
		}
	}
	return sha256.Sum256(data)
}
