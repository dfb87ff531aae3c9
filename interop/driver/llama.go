package main

import (
	"bytes"
	"context"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"time"
	"unicode"

	"metatrain/episodes"
	"metatrain/internal/hub"
	"metatrain/model"
)

// open loads the configuration's pretrained model to answer with, and reports the bytes that a step
// of decoding must read: 8 bits a weight, and a float for each 64.
func (d *driver) open(_ request, a answer) error {
	debug.SetGCPercent(25) // as the command does
	files, err := hub.Open(context.Background(), d.config.Model.Init, nil)
	if err != nil {
		return err
	}
	for token := range int32(files.Tokenizer.Size()) {
		if bytes.ContainsFunc(files.Tokenizer.Bytes(token), func(r rune) bool { return unicode.IsSpace(r) && r != ' ' }) {
			d.ends = append(d.ends, token)
		}
	}
	if d.model, _, err = model.Base(context.Background(), d.config.Model, device(), d.config.Seed); err != nil {
		return err
	}
	weights := 0
	for _, p := range d.model.Params().List {
		if p.Large {
			weights += p.Value.Rows * p.Value.Cols
		}
	}
	a["bytes"], a["device"] = weights+4*weights/64, d.model.Params().Device.Name()
	return nil
}

// encode reads a prefix of nearly Count tokens of validation dialogues.
func (d *driver) encode(r request, a answer) (err error) {
	support := d.splits[episodes.Validation]
	support = support[:min(len(support), 32)]
	var trees []model.Tree
	for _, i := range d.model.InPrefix(support, r.Count) {
		trees = append(trees, d.model.Tree(support[i].Turns))
	}
	started := time.Now()
	d.prefix, err = d.model.RememberWith(context.Background(), support, model.Reading{Prefix: r.Count, NoMemory: true})
	a["seconds"], a["tokens"] = time.Since(started).Seconds(), len(rowOf(d.model, trees).Tokens)
	return err
}

// decode draws that many Replies of Count tokens, after the prefix if there is one. Replies that begin
// alike share those tokens, which count once.
func (d *driver) decode(r request, a answer) error {
	tokens := 0
	_, err := d.model.Generate(context.Background(), model.Request{
		Speaker: episodes.User, Memory: d.prefix, Samples: r.Replies - 1, MaxTokens: r.Count,
		Temperature: 1, TopP: d.config.Reply.TopP, Rand: rand.New(rand.NewPCG(1, 2)),
		Mask: func(_ []int32, weights []float32) {
			tokens++
			for _, token := range d.ends {
				weights[token] = 0
			}
		},
	})
	a["tokens"] = tokens
	return err
}

// row is dialogues end to end, with the weight of each token as a target.
type row struct {
	Tokens  []int32
	Weights []float32
}

func rowOf(m *model.Model, dialogues []model.Tree) (r row) {
	for i, tree := range dialogues {
		tokens := m.Sequence(tree)
		weights := make([]float32, len(tokens))
		for j, s := range tree {
			end := len(m.Sequence(tree[:j+1]))
			for at := end - len(s.Tokens) + 1; at < end; at++ {
				weights[at] = s.Weight
			}
		}
		first := min(i, 1) // only the first dialogue has the token that begins a text
		r = row{slices.Concat(r.Tokens, tokens[first:]), slices.Concat(r.Weights, weights[first:])}
	}
	return r
}

// rows is batches for a model that trains in context, on one episode a step.
func (d *driver) rows(r request, _ answer) error {
	rows := make([]row, r.Count)
	for step := range rows {
		rows[step] = rowOf(d.agent.Model(), d.trainer.Batch(step)[0])
	}
	return writeJSON(r.Path, map[string]any{
		"rows": rows, "batches": []int{}, "loss": d.config.Loss, "schedule": d.config.Train, "steps": d.trainer.Steps(),
	})
}
