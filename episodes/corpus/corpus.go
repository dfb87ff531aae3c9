// Package corpus reads dialogues: the public corpora, and users' own in the formats that their
// tools export. A format is recognised by its content; docs/data.md describes each.
package corpus

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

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

	columns  map[*field]string // those of the above that are given
	unguided bool              // see LoadUnguidedSTAR

	Stdin io.Reader    `yaml:"-"` // what the path "-" reads; os.Stdin if nil
	Warn  func(string) `yaml:"-"` // told, a line at a time, of whatever was guessed or left out; may be nil
}

// Read returns the dialogues in a file, a folder or an archive; "-" is standard input. It fails if
// there are none. Their ids are unique: a dialogue without one is numbered.
func Read(path string, o Options) ([]episodes.Dialogue, error) { return read(path, o, nil) }

// read is Read of only those files in folders and archives that are wanted, or of all.
func read(path string, o Options, wanted func(name string) bool) ([]episodes.Dialogue, error) {
	r, err := newReader(o, wanted)
	if err != nil {
		return nil, err
	}
	name, open := path, r.readPath
	if path == "-" {
		name, open = "standard input", func(name string) (*parsed, error) { return r.readStream(name, cmp.Or[io.Reader](o.Stdin, os.Stdin)) }
	}
	h, err := open(name)
	if err != nil {
		return nil, err
	}
	if err := h.keepSplit(name, o.DataSplit); err != nil {
		return nil, err
	}
	if len(h.found) == 0 {
		return nil, errorAt(name, 0, "no dialogues found; %s", append(h.warnings(), formatsHint)[0])
	}
	ds, err := h.identify(o.NeedIDs)
	if err != nil {
		return nil, err
	}
	if o.Warn != nil {
		for _, warning := range h.warnings() {
			o.Warn(warning)
		}
	}
	return ds, nil
}

const formatsHint = "'metatrain data --help' lists the formats"

// ParseLine returns the one dialogue in a line of JSON, in any shape that Read accepts. Its id may
// be empty, and so may its turns. It is a history to reply to, so an answer that stands beside the
// turns or the question is not added.
func ParseLine(line []byte) (episodes.Dialogue, error) {
	p := &parser{turnsOnly: true}
	content, err := text.Decode(line)
	if err == nil {
		err = p.readJSON(content)
	}
	if located, ok := errors.AsType[*fileError](err); ok {
		return episodes.Dialogue{}, errors.New(located.cause) // The caller knows which line this is.
	} else if err != nil {
		return episodes.Dialogue{}, err
	}
	if len(p.found) != 1 {
		return episodes.Dialogue{}, fmt.Errorf("the line holds %d dialogues; put one on each line", len(p.found))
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
