package tokenizer

import (
	"cmp"
	"hash/maphash"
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
func (t *Tokenizer) Extend(texts iter.Seq[string], most int) (*Tokenizer, [][]int32) {
	e := &extension{old: t.Size(), most: most, taken: map[string]bool{}, Tokenizer: &Tokenizer{
		tokens: slices.Clone(t.tokens), merges: maps.Clone(t.merges), whole: maps.Clone(t.whole), scheme: t.scheme,
		specials: t.specials, bytes: t.bytes, marks: t.marks, seed: maphash.MakeSeed(),
	}}
	for id, token := range t.tokens {
		e.taken[cmp.Or(token, t.specials[int32(id)])] = true
	}
	counts := t.countWords(texts)
	for _, character := range foreignCharacters(counts) {
		ids := e.appendMerged(nil, string(character))
		for len(ids) > 1 && e.learn(pairOf(ids[0], ids[1])) {
			ids = e.appendMerged(nil, string(character))
		}
	}
	for tr := newTrainer(counts, e.Tokenizer); len(e.spellings) < most; {
		p, ok := tr.commonest()
		if !ok || tr.pairs[p].count < minPairCount {
			break
		}
		if e.learn(p) {
			tr.replace(p, e.merges[p].id)
		}
	}
	e.json = e.marshal(t.Plain())
	return e.Tokenizer, e.spellings
}

// extension is a tokenizer while it grows.
type extension struct {
	*Tokenizer
	old, most int
	taken     map[string]bool // tokenizer.json has room for one id a spelling
	spellings [][]int32       // of the new tokens, in old ones
}

// learn adds a token for the pair, if there is room and it makes a good one.
func (e *extension) learn(p pair) bool {
	token := e.tokens[p.left()] + e.tokens[p.right()]
	if len(e.spellings) >= e.most || e.taken[token] || straddles(token) {
		return false
	}
	e.taken[token] = true
	e.spellings = append(e.spellings, slices.Concat(e.spelling(p.left()), e.spelling(p.right())))
	e.add(p)
	return true
}

func (e *extension) spelling(id int32) []int32 {
	if int(id) < e.old {
		return []int32{id}
	}
	return e.spellings[int(id)-e.old]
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
