package multidomain

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"metatrain/internal/list"
	"metatrain/internal/text"
)

// value is one that the database or the support set has.
type value struct {
	text    string   // as an act writes it
	kind    string   // the first table that it names a row of, or else the first slot that it filled
	columns []slot   // of the database, that have it
	tables  []string // that have a row of this name
	source  int      // the only support dialogue that has it, or inDatabase if others know it too
}

// What stands in place of a support dialogue's number.
const inDatabase, unseen = -1, -2

// amount is the kind of a value that is mostly numbers, such as a range of prices.
const amount = "amount"

// shape stands for all the amounts that differ from one in their numbers alone.
type shape struct {
	text    string
	words   []word
	columns []slot
}

// word is one of a text's, as it is compared. Commas are left out, since people change them when they copy a value.
type word struct {
	text.Word
	folded string
	number bool
}

func wordsOf(s string) (words []word) {
	for _, w := range text.Words(strings.ReplaceAll(s, ",", " ")) {
		folded := strings.ToLower(width.Fold.String(s[w.Start:w.End]))
		if folded != "," && folded != "、" {
			words = append(words, word{w, folded, unicode.IsDigit(rune(folded[0])) && strings.Trim(folded, "0123456789.:") == ""})
		}
	}
	return words
}

// masked is the same for all numbers.
func (w word) masked() string {
	if w.number {
		return "0"
	}
	return w.folded
}

func keyOf(words []word) (key string) {
	for _, w := range words {
		key += w.folded + " "
	}
	return key
}

// addValue returns nil for what is no value: a domain's name, or one letter, which is too often part of a word.
func (o *Ontology) addValue(said, normal string, s slot, source int) *value {
	v := o.values[said]
	if v == nil {
		words := wordsOf(said)
		if len(words) == 0 || utf8.RuneCountInString(said) == 1 && !words[0].number || o.db.Rows[said] != nil {
			return nil
		}
		if v = o.values[keyOf(words)]; v == nil {
			v = &value{text: normal, kind: s.name, source: source}
			if s.name == o.db.Key {
				v.kind = s.domain
			} else if said == normal && o.addShape(said, words, s, source) {
				v.kind = amount
			}
		}
		o.values[said], o.values[keyOf(words)] = v, v
		for n := range words {
			o.prefixes[keyOf(words[:n])] = true
		}
	}
	o.addSlot(s)
	if source != v.source {
		v.source = inDatabase
	}
	if source == inDatabase {
		if v.columns = list.With(v.columns, s); s.name == o.db.Key {
			v.tables = list.With(v.tables, s.domain)
		}
	}
	return v
}

// addShape reports whether the value is an amount: it starts with a number, and a quarter of its words are numbers.
func (o *Ontology) addShape(said string, words []word, s slot, source int) bool {
	if !words[0].number || 4*len(numbersIn(words)) < len(words) {
		return false
	}
	i := slices.IndexFunc(o.shapes, func(known *shape) bool {
		return slices.EqualFunc(known.words, words, func(a, b word) bool { return a.masked() == b.masked() })
	})
	if i < 0 {
		i, o.shapes = len(o.shapes), append(o.shapes, &shape{text: said, words: words})
	}
	if source == inDatabase {
		o.shapes[i].columns = list.With(o.shapes[i].columns, s)
	}
	return true
}

func numbersIn(words []word) []word { return list.Where(words, func(w word) bool { return w.number }) }

func (o *Ontology) isValue(text string) bool {
	if text == "" || o.values[text] != nil {
		return text != ""
	}
	words := wordsOf(text)
	return o.values[keyOf(words)] != nil || len(numbersIn(words)) > 0
}

// Mention is where a text may say a value.
type Mention struct {
	text.Word
	Value string // as an act would write it

	kind    string // "" for words that only the matcher's tagger takes for a value
	columns []slot // that have the value
	shape   *shape // of an amount
	tagged  bool   // by the matcher
	fit     string // how well it fits that
	sample  *sample
	at, end int // its place among the turn's tokens
}

// Mentions returns the longest known values and amounts in a text, from left to right.
func (o *Ontology) Mentions(said string) []Mention { return o.mentions(said, unseen) }

// mentions overlooks the values that only one support dialogue has, so that it can be read as a new one would be.
func (o *Ontology) mentions(said string, dialogue int) (all []Mention) {
	for words := wordsOf(said); len(words) > 0; {
		m, length := o.amountAt(words)
		for n, key := 0, ""; n < len(words) && o.prefixes[key]; n++ {
			key += words[n].folded + " "
			if v := o.values[key]; v != nil && v.kind != amount && v.source != dialogue && n+1 >= length {
				m, length = Mention{Value: v.text, kind: v.kind, columns: v.columns}, n+1
			}
		}
		if length > 0 {
			m.Word = text.Word{Start: words[0].Start, End: words[length-1].End}
			all = append(all, m)
		}
		words = words[max(1, length):]
	}
	return all
}

// amountAt returns the amount that some words start with, in the shape that fits them best, and its length. So "1 to 2
// hours" becomes "1 hours - 2 hours" if the corpus writes it so. An amount that is already known has an advantage.
func (o *Ontology) amountAt(words []word) (m Mention, length int) {
	best := 0.0
	for _, s := range o.shapes {
		n, score := s.align(words)
		if n == 0 || score+1 <= best {
			continue
		}
		filled := Mention{Value: s.fill(numbersIn(words[:n])), kind: amount, shape: s, fit: strconv.FormatBool(n == len(s.words))}
		if v := o.values[keyOf(wordsOf(filled.Value))]; v != nil {
			filled.Value, filled.columns, score = v.text, v.columns, score+1
		}
		if score > best {
			m, length, best = filled, n, score
		}
	}
	return m, length
}

// align returns how many words the shape covers, or 0 if they lack one of its numbers. The score counts the words
// that both have, less those that only one has.
func (s *shape) align(words []word) (length int, score float64) {
	const reach, mismatch = 3, 0.6
	if !words[0].number {
		return 0, 0
	}
	for _, w := range s.words {
		ahead := words[length:min(len(words), length+reach)]
		skipped := slices.IndexFunc(ahead, func(next word) bool { return next.number || next.masked() == w.masked() })
		switch {
		case skipped >= 0 && ahead[skipped].masked() == w.masked():
			length, score = length+skipped+1, score+1+0.5*float64(count(w.number))-mismatch*float64(skipped)
		case w.number:
			return 0, 0
		default:
			score -= mismatch
		}
	}
	return length, score
}

func (s *shape) fill(numbers []word) (filled string) {
	at := 0
	for i, w := range numbersIn(s.words) {
		filled, at = filled+s.text[at:w.Start]+numbers[i].folded, w.End
	}
	return filled + s.text[at:]
}
