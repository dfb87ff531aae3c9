package crosswoz

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// lexicon finds what may be values in a text: the database's own, and amounts. Whether a span is
// a value, and of which act, is for the model to say.
type lexicon struct {
	entries  map[string]span // by folded spelling
	prefixes map[string]bool // of those spellings
}

// span is a stretch of a text, with the value that it spells as the corpus would write it.
type span struct {
	kind, value string // a kind is a slot, a domain for the name of a venue, money or station
	start, end  int    // in bytes
}

const money = "钱"

func newLexicon(rows map[string][]entity) lexicon {
	l := lexicon{map[string]span{}, map[string]bool{}}
	l.add(money, free, notFree)
	for _, domain := range venues {
		for _, e := range rows[domain] {
			l.add(domain, e[name]...)
		}
	}
	for _, domain := range domains {
		for _, e := range rows[domain] {
			l.add(station, e[metro]...)
			for _, slot := range []string{facilities, hotelType, duration, hours, address, phone, dishes, car, plate} {
				l.add(slot, e[slot]...)
			}
			l.add(phone, strings.Fields(e.first(phone))...)
		}
	}
	return l
}

// add keeps the first meaning of a spelling. A single character is too often part of another word.
func (l lexicon) add(kind string, values ...string) {
	for _, value := range values {
		spelling, _ := fold(value)
		if _, known := l.entries[spelling]; known || utf8.RuneCountInString(spelling) < 2 || slices.Contains(fillers, value) {
			continue
		}
		l.entries[spelling] = span{kind: kind, value: value}
		for i := range spelling {
			l.prefixes[spelling[:i]] = true
		}
	}
}

// fold drops the separators that people change when they copy a value, and narrows brackets. For
// each byte of the result it gives the place in text of the character that it came from.
func fold(text string) (string, []int) {
	var folded []byte
	var places []int
	for i, r := range text {
		switch {
		case unicode.IsSpace(r) || strings.ContainsRune(",，、", r):
			continue
		case r == '（' || r == '）':
			r += '(' - '（'
		}
		for folded = utf8.AppendRune(folded, r); len(places) < len(folded); {
			places = append(places, i)
		}
	}
	return string(folded), places
}

// amounts are the spellings of prices and ratings, each with the form that the corpus's acts give it.
var amounts = []struct {
	kind, value string
	pattern     *regexp.Regexp
}{
	{money, "${1}-${2}元", regexp.MustCompile(`^(\d+)元?[-~到至](\d+)元`)},
	{money, "${1}元${2}", regexp.MustCompile(`^(\d+(?:\.\d+)?)元(以[上下])?`)},
	{rating, "${1}分以上", regexp.MustCompile(`^(\d(?:\.\d)?)分?以上`)},
	{rating, "${1}分", regexp.MustCompile(`^(\d(?:\.\d)?)分`)},
}

// mark returns the spans of a text, taking the longest at each place.
func (l lexicon) mark(text string) (spans []span) {
	folded, places := fold(text)
	for at := 0; at < len(folded); {
		s, n := l.longest(folded[at:])
		if n == 0 { // No value starts inside a number.
			at = max(at+1, len(folded)-len(strings.TrimLeft(folded[at:], "0123456789")))
			continue
		}
		last := places[at+n-1]
		_, size := utf8.DecodeRuneInString(text[last:])
		s.start, s.end = places[at], last+size
		spans, at = append(spans, s), at+n
	}
	return spans
}

// longest returns the longest value that a folded text starts with, and its length there.
func (l lexicon) longest(text string) (s span, length int) {
	for n := 0; n < len(text) && l.prefixes[text[:n]]; {
		_, size := utf8.DecodeRuneInString(text[n:])
		n += size
		if entry, found := l.entries[text[:n]]; found {
			s, length = entry, n
		}
	}
	if !unicode.IsDigit(rune(text[0])) {
		return s, length
	}
	for _, a := range amounts {
		if match := a.pattern.FindString(text); len(match) > length {
			s, length = span{kind: a.kind, value: a.pattern.ReplaceAllString(match, a.value)}, len(match)
		}
	}
	return s, length
}

// replaceSpans returns the text with each span replaced.
func replaceSpans(text string, spans []span, with func(span) string) string {
	var b strings.Builder
	at := 0
	for _, s := range spans {
		b.WriteString(text[at:s.start] + with(s))
		at = s.end
	}
	return b.String() + text[at:]
}
