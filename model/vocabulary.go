package model

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"metatrain/episodes"
	"metatrain/internal/kernel"
	"metatrain/internal/tokenizer"
)

// A vocabulary fits a text badly if a token holds under poorFit bytes of it, where its own language
// has about 4, and new tokens would shorten the text to worthwhile of its length.
const (
	poorFit    = 1.8
	worthwhile = 2.0 / 3
)

// extendedVocabulary returns the vocabulary to read the dialogues with and, for each token that is
// new in it, the old ones that spell it.
func (m *Model) extendedVocabulary(dialogues []episodes.Dialogue, most int) (*tokenizer.Tokenizer, [][]int32) {
	count := func(t *tokenizer.Tokenizer) (bytes, tokens float64) {
		for text := range texts(dialogues) {
			bytes, tokens = bytes+float64(len(text)), tokens+float64(len(t.Encode(text)))
		}
		return bytes, tokens
	}
	if most == 0 {
		return m.tokenizer, nil
	} else if bytes, before := count(m.tokenizer); bytes < poorFit*before {
		extended, spellings := m.tokenizer.Extend(texts(dialogues), most)
		if _, after := count(extended); after <= worthwhile*before {
			return extended, spellings
		}
	}
	return m.tokenizer, nil
}

// embedNewTokens gives first embeddings to the last tokens of the vocabulary. The mean of its old
// spelling alone would not do: the bytes of a foreign script were never seen, so their embeddings
// are all alike, and the model could not tell one character from another. So each character gets a
// random direction, a token the sum of its characters', and a full-width mark its ASCII twin's embedding.
func (n initialiser) embedNewTokens(weights kernel.Mat, t *tokenizer.Tokenizer, spellings [][]int32) {
	values, width, old := kernel.Read(n.dev, weights.Buf), weights.Cols, int32(weights.Rows-len(spellings))
	rows := slices.Collect(slices.Chunk(values, width))
	mean, deviation := columnMoments(rows[:old], width)
	direction := func() (d []float32) { // as long as an embedding's distance from the mean usually is
		for _, size := range deviation {
			d = append(d, size*float32(n.rng.NormFloat64()))
		}
		return d
	}
	directions := map[rune][]float32{}
	for i, spelling := range spellings {
		row, text := rows[int(old)+i], string(t.Bytes(old+int32(i)))
		if twin := t.Encode(norm.NFKC.String(text)); len(twin) == 1 && twin[0] < old {
			copy(row, rows[twin[0]])
			continue
		}
		for _, part := range spelling {
			addScaled(row, 0.5/float32(len(spelling)), rows[part])
		}
		addScaled(row, 0.5, mean)
		for _, r := range text {
			if directions[r] == nil || r == utf8.RuneError {
				directions[r] = direction()
			}
			addScaled(row, float32(1/math.Sqrt(float64(utf8.RuneCountInString(text)))), directions[r])
		}
	}
	// Continuation bytes will still spell the characters that the dialogues lack. They get random
	// directions too, unless training has already spread them out.
	var continuations [][]float32
	for token := range old {
		if b := t.Bytes(token); len(b) == 1 && !utf8.RuneStart(b[0]) {
			continuations = append(continuations, rows[token])
		}
	}
	_, spread := columnMoments(continuations, width)
	var theirs, usual float32
	for j := range spread {
		theirs, usual = theirs+spread[j], usual+deviation[j]
	}
	if theirs < usual/2 {
		for _, row := range continuations {
			addScaled(row, 1, direction())
		}
	}
	n.dev.Upload(weights.Buf, values)
}

func addScaled(dst []float32, a float32, x []float32) {
	for i := range x {
		dst[i] += a * x[i]
	}
}

func columnMoments(rows [][]float32, width int) (mean, deviation []float32) {
	mean, deviation = make([]float32, width), make([]float32, width)
	for _, row := range rows {
		for j, x := range row {
			mean[j] += x / float32(len(rows))
		}
	}
	for _, row := range rows {
		for j, x := range row {
			deviation[j] += (x - mean[j]) * (x - mean[j]) / float32(len(rows))
		}
	}
	for j, variance := range deviation {
		deviation[j] = float32(math.Sqrt(float64(variance)))
	}
	return mean, deviation
}

// GrownFrom returns the words and parts of words that the vocabulary has gained from a support set. They
// are its last tokens, back to the first that is plain ASCII and not in the set.
func (m *Model) GrownFrom(support []episodes.Dialogue) (tokens []string) {
	all := strings.Join(slices.Collect(texts(support)), "\n")
	for id := int32(m.tokenizer.Size() - 1); id > 0; id-- {
		token := string(m.tokenizer.Bytes(id))
		if foreign := strings.ContainsFunc(token, func(r rune) bool { return r >= utf8.RuneSelf }); token == "" || !foreign && !strings.Contains(all, token) {
			break
		}
		tokens = append(tokens, token)
	}
	return tokens
}
