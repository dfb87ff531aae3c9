package main

import (
	"cmp"
	"context"
	"encoding/binary"
	"os"
	"slices"

	"metatrain/agent"
	"metatrain/internal/hub"
	"metatrain/internal/tokenizer"
	"metatrain/model"
)

// openTokenizer takes that of the pretrained model at Path, unless Path is a tokenizer.json itself.
func (d *driver) openTokenizer(r request, _ answer) error {
	file, err := os.ReadFile(r.Path)
	if err != nil {
		d.files, err = hub.Open(context.Background(), r.Path, nil)
		return err
	}
	d.files = new(hub.Model)
	d.files.Tokenizer, err = tokenizer.Parse(file)
	return err
}

// learn saves to Path a vocabulary of Count tokens from the Texts, or the open tokenizer with as many more.
func (d *driver) learn(r request, _ answer) error {
	if d.files != nil {
		d.files.Tokenizer, _ = d.files.Tokenizer.Extend(slices.Values(r.Texts), r.Count)
		return os.WriteFile(r.Path, d.files.Tokenizer.JSON(), 0o666)
	}
	t, err := tokenizer.Train(slices.Values(r.Texts), r.Count)
	if err != nil {
		return err
	}
	return os.WriteFile(r.Path, t.JSON(), 0o666)
}

// ids reports those of each of the Texts, under the open tokenizer.
func (d *driver) ids(r request, a answer) error {
	all := make([][]int32, len(r.Texts))
	for i, text := range r.Texts {
		if s := d.files.Sentences; s != nil {
			all[i] = s.Tokenizer.Encode(text, s.Limit)
		} else {
			all[i] = d.files.Tokenizer.Encode(text)
		}
	}
	a["ids"] = all
	return nil
}

// vectors reports those of the Texts, under the open encoder.
func (d *driver) vectors(r request, a answer) (err error) {
	a["vectors"], err = d.encoder.Embed(context.Background(), r.Texts)
	return err
}

// logits saves to Path, as float32s, the loaded model's logits after every token of a Tree or a History,
// and reports those tokens. For a History it also reports the greedy reply without the memory.
func (d *driver) logits(r request, a answer) error {
	m := d.agent.Model()
	if n := len(r.History); n > 0 {
		forgetful, err := m.ForTraining(model.Config{NoMemory: true}, 0)
		if err != nil {
			return err
		}
		replies, err := forgetful.Generate(context.Background(), model.Request{History: r.History, Speaker: r.History[n-1].Speaker.Other(), Temperature: 1, MaxTokens: 12})
		if err != nil {
			return err
		}
		r.Tree, a["greedy"] = m.Tree(r.History), replies.Greedy
	}
	a["ids"] = m.Sequence(r.Tree)
	rows, err := m.Logits(r.Tree)
	data, _ := binary.Append(nil, binary.LittleEndian, slices.Concat(rows...)) // floats always encode
	return cmp.Or(err, os.WriteFile(r.Path, data, 0o666))
}

// gradient exports to Path the pretrained model in Data, with the gradient of a Tree's mean loss in
// place of its weights, and reports the tokens that were read.
func (d *driver) gradient(r request, a answer) error {
	started, err := agent.Start(context.Background(), model.Config{Init: r.Data}, d.config.Agent(), nil, device())
	if err != nil {
		return err
	}
	m := started.Model()
	if _, err := m.Gradient([][]model.Tree{{r.Tree}}, model.Objective{LMShare: 1, TokenBudget: 4096}, 0); err != nil {
		return err
	}
	m.Params().Device.Copy(m.Params().Values, m.Params().Grads)
	a["ids"] = m.Sequence(r.Tree)
	return m.ForTransformers().Write(r.Path, false)
}
