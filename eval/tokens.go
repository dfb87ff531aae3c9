package eval

import (
	"regexp"
	"strings"
	"unicode"

	"metatrain/internal/list"
)

// isSpace is Python's idea of white space, which the reference scorers split at.
func isSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

func splitWords(text string) []string { return strings.FieldsFunc(text, isSpace) }

// chinese is what sacreBLEU's "zh" tokenizer sets apart. The first range is a slip of theirs, meant
// for U+20000 and up; it holds the curly quotes and dashes of Chinese text, so scores depend on it.
var chinese = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x2001, Hi: 0x2a6d, Stride: 1},
	{Lo: 0x2e80, Hi: 0x2fdf, Stride: 1},
	{Lo: 0x2ff0, Hi: 0x303f, Stride: 1},
	{Lo: 0x3100, Hi: 0x312f, Stride: 1},
	{Lo: 0x31a0, Hi: 0x31ef, Stride: 1},
	{Lo: 0x3200, Hi: 0x4db5, Stride: 1},
	{Lo: 0x4e00, Hi: 0x9fbb, Stride: 1},
	{Lo: 0xf900, Hi: 0xfa2d, Stride: 1},
	{Lo: 0xfa30, Hi: 0xfa6a, Stride: 1},
	{Lo: 0xfa70, Hi: 0xfad9, Stride: 1},
	{Lo: 0xfe10, Hi: 0xfe1f, Stride: 1},
	{Lo: 0xfe30, Hi: 0xfe4f, Stride: 1},
	{Lo: 0xff00, Hi: 0xffef, Stride: 1},
}}

// mtevalSymbols are the ASCII marks that NIST's mteval always makes tokens of.
const mtevalSymbols = "!\"#$%&()*+/:;<=>?@[\\]^_`{|}~"

// mtevalRules part the marks that depend on their neighbours: 3.5 stays whole, 9-5 does not.
var mtevalRules = []struct {
	pattern *regexp.Regexp
	spaced  string
}{
	{regexp.MustCompile(`(\D)([.,])`), "$1 $2 "},
	{regexp.MustCompile(`([.,])(\D)`), " $1 $2"},
	{regexp.MustCompile(`(\d)-`), "$1 - "},
}

// splitCharacters makes a token of each Chinese character and treats the rest as mteval does.
func splitCharacters(text string) []string {
	var b strings.Builder
	for _, r := range strings.TrimFunc(text, isSpace) {
		if unicode.Is(chinese, r) || strings.ContainsRune(mtevalSymbols, r) {
			b.WriteString(" " + string(r) + " ")
		} else {
			b.WriteRune(r)
		}
	}
	text = b.String()
	for _, rule := range mtevalRules {
		text = rule.pattern.ReplaceAllString(text, rule.spaced)
	}
	return splitWords(text)
}

// mostlyChinese reports whether more than half of the true replies hold a Chinese character.
func mostlyChinese(records []Record) bool {
	isHan := func(c rune) bool { return unicode.Is(unicode.Han, c) }
	return 2*list.Count(records, func(r Record) bool { return strings.ContainsFunc(r.Reference, isHan) }) > len(records)
}

// ngrams lists the runs of n tokens, in order and with repeats.
func ngrams(tokens []string, n int) []string {
	grams := make([]string, max(0, len(tokens)-n+1))
	for i := range grams {
		grams[i] = strings.Join(tokens[i:i+n], " ")
	}
	return grams
}

func counts(grams []string) map[string]float64 {
	c := make(map[string]float64, len(grams))
	for _, g := range grams {
		c[g]++
	}
	return c
}

// matches counts the n-grams that two lists share, each as often as the poorer list has it.
func matches(a, b []string) float64 {
	left, shared := counts(b), 0.0
	for _, g := range a {
		if left[g] > 0 {
			left[g]--
			shared++
		}
	}
	return shared
}
