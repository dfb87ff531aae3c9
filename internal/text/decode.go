// Package text decodes text files as people save them, and makes text safe to print.
package text

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode/utf32"
)

// ErrBinary reports content that is not text in any encoding.
var ErrBinary = errors.New("not a text file")

// Decode returns b as UTF-8 without a byte order mark, in the encoding that Detect finds.
func Decode(b []byte) (string, error) {
	name, err := Detect(b)
	if err != nil {
		return "", err
	}
	return DecodeAs(b, name)
}

var marks = []struct{ prefix, encoding string }{
	{"\xef\xbb\xbf", "utf-8"},
	{"\xff\xfe\x00\x00", "utf-32le"},
	{"\x00\x00\xfe\xff", "utf-32be"},
	{"\xff\xfe", "utf-16le"},
	{"\xfe\xff", "utf-16be"},
	{"\x84\x31\x95\x33", "gb18030"},
}

// Marked returns the encoding that b's byte order mark declares, or "".
func Marked(b []byte) string {
	for _, m := range marks {
		if bytes.HasPrefix(b, []byte(m.prefix)) {
			return m.encoding
		}
	}
	return ""
}

// Detect names the encoding of b: one of Unicode's, or else "windows-1252" or "gb18030" if the
// text makes sense in just one of those. It returns an error rather than a doubtful guess.
func Detect(b []byte) (string, error) {
	if name := Marked(b); name != "" {
		return name, nil
	}
	if head := b[:min(len(b), 4096)]; bytes.IndexByte(head, 0) >= 0 {
		if name := unmarkedUTF16(head); name != "" {
			return name, nil
		}
		if bytes.Count(head, []byte{0}) > 1 || !utf8.Valid(b) {
			return "", ErrBinary
		}
	}
	if utf8.Valid(b) {
		return "utf-8", nil
	}
	return guessLegacy(b)
}

// unmarkedUTF16 recognises UTF-16 by its ASCII characters, whose zero bytes all fall on one side.
func unmarkedUTF16(head []byte) string {
	count := func(order binary.ByteOrder) (ascii int) {
		for i := 0; i+1 < len(head); i += 2 {
			switch unit := order.Uint16(head[i:]); {
			case unit == '\n':
				ascii += 10 // Turned round it is no character, whereas "N" is the Chinese "一".
			case unit == '\t' || unit == '\r' || ' ' <= unit && unit <= '~':
				ascii++
			case unit < '\a':
				return 0
			}
		}
		return ascii
	}
	little, big, enough := count(binary.LittleEndian), count(binary.BigEndian), max(2, len(head)/100)
	switch {
	case little >= enough && little > 2*big:
		return "utf-16le"
	case big >= enough && big > 2*little:
		return "utf-16be"
	}
	return ""
}

// DecodeAs returns b, which is in the named encoding, as UTF-8 without a byte order mark. The
// names are those of the WHATWG Encoding Standard. Bytes that the encoding lacks are an error.
func DecodeAs(b []byte, name string) (string, error) {
	enc, err := Lookup(name)
	if err != nil {
		return "", err
	}
	if canonical, _ := htmlindex.Name(enc); canonical == "utf-8" {
		if !utf8.Valid(b) {
			return "", fmt.Errorf("%s is not UTF-8", firstNotUTF8(b))
		}
		return strings.TrimLeft(string(b), "\ufeff"), nil
	}
	decoded, err := enc.NewDecoder().Bytes(b)
	if err != nil {
		return "", fmt.Errorf("not %s: %w", name, err)
	}
	// The decoders put U+FFFD for what they cannot read. It is genuine only if it encodes back.
	if at := bytes.IndexRune(decoded, utf8.RuneError); at >= 0 {
		if again, err := enc.NewEncoder().Bytes(decoded); err != nil || !bytes.Equal(again, b) {
			return "", fmt.Errorf("line %d has bytes that are not %s", lineAt(decoded, at), name)
		}
	}
	return strings.TrimLeft(string(decoded), "\ufeff"), nil
}

// Lookup returns the encoding of that name.
func Lookup(name string) (encoding.Encoding, error) {
	switch strings.ToLower(name) {
	case "utf-32le":
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), nil
	case "utf-32be":
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), nil
	}
	enc, err := htmlindex.Get(name)
	if err != nil || enc == encoding.Replacement {
		return nil, fmt.Errorf("unknown encoding %q; try utf-8, utf-16le, windows-1252, gb18030, big5 or shift_jis", name)
	}
	return enc, nil
}

func firstNotUTF8(b []byte) string {
	at := 0
	for {
		r, size := utf8.DecodeRune(b[at:])
		if r == utf8.RuneError && size == 1 {
			return fmt.Sprintf("byte 0x%02X on line %d", b[at], lineAt(b, at))
		}
		at += size
	}
}

func lineAt(b []byte, offset int) int { return 1 + bytes.Count(b[:offset], []byte("\n")) }
