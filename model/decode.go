package model

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/ops"
)

// Request asks for candidate replies.
type Request struct {
	History []episodes.Turn
	Speaker episodes.Speaker
	Memory  *Memory

	Samples     int
	Temperature float32
	TopP        float32
	// MaxTokens bounds a reply. It rises to the length of the memory's longer replies, which a
	// foreign script can make many times the usual, but never above half the context.
	MaxTokens int
	Nearest   int // support replies to retrieve
	Rand      *rand.Rand

	// Mask, if set, zeroes the weights of the tokens that may not follow prefix.
	Mask func(prefix []int32, weights []float32)
}

// Candidates are replies to one history.
type Candidates struct {
	Greedy  string
	Samples []string
	Nearest []string // the support replies whose contexts have the nearest states, nearest first
}

// beam is a prefix that some of the replies share, so that it is computed once.
type beam struct {
	tokens  []int32
	row     int32 // of the last token in the forest, or -1 at the fork
	replies []int // reply 0 is the greedy one
}

// Generate decodes all samples at once, as branches of one tree with a key-value cache.
func (m *Model) Generate(ctx context.Context, r Request) (Candidates, error) {
	if !(r.Temperature > 0) || r.Samples < 0 || r.Samples > 0 && r.Rand == nil || r.Nearest < 0 {
		return Candidates{}, errors.New("a request needs a temperature above 0, no negative count, and a Rand if it samples")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	bank := r.Memory.bank(r.Speaker)
	limit := min(max(r.MaxTokens, bank.longest), m.Config().Context/2)
	fork := m.beginDecoding(r, limit)

	var result Candidates
	texts, beams := make([]string, 1+r.Samples), []beam{{row: -1}}
	for i := range texts {
		beams[0].replies = append(beams[0].replies, i)
	}
	for len(beams) > 0 {
		if err := errors.Join(ctx.Err(), m.predict(bank)); err != nil {
			return Candidates{}, err
		}
		if beams[0].row < 0 {
			attention := make([]float32, len(bank.tokens))
			m.params.Device.Download(attention, m.in.memory.Weights.Buf)
			result.Nearest = bank.nearest(attention, r.Nearest)
		}
		children, err := m.extend(beams, r)
		if err != nil {
			return Candidates{}, err
		}
		b := &m.in
		b.tokens, b.positions, b.speakers, b.kept, beams = nil, nil, nil, nil, nil
		for _, child := range children {
			n := len(child.tokens)
			if last := child.tokens[n-1]; last != m.tokenizer.End() && n < limit {
				child.row = b.addRow(last, fork+int32(n-1), speakerIndex(r.Speaker), fork, child.row)
				b.kept, beams = append(b.kept, int32(len(beams))), append(beams, child)
				continue
			}
			for _, reply := range child.replies {
				texts[reply] = strings.TrimSpace(strings.ToValidUTF8(m.tokenizer.Decode(child.tokens), ""))
			}
		}
		b.forest.Trees[0].End = len(b.forest.Sees)
	}
	result.Greedy, result.Samples = texts[0], texts[1:]
	return result, nil
}

// beginDecoding makes the batch a trunk of the history and the speaker's mark, with room for limit
// more tokens, and returns its length.
func (m *Model) beginDecoding(r Request, limit int) int32 {
	context := m.Config().Context
	mark := Segment{Speaker: r.Speaker, Tokens: m.Tokens(episodes.Turn{Speaker: r.Speaker})[:1]}
	m.in.pack([]window{{tree: append(m.Tree(r.History).latest(context-limit-1), mark)}}, context)
	fork := int32(len(m.in.tokens))
	m.in.kept, m.in.power = []int32{fork - 1}, 1/r.Temperature
	return fork
}

// predict runs the batch's newest rows, and leaves their sampling weights in m.weights.
func (m *Model) predict(bank *bank) error {
	m.in.memory, m.in.targets = ops.Memory{Targets: make([]int32, len(m.in.kept)), KeepWeights: true}, ops.Tokens{}
	m.in.attendTo(bank, len(m.in.kept))
	out, err := m.run(decoding)
	if err == nil {
		m.weights = out.rows.Read(m.weights)
	}
	return err
}

// extend draws the next token of every reply, and returns the beams that they now form.
func (m *Model) extend(beams []beam, r Request) (children []beam, err error) {
	size, next := m.tokenizer.Size(), new(distribution)
	for i, parent := range beams {
		weights := m.weights[i*size:][:size]
		weights[m.tokenizer.User()], weights[m.tokenizer.System()] = 0, 0
		if len(parent.tokens) == 0 {
			weights[m.tokenizer.End()] = 0
		}
		if r.Mask != nil {
			r.Mask(parent.tokens, weights)
		}
		if !next.set(weights) {
			return nil, errors.New("no token can follow: the mask allows none, or the weights are not numbers")
		}
		first := len(children)
		for _, reply := range parent.replies {
			token := next.best
			if reply > 0 {
				token = next.sample(r.Rand, r.TopP)
			}
			at := first + slices.IndexFunc(children[first:], func(b beam) bool { return b.tokens[len(parent.tokens)] == token })
			if at < first {
				at, children = len(children), append(children, beam{tokens: append(slices.Clip(parent.tokens), token), row: parent.row})
			}
			children[at].replies = append(children[at].replies, reply)
		}
	}
	return children, nil
}
