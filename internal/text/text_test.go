package text

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func encode(t testing.TB, s, name string) []byte {
	enc, err := Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	b, err := enc.NewEncoder().Bytes([]byte(s))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestDecodeFindsTheEncoding(t *testing.T) {
	for _, c := range []struct{ encoding, text string }{
		{"utf-8", "naïve 你好 \ufffd"},
		{"utf-8", "\ufeffrate: 2"},
		{"utf-16le", "\ufeff你好 \ufffd"},
		{"utf-16be", "\ufeff你好"},
		{"utf-32le", "\ufeff🎂"},
		{"utf-32be", "\ufeff🎂"},
		{"utf-16le", "用户：一个蛋糕\n客服：好的\n"},
		{"utf-16be", "rate: 2"},
		{"windows-1252", "it’s"},       // These two bytes are also a rare Chinese character,
		{"windows-1252", "informação"}, // and these an everyday one.
		{"windows-1252", "Größe: 5 m², 3 € – ¿qué?"},
		{"gb18030", "用户：还有面包吗？"},
		{"gb18030", "User: 你好"},
		{"gb18030", "a café"},
		{"gb18030", "it’s"},
		{"gb18030", "\ufeff好"},
	} {
		got, err := Decode(encode(t, c.text, c.encoding))
		if want := strings.TrimPrefix(c.text, "\ufeff"); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", c.encoding, got, err, want)
		}
	}
}

func TestDecodeRefusesToGarble(t *testing.T) {
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"one bad byte":    {[]byte("你好，世界\ncaf\xe9"), "byte 0xE9 on line 2"},
		"joined files":    {[]byte("café\ncaf\xe9\n"), "line 2"},
		"either":          {encode(t, "User: 好", "gb18030"), "unclear"},
		"Russian":         {encode(t, "Привет, как дела?", "windows-1251"), "unclear"},
		"Japanese":        {encode(t, "こんにちは、元気ですか", "shift_jis"), "unclear"},
		"Big5":            {encode(t, "你好，我要一個蛋糕。", "big5"), "unclear"},
		"half a UTF-16":   {[]byte("\xff\xfea\x00\n\x00b"), "line 2"},
		"lone surrogate":  {[]byte("\xff\xfe\x00\xd8a\x00"), "line 1"},
		"false UTF-8 BOM": {[]byte("\xef\xbb\xbfcaf\xe9"), "not UTF-8"},
	} {
		if got, err := Decode(c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %q, %v; want an error with %q", name, got, err, c.want)
		}
	}
	if _, err := Decode([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")); !errors.Is(err, ErrBinary) {
		t.Errorf("an image: %v", err)
	}
}

func TestPrintable(t *testing.T) {
	const s = "a\x1b[2J\u009b\r\x7f\u202e\x9b\tb\r\n你👩\u200d🍳"
	if got, want := Printable(s), `a\x1b[2J\u009b\x0d\x7f\u202e`+"\ufffd\tb\n你👩\u200d🍳"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := OneLine("a\tb\n"), `a\x09b\x0a`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLines(t *testing.T) {
	var got []string
	for number, line := range Lines("a\r\n\nb\rc\n") {
		if got = append(got, line); number != len(got) {
			t.Errorf("%q has number %d", line, number)
		}
	}
	if strings.Join(got, "|") != "a||b|c" {
		t.Errorf("got %q", got)
	}
}

func FuzzDecode(f *testing.F) {
	for _, name := range []string{"utf-8", "utf-16le", "utf-32be", "gb18030"} {
		f.Add(encode(f, "\ufeffcafé\x1b\n", name))
		f.Add(encode(f, "User: 你好 🎂\n", name))
	}
	f.Add([]byte("caf\xe9"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if strings.ContainsFunc(OneLine(string(data)), unicode.IsControl) {
			t.Fatal("a control character got through")
		}
		s, err := Decode(data)
		if err != nil {
			return
		}
		if !utf8.ValidString(s) {
			t.Fatalf("decoded to %q", s)
		}
		encoded, _ := json.Marshal(s) // A string always encodes.
		safe, back := PrintableJSON(encoded), ""
		if err := json.Unmarshal(safe, &back); err != nil || back != s || strings.ContainsFunc(string(safe), unicode.IsControl) {
			t.Fatalf("%q became %q: %v", s, safe, err)
		}
	})
}
