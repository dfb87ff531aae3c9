package model

import (
	"slices"

	"metatrain/internal/kernel"
	"metatrain/internal/ops"
)

// past is what has been encoded before the rows of a run: nothing, a support set, or that and a history.
// Its keys and values never change, so any number of trees can follow it, and a longer one shares them.
type past struct {
	layers map[int][]kernel.Past
	length int       // in tokens, and so the position of the next
	open   bool      // the dialogue at hand has begun
	own    ops.Group // that dialogue's pairs, in a model that copies
	turns  digest    // that it has beyond the past before it
	recent []*past   // that go on from it, the newest first
}

// keptTokens bounds the histories that are kept beside the newest. Answering one takes several calls,
// between which other clients' calls may come.
const keptTokens = 1024

// held returns the length of a past with the tokens of all the histories that it keeps.
func (p *past) held() int {
	n := p.length
	for _, s := range p.recent {
		n += s.held() - p.length
	}
	return n
}

// prefill runs windows as one trunk, and returns the past after it, and the keys of its pairs.
func (m *Model) prefill(windows []window, l layout) (*past, *ops.Node, error) {
	l.chained = true
	m.in.pack(windows, l)
	out, err := m.run(prefilling)
	if err != nil {
		return nil, nil, err
	}
	rows := len(m.in.Tokens)
	next := &past{layers: map[int][]kernel.Past{}, length: l.after.length + rows}
	for i := range m.caches {
		next.layers[i] = append(slices.Clip(l.after.layers[i]), m.caches[i].Seal(m.params.Device, kernel.Span{Hi: rows}))
	}
	clear(m.caches)
	return next, out.keys, nil
}

// encodePrefix reads dialogues end to end, and takes the keys of their pairs into their encodings.
func (m *Model) encodePrefix(dialogues []window, into []encoding) (*past, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	prefix, keys, err := m.prefill(dialogues, m.layout(nil))
	if err == nil {
		m.readPairs(keys, into)
	}
	return prefix, err
}

// extend returns the past after some turns that have no weight, which it encodes unless it lately has.
// The caller holds m.mu.
func (m *Model) extend(l layout, turns Tree) (*past, error) {
	from, id, dev := l.after, turns.digest(), m.params.Device
	if from.length == 0 {
		from = &m.encodings().start
	}
	if len(turns) == 0 && len(l.header(true)) == 0 {
		return l.after, nil
	} else if at := slices.IndexFunc(from.recent, func(p *past) bool { return p.turns == id }); at >= 0 {
		return from.recent[at], nil
	}
	next, result, err := m.prefill([]window{{tree: turns}}, l)
	if err != nil {
		return nil, err
	}
	next.open, next.turns = true, id
	if keys := result.Mat(); l.Copy { // so there is only one side
		own := kernel.NewMat(dev.Alloc(len(keys.Buf)), keys.Rows, keys.Cols)
		dev.Copy(own.Buf, keys.Buf)
		next.own = joined(from.own, ops.Group{Stored: []kernel.Mat{own.T()}, Tokens: targets(m.in.pairs[0])})
	}
	kept := 0
	from.recent = slices.Insert(slices.DeleteFunc(from.recent, func(p *past) bool {
		kept += p.held() - from.length
		return kept > keptTokens
	}), 0, next)
	return next, nil
}
