package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	"metatrain/internal/text"
)

// parser turns one file into dialogues. Each format adds its methods in a file of its own.
//
// Like a bufio.Scanner, it keeps its first fault. Whatever it finds after that is thrown away, so only
// the loops that may run long need to look.
type parser struct {
	result
	err     error
	name    string
	depth   int // the number of archives around the file
	options Options
	// The turns are a history to reply to, so an answer or a verdict beside them does not count.
	turnsOnly bool

	records             int    // the records and rows read so far, whether or not they were kept
	exchanges, labelled int    // those with a question, and those with only a label for its answer
	drafted             int    // the rows or lines so far that became messages
	joined              groups // dialogues whose exchanges stand alone, one a record

	document
}

// inner returns a parser for a file or a sheet inside this one.
func (p *parser) inner(name string) *parser {
	return &parser{name: name, depth: p.depth, options: p.options}
}

func (p *parser) warn(line int, message string) { p.addWarning(warning{p.name, line, message, 1}) }

func (p *parser) fail(line int, format string, args ...any) {
	if p.err == nil {
		p.err = errorAt(p.name, line, format, args...)
	}
}

// failForeign is fail for a file that may be in no known format.
func (p *parser) failForeign(line int, cause string) {
	p.err = cmp.Or(p.err, foreignAt(p.name, line, cause))
}

// within fails if n is above a limit, for which the message has a %d. It reports whether reading goes on.
func (p *parser) within(n, limit, line int, message string) bool {
	if n > limit {
		p.fail(line, message, limit)
	}
	return p.err == nil
}

// readText decodes a text file and reads it in the format that it looks like.
func (p *parser) readText(data []byte) {
	content, err := text.DecodeAs(data, cmp.Or(p.options.Encoding, "utf-8"))
	switch content = strings.TrimSuffix(content, "\x1a"); { // DOS tools end a file with Ctrl-Z.
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		p.failForeign(0, "an old or password-protected Office file; save it as a plain xlsx or as CSV")
	case bytes.HasPrefix(data, []byte("%PDF-")), bytes.HasPrefix(data, []byte(`{\rtf`)):
		p.failForeign(0, "a PDF or rich-text document; save it as plain text")
	case errors.Is(err, text.ErrBinary):
		p.failForeign(0, "neither text nor a zip, gzip, tar, xlsx or Parquet file; UTF-16 without its mark needs --encoding utf-16le; "+formatsHint)
	case err != nil:
		p.fail(0, "%v; save the file as UTF-8, or name its encoding with --encoding: %s", err, text.Encodings)
	case blank(content):
		p.failForeign(0, "the file is empty")
	case looksLikeJSON(unfence(content)):
		p.readJSON(unfence(content))
	default:
		p.readPlain(unfence(content))
	}
}

// unfence removes the Markdown fence around text that was copied from a chat, keeping its lines.
func unfence(content string) string {
	const fence = "```"
	trimmed := strings.TrimSpace(content)
	opening := firstLine(trimmed)
	if !strings.HasPrefix(trimmed, fence) || len(opening) > 20 || !strings.HasSuffix(trimmed[len(opening):], fence) {
		return content
	}
	return content[:strings.Index(content, fence)] + strings.TrimSuffix(trimmed[len(opening):], fence)
}

var (
	// jsonStart does not match a transcript that opens with "[10:02] User:" or "[Chat 1]".
	jsonStart  = regexp.MustCompile(`^(?:[\s\x{feff}]|(?://|#)[^\r\n]*[\r\n])*(\{|\[\s*([\[{\]"]|$))`)
	tableLike  = regexp.MustCompile(`^"|^\w*[,;]"|\t`)
	nestedYAML = regexp.MustCompile(`(?m)^[a-z_]+: *\n+ *- +(?:\w+:|- )`)
	lineFeeds  = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

func looksLikeJSON(content string) bool { return jsonStart.MatchString(head(content, 4096)) }

// readPlain reads text that is not JSON: a table if it has a header, or else lines of dialogue.
func (p *parser) readPlain(content string) {
	const notYAML = "YAML is not read, and Rasa's stories name intents and actions, not what was said; export the conversations as JSON"
	content = lineFeeds.Replace(content)
	if !p.within(strings.Count(content, "\n"), maxCells, 0, "more than %d lines, the limit; split the file") || p.readScript(content) {
		return
	}
	delimiter, named, hasUser := p.findDelimiter(content)
	turns, _, fewNames := p.countLabels(content)
	top := firstLine(strings.TrimSpace(content))
	extension := strings.ToLower(filepath.Ext(strings.TrimSuffix(p.name, ".gz")))
	switch {
	case labelOf(top) == "" && p.opensString(top) && !tableLike.MatchString(top):
		p.readStrings(content)
	case named == 3, named == 2 && turns < 2:
		p.readCSV(content, delimiter)
	case turns < 2 && pairsTop.MatchString(head(content, 4096)):
		p.readPairs(content)
	case turns == 0 && listsQuestions(content):
		p.readQuestions(content)
	case turns > 0 && (turns > 1 || extension != ".csv"), fewNames && named == 0:
		if p.readTranscript(p.splitAtGaps(content)); p.err != nil && nestedYAML.MatchString(content) {
			p.err = foreignAt(p.name, 0, notYAML)
		}
	case named == 0 && nestedYAML.MatchString(content):
		p.failForeign(0, notYAML)
	case named > 0, extension == ".csv", extension == ".tsv", hasUser:
		p.readCSV(content, delimiter)
	default:
		p.failForeign(0, `not JSON, a table with a header, or a transcript of "User: ..." lines; `+formatsHint)
	}
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }

// head returns at most n bytes of s.
func head(s string, n int) string { return s[:min(len(s), n)] }

func firstLine(s string) string {
	if end := strings.IndexAny(s, "\r\n"); end >= 0 {
		return s[:end]
	}
	return s
}
