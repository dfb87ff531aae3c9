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
	sides    [speakerCount]ops.Group // their stored keys and their tokens
	speakers [speakerCount]replies
	prefix   *past
}

// replies are what one speaker says in the support set.
type replies struct {
	texts   []string
	opens   []int // for each, the key of its speaker's mark, which stands for its context
	longest int   // tokens in a long one, outliers aside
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

// Reading says how a model draws on a support set, beside any fine-tuning.
type Reading struct {
	// Prefix is how many tokens of support dialogues the model reads before the dialogue at hand.
	// It is cut to three quarters of the context.
	Prefix   int
	NoMemory bool // keep them out of the memory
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
	var chained []window
	var alone []Tree
	var lengths [speakerCount][]int
	for i, d := range support {
		tree := m.Tree(d.Turns)
		for j, s := range tree {
			speaker, side := speakerIndex(s.Speaker), &memory.sides[c.side(s.Speaker)]
			tree[j].Support, lengths[speaker] = remembers, append(lengths[speaker], len(s.Tokens)-1)
			if said := &memory.speakers[speaker]; remembers {
				said.texts, said.opens = append(said.texts, d.Turns[j].Text), append(said.opens, len(side.Tokens))
				side.Tokens = append(side.Tokens, s.Tokens[1:]...)
			}
		}
		if slices.Contains(inPrefix, i) {
			chained = append(chained, window{m.format.labelled(tree), len(chained)})
		} else {
			alone = append(alone, tree)
		}
	}
	for i := range speakerCount {
		if slices.Sort(lengths[i]); len(lengths[i]) > 0 {
			memory.speakers[i].longest = lengths[i][len(lengths[i])*9/10]
		}
	}
	read := make([]encoding, len(chained))
	if len(chained) > 0 {
		memory.prefix, err = m.encodePrefix(chained, read)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	} else if !remembers {
		return memory, nil
	}
	encoded, err := m.encode(ctx, alone, func(out *program) *ops.Node { return out.keys })
	if err != nil {
		return nil, err
	}
	for i, at := range inPrefix {
		encoded = slices.Insert(encoded, at, read[i])
	}
	for i, side := range memory.sides {
		dev, at := m.params.Device, 0
		keys := kernel.NewMat(dev.Alloc(len(side.Tokens)*c.Width), len(side.Tokens), c.Width)
		for _, e := range encoded {
			dev.Upload(keys.Buf[at:][:len(e[i])], e[i])
			at += len(e[i])
		}
		memory.sides[i].Stored = []kernel.Mat{dev.Prepare(keys.T())}
	}
	return memory, nil
}
