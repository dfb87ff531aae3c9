package matcher

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"metatrain/internal/kernel"
	"metatrain/internal/ops"
)

// reading is a dialogue on its way through the network.
type reading struct {
	turns   []*Turn
	from    int      // the first that is new
	past    *past    // that the others have left, and that encoding moves on; nil if no more turns will come
	weight  float32  // of its losses
	own     lexicon  // of the dialogue, if it is part of the support set
	varying []string // its values that other dialogues have given away
}

// past is the queries, keys and values of a dialogue's last piece, in each tuned block. With them, the next turn costs no more than itself.
type past [tunedBlocks][]float32

func readingsOf(dialogues ...[]*Turn) (readings []reading) {
	for _, turns := range dialogues {
		readings = append(readings, reading{turns: turns})
	}
	return readings
}

func newTurns(readings []reading) (turns []*Turn) {
	for _, r := range readings {
		turns = append(turns, r.turns[r.from:]...)
	}
	return turns
}

// batchTokens is about how many the encoder reads at once.
const batchTokens = 2048

func tokensOf(turns ...*Turn) (n int) {
	for _, t := range turns {
		n += len(t.tokens) + 2
	}
	return n
}

// longestPiece is how many tokens the encoder reads at once. A longer turn is read sentence by sentence.
const longestPiece = 96

// pieces returns a turn's tokens in one or more parts.
func (m *Matcher) pieces(t *Turn) (pieces [][]int32) {
	limit, start := min(longestPiece, m.network.frozen.Context-2), 0
	for _, w := range t.words {
		if r, _ := utf8.DecodeRuneInString(w.folded); len(t.tokens) > limit && t.said() && unicode.Is(unicode.Sentence_Terminal, r) {
			pieces, start = slices.AppendSeq(pieces, slices.Chunk(t.tokens[start:w.Hi], limit)), w.Hi
		}
	}
	if len(t.tokens) == 0 {
		return [][]int32{nil}
	}
	return slices.AppendSeq(pieces, slices.Chunk(t.tokens[start:], limit))
}

// addTree adds a tree whose rows all see each other.
func addTree(f *kernel.Forest, rows int) kernel.Span {
	start := len(f.Sees)
	f.Trees = append(f.Trees, kernel.Tree{Start: start, Branches: start + rows, End: start + rows})
	f.Sees, f.Prev = append(f.Sees, slices.Repeat([]int32{int32(rows)}, rows)...), append(f.Prev, slices.Repeat([]int32{-1}, rows)...)
	return kernel.Span{Lo: start, Hi: start + rows}
}

// packTokens lays out the new turns for the encoder.
func (m *Matcher) packTokens(readings []reading) {
	const pastRow = 1 << 30 // stands for the first of the pasts' rows, until it is known how many tokens come before that
	b, qkvWidth := &m.in.tokenBatch, 3*m.network.frozen.Width
	*b = tokenBatch{lastRows: []int32{0}} // a kernel needs a row
	first, last := m.encoder.Backbone().Tokenizer.Frame()
	for _, r := range readings {
		var previous kernel.Span
		if r.past != nil {
			previous.Lo = pastRow + len(b.past[0])/qkvWidth
			previous.Hi = previous.Lo + len(r.past[0])/qkvWidth
			for block, qkv := range r.past {
				b.past[block] = append(b.past[block], qkv...)
			}
		}
		for _, t := range r.turns[r.from:] {
			b.words = append(b.words, kernel.Span{Lo: len(b.roles), Hi: len(b.roles) + 1})
			var rows []int32 // of the turn's tokens
			for _, tokens := range m.pieces(t) {
				previous = b.addPiece(slices.Concat([]int32{first}, tokens, []int32{last}), t, previous)
				rows = appendRows(rows, previous.Lo+1, previous.Hi-1)
			}
			for i, w := range t.words {
				b.words, b.shapes[rows[w.Lo]] = append(b.words, kernel.Span{Lo: int(rows[w.Lo]), Hi: int(rows[w.Hi-1]) + 1}), t.shape(i)
			}
		}
		if r.past != nil {
			b.lasts, b.lastRows = append(b.lasts, previous), appendRows(b.lastRows, previous.Lo, previous.Hi)
		}
	}
	if len(b.pieces) == 0 { // a kernel needs a row
		b.pieces, b.spoken.Kept = []kernel.Span{addTree(&b.spoken.Forest, 1)}, []int32{0}
	}
	for i, row := range b.paired {
		if row >= pastRow {
			b.paired[i] += int32(len(b.roles)) - pastRow
		}
	}
	b.all.Speakers = make([]int32, len(b.all.Tokens))
}

func appendRows(rows []int32, lo, hi int) []int32 {
	for row := lo; row < hi; row++ {
		rows = append(rows, int32(row))
	}
	return rows
}

func (b *tokenBatch) addPiece(tokens []int32, t *Turn, previous kernel.Span) kernel.Span {
	n := len(tokens)
	piece, pair := addTree(&b.all.Forest, n), addTree(&b.pairs, previous.Len()+n)
	b.all.Tokens, b.all.Positions = append(b.all.Tokens, tokens...), appendRows(b.all.Positions, 0, n)
	b.roles, b.shapes = append(b.roles, slices.Repeat([]int32{int32(t.Role)}, n)...), append(b.shapes, make([]int32, n)...)
	b.pairs.Trees[len(b.pairs.Trees)-1].Unread, b.own = previous.Len(), appendRows(b.own, pair.Hi-n, pair.Hi)
	b.paired, b.isEarlier = appendRows(b.paired, previous.Lo, previous.Hi), append(b.isEarlier, slices.Repeat([]int32{1}, previous.Len())...)
	b.paired, b.isEarlier = appendRows(b.paired, piece.Lo, piece.Hi), append(b.isEarlier, make([]int32, n)...)
	if t.lacksMeanings() {
		b.pieces, b.spoken.Kept = append(b.pieces, addTree(&b.spoken.Forest, n)), appendRows(b.spoken.Kept, piece.Lo, piece.Hi)
	}
	return piece
}

func (t *Turn) lacksMeanings() bool { return t.said() && t.meanings == nil }

// withoutMeanings spares the encoder its frozen top blocks, where no scorer will read the turns.
func withoutMeanings(readings []reading) []reading {
	for _, t := range newTurns(readings) {
		t.meanings = [][]float32{}
	}
	return readings
}

// encodeBelow runs the frozen blocks, and gives the new turns their meanings and their words' senses.
func (m *Matcher) encodeBelow(readings []reading) error {
	m.packTokens(readings)
	out, err := m.run("lower", (*pass).lower)
	if err != nil {
		return err
	}
	m.in.below = out[0]
	meanings, senses := rows{out[1], m.network.frozen.Width}, rows{out[2], m.network.frozen.Width}
	for _, t := range newTurns(readings) {
		if t.lacksMeanings() {
			t.meanings = slices.Collect(slices.Chunk(meanings.take(len(m.pieces(t))), meanings.width))
		}
		senses.take(1)
		for i := range t.words {
			t.words[i].sense = senses.take(1)
			t.words[i].weight = normalise(t.words[i].sense)
		}
	}
	return nil
}

// encode gives the new turns all that the encoder makes of them, unless they have it.
func (m *Matcher) encode(readings []reading) error {
	if readings = where(readings, func(r reading) bool { return r.turns[r.from].states == nil }); len(readings) == 0 {
		return nil
	} else if err := m.encodeBelow(readings); err != nil {
		return err
	}
	out, err := m.run("upper", func(p *pass) []*ops.Node {
		states, pasts := p.upper()
		return append([]*ops.Node{states}, pasts...)
	})
	if err != nil {
		return err
	}
	m.keepStates(readings, out[0])
	for block, values := range out[1:] {
		qkvs := rows{values, 3 * m.network.frozen.Width}
		qkvs.take(1)
		for i, r := range where(readings, func(r reading) bool { return r.past != nil }) {
			r.past[block] = slices.Clone(qkvs.take(m.in.lasts[i].Len()))
		}
	}
	return nil
}

func (m *Matcher) keepStates(readings []reading, all []float32) {
	states := rows{all, m.network.frozen.Width}
	for _, t := range newTurns(readings) {
		t.states = states.take(1 + len(t.words))
	}
}

// encodeAndRead takes the new turns through the whole network. Their labels, if any, overrule the heads.
func (m *Matcher) encodeAndRead(readings []reading, l lexicon) error {
	for _, t := range newTurns(readings) {
		if t.lacksMeanings() {
			t.meanings = l.meanings[t.Text]
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.encode(readings); err != nil {
		return err
	}
	return m.read(readings, l, true)
}
