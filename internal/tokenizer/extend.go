package tokenizer

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"unicode/utf8"
)

// minPairCount keeps Extend from spending a token, whose embedding has yet to be learned, on a
// pair that a few dialogues hold by chance.
const minPairCount = 4

// Extend returns a tokenizer with up to most further tokens learned from the texts, and for each
// of those the tokens of t that spell it. The ids of t keep their meaning, and the new ones follow.
//
// First every character beyond ASCII becomes one token, the commonest first, by way of its leading
// bytes, which unseen characters share. Then frequent pairs are merged as in Train. A new token is
// whole characters or a part of one. The new merges rank after t's, so where one of t's takes half
// a character (GPT-2 has some, mostly after a space) only a frequent character is put together.
func (t *Tokenizer) Extend(texts iter.Seq[string], most int) (_ *Tokenizer, spellings [][]int32) {
	e := &Tokenizer{
		tokens: slices.Clone(t.tokens), merges: maps.Clone(t.merges), whole: maps.Clone(t.whole),
		scheme: t.scheme, specials: t.specials, bytes: t.bytes, marks: t.marks,
	}
	taken := map[string]bool{} // tokenizer.json has room for one id a spelling
	for id, token := range t.tokens {
		taken[cmp.Or(token, t.specials[int32(id)])] = true
	}
	spelling := func(id int32) []int32 {
		if int(id) < t.Size() {
			return []int32{id}
		}
		return spellings[int(id)-t.Size()]
	}
	admit := func(p pair) bool {
		token := e.tokens[p.left()] + e.tokens[p.right()]
		if len(spellings) >= most || taken[token] || straddles(token) {
			return false
		}
		taken[token], spellings = true, append(spellings, slices.Concat(spelling(p.left()), spelling(p.right())))
		return true
	}
	counts := t.countWords(texts)
	for _, character := range foreignCharacters(counts) {
		ids := e.appendMerged(nil, string(character))
		for len(ids) > 1 && admit(pairOf(ids[0], ids[1])) {
			e.add(pairOf(ids[0], ids[1]))
			ids = e.appendMerged(nil, string(character))
		}
	}
	e.grow(counts, t.Size()+most, minPairCount, admit)
	return e, spellings
}

// straddles reports whether token holds a part of one character and something of another.
func straddles(token string) bool {
	return !utf8.ValidString(token) && (token[0] < utf8.RuneSelf || slices.ContainsFunc([]byte(token[1:]), utf8.RuneStart))
}

// foreignCharacters returns those beyond ASCII in the counted words, the commonest first.
func foreignCharacters(words map[string]int64) []rune {
	counts := map[rune]int64{}
	for word, count := range words {
		for _, r := range word {
			if r >= utf8.RuneSelf && r != utf8.RuneError {
				counts[r] += count
			}
		}
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b rune) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
}
