package model

import (
	"cmp"
	"context"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
)

// Memory is a support set as a model sees it: pairs of final state and next token, and perhaps an
// encoded prefix. It is stale once the model's weights change. A nil Memory is empty.
type Memory struct {
	sides    [speakerCount]bank
	speakers [speakerCount]replies
	prefix   *past
}

type bank struct {
	keys   []kernel.Mat // each [width, keys]
	tokens []int32
}

func (b bank) and(more bank) bank {
	if len(more.tokens) == 0 {
		return b
	}
	return bank{slices.Concat(b.keys, more.keys), slices.Concat(b.tokens, more.tokens)}
}

func (b bank) group() ops.Group { return ops.Group{Stored: b.keys, Tokens: b.tokens} }

// replies are what one speaker says in the support set.
type replies struct {
	texts   []string
	opens   []int // for each, the key of its speaker's mark, which stands for its context
	longest int   // tokens in a long one, outliers aside
}

func (m *Memory) past() *past {
	if m == nil {
		return nil
	}
	return m.prefix
}

func (m *Memory) side(i int32) bank {
	if m == nil {
		return bank{}
	}
	return m.sides[i]
}

func (m *Memory) replies(s episodes.Speaker) replies {
	if m == nil {
		return replies{}
	}
	return m.speakers[speakerIndex(s)]
}

// Remember is RememberWith as the model's family does it by default: Llama reads as much of the
// support set as it can as a prefix, and GPT-2 none.
func (m *Model) Remember(ctx context.Context, support []episodes.Dialogue) (*Memory, error) {
	var r Reading
	if c := m.Config(); c.Family == FamilyLlama {
		r.Prefix = c.Context
	}
	return m.RememberWith(ctx, support, r)
}

// RememberWith encodes support dialogues: those of the prefix end to end, and each other one alone.
// While its weights stay the same, a model encodes no dialogue alone twice.
func (m *Model) RememberWith(ctx context.Context, support []episodes.Dialogue, r Reading) (_ *Memory, err error) {
	defer kernel.Recover(&err)
	memory, c, inPrefix := new(Memory), m.Config(), m.InPrefix(support, r.Prefix)
	if c.NoMemory && len(inPrefix) == 0 {
		return memory, nil
	}
	remembers := !c.NoMemory && !r.NoMemory
	var chained, alone []Tree
	var lengths [speakerCount][]int
	for i, d := range support {
		tree := m.Tree(d.Turns)
		for j, s := range tree {
			speaker := speakerIndex(s.Speaker)
			tree[j].Support, lengths[speaker] = remembers, append(lengths[speaker], len(s.Tokens)-1)
		}
		if slices.Contains(inPrefix, i) {
			chained = append(chained, tree)
		} else {
			alone = append(alone, tree)
		}
	}
	for i := range speakerCount {
		if slices.Sort(lengths[i]); len(lengths[i]) > 0 {
			memory.speakers[i].longest = lengths[i][len(lengths[i])*9/10]
		}
	}
	var read []*encoding
	if len(chained) > 0 {
		memory.prefix, read, err = m.encodePrefix(chained)
	}
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	} else if !remembers {
		return memory, nil
	}
	encoded, err := m.encode(ctx, "pairs", alone, m.readPairs)
	if err != nil {
		return nil, err
	}
	for i, at := range inPrefix {
		encoded = slices.Insert(encoded, at, read[i])
	}
	m.fill(memory, support, encoded)
	return memory, nil
}

// fill puts the dialogues' pairs and replies in a memory.
func (m *Model) fill(memory *Memory, support []episodes.Dialogue, encoded []*encoding) {
	for i, e := range encoded {
		for j, turn := range support[i].Turns {
			r, before := &memory.speakers[speakerIndex(turn.Speaker)], len(memory.sides[m.Config().side(turn.Speaker)].tokens)
			r.texts, r.opens = append(r.texts, turn.Text), append(r.opens, before+e.opens[j])
		}
		for side, tokens := range e.tokens {
			memory.sides[side].tokens = append(memory.sides[side].tokens, tokens...)
		}
	}
	for i := range speakerCount {
		memory.sides[i].keys = []kernel.Mat{m.uploadKeys(encoded, i, len(memory.sides[i].tokens))}
	}
}

// uploadKeys joins that many keys, which are all that the dialogues have on one side.
func (m *Model) uploadKeys(encoded []*encoding, side, count int) kernel.Mat {
	dev, width := m.params.Device, m.Config().Width
	keys := kernel.NewMat(dev.Alloc(count*width), count, width)
	rest := keys.Buf
	for _, e := range encoded {
		dev.Upload(rest[:len(e.keys[side])], e.keys[side])
		rest = rest[len(e.keys[side]):]
	}
	return dev.Prepare(keys.T())
}

// nearest returns at most k replies by the attention that a context pays to theirs.
func (r replies) nearest(attention []float32, k int) (texts []string) {
	order := make([]int, len(r.opens))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(attention[r.opens[j]], attention[r.opens[i]]) })
	for _, i := range order[:min(k, len(order))] {
		texts = append(texts, r.texts[i])
	}
	return texts
}
