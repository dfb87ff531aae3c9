package matcher

import (
	"context"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"metatrain/episodes"
	"metatrain/internal/meaning"
	"metatrain/internal/ngram"
	"metatrain/internal/text"
)

// utterance is a turn as the reply scorer reads it. It depends on no later turn, no support set and no trained
// weight, so one reading serves every episode that its dialogue is dealt into.
type utterance struct {
	episodes.Turn
	meaning []float32 // the encoder's own vector
	grams   ngram.Grams
	terms   [wordings][]termHash // sorted
	echoed  []bool               // for each of the plain terms, whether its dialogue had it before
	manner  [4]float32           // a capital at the start, a mark at the end, a question mark, and the logarithm of the length

	relevance, repetition float32 // its likeness to the turn before, and to the nearest of its speaker's earlier ones

	values atomic.Pointer[[]*Mention] // once a quoter has needed them
}

// A turn's words are compared in two ways. Plain words tell its subject, and words as they were typed tell who typed them.
const (
	plain = iota
	typed
	wordings
)

// termHash is a hash of a word or of a pair of words. It is short enough to index an array.
type termHash = uint16

const termCount = 1 << 16

// termsOf returns the distinct words and pairs of neighbours.
func termsOf(words []string) (terms []termHash) {
	var before uint32
	for i, word := range words {
		hash := crc32.ChecksumIEEE([]byte(word))
		if terms = append(terms, termHash(hash)); i > 0 {
			terms = append(terms, termHash((before*31+hash)>>8))
		}
		before = hash
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

func utteranceOf(t episodes.Turn, meaning []float32, earlier []*utterance) *utterance {
	u, words := &utterance{Turn: t, meaning: meaning, grams: ngram.GramsOf(t.Text)}, ngram.Words(t.Text)
	u.terms = [wordings][]termHash{termsOf(text.Folded(t.Text)), termsOf(slices.Concat([]string{"\n"}, words, []string{"\n"}))}
	trimmed := strings.TrimSpace(t.Text)
	first, _ := utf8.DecodeRuneInString(trimmed)
	last, _ := utf8.DecodeLastRuneInString(trimmed)
	u.manner = [4]float32{one(unicode.IsUpper(first)), one(unicode.IsPunct(last)), one(text.IsQuestion(trimmed)), float32(math.Log1p(float64(len(words))))}
	u.echoed = make([]bool, len(u.terms[plain]))
	for _, e := range earlier[max(0, len(earlier)-comparedTurns):] {
		if u.relevance = dot(u.meaning, e.meaning); e.Speaker == u.Speaker {
			u.repetition = max(u.repetition, u.relevance)
		}
		for i, term := range u.terms[plain] {
			_, found := slices.BinarySearch(e.terms[plain], term)
			u.echoed[i] = u.echoed[i] || found
		}
	}
	return u
}

// utterancesOf reads the dialogues' words, and none of their labels or calls. kept holds every dialogue that has
// been read, so that none is read twice.
func utterancesOf(ctx context.Context, dialogues []episodes.Dialogue, e meaning.Encoder, kept *sync.Map) ([][]*utterance, error) {
	all, keys := make([][]*utterance, len(dialogues)), make([]string, len(dialogues))
	var texts []string
	for d, dialogue := range dialogues {
		for _, t := range dialogue.Turns {
			keys[d] += string(t.Speaker) + "\x00" + t.Text + "\x00"
		}
		if known, ok := kept.Load(keys[d]); ok {
			all[d] = known.([]*utterance)
			continue
		}
		for _, t := range dialogue.Turns {
			texts = append(texts, t.Text)
		}
	}
	space := meaning.New(ctx, e)
	if space.Add(texts...); space.Err() != nil {
		return nil, space.Err()
	}
	for d, dialogue := range dialogues {
		for _, t := range dialogue.Turns[len(all[d]):] {
			all[d] = append(all[d], utteranceOf(t, space.Vector(t.Text), all[d]))
		}
		kept.Store(keys[d], all[d])
	}
	return all, nil
}
