package tokenizer

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// foreignVocab is laid out like GPT-2's: bytes, merges, and <|endoftext|> at 258.
func foreignVocab(t *testing.T) []byte {
	t.Helper()
	vocab := map[string]int{"hi": 256, "Ġhi": 257, "<|endoftext|>": 258}
	for b, r := range alphabet {
		vocab[string(r)] = 255 - b
	}
	data, err := json.Marshal(vocab)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func foreignFile(t *testing.T, added string) []byte {
	return fmt.Appendf(nil, `{"added_tokens": [{"id": 258, "content": "<|endoftext|>", "special": true}%s],
		"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false}, "post_processor": {"type": "TemplateProcessing"},
		"model": {"vocab": %s, "merges": [["h", "i"], ["Ġ", "hi"]]}}`, added, foreignVocab(t))
}

func TestPretrainedVocabulariesGainTheMarks(t *testing.T) {
	check := func(tok *Tokenizer, known int, err error) *Tokenizer {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		if got := []int32{int32(known), tok.End(), tok.User(), tok.System(), int32(tok.Size())}; !slices.Equal(got, []int32{259, 259, 260, 261, 262}) {
			t.Errorf("known, the marks and the size are %v", got)
		}
		if got := tok.Encode("hi hi!"); !slices.Equal(got, []int32{256, 257, 255 - '!'}) {
			t.Errorf("got the ids %v", got)
		}
		if tok.Name(258) != "<|endoftext|>" || len(tok.Bytes(258)) > 0 {
			t.Error("<|endoftext|> is text")
		}
		checkRoundTrip(t, tok, "<|endoftext|><|endofturn|>")
		return tok
	}
	tok := check(ParsePretrained(foreignFile(t, "")))
	check(ParseVocabulary(foreignVocab(t), []byte("#version: 0.2\r\nh i\r\nĠ hi\r\n")))
	saved, err := Parse(tok.JSON())
	check(saved, 259, err)
}

func TestAMalformedVocabularyIsRefusedWithItsFault(t *testing.T) {
	if _, _, err := ParseVocabulary([]byte("<html>"), nil); err == nil || !strings.Contains(err.Error(), "malformed: invalid character '<'") {
		t.Errorf("got %v", err)
	}
}

func TestChatJSONIsReadBackWithItsOwnMarks(t *testing.T) {
	tok := fixture(t)
	back, known, err := ParsePretrained(tok.ChatJSON())
	if err != nil || known != tok.Size() || !slices.Equal(back.JSON(), tok.JSON()) {
		t.Fatalf("it came back changed, with %d of %d ids: %v", known, tok.Size(), err)
	}
}

func TestAddedTokensMustBeSpecial(t *testing.T) {
	tok, known, err := ParsePretrained(foreignFile(t, `, {"id": 259, "content": "[a pad]", "special": true}`))
	if err != nil || known != 260 || tok.Name(259) != "[a pad]" || tok.End() != 260 {
		t.Errorf("with a special token: %d known, %v", known, err)
	}
	_, _, err = ParsePretrained(foreignFile(t, `, {"id": 259, "content": "ferry"}`))
	if err == nil || !strings.Contains(err.Error(), `"ferry"`) {
		t.Errorf("with a plain one: %v", err)
	}
}
