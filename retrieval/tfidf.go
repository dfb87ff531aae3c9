package retrieval

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/ngram"
)

// contextTurns is how many of the turns before a reply make up its context.
const contextTurns = 2

// LexicalPool makes TF-IDF indexes of support sets that are drawn from the same dialogues, and reads
// each dialogue's words once. The zero value is ready to use. It is not safe for concurrent use.
type LexicalPool struct {
	// LastTurn makes a context one turn rather than two. It must not change after the first use.
	LastTurn bool

	turns    int // if not 0, of a context, whose terms then include pairs of Chinese characters
	numbers  map[string]int32
	contexts map[*episodes.Turn][]term // by the turn that follows
}

type term struct{ number, count int32 }

// Lexical finds support replies by the words of their contexts: the cosine between TF-IDF vectors
// of the last two turns. It needs no model, and is safe for concurrent use.
type Lexical struct {
	pool    *LexicalPool
	replies []indexedReply
	idf     []float64 // by a term's number
}

type indexedReply struct {
	*episodes.Turn
	history []episodes.Turn
	context []term
	length  float64 // of the context's vector
}

func repliesOf(support []episodes.Dialogue, speaker episodes.Speaker) (all []indexedReply) {
	for _, d := range support {
		for i, turn := range d.Turns {
			if speaker.Includes(turn.Speaker) {
				all = append(all, indexedReply{Turn: &d.Turns[i], history: d.Turns[:i]})
			}
		}
	}
	return all
}

// gap returns how many turns a reply stands from a place.
func (r indexedReply) gap(place int) int { return max(len(r.history)-place, place-len(r.history)) }

// NewLexical indexes the turns that speaker says in the support dialogues.
func NewLexical(support []episodes.Dialogue, speaker episodes.Speaker) *Lexical {
	return new(LexicalPool).Index(support, speaker)
}

// Index is NewLexical, and reads only the contexts that are new to the pool.
func (p *LexicalPool) Index(support []episodes.Dialogue, speaker episodes.Speaker) *Lexical {
	if p.contexts == nil {
		p.numbers, p.contexts = map[string]int32{}, map[*episodes.Turn][]term{}
	}
	l := &Lexical{pool: p, replies: repliesOf(support, speaker)}
	for i, r := range l.replies {
		if p.contexts[r.Turn] == nil {
			p.contexts[r.Turn] = p.terms(r.history, true)
		}
		l.replies[i].context = p.contexts[r.Turn]
	}
	l.idf = make([]float64, 1+len(p.numbers))
	for _, r := range l.replies {
		for _, t := range r.context {
			l.idf[t.number]++
		}
	}
	for number, holders := range l.idf { // smoothed, so that a term which every context holds still counts for something
		l.idf[number] = 1 + math.Log(float64(1+len(l.replies))/(1+holders))
	}
	for i, r := range l.replies {
		l.replies[i].length = l.length(r.context)
	}
	return l
}

// terms counts a context's words, without case and punctuation. One that is new and is not to be learned has the
// number 0. They are in the words' order, so that sums round alike, and ties fall alike, in any pool.
func (p *LexicalPool) terms(history []episodes.Turn, learn bool) (terms []term) {
	var words []string
	for _, turn := range history[max(0, len(history)-cmp.Or(p.turns, contextTurns-int(one(p.LastTurn)))):] {
		words = append(words, ngram.Words(strings.Map(foldLetter, turn.Text))...)
	}
	if p.turns > 0 {
		words = ngram.WithCharacterPairs(words)
	}
	slices.Sort(words)
	for i, word := range words {
		if learn && p.numbers[word] == 0 {
			p.numbers[word] = int32(1 + len(p.numbers))
		}
		if i == 0 || word != words[i-1] {
			terms = append(terms, term{number: p.numbers[word]})
		}
		terms[len(terms)-1].count++
	}
	return terms
}

func foldLetter(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsNumber(r) || r > unicode.MaxLatin1 && unicode.IsMark(r) {
		return unicode.ToLower(r)
	}
	return ' '
}

func (l *Lexical) weight(t term) float64 { return float64(t.count) * l.idf[t.number] }

func (l *Lexical) length(terms []term) (squares float64) {
	for _, t := range terms {
		squares += l.weight(t) * l.weight(t)
	}
	return math.Sqrt(squares)
}

// Nearest returns the at most k replies whose contexts are most like the end of history, nearest
// first. Of equally near ones, that which stands at the most similar place in its dialogue leads.
func (l *Lexical) Nearest(history []episodes.Turn, k int) []string {
	scores, _ := l.products(history)
	return list.Map(l.best(scores, len(history), k), func(i int) string { return l.replies[i].Text })
}

// products returns the product of history's vector with each context's unit vector, and the length to divide them by for cosines.
func (l *Lexical) products(history []episodes.Turn) (scores []float64, length float64) {
	terms, query, scores := l.pool.terms(history, false), make([]float64, len(l.idf)), make([]float64, len(l.replies))
	for _, t := range terms {
		query[t.number] = l.weight(t)
	}
	for i, r := range l.replies {
		for _, t := range r.context {
			scores[i] += query[t.number] * (l.weight(t) / r.length)
		}
	}
	return scores, l.length(terms)
}

// best returns the at most k replies with the highest scores, for a reply at that place.
func (l *Lexical) best(scores []float64, place, k int) []int {
	order := make([]int, len(l.replies))
	for i := range order {
		order[i] = i
	}
	gap := func(i int) int { return l.replies[i].gap(place) }
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), gap(a)-gap(b), a-b) })
	return order[:max(0, min(k, len(order)))]
}
