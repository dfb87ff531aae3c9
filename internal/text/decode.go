// Package text decodes text files, and makes text safe to print.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrBinary reports content that is not text, or is UTF-16 without its byte order mark.
var ErrBinary = errors.New("not a text file in UTF-8, or in UTF-16 with its byte order mark")

// Decode returns b, which is UTF-8, or UTF-16 with its byte order mark, as UTF-8 without a mark.
func Decode(b []byte) (string, error) { return DecodeAs(b, "utf-8") }

// ReadFile is Decode for a file of any size, which its errors name.
func ReadFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return Read(file, path, math.MaxInt32, "a file")
}

// Read is Decode for a stream of at most limit MiB. Its errors have the name, and say what the limit is for.
func Read(r io.Reader, name string, limit int64, what string) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit<<20+1))
	if err != nil {
		return "", err
	} else if int64(len(data)) > limit<<20 {
		return "", fmt.Errorf("%s: larger than %d MiB, the limit for %s", name, limit, what)
	}
	content, err := Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return content, nil
}

// DecodeAs is Decode for text that is in the named encoding unless it has a byte order mark. Bytes
// that the encoding lacks are an error that names their line.
func DecodeAs(b []byte, name string) (string, error) {
	enc, err := Lookup(name)
	if err != nil {
		return "", err
	}
	if enc == unicode.UTF8 {
		enc = encoding.Nop // which leaves a faulty byte as it is, to be found below
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(enc.NewDecoder()), b)
	if err != nil {
		return "", fmt.Errorf("not %s: %w", name, err)
	}
	if bytes.Count(decoded[:min(len(decoded), 4096)], []byte{0}) > 1 {
		return "", ErrBinary
	}
	// The decoders put U+FFFD for what they cannot read. In UTF-8 the file itself may have one.
	if converted := !bytes.HasSuffix(b, decoded); converted || !utf8.Valid(decoded) {
		for at, r := range string(decoded) {
			if r == utf8.RuneError && (converted || !bytes.HasPrefix(decoded[at:], []byte("\ufffd"))) {
				return "", fmt.Errorf("line %d has bytes that are not %s text", 1+bytes.Count(decoded[:at], []byte("\n")), strings.ToUpper(name))
			}
		}
	}
	return strings.TrimLeft(string(decoded), "\ufeff"), nil
}

// Encodings gives the usual values of --encoding.
const Encodings = "windows-1252 for a CSV from Excel in Western Europe or the Americas, or windows-1250, windows-1251, gb18030, big5, shift_jis, euc-kr or utf-16le"

// Lookup returns an encoding by its name in the WHATWG Encoding Standard.
func Lookup(name string) (encoding.Encoding, error) {
	enc, err := htmlindex.Get(name)
	if err != nil || enc == encoding.Replacement {
		return nil, fmt.Errorf("unknown encoding %q; try %s", name, Encodings)
	}
	return enc, nil
}
