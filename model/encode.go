package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/ops"
)

// inferenceBudget is the number of rows in a run that takes no gradient.
const inferenceBudget = 2048

// encoding is what a model has computed for one tree: on each side, a row for each pair that is no mere context.
type encoding [speakerCount][]float32

// encodings keeps what the present weights have computed, since the official tests draw each
// target's support set from the same few hundred dialogues. When it is full it starts afresh.
type encodings struct {
	byTree          map[digest]encoding
	version, floats int
	start           past // which is empty, and keeps the recent histories that follow no prefix
}

const maxKeptFloats = 256 << 20

// encodings returns what the present weights have computed. The caller holds m.mu.
func (m *Model) encodings() *encodings {
	if known := &m.known; known.byTree == nil || known.version != m.params.Version() || known.floats > maxKeptFloats {
		*known = encodings{byTree: map[digest]encoding{}, version: m.params.Version()}
	}
	return &m.known
}

// readPairs takes a run's rows into the encodings of their dialogues.
func (m *Model) readPairs(result *ops.Node, into []encoding) {
	rows, width := result.Read(nil), m.Config().Width
	for side, pairs := range m.in.pairs {
		for _, p := range pairs {
			if !p.context {
				into[p.dialogue][side] = append(into[p.dialogue][side], rows[:width]...)
			}
			rows = rows[width:]
		}
	}
}

// States returns the model's final state as speaker is about to answer each of the histories. The
// states must not be changed.
func (m *Model) States(ctx context.Context, histories [][]episodes.Turn, speaker episodes.Speaker) (states [][]float32, _ error) {
	trees, l := make([]Tree, len(histories)), m.layout(nil)
	for i, history := range histories {
		turns, mark := l.prompt(m.Tree(history), speaker, l.room/2)
		mark.Tokens, mark.Weight = append(mark.Tokens, l.end), 1 // so that the mark's row is kept
		trees[i] = append(turns, mark)
	}
	encoded, err := m.encode(ctx, trees, func(out *program) *ops.Node { return out.states })
	for _, e := range encoded {
		states = append(states, e[l.side(speaker)])
	}
	return states, err
}

// encode returns one of the network's results for each tree, and runs only those that are new. The
// trees for keys have no weights and those for states have one, so the two share no digest.
func (m *Model) encode(ctx context.Context, trees []Tree, result func(*program) *ops.Node) (all []encoding, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	known, l, unknown := m.encodings(), m.layout(nil), []Tree{}
	ids, added := make([]digest, len(trees)), map[digest]int{}
	for i, tree := range trees {
		ids[i] = tree.digest()
		_, old := known.byTree[ids[i]]
		if _, repeated := added[ids[i]]; !old && !repeated {
			added[ids[i]], unknown = len(unknown), append(unknown, tree)
		}
	}
	fresh := make([]encoding, len(unknown))
	for _, run := range l.runs(unknown, inferenceBudget) {
		m.in.pack(run, l)
		out, err := m.run(remembering)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		m.readPairs(result(out), fresh)
	}
	for id, i := range added {
		known.byTree[id], known.floats = fresh[i], known.floats+cap(fresh[i][0])+cap(fresh[i][1])
	}
	for _, id := range ids {
		all = append(all, known.byTree[id])
	}
	return all, nil
}

// digest identifies a tree that has no rivals.
type digest [sha256.Size]byte

func (t Tree) digest() digest {
	var data []byte
	for _, s := range t {
		data, _ = binary.Append(data, binary.LittleEndian, slices.Concat( // integers always encode
			[]int32{speakerIndex(s.Speaker), int32(s.Weight), int32(len(s.label)), int32(len(s.Tokens))}, s.label, s.Tokens))
	}
	return sha256.Sum256(data)
}
