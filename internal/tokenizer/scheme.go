package tokenizer

import (
	"errors"
	"iter"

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

// wordLengths return the length in bytes of the first word of a text, which is not empty.
var wordLengths = [...]func(string) int{
	gpt2Pattern:   gpt2WordLength,
	digitsPattern: digitsWordLength,
	qwen2Pattern:  func(s string) int { return llamaWordLength(s, 1) },
	llama3Pattern: func(s string) int { return llamaWordLength(s, 3) },
}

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
	if s.nfc {
		text = norm.NFC.String(text)
	}
	wordLength := wordLengths[s.pattern]
	return func(yield func(string) bool) {
		for rest := text; rest != ""; {
			n := wordLength(rest)
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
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
