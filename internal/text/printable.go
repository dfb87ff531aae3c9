package text

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable makes s harmless to a terminal. Control characters, and the marks that reorder text,
// are written as escapes such as \x1b; line feeds and tabs stay.
func Printable(s string) string {
	return escape(strings.ReplaceAll(s, "\r\n", "\n"), "\n\t", goEscape)
}

// OneLine is Printable for a name or a table cell: it escapes line feeds and tabs too.
func OneLine(s string) string { return escape(s, "", goEscape) }

// PrintableJSON makes encoded JSON harmless to a terminal without changing what it decodes to.
// JSON encoders escape the controls below the space, but not those above the tilde.
func PrintableJSON(encoded []byte) []byte {
	return []byte(escape(string(encoded), "\n\t", func(r rune) string { return fmt.Sprintf(`\u%04x`, r) }))
}

// JSON encodes a value on one line. Unlike json.Marshal, it leaves <, > and & as they are.
func JSON(value any) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(line.Bytes(), []byte("\n")), err
}

// WriteJSON writes a value as a line of JSON that is harmless to a terminal, in one call of Write.
func WriteJSON(w io.Writer, value any) error {
	line, err := JSON(value)
	if err == nil {
		_, err = w.Write(append(PrintableJSON(line), '\n'))
	}
	return err
}

func goEscape(r rune) string {
	if r < utf8.RuneSelf {
		return fmt.Sprintf(`\x%02x`, r)
	}
	return fmt.Sprintf(`\u%04x`, r)
}

func escape(s, keep string, spell func(rune) string) string {
	var b strings.Builder
	b.Grow(len(s))
	for _, r := range s { // A byte that is not UTF-8, which may be an 8-bit control, becomes U+FFFD.
		if (unicode.IsControl(r) || reorders(r)) && !strings.ContainsRune(keep, r) {
			b.WriteString(spell(r))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// reorders reports whether r is a bidirectional embedding, override or isolate.
func reorders(r rune) bool { return 0x202a <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069 }

// WriteIndented is WriteJSON for a document that a person may read.
func WriteIndented(w io.Writer, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err == nil {
		_, err = w.Write(append(PrintableJSON(data), '\n'))
	}
	return err
}
