package tokenizer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestEachPatternCutsAsItsExpressionSays(t *testing.T) {
	const text = "I'LL pay  12345.\n\n (ok)  \n  é"
	for p, want := range map[pattern]string{
		gpt2Pattern:   "I|'|LL| pay| | 12345|.|\n\n| (|ok|)|  \n | é",
		digitsPattern: "I|'|LL| pay|  |1|2|3|4|5|.|\n\n| (|ok|)|  \n | é",
		qwen2Pattern:  "I|'LL| pay| | |1|2|3|4|5|.\n\n| (|ok|)|  \n| | é",
		llama3Pattern: "I|'LL| pay| | |123|45|.\n\n| (|ok|)|  \n| | é",
	} {
		if got := strings.Join(slices.Collect(scheme{pattern: p}.words(text)), "|"); got != want {
			t.Errorf("pattern %d gives %q, want %q", p, got, want)
		}
	}
}

// plainFile has no token for the byte 4, one that no merge builds, and two added ones.
func plainFile(t *testing.T, s scheme, ignoreMerges bool) []byte {
	t.Helper()
	vocab := map[string]int{"hi": 4, "ferry": 256}
	for b, r := range alphabet {
		if b != 4 {
			vocab[string(r)] = b
		}
	}
	normalizer, preTokenizer := s.steps()
	data, err := json.Marshal(step{
		"added_tokens": []step{{"id": 257, "content": "<｜begin｜>", "special": true}, {"id": 258, "content": "<tool_call>"}},
		"normalizer":   normalizer, "pre_tokenizer": preTokenizer, "post_processor": step{"type": "TemplateProcessing"},
		"model": step{"type": "BPE", "vocab": vocab, "merges": []string{"h i"}, "ignore_merges": ignoreMerges},
	})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAPlainVocabularySurvivesSavingAndGrowing(t *testing.T) {
	digests := map[string]bool{}
	for _, c := range []struct {
		scheme
		ignoreMerges bool
		ferry, e     int // their tokens
	}{{scheme{false, digitsPattern}, false, 5, 3}, {scheme{true, qwen2Pattern}, false, 5, 2}, {scheme{false, llama3Pattern}, true, 1, 3}} {
		read, err := ParsePlain(plainFile(t, c.scheme, c.ignoreMerges))
		if err != nil {
			t.Fatal(err)
		}
		grown, spellings := read.Extend(slices.Values([]string{"船 \U00040000\x04"}), 2)
		if digests[read.Digest()] = true; len(spellings) != 2 || len(grown.Encode("船")) != 1 {
			t.Errorf("it grew by %v", spellings)
		}
		for size, saved := range map[int]*Tokenizer{259: read, 261: grown} {
			tok, err := Parse(saved.JSON())
			if err != nil || tok.Digest() != saved.Digest() || !bytes.Equal(tok.ChatJSON(), saved.JSON()) {
				t.Fatalf("it came back changed: %v", err)
			}
			const typed = "<｜begin｜><tool_call>"
			got := fmt.Sprint(tok.Size(), tok.End(), tok.User(), tok.System(), tok.Special(257), tok.Special(258), tok.Special(256),
				len(tok.Encode("ferry")), len(tok.Encode("e\u0301")), tok.Encode("\x04"), tok.Encode("\x04\x04hi"), tok.Decode(tok.Encode(typed)) == typed)
			if want := fmt.Sprint(size, " -1 -1 -1 true true false ", c.ferry, c.e, " [] [4] true"); got != want {
				t.Errorf("%+v: got %s, want %s", c, got, want)
			}
		}
	}
	if len(digests) != 3 {
		t.Error("two schemes have one digest")
	}
}

func TestParsePlainRefuses(t *testing.T) {
	good := string(plainFile(t, scheme{true, qwen2Pattern}, false))
	for _, c := range []struct{ old, replacement, want string }{
		{`"NFC"`, `"Prepend"`, "SentencePiece"},
		{`\\p{N}|`, `\\p{N}+|`, "pre_tokenizer"},
		{`\u003ctool_call\u003e`, `harbour`, `"harbour"`},
		{`\u003ctool_call\u003e"`, `hi","special":true`, "ids do not run"},
		{`"h i"`, `"h i","h i"`, "repeated"},
	} {
		if _, err := ParsePlain([]byte(strings.Replace(good, c.old, c.replacement, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.replacement, err, c.want)
		}
	}
}
