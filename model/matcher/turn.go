package matcher

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"metatrain/episodes"
	"metatrain/episodes/schema"
	"metatrain/internal/text"
	"metatrain/internal/tokenizer"
	"metatrain/internal/tools"
)

// Role tells what a Turn is.
type Role int32

// The roles.
const (
	User Role = iota
	System
	Call
	Result
	roleCount
)

// Turn is a step of a dialogue as the matcher reads it. A call and a result are each one, whose text
// is like "find table; city: Oakland". It must not be changed.
type Turn struct {
	Role     Role
	Text     string
	Index    int    // of the dialogue's turn that it is, or that comes next
	Tool     string // of a call or a result
	Mentions []*Mention
	Acts     Acts

	key    string // of a user's words, with a space at each end
	tokens []int32
	words  []word
	labels labels
	states []float32 `snapshot:"-"` // [1 + words, width], as long as they are needed
	asked  slotSet
	fixed  bool // a schema's reply, in which nothing is a customer's value
	hits   int  // of a result, of which it holds one

	tagged   []*Mention // before they got slots
	template string     // of an example
	kept     slotSet    // what it asked for in the large support set that is being corrected

	meanings                    [][]float32 // of each piece, if it was said
	asks, context, wants, reply []float32
}

// emptyTurn stands for one that a dialogue does not have.
var emptyTurn Turn

func orEmpty(t *Turn) *Turn { return cmp.Or(t, &emptyTurn) }

type word struct {
	tokenizer.Spelling
	folded string
	sense  []float32 // its embedding out of context, of length 1
	weight float32   // that embedding's squared length, which is low for function words
}

// Mention is a value that a turn holds.
type Mention struct {
	Text       string
	Start, End int    // in the turn's text
	Key        string // of a call's or a result's field, or a labelled span's slot
	Slot       int    // in the support set's numbering; -1 for none

	role    Role
	folded  string
	from    int // the first word of a field's key, or else lo
	lo, hi  int // its words; none for a field past those that are read
	vector  []float32
	certain float32 // the tagger's logit
	kept    int     // 1 more than its slot in the large support set that is being corrected, or else 0
}

// said reports whether the turn is the user's or the system's words.
func (t *Turn) said() bool { return t.Role <= System }

// Asks returns the slots that a turn asks for.
func (t *Turn) Asks() []int { return t.asked }

// LongestTurn is the limit on a turn's text, in bytes.
const LongestTurn = 32 << 10

// ErrTooLong is returned, wrapped, for a turn that is past the limit.
var ErrTooLong = tools.ErrTooLarge

// turnsOf returns a dialogue's steps in their order. The first is always the user's, if need be an empty one.
// What the system says on its way to a call, such as "One moment", is left out, so that the call follows the user's turn.
func (m *Matcher) turnsOf(d episodes.Dialogue) (turns []*Turn, err error) {
	lookups := slices.Clone(d.Lookups)
	slices.SortStableFunc(lookups, func(a, b episodes.Lookup) int { return a.Before - b.Before })
	if len(d.Turns) == 0 || d.Turns[0].Speaker != episodes.User || len(lookups) > 0 && lookups[0].Before <= 0 {
		turns = append(turns, new(Turn))
	}
	for i := 0; i <= len(d.Turns); i++ {
		for ; len(lookups) > 0 && lookups[0].Before <= i; lookups = lookups[1:] {
			call, result, err := m.lookupTurns(lookups[0], i, d.Turns[i:])
			if err != nil {
				return nil, fmt.Errorf("the call of %.60s: %w", lookups[0].API, err)
			}
			turns = append(turns, call, result)
		}
		if i == len(d.Turns) {
			break
		}
		t := &Turn{Text: d.Turns[i].Text, Index: i}
		if len(t.Text) > LongestTurn {
			return nil, fmt.Errorf("%w: turn %d has %d bytes, and the limit is %d", ErrTooLong, i+1, len(t.Text), LongestTurn)
		} else if d.Turns[i].Speaker == episodes.System {
			t.Role, t.fixed = System, schema.Wrote(d)
		} else {
			t.key = " " + text.Key(t.Text) + " "
		}
		if t.Role == System && len(lookups) > 0 && lookups[0].Before == i+1 && turns[len(turns)-1].Role == User && (i+1 == len(d.Turns) || d.Turns[i+1].Speaker == episodes.System) {
			continue
		}
		m.spell(t)
		t.labels = labelsOf(t, d.Turns[i].Notes)
		turns = append(turns, t)
	}
	return turns, nil
}

func (m *Matcher) spell(t *Turn) {
	ids, spellings := m.encoder.Backbone().Tokenizer.Spell(t.Text)
	t.tokens, t.words = ids, make([]word, len(spellings))
	for i, s := range spellings {
		t.words[i] = word{Spelling: s, folded: strings.ToLower(t.Text[s.Start:s.End])}
	}
}

// lookupTurns returns a look-up's call and result. Of several hits, the result is the one that the
// next turn tells most of, or else the first.
func (m *Matcher) lookupTurns(l episodes.Lookup, index int, later []episodes.Turn) (call, result *Turn, err error) {
	arguments, err := tools.Fields(l.Constraints)
	if errors.Is(err, tools.ErrTooLarge) {
		return nil, nil, err
	}
	hits, err := tools.Fields(l.Result) // an unreadable one has none, as a look-up that failed
	if errors.Is(err, tools.ErrTooLarge) {
		return nil, nil, err
	}
	var told []tools.Field
	most, next := -1, ""
	if len(later) > 0 && len(hits) > 1 {
		next = strings.ToLower(later[0].Text)
	}
	for _, hit := range hits {
		n := 0
		for _, f := range hit {
			if strings.Contains(next, strings.ToLower(f.Value)) {
				n += len(f.Value)
			}
		}
		if n > most {
			told, most = hit, n
		}
	}
	result = m.fieldsTurn(Result, l.API, index, told)
	result.hits = len(hits)
	return m.fieldsTurn(Call, l.API, index, slices.Concat(arguments...)), result, nil
}

// The encoder reads so many fields, and so many bytes of each. The rest are still found by their keys.
const (
	readFields = 24
	readBytes  = 80
)

var wordBreak = regexp.MustCompile(`(\p{Ll})(\p{Lu})|[_.]`)

// spaced parts the words of a name such as "FindTable" or "party_size".
func spaced(name string) string { return wordBreak.ReplaceAllString(name, "$1 $2") }

func inWords(name string) string { return strings.ToLower(spaced(name)) }

func (m *Matcher) fieldsTurn(role Role, tool string, index int, fields []tools.Field) *Turn {
	clip := func(s string) string { return strings.ToValidUTF8(s[:min(len(s), readBytes)], "") }
	t, keys := &Turn{Role: role, Tool: tool, Index: index}, []int{}
	if role == Call {
		t.Text = spaced(clip(tool))
	}
	for i, f := range fields {
		mention := &Mention{Text: f.Value, Key: f.Key, Slot: -1, role: role, folded: text.Key(clip(f.Value))}
		if t.Mentions = append(t.Mentions, mention); i < readFields {
			keys = append(keys, len(t.Text)+1)
			t.Text += "; " + spaced(clip(f.Key)) + ": "
			mention.Start = len(t.Text)
			t.Text += clip(f.Value)
			mention.End = len(t.Text)
		}
	}
	m.spell(t)
	for i, key := range keys {
		mention := t.Mentions[i]
		mention.lo, mention.hi = t.wordsWithin(mention.Start, mention.End)
		mention.from, _ = t.wordsWithin(key, mention.End)
	}
	return t
}

// wordsWithin returns the words that overlap some bytes of the text.
func (t *Turn) wordsWithin(start, end int) (lo, hi int) {
	for lo < len(t.words) && t.words[lo].End <= start {
		lo++
	}
	for hi = lo; hi < len(t.words) && t.words[hi].Start < end; {
		hi++
	}
	return lo, hi
}

// wordAt returns a word in lower case, or "" if the turn has none there.
func (t *Turn) wordAt(i int) string {
	if i < 0 || i >= len(t.words) {
		return ""
	}
	return t.words[i].folded
}

// mention returns the words [lo, hi) as a value.
func (t *Turn) mention(lo, hi int) *Mention {
	start, end := t.words[lo].Start, t.words[hi-1].End
	return &Mention{Text: t.Text[start:end], Start: start, End: end, Slot: -1, role: t.Role, folded: text.Key(t.Text[start:end]), from: lo, lo: lo, hi: hi}
}

// Template returns the turn's words without its values, their case and their marks.
func (t *Turn) Template() string {
	if t.template != "" {
		return t.template
	}
	var words []string
	for i, w := range t.words {
		switch m := find(t.Mentions, func(m *Mention) bool { return m.lo <= i && i < m.hi }); {
		case m != nil && m.lo == i:
			words = append(words, "_")
		case m == nil && !text.IsMark(w.folded):
			words = append(words, w.folded)
		}
	}
	return strings.Join(words, " ")
}

const shapeCount = 8

// shape tells the encoder what an uncased vocabulary hides: capitals, and a missing space.
func (t *Turn) shape(i int) (shape int32) {
	w := t.Text[t.words[i].Start:t.words[i].End]
	switch first, size := utf8.DecodeRuneInString(w); {
	case strings.ContainsFunc(w, unicode.IsDigit):
		shape = 1
	case unicode.IsUpper(first) && len(w) > size && w == strings.ToUpper(w):
		shape = 2
	case unicode.IsUpper(first):
		shape = 3
	}
	if i > 0 && t.words[i-1].End == t.words[i].Start && !text.Unspaced(w) {
		shape += 4
	}
	return shape
}
