// Package ngram compares replies by the runs of words that they share, as BLEU does.
package ngram

import (
	"unicode"
	"unicode/utf8"
)

// Words splits text at white space, keeping case. Chinese and Japanese are written without
// spaces, so each of their characters and punctuation marks is a word of its own.
func Words(text string) []string {
	var words []string
	start := -1 // where the open word began
	for i, r := range text {
		alone := isCJK(r)
		if start >= 0 && (alone || unicode.IsSpace(r)) {
			words, start = append(words, text[start:i]), -1
		}
		switch {
		case unicode.IsSpace(r):
		case alone:
			words = append(words, string(r))
		case start < 0:
			start = i
		}
	}
	if start >= 0 {
		words = append(words, text[start:])
	}
	return words
}

func isCJK(r rune) bool {
	const firstCJK = 0x2e80 // spares other scripts the table searches
	return r >= firstCJK && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) ||
		0x3000 <= r && r <= 0x303f || // punctuation
		0xff00 <= r && r <= 0xffef) // full-width forms
}

// WithCharacterPairs adds each two neighbouring characters of Chinese or Japanese, most of whose words have two.
func WithCharacterPairs(words []string) []string {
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
