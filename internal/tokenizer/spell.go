package tokenizer

import (
	"strings"
	"unicode/utf8"

	"metatrain/internal/text"
)

// Spelling is a word of a text with the tokens [Lo, Hi) that cover it. In a script without spaces,
// neighbouring characters may share a token.
type Spelling struct {
	text.Word
	Lo, Hi int
}

// Frame returns the two tokens that stand around a text.
func (s *Sentence) Frame() (first, last int32) { return s.first, s.last }

// Spell returns the ids of a whole text, with no frame, and where its words are among them. Unlike
// in Encode, no token joins a word to the mark beside it.
func (s *Sentence) Spell(content string) (ids []int32, spellings []Spelling) {
	u, joins := s.pieces.(*unigram)
	for words := text.Words(content); len(words) > 0; {
		start, n, lo := words[0].Start, 1, len(ids)
		for joins && n < len(words) && words[n].Start == words[n-1].End && text.Unspaced(content[start:]) && text.Unspaced(content[words[n].Start:]) {
			n++
		}
		glued := len(spellings) > 0 && spellings[len(spellings)-1].End == start
		for piece := range s.words(strings.ToValidUTF8(content[start:words[n-1].End], "\uFFFD")) {
			if glued {
				piece = strings.TrimPrefix(piece, wordStart)
			}
			ids = s.appendWord(ids, piece)
		}
		switch {
		case len(ids) == lo: // the normaliser has dropped it
		case n == 1:
			spellings = append(spellings, Spelling{words[0], lo, len(ids)})
		default:
			token, covered := lo, u.characters[ids[lo]]
			for _, w := range words[:n] {
				for before := utf8.RuneCountInString(content[start:w.Start]); covered <= before && token+1 < len(ids); {
					token++
					covered += u.characters[ids[token]]
				}
				spellings = append(spellings, Spelling{w, token, token + 1})
			}
		}
		words = words[n:]
	}
	return ids, spellings
}
