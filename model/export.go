package model

import (
	"fmt"
	"slices"

	"metatrain/internal/checkpoint"
	"metatrain/internal/hub"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
	"metatrain/model/internal/backbone"
)

// ForTransformers returns the language model, with LoRA merged, as transformers holds its family.
func (m *Model) ForTransformers() hub.Export {
	m = m.Merged()
	export, data := hub.Export{Config: m.network.Config, Dropout: m.Config().Dropout, Tokenizer: m.tokenizer}, map[*ops.Param][]float32{}
	for _, p := range m.params.List {
		data[p] = p.Download(m.params.Device)
	}
	export.ChatTemplate, export.End = m.format.chatTemplate(), m.format.end
	export.Stops = slices.DeleteFunc(slices.Concat(m.format.ending, m.format.barred), func(token int32) bool { return token == export.End })
	prefix := "transformer."
	if m.Config().Family == FamilyLlama {
		prefix = "model."
	}
	for _, t := range m.network.Tensors {
		name := prefix + t.Name
		if t.Name == backbone.OutputLayer {
			name = t.Name
		}
		export.Tensors = append(export.Tensors, checkpoint.Tensor{Name: name, Shape: t.Shape(), Data: t.From(data[t.Param])})
	}
	if n := m.network; n.Speakers != nil {
		m.exportSpeakers(&export, data[n.Speakers], data[n.Positions])
	}
	return export
}

// exportSpeakers fits the speaker embeddings into GPT2LMHeadModel. That adds the rows of wte that
// token_type_ids name, so they become two further rows. What the two have in common moves into the
// positions, for callers who pass no token_type_ids. The output layer is saved apart, since tied it
// would predict those rows; in their place it repeats the speakers' marks, which are never predicted.
func (m *Model) exportSpeakers(export *hub.Export, speakers, positions []float32) {
	c, embeddings := m.Config(), &export.Tensors[0]
	for i := range c.Width {
		common := (speakers[i] + speakers[c.Width+i]) / 2
		speakers[i], speakers[c.Width+i] = speakers[i]-common, speakers[c.Width+i]-common
		for at := i; at < len(positions); at += c.Width {
			positions[at] += common
		}
	}
	export.Config.Vocabulary += speakerCount
	export.Config.Speakers = []int{c.Vocabulary, c.Vocabulary + 1}
	tokens, shape := embeddings.Data, []int{export.Config.Vocabulary, c.Width}
	row := func(token int32) []float32 { return tokens[int(token)*c.Width:][:c.Width] }
	embeddings.Shape, embeddings.Data = shape, slices.Concat(tokens, speakers)
	export.Tensors = append(export.Tensors, checkpoint.Tensor{
		Name: backbone.OutputLayer, Shape: shape, Data: slices.Concat(tokens, row(m.tokenizer.User()), row(m.tokenizer.System())),
	})
}

// Sequence returns the tokens that the model reads for a tree's trunk: its segments' and, where
// dialogues are plain text, those that open the dialogue and name each speaker.
func (m *Model) Sequence(t Tree) []int32 {
	l := m.layout(nil)
	tokens := l.header(true)
	for _, s := range l.labelled(t) {
		tokens = append(append(tokens, s.label...), s.Tokens...)
	}
	return tokens
}

// Logits returns, for each token of a tree's Sequence, the language model's logits for the next one,
// without the memory. They are what transformers computes from an export.
func (m *Model) Logits(t Tree) ([][]float32, error) {
	l, tokens, dev, size := m.layout(nil), m.Sequence(t), m.params.Device, m.tokenizer.Size()
	rows := len(tokens)
	if rows < 1 || rows > l.Context || slices.Min(tokens) < 0 || int(slices.Max(tokens)) >= size {
		return nil, fmt.Errorf("the tree has %d tokens, and must have from 1 to %d, all of the vocabulary", rows, l.Context)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	l.Copy = false // so that it has no pairs
	m.in.pack([]window{{tree: l.labelled(t.asContext())}}, l)
	for row := range int32(rows) {
		m.in.Kept = append(m.in.Kept, row)
	}
	out, err := m.run(remembering)
	if err != nil {
		return nil, err
	}
	table := kernel.NewMat(dev.Alloc(size*l.Width), size, l.Width) // the device may hold it in another form
	dev.Upload(table.Buf, m.network.Output.Download(dev))
	product := kernel.NewMat(dev.Alloc(rows*size), rows, size)
	dev.MatMul(product, out.states.Mat(), table.T(), nil, nil)
	return slices.Collect(slices.Chunk(kernel.Read(dev, product.Buf), size)), nil
}
