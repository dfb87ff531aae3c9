package tokenizer

import (
	"errors"
	"iter"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// scheme is how a text becomes words before any merge. Its zero value is GPT-2's.
type scheme struct {
	nfc     bool
	pattern pattern
}

// pattern is a way to cut words. Its numbers enter Digest.
type pattern uint8

const (
	gpt2Pattern   pattern = iota
	digitsPattern         // SmolLM2's: each digit is a word, and GPT-2's pattern cuts what lies between
	qwen2Pattern
	llama3Pattern
)

// expression spells Qwen2's or Llama 3's pattern, which differ in how many digits a word may have.
func (p pattern) expression() string {
	digits := `\p{N}`
	if p == llama3Pattern {
		digits += `{1,3}`
	}
	return `(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|` + digits + `| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`
}

// words cuts a text. No token spans two words.
func (s scheme) words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		rest := text
		if s.nfc {
			rest = norm.NFC.String(text)
		}
		for rest != "" {
			n := s.pattern.wordLength(rest)
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// wordLength returns the length in bytes of the first word of s, which is not empty.
func (p pattern) wordLength(s string) int {
	switch p {
	case digitsPattern:
		return digitsWordLength(s)
	case qwen2Pattern:
		return llamaWordLength(s, 1)
	case llama3Pattern:
		return llamaWordLength(s, 3)
	}
	return gpt2WordLength(s)
}

// step is a normalizer, a pre_tokenizer or a post_processor of tokenizer.json.
type step = map[string]any

// flatten returns the steps that a Sequence lists under a key, or the one step that s is.
func flatten(s step, key string) (steps []step) {
	if s == nil {
		return nil
	} else if s["type"] != "Sequence" {
		return []step{s}
	}
	list, _ := s[key].([]any)
	for _, item := range list {
		inner, _ := item.(step)
		steps = append(steps, flatten(inner, key)...)
	}
	return steps
}

func readScheme(normalizer, preTokenizer step) (s scheme, err error) {
	for _, n := range flatten(normalizer, "normalizers") {
		if s.nfc = n["type"] == "NFC"; !s.nfc {
			return s, errors.New("its normalizer is not NFC, and only byte-level BPE is supported, not SentencePiece's")
		}
	}
	steps := flatten(preTokenizer, "pretokenizers")
	if n := len(steps); n == 1 || n == 2 {
		first, last := steps[0], steps[n-1]
		split, _ := first["pattern"].(step)
		splits := first["type"] == "Split" && first["behavior"] == "Isolated" && first["invert"] != true && last["use_regex"] == false
		switch {
		case last["type"] != "ByteLevel" || last["add_prefix_space"] != false:
		case n == 1 && last["use_regex"] != false:
			return s, nil
		case first["type"] == "Digits" && first["individual_digits"] == true && last["use_regex"] != false:
			return scheme{s.nfc, digitsPattern}, nil
		case splits && split["Regex"] == qwen2Pattern.expression():
			return scheme{s.nfc, qwen2Pattern}, nil
		case splits && split["Regex"] == llama3Pattern.expression():
			return scheme{s.nfc, llama3Pattern}, nil
		}
	}
	return s, errors.New("its pre_tokenizer is not that of GPT-2, SmolLM2, Qwen2 or Llama 3")
}

func byteLevel(splits bool) step {
	return step{"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true, "use_regex": splits}
}

// steps is the inverse of readScheme.
func (s scheme) steps() (normalizer, preTokenizer step) {
	if s.nfc {
		normalizer = step{"type": "NFC"}
	}
	first := step{"type": "Split", "pattern": step{"Regex": s.pattern.expression()}, "behavior": "Isolated", "invert": false}
	switch s.pattern {
	case gpt2Pattern:
		return normalizer, byteLevel(true)
	case digitsPattern:
		first = step{"type": "Digits", "individual_digits": true}
	}
	return normalizer, step{"type": "Sequence", "pretokenizers": []step{first, byteLevel(s.pattern == digitsPattern)}}
}

// digitsWordLength is gpt2WordLength for a text that was first cut before and after each digit.
func digitsWordLength(s string) int {
	kind, size := firstClass(s)
	if kind == number {
		return size
	}
	if spaces := runLength(s, space); spaces > 0 && spaces < len(s) {
		if next, _ := firstClass(s[spaces:]); next == number {
			return spaces
		}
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
		for ; digits > 1 && size < len(s); digits-- {
			next, n := firstClass(s[size:])
			if next != number {
				break
			}
			size += n
		}
		return size
	}
	if letters := runLength(s[size:], letter); kind == letter || letters > 0 && s[0] != '\r' && s[0] != '\n' {
		return size + letters
	}
	if kind == other || s[0] == ' ' {
		if marks := runLength(s[size:], other); kind == other || marks > 0 {
			return len(s) - len(strings.TrimLeft(s[size+marks:], "\r\n"))
		}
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
	for n < len(s) {
		next, size := firstClass(s[n:])
		if next != kind {
			break
		}
		n += size
	}
	return n
}
