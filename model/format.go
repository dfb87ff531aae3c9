package model

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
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
	ending []int32 // those that end a turn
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

// Tokens returns a turn as a Segment holds it. As plain text it is kept to one line, so that it
// cannot open another turn.
func (m *Model) Tokens(turn episodes.Turn) []int32 {
	f, text := m.format, turn.Text
	if f.plain {
		text = strings.TrimSuffix(" "+strings.TrimSpace(strings.Join(strings.FieldsFunc(text, breaksLine), " ")), " ") // nothing, if it is empty
	}
	return slices.Concat([]int32{f.marks[speakerIndex(turn.Speaker)]}, f.tokenizer.Encode(text), []int32{f.end})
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
	t = slices.Clone(t)
	for i := range t {
		if !t[i].continues {
			t[i].label = f.labels[speakerIndex(t[i].Speaker)]
		}
	}
	return t
}

// chatTemplate is a format in Jinja, with only what llama.cpp's Jinja has too. Every role but the
// user's is the system, a message's content may be a list of parts, and the prompt is for whoever
// did not speak last.
const chatTemplate = `{{ BEGIN }}{% for m in messages %}{{ USER if m['role'] == 'user' else SYSTEM }}` +
	`{% set text = m['content'] if m['content'] is string else (m['content'] or []) | selectattr('text') | map(attribute='text') | join('\n') %}` +
	`TEXT{{ END }}{% endfor %}` +
	`{% if add_generation_prompt %}{{ USER if messages and messages[-1]['role'] != 'user' else SYSTEM }}{% endif %}`

func (f *format) chatTemplate() string {
	spell := func(tokens ...int32) (text string) {
		for _, token := range tokens {
			text += cmp.Or(string(f.tokenizer.Bytes(token)), f.tokenizer.Name(token))
		}
		return strconv.Quote(text)
	}
	opening := func(speaker int) string { return spell(append(slices.Clip(f.labels[speaker]), f.marks[speaker])...) }
	text := "{{ text }}"
	if f.plain { // as Model.Tokens does
		lines := "text.strip()"
		for _, r := range lineBreaks[1:] {
			lines += strings.ReplaceAll(fmt.Sprintf(`.replace('%c', '\n')`, r), "\r", `\r`) // Jinja reads a bare return as a newline
		}
		text = `{% for line in ` + lines + `.split('\n') if line %}{{ ' ' + line }}{% endfor %}`
	}
	return strings.NewReplacer(
		"BEGIN", spell(slices.Concat(f.begin, f.divider)...), "USER", opening(0), "SYSTEM", opening(1), "TEXT", text, "END", spell(f.end),
	).Replace(chatTemplate)
}
