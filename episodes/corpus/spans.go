package corpus

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"metatrain/episodes"
)

var numberWords = strings.Fields("zero one two three four five six seven eight nine")

// completed gives spans the normal forms that the acts have, and adds a span where the text has a
// value that the corpus gave none, such as a categorical one. It leaves out the examples in a
// question, as in "Thai or Greek?", since nobody chose them.
func completed(given []episodes.Span, acts []episodes.Act, words string) (spans []episodes.Span) {
	for _, s := range given {
		i := slices.IndexFunc(acts, func(a episodes.Act) bool { return a.Slot == s.Slot && a.Value == words[s.Start:s.End] })
		if i >= 0 {
			s.Normal = cmp.Or(s.Normal, acts[i].Normal, acts[i].Value)
		}
		if i < 0 || !strings.EqualFold(acts[i].Intent, "request") {
			spans = append(spans, s)
		}
	}
	for _, act := range acts {
		span := episodes.Span{Domain: act.Domain, Slot: act.Slot, Normal: cmp.Or(act.Normal, act.Value)}
		if !statesValue(act) || slices.ContainsFunc(spans, func(s episodes.Span) bool { return s.Slot == span.Slot && s.Normal == span.Normal }) {
			continue
		}
		forms := []string{act.Value}
		if n, err := strconv.Atoi(act.Value); err == nil && n > 0 && n < len(numberWords) {
			forms = append(forms, numberWords[n])
		}
		spans = withFirstOf(spans, words, span, forms...)
	}
	return spans
}

// unspoken are the values that the corpora have for a choice that a turn makes in other words.
var unspoken = []string{"", "True", "False", "dontcare", "yes", "no", "none", "是", "否"}

// statesValue reports whether an act has a value that the turn may say in so many words. The value
// of CrossWOZ's 源领域 is a domain.
func statesValue(a episodes.Act) bool {
	return a.Slot != "" && a.Slot != "源领域" && !slices.Contains(unspoken, a.Value) && !strings.EqualFold(a.Intent, "request") && !namesIntent(a)
}

func namesIntent(a episodes.Act) bool { return strings.HasSuffix(strings.ToUpper(a.Intent), "_INTENT") }

// withFirstOf adds span at the first place outside the others where one of the forms stands as whole
// words, in either case.
func withFirstOf(spans []episodes.Span, words string, span episodes.Span, forms ...string) []episodes.Span {
	next := 0
	for start := range words {
		for next < len(spans) && spans[next].End <= start {
			next++
		}
		for _, form := range forms {
			end := start + len(form)
			if form == "" || end > len(words) || next < len(spans) && spans[next].Start < end {
				continue
			}
			if parted(words, start) && parted(words, end) && strings.EqualFold(words[start:end], form) {
				span.Start, span.End = start, end
				return slices.Insert(spans, next, span)
			}
		}
	}
	return spans
}

// parted reports whether a value may start or end at an offset: not inside a word, a number or a
// time. Chinese has no spaces, so any of its characters may end a word.
func parted(words string, at int) bool {
	joins := func(r rune) bool {
		return r == ':' || r == '_' || unicode.IsDigit(r) || unicode.IsLetter(r) && !unicode.Is(unicode.Han, r)
	}
	before, _ := utf8.DecodeLastRuneInString(words[:at])
	after, _ := utf8.DecodeRuneInString(words[at:])
	return !joins(before) || !joins(after)
}
