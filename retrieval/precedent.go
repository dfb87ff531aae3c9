package retrieval

import (
	"cmp"
	"math"
	"sync"
	"unicode/utf8"

	"metatrain/episodes"
)

// A precedent is a support reply to a context much like the present one. People repeat themselves,
// so a close one is better evidence than any sample, and a distant one next to none: its vote
// weighs a power of the contexts' likeness.
//
// Likeness is a mean of TF-IDF cosines over three spans of turns. The last turn says what was
// asked, and the longer spans whether this is the same story.
var likenessSpans = []struct {
	turns int
	share float64
}{{1, 0.5}, {contextTurns, 0.25}, {12, 0.25}}

// lexicons indexes one speaker's replies by their contexts' words, each as it is first needed.
type lexicons struct {
	plain func() *Lexical
	spans []func() *Lexical
}

func newLexicons(support []episodes.Dialogue, speaker episodes.Speaker) lexicons {
	ls := lexicons{plain: sync.OnceValue(func() *Lexical { return NewLexical(support, speaker) })}
	for _, span := range likenessSpans {
		terms := func(history []episodes.Turn) []term { return count(withPairs(contextWords(history, span.turns))) }
		ls.spans = append(ls.spans, sync.OnceValue(func() *Lexical { return newLexical(support, speaker, terms) }))
	}
	return ls
}

// withPairs adds each two neighbouring characters of Chinese or Japanese, most of whose words have two.
func withPairs(words []string) []string {
	before := false
	for i, word := range words {
		first, _ := utf8.DecodeRuneInString(word)
		if before && isCJK(first) {
			words = append(words, words[i-1]+word)
		}
		before = isCJK(first)
	}
	return words
}

// byWords returns the k replies that plain TF-IDF retrieval finds.
func (ls lexicons) byWords(history []episodes.Turn, k int) []string {
	if k == 0 {
		return nil
	}
	return ls.plain().Nearest(history, k)
}

const usualPower = 3

func (ls lexicons) precedents(history []episodes.Turn, s Settings) (proposals []Proposal) {
	if s.Precedents == 0 {
		return nil
	}
	l := ls.spans[0]()
	likeness := make([]float64, len(l.replies))
	for n, span := range likenessSpans {
		products, length := ls.spans[n]().products(history)
		for i, product := range products {
			likeness[i] += span.share * product / max(length, 1e-9)
		}
	}
	for _, i := range l.best(likeness, len(history), s.Precedents) {
		reply := l.replies[i]
		p := propose(reply.text, Retrieved, s.PrecedentWeight*math.Pow(likeness[i], cmp.Or(s.PrecedentPower, usualPower)))
		if s.Requote && !s.OnlySupport {
			p.Text = requote(reply.text, reply.before, history)
		}
		if p.backsItself = true; p.Text != reply.text {
			p.Source = Generated
		}
		proposals = append(proposals, p)
	}
	return proposals
}
