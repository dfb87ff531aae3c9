package retrieval

import (
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"metatrain/episodes"
	"metatrain/internal/meaning"
)

// situation is a dialogue up to a reply.
type situation struct {
	history  []episodes.Turn
	meanings [len(views)][]float32
	own      [][]float32     // the speaker's turns
	said     map[string]bool // words
	manner   manner          // the mean of the speaker's turns
}

// views are the parts of a history whose meanings are compared: three turns, and the two sides.
var views = [...]string{"last_turn", "second_last", "third_last", "own_side", "other_side"}

// wordings are the parts of a history whose words are compared. Those as typed tell who is typing.
var wordings = []struct {
	name  string
	words func(history []episodes.Turn) []string
}{
	{"last_words", func(h []episodes.Turn) []string { return withPairs(contextWords(h, 1)) }},
	{"all_words", func(h []episodes.Turn) []string { return withPairs(contextWords(h, longestContext)) }},
	{"last_typed", func(h []episodes.Turn) []string { return typed(h[max(0, len(h)-1):], 0) }},
	{"own_typed", func(h []episodes.Turn) []string { return typed(h, 1) }},
}

const longestContext = 12 // turns

// typed returns the pairs of words, with case and marks, of every other turn, starting some back from the last.
func typed(history []episodes.Turn, back int) (pairs []string) {
	for i := len(history) - 1 - back; i >= max(0, len(history)-longestContext); i -= 2 {
		before := ""
		for _, word := range append(Words(history[i].Text), "") {
			pairs, before = append(pairs, before+" "+word), word
		}
	}
	return pairs
}

// manner is whether a text begins with a capital, whether it ends with a mark, and the logarithm of its length.
type manner [3]float64

func mannerOf(text string) manner {
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(text))
	return manner{one(unicode.IsUpper(first)), one(unicode.IsPunct(last)), math.Log(float64(1 + len(Words(text))))}
}

var digit = regexp.MustCompile(`\d+`)

func withoutDigits(turns []episodes.Turn) (texts []string) {
	for _, turn := range turns {
		texts = append(texts, digit.ReplaceAllString(turn.Text, "0"))
	}
	return texts
}

// reading is a dialogue's turns, each read once for all the situations that it is part of.
type reading struct {
	turns   []episodes.Turn
	vectors [][]float32
	words   [][]string
	manners []manner
}

func read(turns []episodes.Turn, space *meaning.Space) reading {
	r, texts := reading{turns: turns}, withoutDigits(turns)
	space.Add(texts...)
	for i, turn := range turns {
		r.vectors, r.manners = append(r.vectors, space.Vector(texts[i])), append(r.manners, mannerOf(turn.Text))
		r.words = append(r.words, withPairs(contextWords(turns[:i+1], 1)))
	}
	return r
}

func (r reading) before(turn int, speaker episodes.Speaker) situation {
	s := situation{history: r.turns[:turn], said: map[string]bool{}}
	var other [][]float32
	for i := max(0, turn-longestContext); i < turn; i++ {
		if back := turn - 1 - i; back < 3 {
			s.meanings[back] = r.vectors[i]
		}
		for _, word := range r.words[i] {
			s.said[word] = true
		}
		if r.turns[i].Speaker != speaker {
			other = append(other, r.vectors[i])
			continue
		}
		s.own = append(s.own, r.vectors[i])
		for k, v := range r.manners[i] {
			s.manner[k] += (v - s.manner[k]) / float64(len(s.own))
		}
	}
	s.meanings[3], s.meanings[4] = meaning.Mean(s.own), meaning.Mean(other)
	return s
}

// fit returns how like a reply is to the last turn, to the speaker's turns together, and to the nearest of those.
func (s situation) fit(reply []float32) (relevance, inKeeping, repeats float64) {
	for _, own := range s.own {
		repeats = max(repeats, meaning.Cosine(reply, own))
	}
	return meaning.Cosine(reply, s.meanings[0]), meaning.Cosine(reply, s.meanings[3]), repeats * repeats * repeats
}
