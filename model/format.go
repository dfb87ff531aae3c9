package model

import (
	"bytes"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/tokenizer"
)

// format is how a dialogue is spelled in tokens. A vocabulary with marks of its own has a mark, the
// text and an end mark for each turn. Any other gets plain text, which a pretrained model reads as it is:
//
//	###
//	Bot: How can I help?
//	User: My kettle leaks.
//
// The colon is then the mark, the line break the end mark, and the word before the colon a label
// that is read but never predicted.
type format struct {
	tokenizer *tokenizer.Tokenizer
	plain     bool

	begin, divider []int32 // before all else, and before each dialogue
	labels         [speakerCount][]int32
	factsLabel     []int32
	marks          [speakerCount]int32
	end            int32

	barred []int32 // never generated
	ending []int32 // those that end a turn, sorted
}

func newFormat(t *tokenizer.Tokenizer, c Config) *format {
	if !t.Plain() {
		marks := [speakerCount]int32{t.User(), t.System()}
		return &format{tokenizer: t, marks: marks, end: t.End(), barred: marks[:], ending: []int32{t.End()}}
	}
	colon := t.Encode(":")[0]
	f := &format{
		tokenizer: t, plain: true, divider: t.Encode("###\n"), factsLabel: t.Encode("Facts"),
		labels: [speakerCount][]int32{t.Encode("User"), t.Encode("Bot")}, marks: [speakerCount]int32{colon, colon}, end: t.Encode("\n")[0],
	}
	if 0 <= c.Llama.Begin && c.Llama.Begin < t.Size() {
		f.begin = []int32{int32(c.Llama.Begin)}
	}
	for token := range int32(t.Size()) {
		if t.Special(token) {
			f.barred = append(f.barred, token)
		} else if bytes.ContainsFunc(t.Bytes(token), breaksLine) {
			f.ending = append(f.ending, token)
		}
	}
	return f
}

const lineBreaks = "\n\r\v\f\u0085\u2028\u2029"

func breaksLine(r rune) bool { return strings.ContainsRune(lineBreaks, r) }

// encode returns the tokens of what a turn says. As plain text it is kept to one line, so that it
// cannot open another turn.
func (f *format) encode(text string) []int32 {
	if !f.plain {
		return f.tokenizer.Encode(text)
	}
	if text = strings.TrimSpace(strings.Join(strings.FieldsFunc(text, breaksLine), " ")); text == "" {
		return nil
	}
	return f.tokenizer.Encode(" " + text)
}

func (f *format) turn(t episodes.Turn) []int32 {
	return slices.Concat([]int32{f.marks[speakerIndex(t.Speaker)]}, f.encode(t.Text), []int32{f.end})
}

func (f *format) ends(token int32) bool {
	_, found := slices.BinarySearch(f.ending, token)
	return found
}

// decode returns the text of generated tokens.
func (f *format) decode(tokens []int32) string {
	text := strings.ToValidUTF8(f.tokenizer.Decode(tokens), "")
	if end := strings.IndexFunc(text, breaksLine); f.plain && end >= 0 {
		text = text[:end]
	}
	return strings.TrimSpace(text)
}

// bar zeroes the weights of the tokens that are never generated, and of those that end a turn if it may not end.
func (f *format) bar(weights []float32, mayEnd bool) {
	for _, token := range f.barred {
		weights[token] = 0
	}
	if !mayEnd {
		for _, token := range f.ending {
			weights[token] = 0
		}
	}
}

// labelled returns the tree with its speakers' labels.
func (f *format) labelled(t Tree) Tree {
	if !f.plain {
		return t
	}
	t = slices.Clone(t)
	for i := range t {
		if !t[i].continues {
			t[i].label = f.labels[speakerIndex(t[i].Speaker)]
		}
	}
	return t
}
