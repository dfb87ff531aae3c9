package tokenizer

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"github.com/tidwall/gjson"
)

// unigram spells a word by its likeliest pieces (Kudo, 2018), as SentencePiece does.
type unigram struct {
	vocab        map[string]int32
	scores       []float64 // log-probabilities, by id
	characters   []int     // of the text that a piece stands for, by id
	longest      int       // piece, in bytes
	unknown      int32
	unknownScore float64 // of one character
	charsmap
}

// wordStart is SentencePiece's sign for a space.
const wordStart = "▁"

func newUnigram(f *file) (pieces, error) {
	normalizers, cuts := flatten(f.Normalizer, "normalizers"), flatten(f.PreTokenizer, "pretokenizers")
	if len(normalizers) != 1 || normalizers[0]["type"] != "Precompiled" || len(cuts) != 2 || cuts[0]["type"] != "WhitespaceSplit" ||
		cuts[1]["replacement"] != wordStart || cuts[1]["split"] == false || cuts[1]["add_prefix_space"] != true && cuts[1]["prepend_scheme"] != "always" {
		return nil, errors.New("its normalizer is not Precompiled, or its pre_tokenizer not WhitespaceSplit and Metaspace")
	}
	size := int(f.entries.Get("#").Int())
	if id := f.Model.UnknownID; !f.entries.IsArray() || !gjson.Valid(f.entries.Raw) || id == nil || *id < 0 || int(*id) >= size || f.Model.ByteFallback {
		return nil, errors.New("it needs a list for a vocab, an unk_id in that, and no byte_fallback")
	}
	f.vocab = make(map[string]int32, size)
	u := &unigram{vocab: f.vocab, unknown: *f.Model.UnknownID}
	for _, entry := range f.entries.ForEach {
		id, piece, score := len(u.scores), entry.Get("0"), entry.Get("1")
		if !entry.IsArray() || piece.Type != gjson.String || score.Type != gjson.Number {
			return nil, fmt.Errorf("entry %d of its vocab is not a piece and a score", id)
		}
		u.vocab[piece.Str], u.scores, u.longest = int32(id), append(u.scores, score.Num), max(u.longest, len(piece.Str))
		u.characters = append(u.characters, utf8.RuneCountInString(strings.TrimPrefix(piece.Str, wordStart)))
	}
	u.characters[u.unknown] = 1
	u.unknownScore = slices.Min(u.scores) - 10
	packed, _ := normalizers[0]["precompiled_charsmap"].(string)
	return u, u.unpack(packed)
}

func (u *unigram) words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for field := range strings.FieldsSeq(u.normalise(text)) {
			for word := range strings.SplitSeq(strings.TrimPrefix(field, wordStart), wordStart) {
				if !yield(wordStart + word) {
					return
				}
			}
		}
	}
}

// appendWord is Viterbi's search. Unknown characters in a row are one token.
func (u *unigram) appendWord(ids []int32, word string) []int32 {
	type path struct {
		score float64
		size  int // of its last piece; 0 if none ends here
		id    int32
	}
	best := make([]path, len(word)+1)
	offer := func(start, size int, id int32, score float64) {
		if p := &best[start+size]; p.size == 0 || best[start].score+score > p.score {
			*p = path{best[start].score + score, size, id}
		}
	}
	for start, r := range word {
		for size := utf8.RuneLen(r); size <= min(max(u.longest, utf8.UTFMax), len(word)-start); size++ {
			if id, ok := u.vocab[word[start:start+size]]; ok {
				offer(start, size, id, u.scores[id])
			} else if size == utf8.RuneLen(r) {
				offer(start, size, u.unknown, u.unknownScore)
			}
		}
	}
	before := len(ids)
	for end := len(word); end > 0; end -= best[end].size {
		if id := best[end].id; id != u.unknown || len(ids) == before || ids[len(ids)-1] != id {
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids[before:])
	return ids
}

// charsmap is SentencePiece's precompiled normaliser: a double-array trie over bytes, whose leaves
// point at replacements that each end in a zero. sugarme's returns after the first replacement.
type charsmap struct {
	trie         []uint32
	replacements string
}

func (c *charsmap) unpack(packed string) error {
	data, err := base64.StdEncoding.DecodeString(packed)
	if err != nil || len(data) < 8 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return fmt.Errorf("its precompiled_charsmap is damaged: %w", cmp.Or(err, errors.New("it is cut short")))
	}
	c.trie = make([]uint32, binary.LittleEndian.Uint32(data)/4)
	n, err := binary.Decode(data[4:], binary.LittleEndian, c.trie)
	c.replacements = string(data[4+n:])
	return err
}

// replacement returns what the shortest key that starts s becomes.
func (c *charsmap) replacement(s string) (string, bool) {
	const leaf, notLabel = 1 << 8, 1 << 31
	unit := func(at uint32) uint32 {
		if int64(at) < int64(len(c.trie)) {
			return c.trie[at]
		}
		return notLabel
	}
	children := func(at uint32) uint32 { return at ^ unit(at)>>10<<(unit(at)&(1<<9)>>6) }
	for i, at := 0, uint32(0); i < len(s) && s[i] != 0; i++ {
		if at = children(at) ^ uint32(s[i]); unit(at)&(notLabel|0xff) != uint32(s[i]) {
			break
		}
		if unit(at)&leaf != 0 {
			text, _, _ := strings.Cut(c.replacements[min(int(unit(children(at))&^notLabel), len(c.replacements)):], "\x00")
			return strings.ToValidUTF8(text, ""), true
		}
	}
	return "", false
}

// normalise replaces a short grapheme whole if it can, and else character by character, as Hugging Face does.
func (c *charsmap) normalise(text string) string {
	var out strings.Builder
	for state := -1; text != ""; {
		var grapheme string
		grapheme, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		if whole, ok := c.replacement(grapheme); ok && len(grapheme) < 6 {
			out.WriteString(whole)
			continue
		}
		for _, r := range grapheme {
			if part, ok := c.replacement(string(r)); ok {
				out.WriteString(part)
			} else {
				out.WriteRune(r)
			}
		}
	}
	return out.String()
}
