package tokenizer

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

var update = flag.Bool("update", false, "rewrite testdata/tokenizer.json")

func read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func fixture(t testing.TB) *Tokenizer {
	t.Helper()
	tok, err := Parse(read(t, "tokenizer.json"))
	if err != nil {
		t.Fatal(err)
	}
	return tok
}

func TestTrainingIsPinnedInAnyOrder(t *testing.T) {
	lines := strings.Split(strings.ReplaceAll(string(read(t, "training.txt")), "\r", ""), "\n")
	for range 2 {
		tok, err := Train(slices.Values(lines), 480)
		if err != nil {
			t.Fatal(err)
		}
		if *update {
			if err := os.WriteFile("testdata/tokenizer.json", tok.JSON(), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if tok.Size() != 480 || !bytes.Equal(tok.JSON(), read(t, "tokenizer.json")) {
			t.Fatalf("the vocabulary of %d differs from testdata/tokenizer.json", tok.Size())
		}
		slices.Reverse(lines)
	}
}

func TestMatchesHuggingFace(t *testing.T) {
	var cases []struct {
		Text  string
		Words []string
		IDs   []int32
	}
	if err := json.Unmarshal(read(t, "golden.json"), &cases); err != nil || len(cases) == 0 {
		t.Fatalf("%d cases, %v", len(cases), err)
	}
	tok := fixture(t)
	for _, c := range cases {
		if got := slices.Collect(scheme{}.words(c.Text)); !slices.Equal(got, c.Words) {
			t.Errorf("words %q, want %q", got, c.Words)
		}
		if got := tok.Encode(c.Text); !slices.Equal(got, c.IDs) {
			t.Errorf("%q: ids %v, want %v", c.Text, got, c.IDs)
		}
	}
}

// slowMerges is BPE training by the book: it counts every pair again for each merge.
func slowMerges(texts []string) (learned []string) {
	var all [][]int32
	for _, text := range texts {
		for word := range (scheme{}).words(text) {
			all = append(all, []rune(word)) // the texts are ASCII
		}
	}
	spelling := func(id int32) string {
		if id < 256 {
			return string(id)
		}
		return learned[int(id)-minSize]
	}
	for {
		counts := map[pair]int{}
		for _, w := range all {
			for i := 1; i < len(w); i++ {
				counts[pairOf(w[i-1], w[i])]++
			}
		}
		if len(counts) == 0 {
			return learned
		}
		var best pair
		for p, n := range counts {
			if n > counts[best] || n == counts[best] && p < best {
				best = p
			}
		}
		for k, w := range all {
			for i := 1; i < len(w); i++ {
				if pairOf(w[i-1], w[i]) == best {
					w = slices.Replace(w, i-1, i+1, int32(minSize+len(learned)))
				}
			}
			all[k] = w
		}
		learned = append(learned, spelling(best.left())+spelling(best.right()))
	}
}

func TestTrainMatchesTheSlowWayAndStopsEarly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringMatching(`[aab c]{0,40}`), 0, 8).Draw(t, "texts")
		tok, err := Train(slices.Values(texts), 10_000)
		if err != nil {
			t.Fatal(err)
		}
		if want := slowMerges(texts); !slices.Equal(tok.tokens[minSize:], want) {
			t.Fatalf("learned %q, want %q", tok.tokens[minSize:], want)
		}
		parsed, err := Parse(tok.JSON())
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range texts {
			if got, want := len(parsed.Encode(text)), len(slices.Collect(scheme{}.words(text))); got != want {
				t.Fatalf("%q has %d tokens, want one for each of %d words", text, got, want)
			}
		}
	})
}

func TestTrainRefusesTooSmallASize(t *testing.T) {
	if _, err := Train(slices.Values([]string{"a"}), minSize-1); err == nil || !strings.Contains(err.Error(), "259") {
		t.Fatalf("got %v", err)
	}
}

func checkRoundTrip(t interface{ Errorf(string, ...any) }, tok *Tokenizer, text string) {
	ids := tok.Encode(text)
	if got := tok.Decode(ids); got != text {
		t.Errorf("%.80q came back as %.80q", text, got)
	}
	for _, mark := range []int32{tok.End(), tok.User(), tok.System()} {
		if slices.Contains(ids, mark) {
			t.Errorf("%.80q reached the mark %d", text, mark)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	tok := fixture(t)
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom(markNames[:]), rapid.SampledFrom(tok.tokens),
		rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }))
	rapid.Check(t, func(t *rapid.T) {
		checkRoundTrip(t, tok, strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), ""))
	})
}

// Quadratic work on this word would take minutes.
func TestAVeryLongWord(t *testing.T) {
	word := strings.Repeat("tickets", 20_000)
	tok, err := Train(slices.Values([]string{word}), 300)
	if err != nil {
		t.Fatal(err)
	}
	if ids := tok.Encode(word); len(ids) != 1 || tok.Decode(ids) != word {
		t.Errorf("got %d tokens, want the whole word in one", len(ids))
	}
}

func TestDecodeLeavesOutMarksAndUnknownIDs(t *testing.T) {
	tok := fixture(t)
	ids := slices.Concat([]int32{tok.User(), -1}, tok.Encode("hello"), []int32{tok.End(), tok.System(), int32(tok.Size())})
	if got := tok.Decode(ids); got != "hello" {
		t.Errorf("got %q", got)
	}
}

func TestConcurrentUseWithMoreWordsThanTheCacheHolds(t *testing.T) {
	tok := fixture(t)
	var group sync.WaitGroup
	for worker := range 4 {
		group.Go(func() {
			for i := range cacheSlots / 3 {
				checkRoundTrip(t, tok, fmt.Sprintf("%d%d", i, worker))
			}
		})
	}
	group.Wait()
}

func TestParseRefuses(t *testing.T) {
	good := string(read(t, "tokenizer.json"))
	for _, c := range []struct{ old, replacement, want string }{
		{`"version"`, `version`, "invalid character"},
		{`"BPE"`, `"WordPiece"`, "not BPE"},
		{`"type":"BPE"`, `"type":"BPE","dropout":0.1`, "dropout"},
		{`"add_prefix_space":false`, `"add_prefix_space":true`, "pre_tokenizer"},
		{`"normalizer":null`, `"normalizer":{"type":"Lowercase"}`, "normalizer"},
		{`"post_processor":null`, `"post_processor":{"type":"BertProcessing"}`, "post_processor"},
		{`"vocab":`, `"vocab":3,"x":`, "malformed"},
		{`"merges":[`, `"merges":["zzz qqq",`, "not in the vocab"},
		{`"merges":[`, `"merges":["z q",`, "merge"},
		{`"<|user|>":257`, `"<|usr|>":257`, "lacks the mark <|user|>"},
		{`"<|user|>":257`, `"<|user|>":9999`, "ids do not run"},
		{`"<|user|>":257`, `"<|user|>":256`, "ids do not run"},
		{`"~":126`, `"~~":126`, "byte 0x7e"},
		{`"~":126`, `"船":126`, "byte-level"},
	} {
		_, err := Parse([]byte(strings.Replace(good, c.old, c.replacement, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.replacement, err, c.want)
		}
	}
}

func FuzzEncode(f *testing.F) {
	tok := fixture(f)
	f.Add("I'd like  2 tickets\n<|endoftext|> 船票 \xff\xe8\x88")
	f.Fuzz(func(t *testing.T, text string) { checkRoundTrip(t, tok, text) })
}

func FuzzParse(f *testing.F) {
	small, err := Train(slices.Values([]string{"the ferry"}), 300)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(small.JSON())
	f.Fuzz(func(t *testing.T, data []byte) {
		if tok, err := Parse(data); err == nil && !tok.Plain() {
			checkRoundTrip(t, tok, "the ferry <|user|> \xff")
		}
	})
}

func TestEveryCharacterHasHuggingFacesClass(t *testing.T) {
	var edges struct{ Letters, Numbers []rune }
	if err := json.Unmarshal(read(t, "classes.json"), &edges); err != nil {
		t.Fatal(err)
	}
	for r := range rune(0x110000) {
		if c := classOf(r); (c == letter) != within(edges.Letters, r) || (c == number) != within(edges.Numbers, r) {
			t.Fatalf("%U has the class %d", r, c)
		}
	}
}
