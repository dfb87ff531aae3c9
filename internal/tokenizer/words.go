package tokenizer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var contractions = [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}

// gpt2WordLength follows GPT-2's pattern, in which a byte that is not UTF-8 counts as punctuation.
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
func gpt2WordLength(s string) int {
	if s[0] == '\'' {
		for _, c := range contractions {
			if strings.HasPrefix(s, c) {
				return len(c)
			}
		}
	}
	end := 0
	if s[0] == ' ' && len(s) > 1 {
		end = 1
	}
	kind, size := firstClass(s[end:])
	last := end // where the run's last character starts
	for end += size; end < len(s); end += size {
		var next class
		if next, size = firstClass(s[end:]); next != kind {
			break
		}
		last = end
	}
	if kind == space && end < len(s) && last > 0 {
		return last // the last space may belong to the next word
	}
	return end
}

type class uint8

const (
	other class = iota
	letter
	number
	space
)

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for r := range classes {
		classes[r] = classOf(rune(r))
	}
	return classes
}()

// firstClass returns the class and the size of the first character of s.
func firstClass(s string) (class, int) {
	if s[0] < utf8.RuneSelf {
		return asciiClasses[s[0]], 1
	}
	r, size := utf8.DecodeRuneInString(s)
	return classOf(r), size
}

// classOf uses our own tables of letters and numbers, because package unicode's change
// with the Go release and a saved model's ids must not.
func classOf(r rune) class {
	switch {
	case within(letterEdges, r):
		return letter
	case within(numberEdges, r):
		return number
	case unicode.IsSpace(r):
		return space
	}
	return other
}

// within reports whether r lies in [edges[0], edges[1]), [edges[2], edges[3]), ...
func within(edges []rune, r rune) bool {
	passed, _ := slices.BinarySearch(edges, r+1)
	return passed%2 == 1
}
