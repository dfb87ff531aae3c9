package model

import (
	"cmp"
	"crypto/sha256"
	"slices"

	"metatrain/internal/kernel"
	"metatrain/model/internal/engine"
)

// past is what has been encoded before the rows of a run: nothing, a support set, or that and a history.
type past struct {
	*engine.Prefix
	open   bool               // the dialogue at hand has begun
	own    [speakerCount]bank // that dialogue's pairs, in a model that copies
	recent []cachedHistory    // the newest first
}

// cachedHistory is a past that has been extended by some turns, under their digest.
type cachedHistory struct {
	turns [sha256.Size]byte
	*past
}

// keptTokens bounds the histories that are kept beside the newest. Answering one takes several calls,
// between which other clients' calls may come.
const keptTokens = 1024

// held returns the length of a past with the tokens of all the histories that it keeps.
func (p *past) held() int {
	n := p.Len()
	for _, s := range p.recent {
		n += s.held() - p.Len()
	}
	return n
}

// start returns what a history follows. The caller holds m.mu.
func (m *Model) start(memory *Memory) *past {
	return cmp.Or(memory.past(), &m.encodings().start)
}

// extend returns the past after some turns that have no weight, which it encodes unless it lately has.
func (m *Model) extend(l layout, turns Tree) (*past, error) {
	from, id := l.after, turns.digest("history")
	if len(turns) == 0 && len(l.header(true)) == 0 {
		return from, nil
	}
	if at := slices.IndexFunc(from.recent, func(s cachedHistory) bool { return s.turns == id }); at >= 0 {
		return from.recent[at].past, nil
	}
	m.in.pack([]window{{tree: turns}}, l)
	out, err := m.run(prefilling)
	if err != nil {
		return nil, err
	}
	next, dev := &past{Prefix: m.caches.Seal(m.params.Device, &m.in.Rows), open: true}, m.params.Device
	if keys, before := out.keys.Mat(), from.own[0]; l.Copy { // so there is only one side
		own := kernel.NewMat(dev.Alloc(len(keys.Buf)), keys.Rows, keys.Cols)
		dev.Copy(own.Buf, keys.Buf)
		next.own[0] = bank{append(slices.Clip(before.keys), own.T()), slices.Concat(before.tokens, targets(m.in.pairs[0]))}
	}
	kept := 0
	from.recent = slices.Insert(slices.DeleteFunc(from.recent, func(s cachedHistory) bool {
		kept += s.held() - from.Len()
		return kept > keptTokens
	}), 0, cachedHistory{id, next})
	return next, nil
}
