package matcher

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"gonum.org/v1/gonum/blas/blas32"

	"metatrain/internal/kernel"
	"metatrain/model/internal/backbone"
)

// longestPiece is how many tokens the encoder reads at once. A longer turn is read sentence by sentence.
const longestPiece = 96

// pieces returns where the pieces of a turn's tokens end.
func (t *Turn) pieces(limit int) (ends []int) {
	cut := func(end int) {
		start := 0
		if len(ends) > 0 {
			start = ends[len(ends)-1]
		}
		for ; end-start > limit; start += limit {
			ends = append(ends, start+limit)
		}
		if end > start || len(ends) == 0 {
			ends = append(ends, end)
		}
	}
	for _, w := range t.words {
		if r, _ := utf8.DecodeRuneInString(w.folded); len(t.tokens) > limit && t.Said() && unicode.Is(unicode.Sentence_Terminal, r) {
			cut(w.Hi)
		}
	}
	cut(len(t.tokens))
	return ends
}

// addTree adds a tree whose rows all see each other.
func addTree(f *kernel.Forest, rows int) kernel.Span {
	start := len(f.Sees)
	f.Trees = append(f.Trees, kernel.Tree{Start: start, Branches: start + rows, End: start + rows})
	f.Sees, f.Prev = append(f.Sees, slices.Repeat([]int32{int32(rows)}, rows)...), append(f.Prev, slices.Repeat([]int32{-1}, rows)...)
	return kernel.Span{Lo: start, Hi: start + rows}
}

// past is the queries, keys and values of a dialogue's last piece, in each tuned block. With them, the next turn costs no more than itself.
type past [tunedBlocks][]float32

// packTokens lays out the dialogues for the encoder, and returns how many pieces each turn has. The first
// dialogues go on from those pasts.
func (m *Matcher) packTokens(dialogues [][]*Turn, before []past) (pieces []int) {
	b := &m.in
	b.all, b.spoken, b.pairs = backbone.Input{}, backbone.Input{}, kernel.Forest{}
	b.pieces, b.roles, b.shapes, b.paired, b.isEarlier, b.own, b.words = nil, nil, nil, nil, nil, nil, nil
	first, last := m.encoder.Backbone().Tokenizer.Frame()
	b.past, b.lasts = past{}, nil
	for _, p := range before {
		for block, qkv := range p {
			b.past[block] = append(b.past[block], qkv...)
		}
	}
	pastRows := len(b.past[0]) / (3 * m.network.frozen.Width)
	nextPast := -pastRows
	for d, turns := range dialogues {
		previous := kernel.Span{Lo: nextPast, Hi: nextPast}
		if d < len(before) {
			nextPast += len(before[d][0]) / (3 * m.network.frozen.Width)
			previous.Hi = nextPast
		}
		for _, t := range turns {
			b.words = append(b.words, kernel.Span{Lo: len(b.roles), Hi: len(b.roles) + 1})
			var rows []int // of the turn's tokens
			ends := t.pieces(min(longestPiece, m.network.frozen.Context-2))
			for _, end := range ends {
				piece := b.addPiece(slices.Concat([]int32{first}, t.tokens[len(rows):end], []int32{last}), t, previous)
				for row := piece.Lo + 1; row < piece.Hi-1; row++ {
					rows = append(rows, row)
				}
				previous = piece
			}
			for i, w := range t.words {
				b.words, b.shapes[rows[w.Lo]] = append(b.words, kernel.Span{Lo: rows[w.Lo], Hi: rows[w.Hi-1] + 1}), t.shape(i)
			}
			pieces = append(pieces, len(ends))
		}
		if d < len(before) {
			b.lasts = append(b.lasts, previous)
		}
	}
	if len(b.pieces) == 0 { // a kernel needs a row
		b.pieces, b.spoken.Kept = []kernel.Span{addTree(&b.spoken.Forest, 1)}, []int32{0}
	}
	for i, row := range b.paired {
		if row < 0 { // the past's rows come last
			b.paired[i] += int32(len(b.roles) + pastRows)
		}
	}
	b.lastRows = []int32{0} // a kernel needs a row
	for _, piece := range b.lasts {
		for row := piece.Lo; row < piece.Hi; row++ {
			b.lastRows = append(b.lastRows, int32(row))
		}
	}
	b.all.Speakers = make([]int32, len(b.all.Tokens))
	return pieces
}

func (b *batch) addPiece(tokens []int32, t *Turn, previous kernel.Span) kernel.Span {
	piece := addTree(&b.all.Forest, len(tokens))
	b.all.Tokens = append(b.all.Tokens, tokens...)
	addTree(&b.pairs, previous.Len()+piece.Len())
	b.pairs.Trees[len(b.pairs.Trees)-1].Unread = previous.Len()
	for row := previous.Lo; row < previous.Hi; row++ {
		b.paired, b.isEarlier = append(b.paired, int32(row)), append(b.isEarlier, 1)
	}
	for row := piece.Lo; row < piece.Hi; row++ {
		b.all.Positions, b.roles, b.shapes = append(b.all.Positions, int32(row-piece.Lo)), append(b.roles, int32(t.Role)), append(b.shapes, 0)
		b.own, b.paired, b.isEarlier = append(b.own, int32(len(b.paired))), append(b.paired, int32(row)), append(b.isEarlier, 0)
		if t.lacksMeanings() {
			b.spoken.Kept = append(b.spoken.Kept, int32(row))
		}
	}
	if t.lacksMeanings() {
		b.pieces = append(b.pieces, addTree(&b.spoken.Forest, len(tokens)))
	}
	return piece
}

func (t *Turn) lacksMeanings() bool { return t.Said() && t.meanings == nil }

// withoutMeanings spares the encoder its frozen top blocks, for a step in which the scorer learns nothing.
func withoutMeanings(dialogues [][]*Turn) [][]*Turn {
	for _, t := range slices.Concat(dialogues...) {
		t.meanings = [][]float32{}
	}
	return dialogues
}

// encodeBelow runs the frozen blocks, and gives the turns their meanings and their words' senses.
func (m *Matcher) encodeBelow(dialogues [][]*Turn, before ...past) error {
	pieces := m.packTokens(dialogues, before)
	out, err := m.run(encodingBelow)
	if err != nil {
		return err
	}
	m.in.below = out[0]
	meanings, senses := rows{out[1], m.network.frozen.Width}, rows{out[2], m.network.frozen.Width}
	for n, t := range slices.Concat(dialogues...) {
		if t.lacksMeanings() {
			t.meanings = slices.Collect(slices.Chunk(meanings.take(pieces[n]), meanings.width))
		}
		senses.take(1)
		for i := range t.words {
			w := &t.words[i]
			w.sense = senses.take(1)
			w.weight = normalise(w.sense)
		}
	}
	return nil
}

// encode gives the turns all that the encoder makes of them. For each past that it is given, it returns the next.
func (m *Matcher) encode(dialogues [][]*Turn, before ...past) ([]past, error) {
	if err := m.encodeBelow(dialogues, before...); err != nil {
		return nil, err
	}
	out, err := m.run(encodingAbove)
	if err != nil {
		return nil, err
	}
	m.keepStates(dialogues, out[0])
	after := make([]past, len(before))
	for block, values := range out[1:] {
		qkvs := rows{values, 3 * m.network.frozen.Width}
		qkvs.take(1)
		for d, piece := range m.in.lasts {
			after[d][block] = slices.Clone(qkvs.take(piece.Len()))
		}
	}
	return after, nil
}

func (m *Matcher) keepStates(dialogues [][]*Turn, all []float32) {
	states := rows{all, m.network.frozen.Width}
	for _, t := range slices.Concat(dialogues...) {
		t.states = states.take(1 + len(t.words))
	}
}

// rows deals out a matrix from its top.
type rows struct {
	values []float32
	width  int
}

func (r *rows) take(n int) (taken []float32) {
	taken, r.values = r.values[:n*r.width:n*r.width], r.values[n*r.width:]
	return taken
}

// dot is 0 if either vector is missing.
func dot(a, b []float32) float32 {
	return blas32.Implementation().Sdot(min(len(a), len(b)), a, 1, b, 1)
}

// normalise scales a vector to length 1, and returns its squared length.
func normalise(v []float32) float32 {
	square := dot(v, v)
	blas32.Implementation().Sscal(len(v), 1/float32(math.Sqrt(float64(square)+1e-12)), v, 1)
	return square
}

func sigmoid(x float32) float32 { return 1 / (1 + float32(math.Exp(float64(-x)))) }

func one(is bool) float32 {
	if is {
		return 1
	}
	return 0
}
