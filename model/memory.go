package model

import (
	"cmp"
	"context"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/kernel"
)

// Memory is a support set as a model sees it: for each speaker, the pairs of final state and next
// token. It is stale once the model's weights change. A nil Memory is empty.
type Memory struct{ banks [speakerCount]bank }

type bank struct {
	keys    kernel.Mat // [width, keys]
	tokens  []int32
	replies []string
	opens   []int // for each reply, the key of its speaker's mark, which stands for its context
	longest int   // tokens in a long reply, outliers aside
}

func (m *Memory) bank(s episodes.Speaker) *bank {
	if m == nil {
		return new(bank)
	}
	return &m.banks[speakerIndex(s)]
}

// inferenceBudget is the number of rows in a run that takes no gradient.
const inferenceBudget = 2048

// Remember encodes support dialogues into a memory.
func (m *Model) Remember(ctx context.Context, support []episodes.Dialogue) (*Memory, error) {
	memory, trees := new(Memory), make([]Tree, len(support))
	var lengths [speakerCount][]int
	for i, d := range support {
		trees[i] = m.Tree(d.Turns)
		for j, s := range trees[i] {
			speaker := speakerIndex(s.Speaker)
			trees[i][j].Weight = 1
			lengths[speaker] = append(lengths[speaker], len(s.Tokens)-1)
			memory.banks[speaker].replies = append(memory.banks[speaker].replies, d.Turns[j].Text)
		}
	}
	dev, width := m.params.Device, m.Config().Width
	var keys [speakerCount]kernel.Mat
	for speaker, lengths := range lengths {
		total := 0
		for _, n := range lengths {
			total += n
		}
		keys[speaker] = kernel.NewMat(dev.Alloc(total*width), total, width)
		if slices.Sort(lengths); total > 0 {
			memory.banks[speaker].longest = lengths[len(lengths)*9/10]
		}
	}
	for _, run := range passes(trees, m.Config().Context, inferenceBudget) {
		if err := cmp.Or(ctx.Err(), m.encode(run, memory, keys)); err != nil {
			return nil, err
		}
	}
	for speaker := range keys {
		memory.banks[speaker].keys = dev.Prepare(keys[speaker].T())
	}
	return memory, nil
}

// encode appends the pairs of one run to the memory, their keys going to keys.
func (m *Model) encode(run []window, memory *Memory, keys [speakerCount]kernel.Mat) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.in.pack(run, m.Config().Context)
	out, err := m.run(remembering)
	if err != nil {
		return err
	}
	found := out.rows.Mat().Buf
	for speaker, predictions := range m.in.predictions {
		b := &memory.banks[speaker]
		dst := keys[speaker].Slice(kernel.Span{Lo: len(b.tokens), Hi: len(b.tokens) + len(predictions)}).Buf
		m.params.Device.Copy(dst, found[:len(dst)])
		found = found[len(dst):]
		for _, p := range predictions {
			if p.opens {
				b.opens = append(b.opens, len(b.tokens))
			}
			b.tokens = append(b.tokens, p.target)
		}
	}
	return nil
}

// nearest returns at most k replies, by the attention that a context pays to theirs.
func (b *bank) nearest(attention []float32, k int) (replies []string) {
	order := make([]int, len(b.opens))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(attention[b.opens[j]], attention[b.opens[i]]) })
	for _, i := range order[:min(k, len(order))] {
		replies = append(replies, b.replies[i])
	}
	return replies
}
