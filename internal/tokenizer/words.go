package tokenizer

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/rangetable"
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
	start := 0
	if s[0] == ' ' && len(s) > 1 {
		start = 1
	}
	kind, _ := firstClass(s[start:])
	end := start + runLength(s[start:], kind)
	if _, last := utf8.DecodeLastRuneInString(s[:end]); kind == space && end < len(s) && end > last {
		return end - last // the last space may belong to the next word
	}
	return end
}

// digitsWordLength is gpt2WordLength for a text that was first cut before and after each digit.
func digitsWordLength(s string) int {
	spaces := runLength(s, space)
	if kind, size := firstClass(s[spaces:]); kind == number {
		return cmp.Or(spaces, size)
	}
	return gpt2WordLength(s)
}

// llamaWordLength follows pattern.expression, one alternative after another.
func llamaWordLength(s string, digits int) int {
	if s[0] == '\'' {
		for _, c := range append(contractions[:], "'ſ") { // the long s folds to s
			if len(s) >= len(c) && strings.EqualFold(s[:len(c)], c) {
				return len(c)
			}
		}
	}
	kind, size := firstClass(s)
	if kind == number {
		for range digits - 1 {
			if next, n := firstClass(s[size:]); next == number {
				size += n
			}
		}
		return size
	}
	if letters := runLength(s[size:], letter); kind == letter || letters > 0 && s[0] != '\r' && s[0] != '\n' {
		return size + letters
	}
	if marks := runLength(s[size:], other); kind == other || marks > 0 && s[0] == ' ' {
		return len(s) - len(strings.TrimLeft(s[size+marks:], "\r\n"))
	}
	spaces := runLength(s, space)
	if lastBreak := strings.LastIndexAny(s[:spaces], "\r\n"); lastBreak >= 0 {
		return lastBreak + 1
	} else if spaces == size {
		return size
	}
	return gpt2WordLength(s)
}

// runLength returns how many bytes at the start of s are characters of one class.
func runLength(s string, kind class) (n int) {
	for next, size := firstClass(s); next == kind; next, size = firstClass(s[n:]) {
		n += size
	}
	return n
}

type class uint8

const (
	other class = iota
	letter
	number
	space
	noCharacter
)

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for r := range classes {
		classes[r] = classOf(rune(r))
	}
	return classes
}()

// firstClass returns the class and the size of the first character of s.
func firstClass(s string) (class, int) {
	if s == "" {
		return noCharacter, 0
	} else if s[0] < utf8.RuneSelf {
		return asciiClasses[s[0]], 1
	}
	r, size := utf8.DecodeRuneInString(s)
	return classOf(r), size
}

// Hugging Face's letters and numbers are those of Unicode 16. Package unicode's change with the Go release,
// and a saved model's ids must not. So it is trusted only for Unicode 15, and these ranges came after that.
var (
	unicode15    = rangetable.Assigned("15.0.0")
	laterLetters = []rune{
		0x1c89, 0x1c8b, 0xa7cb, 0xa7ce, 0xa7da, 0xa7dd, 0x105c0, 0x105f4, 0x10d4a, 0x10d66, 0x10d6f, 0x10d86,
		0x10ec2, 0x10ec5, 0x11380, 0x1138a, 0x1138b, 0x1138c, 0x1138e, 0x1138f, 0x11390, 0x113b6, 0x113b7, 0x113b8,
		0x113d1, 0x113d2, 0x113d3, 0x113d4, 0x11bc0, 0x11be1, 0x13460, 0x143fb, 0x16100, 0x1611e, 0x16d40, 0x16d6d,
		0x18cff, 0x18d00, 0x1e5d0, 0x1e5ee, 0x1e5f0, 0x1e5f1, 0x2ebf0, 0x2ee5e,
	}
	laterNumbers = []rune{
		0x10d40, 0x10d4a, 0x116d0, 0x116e4, 0x11bf0, 0x11bfa, 0x16130, 0x1613a, 0x16d70, 0x16d7a, 0x1ccf0, 0x1ccfa,
		0x1e5f1, 0x1e5fb,
	}
)

func classOf(r rune) class {
	switch {
	case unicode.IsLetter(r) && unicode.Is(unicode15, r), within(laterLetters, r):
		return letter
	case unicode.IsNumber(r) && unicode.Is(unicode15, r), within(laterNumbers, r):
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
