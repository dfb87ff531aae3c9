package model

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/gonum/blas/blas32"

	"metatrain/internal/hub"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
	"metatrain/model/internal/backbone"
)

// Encoder maps texts to vectors that lie close where their meanings do, as sentence-transformers
// does (Reimers and Gurevych, 2019). It is safe for concurrent use.
type Encoder struct {
	source    Source
	sentences *hub.Sentences
	loaded    backbone.Pretrained

	mu     sync.Mutex
	in     backbone.Input
	graph  *ops.Graph
	states *ops.Node // [rows, width]
	host   []float32 // their values
}

// OpenEncoder returns the sentence encoder of the BERT family in a folder, or on the Hugging Face hub
// as owner/model or owner/model@revision, which is downloaded unless it is in the cache.
func OpenEncoder(ctx context.Context, name string, device Device, observers ...func(Download)) (_ *Encoder, err error) {
	const example = "such as sentence-transformers/all-MiniLM-L6-v2"
	if name == "" {
		return nil, errors.New("name an encoder, " + example)
	}
	e := new(Encoder)
	declare := func(shape hub.Config, params *ops.Params) error {
		if shape.Family != FamilyBERT {
			return errors.New("it is a language model, not an encoder " + example)
		}
		e.loaded.BERT, e.loaded.Params = backbone.NewBERT(declarer{params: params, compact: true}, shape), params
		return nil
	}
	e.source, err = openPretrained(ctx, name, device, observers, declare, func(files *hub.Model, dev kernel.Device) (err error) {
		if err := e.loaded.Load(ctx, e.loaded.Params, files); err != nil {
			return err
		}
		e.sentences, e.loaded.Tokenizer = files.Sentences, files.Sentences.Tokenizer
		e.graph, err = ops.Build(ops.NewArena(dev), func(g *ops.Graph) *ops.Node {
			e.states = e.loaded.States(backbone.Pass{Graph: g, In: &e.in}).Keep()
			return nil
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	return e, nil
}

// Source says where the encoder came from.
func (e *Encoder) Source() Source { return e.source }

// Width returns the length of a vector.
func (e *Encoder) Width() int { return e.sentences.Dimensions }

// SetPrompt has Embed put a prompt before every text, in place of the default that the encoder's
// files name. The E5 models, for one, expect "query: ". Call it before the encoder is in use.
func (e *Encoder) SetPrompt(prompt string) error { return e.sentences.SetPrompt(prompt) }

// Parameters returns the number of weights.
func (e *Encoder) Parameters() int { return e.loaded.Params.Count() }

// Backbone returns the network and its weights, which package matcher builds on.
func (e *Encoder) Backbone() backbone.Pretrained { return e.loaded }

// encoderRows is about how many tokens are encoded at once: enough for fast products, and few enough
// that their states stay in the cache, and that another caller soon has its turn.
const encoderRows = 360

// Embed returns a vector of length 1 for each text. Of a long text only the start is read, as the
// encoder's files say: 256 tokens for all-MiniLM-L6-v2.
func (e *Encoder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, 0, len(texts))
	var batch [][]int32
	rows := 0
	for i, text := range texts {
		if text = strings.TrimSpace(e.sentences.Prompt + text); e.sentences.Lower {
			text = strings.ToLower(text)
		}
		tokens := e.sentences.Tokenizer.Encode(text, e.sentences.Limit)
		if batch, rows = append(batch, tokens), rows+len(tokens); rows < encoderRows && i+1 < len(texts) {
			continue
		}
		done, err := e.run(batch)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		vectors, batch, rows = append(vectors, done...), batch[:0], 0
	}
	return vectors, nil
}

// run makes each text a trunk whose rows all see the whole of it.
func (e *Encoder) run(texts [][]int32) (vectors [][]float32, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer kernel.Recover(&err)
	e.in = backbone.Input{}
	for _, tokens := range texts {
		for position, token := range tokens {
			e.in.Add(token, int32(position), 0, int32(len(tokens)), -1)
		}
		e.in.EndTree(e.in.Len()-int32(len(tokens)), e.in.Len())
	}
	if err := e.graph.Run(); err != nil {
		return nil, err
	}
	e.host = e.states.Read(e.host)
	width := e.loaded.Width
	for _, t := range e.in.Forest.Trees {
		if e.sentences.First {
			t.End = t.Start + 1
		}
		sum := blas32.Vector{N: e.Width(), Inc: 1, Data: make([]float32, width)}
		for state := range slices.Chunk(e.host[t.Start*width:t.End*width], width) {
			addScaled(sum.Data, 1, state)
		}
		blas32.Scal(1/max(blas32.Nrm2(sum), 1e-12), sum)
		vectors = append(vectors, sum.Data[:sum.N])
	}
	return vectors, nil
}
