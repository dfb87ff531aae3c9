package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"metatrain/episodes"
	"metatrain/internal/text"
)

// parser turns one file into dialogues. Each format adds its methods in a file of its own.
type parser struct {
	parsed
	name    string
	options Options
	// The turns are a history to reply to, so an answer or a verdict beside them does not count.
	turnsOnly bool
	drafted   int // the rows or lines so far that became messages
}

// readText decodes a text file and reads it in the format that it looks like.
func (p *parser) readText(data []byte) error {
	content, err := p.decode(data)
	switch {
	case err != nil:
		return err
	case strings.TrimSpace(content) == "":
		return foreignAt(p.name, 0, "the file is empty")
	}
	if content = unfence(content); looksLikeJSON(content) {
		return p.readJSON(content)
	}
	return p.readPlain(content)
}

// unfence removes the Markdown fence around text that was copied from a chat, keeping its lines.
func unfence(content string) string {
	const fence = "```"
	trimmed := strings.TrimSpace(content)
	firstEnd := strings.IndexAny(trimmed, "\r\n")
	if !strings.HasPrefix(trimmed, fence) || !strings.HasSuffix(trimmed, fence) || firstEnd < 0 || firstEnd > 20 {
		return content
	}
	return content[:strings.Index(content, fence)] + strings.TrimSuffix(trimmed[firstEnd:], fence)
}

func (p *parser) decode(data []byte) (string, error) {
	if bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return "", foreignAt(p.name, 0, "an old or password-protected Office file; save it as a plain xlsx or as CSV")
	}
	if bytes.HasPrefix(data, []byte("%PDF-")) || bytes.HasPrefix(data, []byte(`{\rtf`)) {
		return "", foreignAt(p.name, 0, "a PDF or rich-text document; save it as plain text")
	}
	content, err := text.DecodeAs(data, cmp.Or(p.options.Encoding, "utf-8"))
	if errors.Is(err, text.ErrBinary) {
		return "", foreignAt(p.name, 0, "neither text nor a zip, gzip, tar, xlsx or Parquet file; UTF-16 without its mark needs --encoding utf-16le; %s", formatsHint)
	} else if err != nil {
		return "", p.errorf(0, "%v; save the file as UTF-8, or name its encoding with --encoding: %s", err, text.Encodings)
	}
	// DOS tools end a file with Ctrl-Z.
	return strings.TrimSuffix(content, "\x1a"), nil
}

// add checks a finished dialogue, which starts on the given line, and keeps it.
func (p *parser) add(d episodes.Dialogue, line int) error {
	if len(p.found) == maxItems {
		return p.errorf(line, "more than %d dialogues in one file, the limit; split it", maxItems)
	}
	if err := p.checkLength(len(d.Turns), line); err != nil {
		return err
	}
	size := 0
	for i, t := range d.Turns {
		size += len(t.Text)
		if len(t.Text) > maxTurnBytes {
			return p.errorf(line, "turn %d of this dialogue has %d bytes and the limit is %d KiB; shorten or remove it", i+1, len(t.Text), maxTurnBytes>>10)
		}
		if d.Corpus == "" && strings.Contains(t.Text, "\ufffd") {
			p.warn(line, "a turn holds U+FFFD, the mark of a character that was lost when the text was saved")
		}
	}
	if len(d.Turns) == 0 && d.Corpus == "" {
		p.warn(line, "a dialogue has no turns")
	}
	if s := p.options.Support; s != nil && inSplit(d, p.options.DataSplit) && (s.turns.Add(int64(len(d.Turns))) > maxSupportTurns || s.bytes.Add(int64(size)) > maxSupportBytes) {
		return p.supportError(line)
	}
	p.found = append(p.found, &found{d, p.name, line})
	return nil
}

// oneOrMany gives a dialogue's domains or tasks as one name, and as a list if there are several.
func oneOrMany(names []string) (string, []string) {
	names = slices.DeleteFunc(names, func(s string) bool { return s == "" })
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > 1 {
		return strings.Join(names, "+"), names
	}
	return strings.Join(names, ""), nil
}

// fold reduces a header, a key or a role to what tells it apart: "Dialogue ID " is "dialogueid".
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == '\ufeff' || r == '\u200b' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(narrow(r))
	}, name)
}

// narrow turns the full-width letters and digits of Chinese keyboards into ASCII.
func narrow(r rune) rune {
	if '！' <= r && r <= '～' {
		return r - '！' + '!'
	}
	return r
}

func (p *parser) warn(line int, message string) { p.warnAt(p.name, line, message) }

func (p *parser) errorf(line int, format string, args ...any) error {
	return errorAt(p.name, line, format, args...)
}

// fileError is a fault at a place in a file.
type fileError struct {
	name    string
	line    int // 0 for the file as a whole
	cause   string
	foreign bool // The file is in no known format, which is no fault inside a folder.
	wrapped error
}

func errorAt(name string, line int, format string, args ...any) error {
	return &fileError{name: name, line: line, cause: fmt.Sprintf(format, args...)}
}

func foreignAt(name string, line int, format string, args ...any) error {
	return &fileError{name: name, line: line, cause: fmt.Sprintf(format, args...), foreign: true}
}

func (e *fileError) Error() string { return text.OneLine(place(e.name, e.line) + ": " + e.cause) }
func (e *fileError) Unwrap() error { return e.wrapped }

func place(name string, line int) string {
	if line == 0 {
		return name
	}
	return fmt.Sprintf("%s:%d", name, line)
}
