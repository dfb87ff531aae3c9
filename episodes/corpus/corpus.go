// Package corpus reads dialogues: the public corpora, and users' own in the formats that their
// tools export. A format is recognised by its content; docs/data.md describes each.
//
// Reading goes one way. A path gives files (files.go), a file gives records or lines (json.go, table.go,
// transcript.go), and those give drafts, which are lists of messages. A draft is put in order (order.go),
// its messages become turns and look-ups (draft.go), and the dialogues get ids of their own (result.go).
package corpus

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync/atomic"

	"metatrain/episodes"
	"metatrain/internal/text"
)

// Options settle what a file leaves ambiguous. The zero value suits nearly every file. Each field
// has a command-line flag, which errors name.
type Options struct {
	// The columns of a table, by name or by number from 1, or JSON keys. With a DialogueColumn of
	// "none", empty rows part the dialogues.
	DialogueColumn string `yaml:"dialogue-column"`
	SpeakerColumn  string `yaml:"speaker-column"`
	TextColumn     string `yaml:"text-column"`
	QuestionColumn string `yaml:"question-column"` // where a row or a record is an exchange
	AnswerColumn   string `yaml:"answer-column"`
	TurnsColumn    string `yaml:"turns-column"` // where one field holds a whole dialogue
	OrderColumn    string `yaml:"order-column"` // numbers or times to sort turns by; with "none" they stay as they come

	// Speakers' names beyond the usual ones, and names whose messages are to be left out.
	UserRoles   []string `yaml:"user-role"`
	SystemRoles []string `yaml:"system-role"`
	SkipRoles   []string `yaml:"skip-role"`

	FirstSpeaker episodes.Speaker `yaml:"first-speaker"` // who opens a dialogue whose turns name no speaker
	DataSplit    string           `yaml:"data-split"`    // the one data_split to read, of the records that have any
	Sheet        string           `yaml:"sheet"`         // the one sheet of a workbook to read
	Encoding     string           `yaml:"encoding"`      // of text that is not UTF-8 and has no byte order mark, such as "big5"
	MaxSize      int              `yaml:"max-size"`      // the limit on one file, unpacked, in MiB; DefaultMaxSize if 0

	NeedIDs bool         `yaml:"-"` // refuse a dialogue that has no id, rather than number it
	Support *SupportSize `yaml:"-"` // if not nil, the dialogues are a support set, which has lower limits

	Stdin io.Reader    `yaml:"-"` // what the path "-" reads; os.Stdin if nil
	Warn  func(string) `yaml:"-"` // told, a line at a time, of whatever was guessed or left out; may be nil

	columns  map[*field]string // the columns that are given above
	only     *regexp.Regexp    // if not nil, the files to read of folders and archives; each part of a name follows a slash
	unguided bool              // see LoadUnguidedSTAR
	unpacked *atomic.Int64     // the bytes of all files so far
}

// SupportSize counts a support set against its limits while it is read, from any number of paths.
type SupportSize struct{ turns, bytes atomic.Int64 }

// DefaultMaxSize is the limit on one file, unpacked, in MiB. The largest file of the built-in
// corpora, CrossWOZ's train.json, is about 400.
const DefaultMaxSize = 512

// The other limits, all far above real use. docs/data.md states them.
const (
	totalSizeFactor = 4          // all files together may be this many times the limit on one
	maxLineBytes    = 16 << 20   // a line; in JSON that is all on one line, a stretch without "}"
	maxTurnBytes    = 256 << 10  // the longest turn of the built-in corpora has 2,067 characters
	maxLabels       = 1000       // the acts and spans of one turn
	maxTurns        = 100_000    // in one dialogue
	maxNesting      = 64         // JSON lists and objects inside each other
	maxArchiveDepth = 4          // archives inside each other; the DSTC8 bundle has 2
	maxFiles        = 500_000    // in one folder or archive; STAR has 6,726
	maxItems        = 2_000_000  // dialogues, rows or a transcript's turns in one file, and items in one JSON list or object
	maxCells        = 10_000_000 // in one table, and lines in one transcript
	maxRecordKeys   = 256        // the columns of a row that are looked at, and those made from records whose extra keys all differ
	maxSupportTurns = 100_000    // Banking77, the largest table that we adapt to, has 20,006
	maxSupportBytes = 16 << 20
)

// Read returns the dialogues in a file, a folder or an archive; "-" is standard input. It fails if
// there are none. Their ids are unique: a dialogue without one is numbered.
func Read(path string, o Options) ([]episodes.Dialogue, error) {
	if o.MaxSize < 0 || o.MaxSize > 1<<20 {
		return nil, fmt.Errorf("--max-size is %d; give a number of MiB from 1 to %d", o.MaxSize, 1<<20)
	}
	if o.FirstSpeaker != "" && sideRoles[o.FirstSpeaker] == unknownRole {
		return nil, fmt.Errorf("--first-speaker is %q; it must be user or system", o.FirstSpeaker)
	}
	o.unpacked, o.columns = new(atomic.Int64), map[*field]string{
		dialogueField: o.DialogueColumn, speakerField: o.SpeakerColumn, textField: o.TextColumn, orderField: o.OrderColumn,
		turnsField: o.TurnsColumn, questionField: o.QuestionColumn, answerField: o.AnswerColumn,
	}
	p := &parser{name: path, options: o}
	if err := p.readPath(); err != nil {
		return nil, err
	}
	if p.keepSplit(); len(p.found) == 0 {
		p.fail(0, "no dialogues found; %s", append(p.warnings(), formatsHint)[0])
	}
	if p.err != nil {
		return nil, p.err
	}
	ds, err := p.identify(o.NeedIDs)
	if err == nil && o.Warn != nil {
		for _, warning := range p.warnings() {
			o.Warn(warning)
		}
	}
	return ds, err
}

const formatsHint = "'metatrain data --help' lists the formats"

// ParseLine returns the one dialogue in a line of JSON, in any shape that Read accepts. Its id may
// be empty, and so may its turns. It is a history to reply to, so an answer that stands beside the
// turns or the question is not added.
func ParseLine(line []byte) (episodes.Dialogue, error) {
	content, err := text.Decode(line)
	if err != nil {
		return episodes.Dialogue{}, err
	}
	p := &parser{turnsOnly: true}
	if p.readJSON(content); len(p.found) != 1 {
		p.fail(0, "the line holds %d dialogues; put one on each line", len(p.found))
	}
	if fault, ok := errors.AsType[*fileError](p.err); ok {
		return episodes.Dialogue{}, errors.New(fault.cause) // The caller knows which line this is.
	}
	return p.found[0].Dialogue, nil
}

// Write writes one dialogue a line, as JSON that Read reads back whole and that is safe to print.
func Write(w io.Writer, ds []episodes.Dialogue) error {
	out := bufio.NewWriter(w)
	for _, d := range ds {
		if d.Turns == nil {
			d.Turns = []episodes.Turn{}
		}
		if err := text.WriteJSON(out, d); err != nil {
			return fmt.Errorf("dialogue %q: %w", d.ID, err)
		}
	}
	return out.Flush()
}
