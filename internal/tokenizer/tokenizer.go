// Package tokenizer is byte-level BPE, as GPT-2 and the Llama family have it, and for BERT's WordPiece
// and Unigram. Its files are Hugging Face tokenizer.json files, and both sides give a text the same ids.
//
// sugarme/tokenizer only gives the file's layout. Its encoder breaks ties differently from
// Hugging Face, panics on invalid UTF-8 and is quadratic in a word's length, and its
// trainer is not deterministic, so those two are ours.
package tokenizer

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
)

// markNames spell the marks that end a turn and open a user's or the system's.
// They are plain vocabulary entries that no merge builds, not "added tokens", so
// typing one gives ordinary text here and in Hugging Face.
var markNames = [...]string{"<|endoftext|>", "<|user|>", "<|system|>"}

// endOfTurn closes a turn in a vocabulary that has it. A pretrained one does, because its model
// takes <|endoftext|> for the start of an unrelated document.
const endOfTurn = "<|endofturn|>"

// The cache holds at most cacheSlots words of maxCachedWord bytes: some 25 MB at
// worst, and about 3 MB on English.
const (
	cacheSlots    = 1 << 16
	maxCachedWord = 64
)

// Tokenizer turns text into ids and back. It is safe for concurrent use.
type Tokenizer struct {
	tokens   []string              // the bytes of each id, empty for a special one
	specials map[int32]string      // the names of the marks, and of other entries that no text reaches
	bytes    [256]int32            // none for a byte that the vocabulary lacks
	marks    [len(markNames)]int32 // none in a plain vocabulary
	merges   map[pair]merge
	whole    map[string]int32 // with ignore_merges, the ids of words that are tokens; else nil
	json     []byte           // that Parse read, so that a model is saved again with the same file
	scheme

	// A word has one slot, and replaces whatever was there. That needs no lock.
	cache [cacheSlots]atomic.Pointer[cachedWord]
}

var seed = maphash.MakeSeed()

type cachedWord struct {
	word string
	ids  []int32
}

// Size returns the number of ids, marks included.
func (t *Tokenizer) Size() int { return len(t.tokens) }

// Plain reports whether the vocabulary has no marks, so that End, User and System return -1.
func (t *Tokenizer) Plain() bool { return t.End() == none }

// End returns the mark that closes a turn.
func (t *Tokenizer) End() int32 { return t.marks[0] }

// User returns the mark that opens a user's turn.
func (t *Tokenizer) User() int32 { return t.marks[1] }

// System returns the mark that opens a system's turn.
func (t *Tokenizer) System() int32 { return t.marks[2] }

// Bytes returns the text of one token, which may be part of a character. A mark has none.
func (t *Tokenizer) Bytes(id int32) []byte { return []byte(t.Decode([]int32{id})) }

// Special reports whether id is a mark, or another entry that no text reaches.
func (t *Tokenizer) Special(id int32) bool { return t.specials[id] != "" }

// Name returns how the file spells a special token, and "" for any other.
func (t *Tokenizer) Name(id int32) string { return t.specials[id] }

// Encode returns the ids of text, which may hold any bytes. None is special. As in Hugging Face, a
// byte that the vocabulary lacks is left out: SmolLM2 lacks six control codes, and bytes that no
// assigned character has.
func (t *Tokenizer) Encode(text string) []int32 {
	ids := make([]int32, 0, len(text)/3+2)
	for word := range t.words(text) {
		ids = t.appendWord(ids, word)
	}
	return ids
}

func (t *Tokenizer) appendWord(ids []int32, word string) []int32 {
	if len(word) == 1 && t.bytes[word[0]] != none {
		return append(ids, t.bytes[word[0]])
	}
	if len(word) > maxCachedWord {
		return t.appendMerged(ids, word)
	}
	slot := &t.cache[maphash.String(seed, word)%cacheSlots]
	if c := slot.Load(); c != nil && c.word == word {
		return append(ids, c.ids...)
	}
	start := len(ids)
	ids = t.appendMerged(ids, word)
	slot.Store(&cachedWord{strings.Clone(word), slices.Clone(ids[start:])})
	return ids
}

// Decode returns the bytes that ids stand for, leaving out marks and ids outside the
// vocabulary. Ids that a model sampled need not spell valid UTF-8.
func (t *Tokenizer) Decode(ids []int32) string {
	var text strings.Builder
	for _, id := range ids {
		if id >= 0 && int(id) < len(t.tokens) {
			text.WriteString(t.tokens[id])
		}
	}
	return text.String()
}

// Digest returns a SHA-256 of what decides a text's ids, whichever files that came from: the marks, the
// scheme, the bytes of each token, and the merges in order. Saved models depend on it, so it must never change.
func (t *Tokenizer) Digest() string {
	sum := sha256.New()
	fmt.Fprintln(sum, t.End(), t.User(), t.System())
	if t.scheme != (scheme{}) || t.whole != nil {
		fmt.Fprintln(sum, t.nfc, t.pattern, t.whole != nil)
	}
	for _, token := range t.tokens {
		fmt.Fprintf(sum, "%x\n", token)
	}
	byRank := func(a, b pair) int { return cmp.Compare(t.merges[a].rank, t.merges[b].rank) }
	for _, p := range slices.SortedFunc(maps.Keys(t.merges), byRank) {
		fmt.Fprintln(sum, p.left(), p.right())
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}
