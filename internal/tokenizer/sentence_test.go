package tokenizer

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"
	"testing"
)

const wordPieceFile = `{"added_tokens": [{"id": 2, "content": "[SEP]", "special": true}],
	"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true},
	"pre_tokenizer": {"type": "BertPreTokenizer"}, "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
	"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 6,
		"vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "ca": 3, "cafe": 4, "##s": 5, "$": 6, "船": 7}}}`

// unigramFile's charsmap has one key: A becomes a.
func unigramFile() string {
	trie := make([]uint32, 128)
	trie['A'], trie['A'^1] = 1<<10|1<<8|'A', 1<<31
	packed, _ := binary.Append(nil, binary.LittleEndian, append([]uint32{4 * 128}, trie...))
	return `{"added_tokens": [{"id": 2, "content": "</s>", "special": true}],
	"normalizer": {"type": "Precompiled", "precompiled_charsmap": "` + base64.StdEncoding.EncodeToString(append(packed, "a\x00"...)) + `"},
	"pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "WhitespaceSplit"}, {"type": "Metaspace", "replacement": "▁", "add_prefix_space": true}]},
	"post_processor": {"single": [{"SpecialToken": {"id": "<s>"}}, {"Sequence": {"id": "A"}}, {"SpecialToken": {"id": "</s>"}}]},
	"model": {"type": "Unigram", "unk_id": 0, "vocab": [["<unk>", 0], ["<s>", 0], ["</s>", 0], ["▁", -1], ["▁ab", -2], ["c", -9], ["▁a", -3], ["bc", -3]]}}`
}

func TestSentences(t *testing.T) {
	for file, cases := range map[string]map[string][]int32{
		wordPieceFile: {
			"": {}, "CAFÉs$\u200b\xff": {4, 5, 6}, "ca船ca": {3, 7, 3}, "cafex cafesss": {0, 0}, "[SEP]": {0, 0, 0}, "$$$$$$": {6, 6, 6, 6},
		},
		unigramFile(): {
			" ": {}, "Ab\tabc": {4, 6, 7}, "a\xff船c": {6, 0, 5}, "</s>": {3, 0}, "a▁a": {6, 6}, "a a a a a": {6, 6, 6, 6},
		},
	} {
		s, err := ParseSentence([]byte(file))
		if err != nil || s.Size() != 8 {
			t.Fatal(err)
		}
		for text, want := range cases {
			if got := s.Encode(text, 6); !slices.Equal(got, slices.Concat([]int32{1}, want, []int32{2})) {
				t.Errorf("%q gives %v, want %v in the frame", text, got, want)
			}
		}
	}
}

func TestWordsBeyondTheLimitAreNotCut(t *testing.T) {
	long := strings.Repeat("a$ ", 10_000)
	for _, file := range []string{wordPieceFile, unigramFile()} {
		s, err := ParseSentence([]byte(file))
		if err != nil {
			t.Fatal(err)
		}
		if allocations := testing.AllocsPerRun(1, func() { s.Encode(long, 6) }); allocations > 1000 {
			t.Errorf("six tokens take %g allocations", allocations)
		}
	}
}

func TestParseSentenceRefuses(t *testing.T) {
	for _, c := range []struct{ file, old, replacement, want string }{
		{wordPieceFile, `"WordPiece"`, `"BPE"`, "neither"},
		{wordPieceFile, `"BertNormalizer"`, `"NFKC"`, "normalizer"},
		{wordPieceFile, `"[UNK]": 0`, `"x": 0`, "unk_token"},
		{wordPieceFile, `"ca": 3`, `"ca": -3`, "negative"},
		{wordPieceFile, `"cls"`, `"x"`, "post_processor"},
		{unigramFile(), `"unk_id": 0`, `"unk_id": 8`, "unk_id"},
		{unigramFile(), `["c", -9]`, `["c"]`, "entry 5"},
		{unigramFile(), `charsmap": "AAI`, `charsmap": "AAQ`, "cut short"},
	} {
		if _, err := ParseSentence([]byte(strings.Replace(c.file, c.old, c.replacement, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.replacement, err, c.want)
		}
	}
}
