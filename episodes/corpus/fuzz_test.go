package corpus

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// lenient lets a file get past the questions about its speakers.
var lenient = Options{FirstSpeaker: userFirst.FirstSpeaker, UserRoles: names.UserRoles, SystemRoles: names.SystemRoles}

// FuzzStrings puts its text wherever a string may hold more than words.
func FuzzStrings(f *testing.F) {
	for _, s := range []string{
		"<s>[INST] <<SYS>>a<</SYS>> b [/INST] c</s>", "a. USER: b ASSISTANT: c", "### Instruction: a ### Input: b ### Response:", "a __eou__ b",
		"<|im_start|>user\na<|im_end|>", "User: a\nNote: b\nBot: c", `array([{'role': 'user', 'content': "a\xe9"} ('bot', 'b')], dtype=object)`,
		`<tool_call>{"name": "f", "arguments": '{}'}</tool_call>`, `[{'role': 'user', 'content': None}]`, "4/5/24, 9:01 PM", "2024-03-05T09:10:00Z",
	} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		for _, record := range []obj{
			{"dialogue": s},
			{"prompt": s, "chosen": s},
			{"messages": []obj{{"role": "function_call", "content": s}, {"role": "tool", "content": s}, {"role": "bot", "content": s, "ts": s}, {"role": "user", "content": "a", "ts": "9:00"}}},
		} {
			expectSound(t, must(json.Marshal(record)), lenient)
		}
	})
}

func FuzzJSON(f *testing.F) {
	seed(f, func(data []byte) bool { return looksLikeJSON(string(data)) })
	f.Add([]byte(starFile))
	f.Add([]byte(crossWOZFile))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = ParseLine(data) // It must not panic.
		expectSound(t, data, Options{})
		expectSound(t, data, lenient)
	})
}

func FuzzTablesAndTranscripts(f *testing.F) {
	seed(f, func(data []byte) bool { return utf8.Valid(data) && !looksLikeJSON(string(data)) })
	f.Fuzz(func(t *testing.T, data []byte) {
		expectSound(t, data, Options{})
		expectSound(t, data, lenient)
		expectSound(t, data, Options{QuestionColumn: "1", AnswerColumn: "2", OrderColumn: "3"})
		expectSound(t, data, Options{DialogueColumn: "none", SpeakerColumn: "2", TextColumn: "3", SkipRoles: []string{"x"}})
	})
}

func FuzzArchivesAndWorkbooks(f *testing.F) {
	seed(f, func(data []byte) bool { return bytes.HasPrefix(data, []byte("PK")) })
	for _, pack := range packings {
		f.Add(pack([]byte("User: Hi\nBot: Hello")))
	}
	f.Add(tarOf("a", []byte("User: Hi")))
	f.Fuzz(func(t *testing.T, data []byte) { expectSound(t, data, Options{MaxSize: 1}) })
}

func FuzzParquet(f *testing.F) {
	seed(f, func(data []byte) bool { return bytes.HasPrefix(data, []byte("PAR1")) })
	f.Add(must(os.ReadFile("testdata/metalwoz.parquet")))
	f.Fuzz(func(t *testing.T, data []byte) { expectSound(t, data, Options{MaxSize: 1}) })
}

func seed(f *testing.F, wanted func([]byte) bool) {
	for _, saved := range formats {
		if data := saved.write(saved.expressible(script([]string{"u:Hé, \"a\"", "s:b\n1"}, []string{"s:c", "u:d"}))); wanted(data) {
			f.Add(data)
		}
	}
}

// expectSound holds for any bytes: they give one printable line of error, or else dialogues with
// ids of their own that survive being written and read again.
func expectSound(t *testing.T, data []byte, o Options) {
	expectPrintable := func(message string) {
		if strings.ContainsFunc(message, unicode.IsControl) || !utf8.ValidString(message) {
			t.Fatalf("message %q is not one printable line", message)
		}
	}
	o.Warn = expectPrintable
	ds, err := readBytes(data, o)
	if err != nil {
		expectPrintable(err.Error())
		return
	}
	ids := map[string]bool{"": true}
	for _, d := range ds {
		if ids[d.ID] {
			t.Fatalf("id %q is empty or used twice", d.ID)
		}
		ids[d.ID] = true
	}
	var first, second bytes.Buffer
	check(Write(&first, ds))
	again, err := readBytes(first.Bytes(), Options{})
	expectSaid(t, again, err, said(ds))
	if check(Write(&second, again)); first.String() != second.String() {
		t.Fatalf("wrote\n%s\nand then\n%s", &first, &second)
	}
}
