package matcher

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"metatrain/internal/kernel"
	"metatrain/internal/ops"
	"metatrain/internal/text"
)

// span is some words of a turn that might be a value.
type span struct{ lo, hi int }

func (t *Turn) written(s span) string { return t.Text[t.words[s.lo].Start:t.words[s.hi-1].End] }

// spans returns a turn's candidates for values, by their ends. A mark alone is none, and an e-mail address is a whole one.
func (t *Turn) spans() (spans []span) {
	first := 0
	for hi := 1; hi <= len(t.words) && t.said() && !t.fixed; hi++ {
		last := t.words[hi-1].folded
		if len(last) > 1 && strings.Contains(last, "@") {
			spans, first = append(spans, span{hi - 1, hi}), hi
			continue
		}
		for lo := max(first, hi-longestSpan); lo < hi; lo++ {
			if hi-lo > 1 || !text.IsMark(last) {
				spans = append(spans, span{lo, hi})
			}
		}
	}
	return spans
}

// packWords lays out turns for the tagger and the turns' heads.
func (b *batch) packWords(readings []reading, l lexicon) {
	b.wordBatch = wordBatch{states: b.states[:0]}
	addSpan := func(lo, hi int) {
		b.starts, b.ends, b.widths = append(b.starts, int32(lo)), append(b.ends, int32(hi-1)), append(b.widths, int32(hi-lo-1))
		b.spans = append(b.spans, kernel.Span{Lo: lo, Hi: hi})
	}
	for _, r := range readings {
		earlier := map[string][roleCount]bool{}
		for n, t := range r.turns {
			if at := len(b.hints[0]); n >= r.from {
				b.states = append(b.states, t.states...)
				b.turns = append(b.turns, kernel.Span{Lo: at, Hi: at + 1}, kernel.Span{Lo: at, Hi: at + 1 + len(t.words)})
				for _, w := range append([]word{{}}, t.words...) {
					for i, level := range l.hints(w.folded, t.Role, earlier, r.own) {
						b.hints[i] = append(b.hints[i], level)
					}
				}
				for _, s := range t.spans() {
					addSpan(at+1+s.lo, at+1+s.hi)
				}
			}
			for _, w := range t.content() {
				by := earlier[w.folded]
				by[t.Role] = true
				earlier[w.folded] = by
			}
		}
	}
	addSpan(0, 1) // a kernel needs a row
}

// packMentions lays out those mentions of the packed turns that have words, and returns them.
func (b *batch) packMentions(turns []*Turn, of func(*Turn) []*Mention) (mentions []*Mention) {
	b.mentions = nil
	for i, t := range turns {
		at := b.turns[2*i].Hi
		for _, m := range of(t) {
			if m.hi > m.lo {
				mentions = append(mentions, m)
				b.mentions = append(b.mentions, kernel.Span{Lo: at + m.lo, Hi: at + m.lo + 1}, kernel.Span{Lo: at + m.hi - 1, Hi: at + m.hi}, kernel.Span{Lo: at + m.from, Hi: at + m.hi})
			}
		}
	}
	b.mentions = append(b.mentions, b.turns[0], b.turns[0], b.turns[0]) // a kernel needs a row
	return mentions
}

// read runs the heads over encoded turns, which get their acts, vectors and mentions. If labelled, a
// turn's labels overrule the heads.
func (m *Matcher) read(readings []reading, l lexicon, labelled bool) error {
	m.in.packWords(readings, l)
	out, err := m.run("tagger", func(p *pass) []*ops.Node {
		states := p.cached()
		t := p.turnHeads(states)
		return []*ops.Node{p.spanLogits(states), t.acts, t.asks, t.context, t.wants, t.reply}
	})
	if err != nil {
		return err
	}
	spans, acts, asks := rows{out[0], 1}, rows{out[1], int(actCount)}, rows{out[2], slotWidth}
	contexts, wants, replies := rows{out[3], viewWidth}, rows{out[4], viewWidth}, rows{out[5], viewWidth}
	for _, r := range readings {
		var logits [][]float32
		for _, t := range r.turns[r.from:] {
			t.asks, t.context, t.wants, t.reply = asks.take(1), contexts.take(1), wants.take(1), replies.take(1)
			for act, logit := range acts.take(1) {
				t.Acts[act] = sigmoid(logit)
			}
			if labelled && t.labels.acts != nil {
				t.Acts = *t.labels.acts
			}
			logits = append(logits, spans.take(len(t.spans())))
		}
		r.tag(logits, l, labelled)
	}
	mentions := m.in.packMentions(newTurns(readings), func(t *Turn) []*Mention { return t.Mentions })
	if out, err = m.run("slots", func(p *pass) []*ops.Node { return []*ops.Node{p.mentionVectors(p.cached())} }); err != nil {
		return err
	}
	vectors := rows{out[0], slotWidth}
	for _, mention := range mentions {
		mention.vector = vectors.take(1)
	}
	return nil
}

// What a span's logit gains where its dialogue has the same words as a value elsewhere. A name or a
// number that a tool has seen is a value wherever it stands, but a status such as "booked" need not be.
const (
	fromTool      = 30
	fromTurn      = 3
	fromOthers    = 1 // a tool's argument in other dialogues. It is then a value where no other overlaps it
	fromAlignment = 4 // or as much as makes it a value where no other overlaps it
)

// tag finds the values of the turns. A support dialogue is gone through twice, since a later turn or
// call shows which of the user's words were a value.
func (r reading) tag(logits [][]float32, l lexicon, labelled bool) {
	known := map[string]float32{}
	for _, value := range r.varying {
		known[value] = fromAlignment
	}
	gain := func(words string) float32 {
		switch usual := l.arguments[words] > 1; { // as "savings" may be, which the tagger takes for a common word
		case r.own.arguments[words] > 0 || usual && known[words] > 0:
			return max(known[words], fromAlignment)
		case usual:
			return fromOthers
		}
		return known[words]
	}
	note := func(t *Turn) {
		for _, m := range t.Mentions {
			key, gain := strings.ToLower(m.Text), float32(fromTurn)
			if len(m.folded) <= 2 { // a small number may be anything
				gain /= 2
			} else if !t.said() && (key != m.Text || strings.ContainsFunc(key, unicode.IsDigit)) && !isBoolean(key) {
				gain = fromTool
			}
			known[key] = max(known[key], gain)
		}
	}
	labelled = labelled && slices.ContainsFunc(r.turns, func(t *Turn) bool { return t.labels.mentions != nil })
	for range 1 + r.own.dialogues {
		for i, t := range r.turns {
			switch {
			case i < r.from:
			case !t.said():
				t.tagged = t.Mentions
			case labelled && t.labels.given:
				t.Mentions, t.tagged = t.labels.mentions, t.labels.mentions
			default:
				t.Mentions = t.decode(t.candidates(logits[i-r.from], gain), r.own.dialogues == 0 && t.mayHoldValue(r.turns[max(0, i-1)]))
				t.tagged = t.Mentions
			}
			if t.Role != User || r.own.dialogues == 0 || i == len(r.turns)-1 {
				note(t)
			}
		}
	}
}

// A span is a value from the logit leastSpan on. In a new turn of the user's, the likeliest other from
// lastResort on is one too if it fits a slot well.
const leastSpan, lastResort = -1, -5

// mayHoldValue reports whether a turn of the user's states something, or is a few words in answer to a question.
func (t *Turn) mayHoldValue(before *Turn) bool {
	const few, surelyNone = 5, 0.9
	answers := before.Role == System && before.Acts.Has(Request) && len(t.words) <= few && !text.IsQuestion(t.Text)
	return t.Role == User && (t.Acts[Inform] > 0.4 || t.Acts.Has(Intent) || answers && slices.Max(t.Acts[Goodbye:]) < surelyNone)
}

// candidates returns the spans that might be values, once their logits have their gains, in the order of their ends.
func (t *Turn) candidates(logits []float32, gainOf func(words string) float32) (mentions []*Mention) {
	spans := t.spans()
	extended := func(s span) bool { // the tagger is sure that the user's value is longer
		for i, other := range spans {
			if other != s && other.lo <= s.lo && s.hi <= other.hi && logits[i] > 1 && t.Role == User {
				return true
			}
		}
		return false
	}
	for i, s := range spans {
		gain := gainOf(strings.ToLower(t.written(s)))
		logit := logits[i] + min(gain, fromTurn)
		if gain == fromTool && !extended(s) {
			logit = fromTool
		} else if (gain == fromAlignment || gain == fromOthers) && len(t.written(s)) > 2 {
			logit = max(logit, leastSpan+0.1)
		}
		if logit >= lastResort && text.Key(t.written(s)) != "" {
			mentions = append(mentions, t.mention(s.lo, s.hi))
			mentions[len(mentions)-1].certain = logit
		}
	}
	return mentions
}

// decode returns the candidates that do not overlap and have the highest sum of logits, each counted once a word.
func (t *Turn) decode(candidates []*Mention, lenient bool) (mentions []*Mention) {
	sums, lasts := make([]float32, len(t.words)+1), make([]*Mention, len(t.words)+1) // of the best choice up to each word
	for hi, rest := 1, candidates; hi < len(sums); hi++ {
		for sums[hi] = sums[hi-1]; len(rest) > 0 && rest[0].hi == hi; rest = rest[1:] {
			m := rest[0]
			if sum := sums[m.lo] + (m.certain-leastSpan)*float32(hi-m.lo); sum > sums[hi] {
				sums[hi], lasts[hi] = sum, m
			}
		}
	}
	for hi := len(t.words); hi > 0; hi-- {
		if m := lasts[hi]; m != nil {
			mentions, hi = append(mentions, m), m.lo+1
		}
	}
	doubtful := where(candidates, func(m *Mention) bool {
		return !slices.ContainsFunc(mentions, func(sure *Mention) bool { return m.lo < sure.hi && sure.lo < m.hi })
	})
	if lenient && len(doubtful) > 0 && (len(mentions) == 0 || t.Acts.Has(Intent)) {
		mentions = append(mentions, slices.MaxFunc(doubtful, func(a, b *Mention) int { return cmp.Compare(a.certain, b.certain) }))
	}
	slices.SortFunc(mentions, func(a, b *Mention) int { return a.lo - b.lo })
	return mentions
}
