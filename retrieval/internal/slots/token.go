package slots

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// token is a word, a number or a mark.
type token struct {
	start, end  int
	text, lower string
	sentence    int
	opens       bool // is the first word of its sentence, or follows a colon
}

// spans returns where each token starts and ends. A word may hold apostrophes and hyphens, and a
// number stops, commas and colons.
func spans(text string) (all [][2]int) {
	inWord := func(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.M) }
	for i := 0; i < len(text); {
		last, size := utf8.DecodeRuneInString(text[i:])
		start, word := i, inWord(last)
		for i += size; word && i < len(text); {
			r, size := utf8.DecodeRuneInString(text[i:])
			next, _ := utf8.DecodeRuneInString(text[i+size:])
			if !inWord(r) && (!strings.ContainsRune("'’-", r) || !inWord(next)) && (!strings.ContainsRune(".,:", r) || !unicode.IsDigit(last) || !unicode.IsDigit(next)) {
				break
			}
			last, i = r, i+size
		}
		if !unicode.IsSpace(last) {
			all = append(all, [2]int{start, i})
		}
	}
	return all
}

func tokenize(text string) []token {
	var all []token
	sentence, opens, ended := 0, true, false
	for _, at := range spans(text) {
		t := token{start: at[0], end: at[1], text: text[at[0]:at[1]]}
		t.lower = strings.ToLower(straight(t.text))
		var before token
		if len(all) > 0 {
			before = all[len(all)-1]
		}
		// A stop inside "p.m." or "shop.com" ends nothing, but one in "No.Thanks" does.
		gap := text[before.end:t.start]
		if len(all) > 0 && (strings.Contains(gap, "\n") || ended && (gap != "" || t.word() && !unicode.IsLower(t.first()))) {
			sentence, opens = sentence+1, true
		}
		ended = strings.Contains("!?。！？", t.text) || t.text == "." && !titles[before.lower] && (len(before.lower) > 1 || !before.alphabetic())
		t.sentence, t.opens = sentence, opens && t.word()
		opens = opens && !t.word() || t.text == ":"
		all = append(all, t)
	}
	return all
}

func (t token) first() rune {
	r, _ := utf8.DecodeRuneInString(t.text)
	return r
}

func (t token) alphabetic() bool { return unicode.IsLetter(t.first()) }
func (t token) numeric() bool    { return unicode.IsDigit(t.first()) }
func (t token) word() bool       { return t.alphabetic() || t.numeric() }

// capitalised is false of "I", and of a common word that is shouted.
func (t token) capitalised() bool {
	shouted := t.text == strings.ToUpper(t.text) && common(t.lower)
	return unicode.IsUpper(t.first()) && !shouted && !strings.HasPrefix(t.lower, "i'")
}

func sentencesOf(text string, all []token) (sentences []string) {
	start := 0
	for i, t := range all {
		if i+1 == len(all) || all[i+1].sentence != t.sentence {
			sentences, start = append(sentences, strings.TrimSpace(text[start:t.end])), t.end
		}
	}
	return sentences
}

// Sentences splits text at its full stops and line breaks.
func Sentences(text string) []string { return sentencesOf(text, tokenize(text)) }

// longestOpening is in words.
const longestOpening = 6

// Opening returns a reply's first words, up to its first value.
func Opening(text string) string {
	if mentions := (lexicon{}).scanner(text, nil).scan(false); len(mentions) > 0 {
		text = text[:mentions[0].start]
	}
	words := strings.Fields(text)
	return strings.Join(words[:min(len(words), longestOpening)], " ")
}

// Key is a text without its case and marks, which two texts share if they say the same words.
func Key(text string) string { return keyOf(tokenize(text)) }

func keyOf(all []token) string {
	var words []string
	for _, t := range all {
		if t.word() {
			words = append(words, t.lower)
		}
	}
	return strings.Join(words, " ")
}

// within reports whether the key part is a run of whole words of the key whole.
func within(part, whole string) bool {
	return part != "" && strings.Contains(" "+whole+" ", " "+part+" ")
}
